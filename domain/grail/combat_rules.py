"""The types of the rules for building Noble Phantasms, and for played battles."""

from typing import Annotated, Literal

from msgspec import Meta

from domain.grail.sheets import Arm, Kind, Scale, Skill, Stat
from domain.rules.rule_set import Section
from domain.values import FEW, Count, Positive, Text, Word, shown_as, vocabulary

Card = Annotated[Word, vocabulary("card")]
Modifier = Annotated[int, Meta(ge=-1_000, le=1_000)]
Kinds = Annotated[tuple[Kind, ...], FEW]
Attacks = Annotated[tuple[Annotated[Word, shown_as("card", "hit")], ...], FEW]


class Released(Section, frozen=True):
    hp_per_point: Positive
    mana_per_point: Positive
    hp_per_rank: Positive
    mana_per_rank: Positive


class Passive(Section, frozen=True):
    price: Count
    per_rank: Positive
    phantasm_price: Count = 0


class FieldBuild(Section, frozen=True):
    price: Count
    phantasm_price: Count
    points_per_rank: Positive
    extra_hp: Count


class ArmyBuild(Section, frozen=True):
    price: Count
    unit_hp: Positive
    hp_per_point: Count


class AbilityBuild(Section, frozen=True):
    price: Count
    always_on_factor: Count
    extra_hp: Count


class Ex(Section, frozen=True):
    price: Count
    unit_points: Count
    field_hp: Count


class Builds(Section, frozen=True):
    count: Count
    points: Count
    attack: Released
    defense: Released
    passive_attack: Passive
    passive_defense: Passive
    field: FieldBuild
    army: ArmyBuild
    ability: AbilityBuild
    plus: dict[Literal["A", "B", "C", "D", "E"], Count]
    ex: Ex
    ex_only: Annotated[tuple[Scale, ...], FEW]


class CardRule(Section, frozen=True):
    """Its base is `factor` × the rank of its stat or skill, + `bonus`."""

    kind: Kind
    text: Text | None = None
    stat: Stat | None = None
    skill: Skill | None = None
    factor: Count = 1
    bonus: Count = 0
    unlimited: bool = False
    beats: Annotated[tuple[Annotated[Word, shown_as("card")], ...], FEW] = ()
    arm: Arm | None = None
    sweep: Count = 0  # special damage to all in melee reach, on a win
    far: Count = 0  # from so many steps on, it has no additions and leaves its player exposed
    exposed: Count = 0
    exposed_least: Count = 0
    volley: bool = False  # several may be played in one turn


class Beats(Section, frozen=True):
    normal: Kinds
    technique: Kinds
    magic: Kinds
    critical: Kinds


class Plus(Section, frozen=True):
    factor: Positive
    ranks_above: Count


class Workshop(Section, frozen=True):
    dealt: Count
    taken: Count


class ExSkill(Section, frozen=True):
    card_damage: Count
    special: Count


class Gaze(Section, frozen=True):
    ignored: Count
    steps: Annotated[tuple[Count, ...], FEW]
    then: Count
    reduces_all: bool


class Blocking(Section, frozen=True):
    ex_factor: Count


class Units(Section, frozen=True):
    per_target: Positive
    dying_divisor: Positive


class Combat(Section, frozen=True):
    card_divisor: Positive
    beats: Beats
    plus: Plus
    true_name: Count
    workshop: Workshop
    ex_skill: ExSkill
    wounded: Positive
    gaze: Annotated[tuple[Gaze, ...], Meta(min_length=3, max_length=3)]
    gaze_gap: Count
    blocking: Blocking
    units: Units
    field_end: Positive


class ArmRule(Section, frozen=True):
    mana: Count = 0
    damage: Modifier = 0
    per_step: Count = 0
    from_melee: Count = 0
    reduces: Count = 0


class ArmRules(Section, frozen=True):
    unarmed: ArmRule
    melee: ArmRule
    ranged: ArmRule
    secondary: ArmRule
    paired: ArmRule
    armor: ArmRule
    magic_armor: ArmRule


class Roll(Section, frozen=True):
    sides: Positive


class MasterStrike(Section, frozen=True):
    combat: Count
    magic: Count


class Ratio(Section, frozen=True):
    times: Count
    over: Positive


class Dice(Section, frozen=True):
    roll: Roll
    intel: Count
    master_strike: MasterStrike
    half: Positive
    off_guard: Ratio
    turns: Count
