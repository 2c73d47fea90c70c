"""The entries of an administration that the table may be told of, each with how things stood."""

from typing import Any

from msgspec import Struct

from api.service.storage import events
from replays.journal.entries import Record
from replays.scenes import events as scenes
from replays.scenes.battle_events import BattleOpened, BattleStep
from replays.scenes.hands import RunningBattle

OfScene = (
    scenes.Declared
    | scenes.SceneClosed
    | scenes.SceneReopened
    | scenes.DeadlineSet
    | scenes.DeadlineAmended
    | scenes.DeadlineNear
    | scenes.DeadlinePassed
)
OfBattle = BattleOpened | BattleStep
OfDispute = events.DisputeOpened | events.DisputeClosed | events.RulingReleased


class Situation(Struct, frozen=True):
    """Of the scene or the battle that an entry is about."""

    is_shut: bool = False
    battle: RunningBattle | None = None


class Happening(Struct, frozen=True):
    record: Record[Any]
    before: Situation
    after: Situation


def is_told(event: object) -> bool:
    is_standing = isinstance(event, scenes.StandingOrderSet)
    return isinstance(event, OfScene | OfBattle | OfDispute | scenes.PauseSet) and not is_standing
