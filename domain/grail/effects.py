"""The things that a skill can do. Items, spells and Phantasms are turned into these too."""

from functools import lru_cache
from typing import Annotated, Any, Literal, get_args

from msgspec import Struct, defstruct
from msgspec.structs import fields

from domain.grail.combat_rules import Attacks, Modifier
from domain.grail.sheets import Stat
from domain.rules.rule_set import Section
from domain.values import FEW, Count, shown_as

Run = Annotated[Literal["win_in_a_row", "loss_in_a_row", "loss"], shown_as("run")]
Circumstance = Annotated[
    Literal["front", "melee", "ranged", "card", "wounded", "unwounded"], shown_as("circumstance")
]


class _Effect(Struct, frozen=True, tag_field="does"):
    pass


class InBattle(_Effect, frozen=True):
    """It works in battle, for its owner or for others."""

    to: Annotated[Literal["self", "allies", "units"], shown_as("beneficiary")] = "self"
    contested: bool = False


class Limited(InBattle, frozen=True):
    """It can be used only so many `times`."""

    times: Count = 0
    one_count: bool = False


class WithAmount(InBattle, frozen=True):
    """It has a size, which may grow with the rank, and with a run of wins or losses."""

    amount: Modifier = 0
    per_rank: Count = 0
    for_each: Run | None = None


class ForSomeCards(WithAmount, frozen=True):
    """It is for the cards `on`."""

    on: Attacks = ()


class ForSomeHits(ForSomeCards, frozen=True):
    """It works only `when` something holds, or for the first `turns`."""

    when: Annotated[tuple[Circumstance, ...], FEW] = ()
    turns: Count = 0


class ForLimitedHits(ForSomeHits, frozen=True):
    """Also `Limited`: a Struct can take fields from only one base."""

    times: Count = 0
    one_count: bool = False


class Add(ForLimitedHits, frozen=True, tag="add"):
    """Adds to a card's damage."""

    damage: Annotated[Literal["same", "magic", "special"], shown_as("added_damage")] = "same"
    mana: Count = 0
    even_on_loss: bool = False
    from_afar: bool = False


class Reduce(ForLimitedHits, frozen=True, tag="reduce"):
    """Takes off each hit, leaving `least`."""

    least: Count = 0


class Absorb(ForSomeHits, frozen=True, tag="absorb"):
    """Takes off hits until its amount is used up."""


class RaiseStat(ForSomeCards, frozen=True, tag="raise_stat"):
    """A stat that is at A already gives the cards `on` so much damage `instead`."""

    stat: Stat | None = None
    instead: Count = 0


class ExtraHp(WithAmount, frozen=True, tag="extra_hp"):
    """Gives HP for the battle."""


class Undo(WithAmount, frozen=True, tag="undo"):
    """Takes back the last hits, as the battle ends."""


class Reach(Limited, frozen=True, tag="reach"):
    """A melee weapon reaches any distance."""

    mana: Count = 0


class Steady(Limited, frozen=True, tag="steady"):
    """A shot loses nothing to distance."""


class Dodge(Limited, frozen=True, tag="dodge"):
    """A far shot is ignored."""


class Cast(Limited, frozen=True, tag="cast"):
    """Lets a Servant cast support spells."""


class Gaze(InBattle, frozen=True, tag="gaze"):
    """Mystic Eyes."""

    mana: Count = 0


class Graft(_Effect, frozen=True, tag="graft"):
    """Takes a stat or a skill after a battle."""


class Shoot(_Effect, frozen=True, tag="shoot"):
    """A shot while scouting."""

    amount: Modifier = 0
    per_rank: Count = 0


class Conceal(_Effect, frozen=True, tag="conceal"):
    """The draft has its owner found only by a team with that much intel on it."""

    amount: Modifier = 0
    per_rank: Count = 0


Effect = (
    Add
    | Reduce
    | Absorb
    | RaiseStat
    | ExtraHp
    | Reach
    | Steady
    | Dodge
    | Gaze
    | Cast
    | Undo
    | Graft
    | Shoot
    | Conceal
)


KINDS = {kind.__struct_config__.tag: kind for kind in get_args(Effect)}


def _every_field() -> Any:
    optional = {f.name: (f.name, f.type, f.default) for k in KINDS.values() for f in fields(k)}
    does: Any = Literal[tuple(KINDS)]
    every: list[Any] = [("does", Annotated[does, shown_as("skill_effect")]), *optional.values()]
    return defstruct("_Fields", every, bases=(Section,), frozen=True, omit_defaults=True)


class Written(_every_field()):  # type: ignore[misc]
    """An effect as a rule set holds it. Format version 1 lets it have the fields of any kind."""


@lru_cache(maxsize=1024)
def meant(written: Written) -> tuple[Effect, ...]:
    """What it does in play."""

    def as_a(kind: Any, *names: str) -> Any:
        return kind(**{name: getattr(written, name) for name in names or kind.__struct_fields__})

    effect = as_a(KINDS[written.does])
    if written.stat and written.instead and not isinstance(effect, RaiseStat):
        # These two worked on any kind of effect, and stored battles were fought so.
        return effect, as_a(RaiseStat, "stat", "instead", "on", "to", "contested")
    return (effect,)


def size(effect: WithAmount | Shoot | Conceal, rank: int) -> int:
    return effect.amount + effect.per_rank * rank


def has_use_left(effect: Limited | ForLimitedHits, rank: int, used: int) -> bool:
    """It has so many `times` for each rank. With none stated, it has no limit."""
    return not effect.times or used < effect.times * rank
