"""What is stored of played battles, beside the journal. None of it is in an archive."""

from typing import Any

from replays.scenes.events import Event


class BattleOpened(Event, frozen=True, tag="battle_opened"):
    """With the journal at `seq`, whose rules it is fought by."""

    id: str
    seq: int
    lineup: dict[str, Any]
    auto_play: bool = False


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


class FightersJoined(Event, frozen=True, tag="fighters_joined"):
    id: str
    lineup: dict[str, Any]


class JoiningTakenBack(Event, frozen=True, tag="joining_taken_back"):
    id: str


class AutoPlaySet(Event, frozen=True, tag="auto_play_set"):
    id: str
    auto_play: bool


class BattleEnded(Event, frozen=True, tag="battle_ended"):
    """`seq` is its action's. Without one, it was called off."""

    id: str
    seq: int | None = None


BattleStep = (
    CardsSealed
    | TurnPlayed
    | TurnTakenBack
    | FightersJoined
    | JoiningTakenBack
    | AutoPlaySet
    | BattleEnded
)
"""Whatever follows a battle's opening."""
