"""What is stored of a scene's orders, deadline and draft, beside the journal and in no archive.

`scene` is always the seq of a scene's start, which stays when scenes are renumbered.
"""

from datetime import datetime
from typing import Any

from msgspec import Struct

from replays.scenes.schedule import Schedule


class Event(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Declared(Event, frozen=True, tag="declared"):
    """One revision of a character's orders."""

    id: str
    scene: int
    character: str
    text: str
    actions: tuple[dict[str, Any], ...] = ()
    partner: str | None = None  # at the time: its player may read this
    overridden_by: str | None = None
    withdrawn: bool = False
    stance: str | None = None
    row: str | None = None

    @property
    def readers(self) -> set[str | None]:
        return {self.character, self.partner, self.overridden_by}


class StandingOrderSet(Declared, frozen=True, tag="standing_order_set"):
    """For any scene without orders. If it is `late` for the one that was running, from the next."""

    late: bool = False


class SceneClosed(Event, frozen=True, tag="scene_closed"):
    scene: int
    all_in: bool = False  # it closed by itself


class SceneReopened(Event, frozen=True, tag="scene_reopened"):
    scene: int


class DeadlineSet(Event, frozen=True, tag="deadline_set"):
    scene: int
    deadline: datetime | None


class DeadlineNear(Event, frozen=True, tag="deadline_near"):
    """Who was `missing` then, and who was `not_in` as far as players could tell."""

    scene: int
    deadline: datetime
    missing: tuple[str, ...] = ()
    not_in: tuple[str, ...] = ()


class DeadlinePassed(Event, frozen=True, tag="deadline_passed"):
    """For the feeds. It is the clock that closes a scene, whether or not this is noted."""

    scene: int
    deadline: datetime | None


class DeadlineAmended(Event, frozen=True, tag="deadline_amended"):
    """For the feeds: a correction has changed one that they were told was near, or had passed."""

    scene: int
    deadline: datetime | None


class ScheduleSet(Event, frozen=True, tag="schedule_set"):
    schedule: Schedule


class PauseSet(Event, frozen=True, tag="pause_set"):
    paused: bool


class Reminded(Event, frozen=True, tag="reminded"):
    """A webhook has had its reminder of that deadline."""

    scene: int
    webhook: str
    deadline: datetime


class LineEdited(Event, frozen=True, tag="line_edited"):
    """The GM's word on a line of the draft. One that says nothing undoes the last.

    The fields that are `pinned` stay as `action` has them, where the draft would work them out.
    """

    scene: int
    line: str
    character: str | None = None  # whose order it is; None for a line that the GM added
    action: dict[str, Any] | None = None
    pinned: tuple[str, ...] = ()
    opening: dict[str, Any] | None = None
    rejection: str | None = None

    @property
    def undoes(self) -> bool:
        return self.action is None and self.opening is None and self.rejection is None


class LineSettled(Event, frozen=True, tag="line_settled"):
    """A line is done with. `order_type` is that of the order, if that was carried out at `seq`."""

    scene: int
    line: str
    character: str | None = None
    order_type: str | None = None
    seq: int | None = None
    refused: bool = False


SceneEvent = (
    Declared
    | StandingOrderSet
    | SceneClosed
    | SceneReopened
    | DeadlineSet
    | DeadlineAmended
    | DeadlineNear
    | DeadlinePassed
    | ScheduleSet
    | PauseSet
    | Reminded
    | LineEdited
    | LineSettled
)
