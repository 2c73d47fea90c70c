"""A scene's sealed orders: until when they are taken, whose hold, and who is missing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, Literal

from domain.actions import Action, StartScene
from domain.answers import Answer
from domain.input.reading import reread
from projections.engine.fold import Fold
from projections.engine.state import Part
from projections.views.viewers import Viewer
from replays.journal.decoding import game_action_type
from replays.journal.entries import Record, now
from replays.journal.replay import Replay
from replays.scenes import events
from replays.scenes.events import Declared, StandingOrderSet
from replays.scenes.schedule import Schedule

Closer = Literal["deadline", "gm", "all_in"]


class SceneFile(Part, kw_only=True):
    """What one scene's events add up to."""

    revisions: dict[str, tuple[Record[Declared], ...]] = {}
    closed: events.SceneClosed | None = None
    reopened: bool = False
    moved: Record[events.DeadlineSet] | None = None
    reminded: set[events.Reminded] = set()
    edits: dict[str, events.LineEdited] = {}
    settled: dict[str, events.LineSettled] = {}
    noted_deadline: datetime | None = None  # which the next two are about
    noted_near: bool = False
    noted_passed: bool = False

    @property
    def noted_shut(self) -> bool:
        return self.noted_passed or self.closed is not None

    def add(self, record: Record[Any]) -> None:
        match event := record.action:
            case Declared():
                self.revisions[event.character] = (*self.revisions.get(event.character, ()), record)
            case events.SceneClosed():
                self.closed = event
            case events.SceneReopened():
                self.closed, self.reopened = None, True
            case events.DeadlineSet() | events.DeadlineAmended():
                at = datetime.fromisoformat(record.recorded_at)
                self.moved = record if isinstance(event, events.DeadlineSet) else self.moved
                self.noted_near, self.noted_deadline = False, event.deadline
                self.noted_passed &= event.deadline is not None and event.deadline < at
            case events.DeadlineNear():
                self.noted_near, self.noted_deadline = True, event.deadline
            case events.DeadlinePassed():
                self.noted_passed, self.noted_deadline = True, event.deadline
            case events.Reminded():
                self.reminded.add(event)
            case events.LineSettled():
                self.settled[event.line] = event
            case events.LineEdited():
                self.settled.pop(event.line, None)  # it was refused, and gets another try
                self.edits[event.line] = event
                if event.undoes:
                    del self.edits[event.line]


class Sealed:
    """All the orders of a campaign, and its schedule."""

    def __init__(self) -> None:
        self.scenes = defaultdict[int, SceneFile](SceneFile)
        self.standing: dict[str, tuple[Record[StandingOrderSet], ...]] = {}
        self.scene_of: dict[str, int] = {}  # by each id that an action may cite
        self.schedule = Schedule()
        self.paused_at: datetime | None = None

    def add(self, record: Record[Any]) -> None:
        match event := record.action:
            case StandingOrderSet():
                self.standing[event.character] = (*self.standing.get(event.character, ()), record)
            case events.ScheduleSet():
                self.schedule = event.schedule
            case events.PauseSet():
                at = datetime.fromisoformat(record.recorded_at)
                self.paused_at = at if event.paused else None
            case _:
                self.scenes[event.scene].add(record)
                if isinstance(event, Declared | events.LineEdited):
                    self.scene_of[event.id if isinstance(event, Declared) else event.line] = (
                        event.scene
                    )


class OrdersStatus(Answer):
    """Whether a scene still takes orders."""

    scene: int
    open: bool
    deadline: datetime | None
    paused: bool = False


