"""The types of a Holy Grail War rule set. The numbers are in `domain/rules/shipped/`."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from msgspec import Meta

from domain.grail import rule_faults
from domain.grail.actions import Item, MeritUse, Method, Reward, SpellKind, Upgrade
from domain.grail.combat_rules import ArmRules, Builds, Card, CardRule, Combat, Dice
from domain.grail.effects import Effect, Written, meant
from domain.grail.sheets import Scale, Skill, Tags
from domain.refusals import Refusal
from domain.rules.rule_set import RuleSet, Section, missing_entries
from domain.values import (
    FEW,
    Amount,
    Count,
    Maximum,
    Points,
    Positive,
    Text,
    Word,
    Wording,
    choices_of,
    shown_as,
    vocabulary,
)

Who = Annotated[Literal["anyone", "master", "servant"], shown_as("role")]
Factor = Annotated[int, Meta(ge=1, le=10)]
MANY = Meta(max_length=500)


class Ranks(Section, frozen=True):
    ex_skill: Positive
    ex_phantasm: Positive


class Masters(Section, frozen=True):
    stat: Count
    stat_limit: Count
    hp: Maximum
    mana: Points


class ByRank(Section, frozen=True):
    base: Points
    per_rank: Count


class Servants(Section, frozen=True):
    classes: Annotated[tuple[Annotated[Word, vocabulary("class")], ...], FEW]
    stat_points: Count
    plus_price: Count
    hp: ByRank
    mana: ByRank
    skill_count: Count
    skill_points: Count
    ex_skill_price: Count


class SkillRule(Section, frozen=True):
    text: Wording | None = None
    origin: Annotated[Word, shown_as("origin")] | None = None
    lineage: Annotated[Word, shown_as("lineage")] | None = None
    or_deified: bool = False
    per_war: bool = False
    effects: Annotated[tuple[Written, ...], FEW] = ()

    def in_play(self) -> Iterator[Effect]:
        return (effect for written in self.effects for effect in meant(written))


class Scenes(Section, frozen=True):
    reactor_mana: Count


class Recovery(Section, frozen=True):
    hp: Points
    mana: Points


class Vitals(Section, frozen=True):
    servant_rest: Recovery
    master_rest: Recovery


class Field(Section, frozen=True):
    chant: Count
    upkeep: Count
    turns: Positive


class SecondField(Section, frozen=True):
    chant: Count
    upkeep_factor: Count


class Army(Section, frozen=True):
    mana: Count
    units: Positive
    ex_units: Positive
    extra_unit: Count


class Phantasms(Section, frozen=True):
    cards: Positive
    madness: Positive
    field: Field
    second_field: SecondField
    field_limit: Count
    army: Army
    repeat_factor: Factor


class ScaleRule(Section, frozen=True):
    mana: Count
    secrecy: Count
    targets: Count
    unblockable: Count = 0
    splash: Count = 0


class Shows(Section, frozen=True):
    looks: Count
    origin: Count
    values: Count
    abilities: Count


class Intel(Section, frozen=True):
    single_track: bool
    gain: Count
    max: Count
    combat_exchanges: Count
    workshop_scouted: Count
    workshop_fought: Count
    shows: Shows
    name_grade: Count


class Scouting(Section, frozen=True):
    who: Who
    track: Annotated[Literal["encounter", "rumor", "combat", "lore"], shown_as("track")] | None = (
        None
    )
    cap: Count = 0
    experience: bool = False
    steps: Count = 0


class PassiveUses(Section, frozen=True):
    title: Positive
    true_name: Positive


class DramaUses(PassiveUses, frozen=True):
    effect: Positive


class Names(Section, frozen=True):
    guess_grade: Count
    guesses: Count
    keywords: Count
    passive: PassiveUses
    drama: DramaUses


class GoldenRule(Section, frozen=True):
    factor: Positive
    funds: Count


class Experience(Section, frozen=True):
    scout: Count
    battle: Count
    odds: Count
    servant_front: Count
    master_front: Count
    facing_servant: Count
    victory: Count
    defeat: Count
    true_name: Count
    keyword: Count


class UpgradeRule(Section, frozen=True):
    cost: Count
    per_rank: Count = 0
    gain: Count = 0
    recovery: Count = 0


class Upgrades(Section, frozen=True):
    master: dict[Upgrade, UpgradeRule]
    servant: dict[Upgrade, UpgradeRule]


class Merit(Section, frozen=True):
    true_name: Count
    victory: Count
    against_alliance: Count
    defeat: Count
    master_factor: Positive
    outnumbered: Count
    revealed_name: Count
    pooled: bool


class MeritUseRule(Section, frozen=True):
    who: Who
    cost: Count
    gain: Count = 0


class Trade(Section, frozen=True):
    sale_divisor: Positive


class ItemRule(Section, frozen=True):
    price: Count
    text: Text | None = None
    combat: Count = 0
    magic: Count = 0
    card: Annotated[Word, vocabulary("card")] | None = None
    damage: Count = 0
    cards: Count = 0
    mana_ranks: Count = 0
    max_hp: Count = 0
    heals_hp: Count = 0
    heals_mana: Count = 0
    rest_factor: Positive = 1


class Summon(Section, frozen=True):
    dealt: Count
    taken: Count


class Retreat(Section, frozen=True):
    """0 turns either limit off."""

    limit: Count
    scenes: Count


class Assault(Section, frozen=True):
    card_factor: Positive
    damage: Count


class Guard(Section, frozen=True):
    surplus: Count
    heals: Count


class Restore(Section, frozen=True):
    limit: Count


class ForceAttack(Section, frozen=True):
    cards: Count


class AbsoluteDefense(Section, frozen=True):
    exchanges: Count


class Bind(Section, frozen=True):
    days: Count


class CommandSpells(Section, frozen=True):
    count: Count
    cost: Count
    in_battle: Annotated[tuple[SpellKind, ...], FEW]
    outside_battle: Annotated[tuple[SpellKind, ...], FEW]
    summon: Summon
    retreat: Retreat
    assault: Assault
    guard: Guard
    restore: Restore
    force_attack: ForceAttack
    absolute_defense: AbsoluteDefense
    bind: Bind


class Trust(Section, frozen=True):
    min: Amount
    max: Amount
    start: Amount
    move: Count


class Crowd(Section, frozen=True):
    above: Count
    divisor: Positive


class ArmySecrecy(Section, frozen=True):
    per_unit: Count
    turns: Positive


class Feeding(Section, frozen=True):
    per_feeding: Count
    per_victim: Count


class Secrecy(Section, frozen=True):
    start: Maximum
    sanction_at: Maximum
    turns: Positive
    back_row: Count
    front_row: Count
    crowd: Crowd
    support_spell: Count
    field_turn: Count
    army: ArmySecrecy
    day_factor: Count
    day_front_factor: Count
    day_front_flat: Points
    repeat_factor: Factor
    repeat_limit: Maximum
    escalation: Count
    feeding: Feeding
    recovery: Points


class Contracts(Section, frozen=True):
    upkeep: Points
    masterless: Points
    independent_action: Points


class ActivityRule(Section, frozen=True):
    background: Annotated[Word, shown_as("background")] | None = None
    needs_group: bool = False
    tags: Tags = ()
    cost: Count = 0
    rewards: Annotated[tuple[Reward, ...], FEW] = ()
    experience: Count = 0
    funds: Count = 0
    restores: Count = 0


class DailyLifeRules(Section, frozen=True):
    study: ActivityRule
    work: ActivityRule
    chores: ActivityRule
    outing: ActivityRule
    romance: ActivityRule
    mission: ActivityRule
    consumables: Annotated[tuple[Item, ...], Meta(min_length=1), FEW]


class GrailRules(RuleSet, frozen=True):
    ranks: Ranks
    masters: Masters
    servants: Servants
    skills: Annotated[dict[Skill, SkillRule], MANY]
    scenes: Scenes
    vitals: Vitals
    phantasms: Phantasms
    scales: dict[Scale, ScaleRule]
    intel: Intel
    scouting: dict[Method, Scouting]
    names: Names
    golden_rule: GoldenRule
    experience: Experience
    upgrades: Upgrades
    merit: Merit
    merit_uses: dict[MeritUse, MeritUseRule]
    trade: Trade
    items: Annotated[dict[Item, ItemRule], MANY]
    command_spells: CommandSpells
    trust: Trust
    secrecy: Secrecy
    contracts: Contracts
    daily_life: DailyLifeRules
    builds: Builds
    cards: Annotated[dict[Card, CardRule], FEW]
    combat: Combat
    arms: ArmRules
    dice: Dice | None = None

    def same_edition(self, other: Self) -> bool:
        return super().same_edition(other) and self.intel.single_track == other.intel.single_track

    def gaps(self) -> Iterator[Refusal]:
        yield from missing_entries("scouting", self.scouting, choices_of(Method))
        yield from missing_entries("scales", self.scales, choices_of(Scale))

    def faults(self) -> Iterator[Refusal]:
        return rule_faults.of(self)
