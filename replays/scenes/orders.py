"""A scene's sealed orders: whose hold, who may rewrite whose, and who is missing."""

from datetime import datetime
from typing import Any

from domain.actions import Action, StartScene
from domain.answers import Answer
from domain.input.reading import reread
from projections.engine.fold import Fold
from projections.views.viewers import Viewer
from replays.journal.decoding import game_action_type
from replays.journal.entries import Record, now
from replays.journal.replay import Replay
from replays.scenes.events import Declared, SceneClosed


class Sealed:
    """All the orders of a campaign, by the seq of their scene's start and then by character."""

    def __init__(self) -> None:
        self.by_scene: dict[int, dict[str, list[Record[Declared]]]] = {}
        self.closed: set[int] = set()

    def add(self, record: Record[Any]) -> None:
        if isinstance(record.action, SceneClosed):
            self.closed.add(record.action.scene)
            return
        by_character = self.by_scene.setdefault(record.action.scene, {})
        by_character.setdefault(record.action.character, []).append(record)


class OrdersStatus(Answer):
    """Whether a scene still takes orders."""

    scene: int
    open: bool
    deadline: datetime | None


class Orders:
    """They belong to the seq of the scene's start, whatever number that scene later has."""

    def __init__(self, sealed: Sealed, present: Replay, known: Replay, number: int) -> None:
        """`number` is the scene's in the campaign as it is `known` to whoever asks."""
        self._closed, self._present = sealed.closed, present
        self.number, self.start = number, known.scene_start(number)
        self.failed_overriders: set[str | None] = set()
        self.revisions = dict(sealed.by_scene.get(self.start.seq, {}))  # a thread may read it

    @property
    def deadline(self) -> datetime | None:
        assert isinstance(self.start.action, StartScene)
        return self.start.action.deadline

    @property
    def is_current(self) -> bool:
        state = self._present.state
        return (
            bool(state.scene)
            and not state.ended
            and self._present.scene_start(state.scene).seq == self.start.seq
        )

    @property
    def is_closed(self) -> bool:
        return self.start.seq in self._closed or not self.is_current

    @property
    def is_open(self) -> bool:
        return not self.is_closed and (self.deadline is None or now() <= self.deadline)

    def status(self) -> OrdersStatus:
        return OrdersStatus(self.number, self.is_open, self.deadline)

    def last(self, character: str, overridden_by: str | None = None) -> Record[Declared] | None:
        """The character's own last word, or that of whoever overrides it."""
        revisions = reversed(self.revisions.get(character, []))
        last = next((r for r in revisions if r.action.overridden_by == overridden_by), None)
        return None if last is None or last.action.withdrawn else last

    def actions(self, declared: Record[Declared] | None) -> list[Action]:
        kind = game_action_type(self._present.game)
        return [reread(action, kind) for action in declared.action.actions] if declared else []

    def posted(self) -> list[Action]:
        """The actions that the journal has for this scene."""
        start = self._present.outcome(self.start.seq)
        return [outcome.action for outcome in self._present.scene(start.scene)] if start else []

    def overrides(self) -> dict[str, str]:
        """Whose orders another may rewrite, and who: by a spell cast, or declared and possible."""
        present, overrider = self._present, self._present.game.overrider
        declared = [
            a for key in self.revisions for a in self.actions(self.last(key)) if overrider(a)
        ]
        if self.is_current:
            fold, partners = Fold(present.rules, present.state), present.state.partners
            declared = [
                a for a in declared if not fold.check(a, Viewer(frozenset(a.actors)).team(partners))
            ]
            pairs = set(present.state.partners.items())
        else:
            written = (r.action for revisions in self.revisions.values() for r in revisions)
            pairs = {(d.character, d.overridden_by) for d in written if d.overridden_by}
        casters = set(map(overrider, declared + self.posted())) - self.failed_overriders
        return {character: other for character, other in pairs if other in casters}

    def standing(self) -> dict[str, Record[Declared]]:
        """The declaration that holds for each character that has one."""
        overrides = self.overrides()
        found = {
            key: self.last(key, overrides.get(key)) or self.last(key) for key in self.revisions
        }
        return {key: declared for key, declared in found.items() if declared}

    def missing(self) -> list[str]:
        standing, characters = self.standing(), self._present.state.characters
        return [key for key, holder in characters.items() if not (holder.fallen or key in standing)]
