"""What is answered about played battles."""

from collections.abc import Sequence
from typing import Literal

from msgspec import UNSET, UnsetType

from domain.answers import Answer
from domain.values import Json
from projections.engine.battle_log import BattleLog
from projections.views.answers import Fault


class BattleSummary(Answer):
    """A played battle."""

    id: str
    status: Literal["running", "ended", "abandoned"]
    turns: int
    awaited: list[str]


class Battles(Answer):
    """The played battles that the caller's team is in."""

    battles: list[BattleSummary]


class StallView(Answer):
    """Why the sealed plays for the next turn cannot be played."""

    character: str | None
    fault: Fault


class ChangedPlay(Answer):
    """A play that was handed in anew after its turn had been seen and taken back."""

    turn: int
    character: str
    before: Json | None
    after: Json | None


class PlayedBattleView(BattleLog, kw_only=True):
    """A battle turn by turn, with the sealed plays that the reader may see."""

    id: str
    status: Literal["running", "ended", "abandoned"]
    turns: int
    sealed: bool
    hands: dict[str, list[Json]]
    auto_play: bool
    on_hold: bool
    awaited: list[str]
    stalls: list[StallView]
    taken_back: list[int] | UnsetType = UNSET
    changed_plays: list[ChangedPlay] | UnsetType = UNSET
    seq: int | UnsetType | None = UNSET


class BattleText(Answer):
    """A battle told turn by turn."""

    format: str
    parts: list[str]


class SealedHand(Answer):
    """A character's plays, from that turn on."""

    turn: int
    plays: Sequence[Json]
    turns_played: int = 0