class Orders:
    """They belong to the seq of the scene's start, whatever number that scene later has.

    It has copies of its own, so a thread may read it, and a write may `add` what it is noting.
    """

    def __init__(self, sealed: Sealed, present: Replay, known: Replay, number: int) -> None:
        """`number` is the scene's in the campaign as it is `known` to whoever asks."""
        self.present, self.number, self.start = present, number, known.scene_start(number)
        self.file = sealed.scenes.get(self.start.seq, SceneFile()).copy()
        self.schedule, self.paused_at = sealed.schedule, sealed.paused_at
        self._standing = dict(sealed.standing)
        self.failed_overriders: set[str | None] = set()

    @property
    def set_deadline(self) -> datetime | None:
        """As it was last set, whether or not a pause holds it off."""
        assert isinstance(self.start.action, StartScene)
        return (self.file.moved.action if self.file.moved else self.start.action).deadline

    @property
    def is_paused(self) -> bool:
        """A pause does not bring back a scene whose time had run out."""
        if self.paused_at is None or self.is_closed:
            return False
        return self.set_deadline is None or self.paused_at <= self.set_deadline

    @property
    def deadline(self) -> datetime | None:
        return None if self.is_paused else self.set_deadline

    @property
    def is_current(self) -> bool:
        state = self.present.state
        return (
            bool(state.scene)
            and not state.ended
            and self.present.scene_start(state.scene).seq == self.start.seq
        )

    @property
    def is_closed(self) -> bool:
        return self.file.closed is not None or not self.is_current

    @property
    def is_open(self) -> bool:
        return not self.is_closed and (self.deadline is None or now() <= self.deadline)

    @property
    def closed_by(self) -> Closer | None:
        """Why it takes no more orders from players."""
        if closed := self.file.closed:
            return "all_in" if closed.all_in else "gm"
        if self.deadline and now() > self.deadline:
            return "deadline"
        return None if self.is_open else "gm"

    @property
    def is_open_to_gm(self) -> bool:
        """The GM may still enter what reached it in time, until it closes the scene itself."""
        return self.is_current and (self.file.closed is None or self.file.closed.all_in)

    @property
    def reminder_at(self) -> datetime | None:
        """It follows from the deadline alone, so its time tells nobody who has handed in."""
        if self.is_open and self.deadline and (minutes := self.schedule.remind_minutes):
            return self.deadline - timedelta(minutes=minutes)
        return None

    @property
    def has_passed_unnoted(self) -> bool:
        return self.is_current and self.closed_by == "deadline" and not self.file.noted_passed

    def status(self) -> OrdersStatus:
        return OrdersStatus(self.number, self.is_open, self.deadline, self.is_paused)

    def last(self, character: str, overridden_by: str | None = None) -> Record[Declared] | None:
        """The character's own last word, or that of whoever overrides it."""
        revisions = reversed(self.file.revisions.get(character, ()))
        last = next((r for r in revisions if r.action.overridden_by == overridden_by), None)
        return None if last is None or last.action.withdrawn else last

    def means_to_override(self, character: str | None) -> bool:
        declared = self.last(character) if character else None
        return any(map(self.present.game.overrider, self.actions(declared)))

    def not_in(self, characters: Iterable[str], partners: Mapping[str, str]) -> list[str]:
        """Those for whom nothing is handed in. Unlike `missing`, it reads nothing unpublished."""
        return [
            key
            for key in characters
            if not self.last(key)
            and not (self.means_to_override(partners.get(key)) and self.last(key, partners[key]))
        ]

    def are_all_in(self, characters: Sequence[str], partners: Mapping[str, str]) -> bool:
        """A Master who has ordered an override has still to write what its Servant does."""
        overridden = (key for key in characters if self.means_to_override(partners.get(key)))
        is_written = all(self.last(key, partners[key]) for key in overridden)
        return is_written and not self.not_in(characters, partners)

    def actions(self, declared: Record[Any] | None) -> list[Action]:
        kind = game_action_type(self.present.game)
        return [reread(action, kind) for action in declared.action.actions] if declared else []

    def posted(self) -> dict[int, Action]:
        """The actions that the journal has for this scene, by seq."""
        start = self.present.outcome(self.start.seq)
        return {o.seq: o.action for o in self.present.scene(start.scene)} if start else {}

    def overrides(self) -> dict[str, str]:
        """Whose orders another may rewrite, and who: by a spell cast, or declared and possible."""
        present, overrider, revisions = (
            self.present,
            self.present.game.overrider,
            self.file.revisions,
        )
        declared = [a for key in revisions for a in self.actions(self.last(key)) if overrider(a)]
        written = (r.action for each in revisions.values() for r in each)
        pairs = [(d.character, d.overridden_by) for d in written if d.overridden_by]
        cast = set(map(overrider, self.posted().values()))
        if self.is_current:
            fold, partners = Fold(present.rules, present.state), present.state.partners
            declared = [
                a for a in declared if not fold.check(a, Viewer(frozenset(a.actors)).team(partners))
            ]
            # A spell that is cast holds for the scene, even if the contract ends in it.
            pairs = [*partners.items(), *(pair for pair in pairs if pair[1] in cast)]
        casters = cast.union(map(overrider, declared)) - self.failed_overriders
        return {character: other for character, other in pairs if other in casters}

    def holding(self) -> dict[str, Record[Declared]]:
        """The declaration that holds for each character that has one."""
        overrides = self.overrides()
        found = {
            key: self.last(key, overrides.get(key)) or self.last(key) for key in self.file.revisions
        }
        return {key: declared for key, declared in found.items() if declared}

    def standing_order(self, character: str) -> Record[StandingOrderSet] | None:
        """The last that came in time for this scene."""
        for record in reversed(self._standing.get(character, ())):
            if not (record.action.late and record.action.scene == self.start.seq):
                return None if record.action.withdrawn else record
        return None

    def standing_ids(self, character: str) -> set[str]:
        return {record.action.id for record in self._standing.get(character, ())}

    def missing(self) -> list[str]:
        holding, characters = self.holding(), self.present.state.characters
        return [key for key, h in characters.items() if not (h.fallen or h.npc or key in holding)]
