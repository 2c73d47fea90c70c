"""What is stored of orders and played battles, beside the journal. None of it is in an archive."""

from typing import Any

from msgspec import Struct


class Event(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Declared(Event, frozen=True, tag="declared"):
    """One revision of a character's orders for the scene that the seq `scene` started."""

    id: str
    scene: int
    character: str
    text: str
    actions: tuple[dict[str, Any], ...] = ()
    partner: str | None = None  # at the time: its player may read this
    overridden_by: str | None = None
    withdrawn: bool = False
    stance: str | None = None


class SceneClosed(Event, frozen=True, tag="scene_closed"):
    scene: int


class BattleOpened(Event, frozen=True, tag="battle_opened"):
    """With the journal at `seq`, whose rules it is fought by."""

    id: str
    seq: int
    lineup: dict[str, Any]


class CardsSealed(Event, frozen=True, tag="cards_sealed"):
    """A character's plays, one for each turn from `turn` on."""

    id: str
    character: str
    turn: int
    plays: tuple[dict[str, Any], ...]


class TurnPlayed(Event, frozen=True, tag="turn_played"):
    id: str
    turn: dict[str, Any]


class TurnTakenBack(Event, frozen=True, tag="turn_taken_back"):
    id: str


class BattleEnded(Event, frozen=True, tag="battle_ended"):
    """`seq` is its action's. Without one, it was called off."""

    id: str
    seq: int | None = None
