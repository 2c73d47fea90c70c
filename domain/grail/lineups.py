"""Who enters a played battle, with all that the calculators need to know of them."""

from typing import Annotated, Any, Literal, NoReturn

from msgspec import Meta

from domain.corrections import OnConflict
from domain.grail.actions import Characters, SkillUses
from domain.grail.battles import Side
from domain.grail.sheets import Arms, Phantasm
from domain.refusals import Refusal, RefusedError
from domain.values import CharacterId, Count, Id, RegionId, Text, Value, Words

Row = Literal["front", "back"]


class Opening(Value, frozen=True):
    """Where a battle is fought, and by whom."""

    region: RegionId
    sides: Annotated[tuple[Side, ...], Meta(min_length=2, max_length=20)]
    waive: Words = ()
    auto_play: bool | None = None


class Joining(Value, frozen=True):
    """Who comes into a running battle: `beside` one who is in it, or else as a new side."""

    front: Characters = ()
    back: Characters = ()
    beside: CharacterId | None = None
    waive: Words = ()


class Closing(Value, frozen=True):
    """Without a `winner`, the calculator names one if the battle has decided it."""

    winner: CharacterId | None = None
    turns: Count | None = None
    skill_uses: SkillUses = ()
    ref: Id | None = None
    note: Text | None = None
    public_note: Text | None = None
    waive: Words = ()
    on_conflict: OnConflict | None = None


class Entrant(Value, frozen=True, kw_only=True):
    """A character as the battle opens. One without a `row` is an absent partner."""

    id: str
    side: int
    row: Row | None = None
    partner: str | None = None
    is_servant: bool = False
    hp: int
    max_hp: int
    mana: int
    merit: int = 0
    command_spells: int = 0
    may_retreat: bool = False
    stats: dict[str, str | int]
    skills: dict[str, str] = {}
    arms: Arms = Arms()
    phantasms: tuple[Phantasm, ...] = ()
    card_bonuses: dict[str, dict[str, int]] = {}
    assault: bool = False
    known_names: tuple[str, ...] = ()
    intel: dict[str, int] = {}
    workshop_against: tuple[str, ...] = ()  # those who have not found out how to cancel it


class Lineup(Value, frozen=True):
    """Those who open a battle, or who join it together."""

    region: str
    entrants: tuple[Entrant, ...]
    waive: tuple[str, ...] = ()
    lends_hp: bool = False  # without it, extra HP is given once and for the whole battle


def refuse(code: str, rule: str, field: str, /, **params: Any) -> NoReturn:
    raise RefusedError(Refusal(code, params, f"/{field}" if field else "", rule))
