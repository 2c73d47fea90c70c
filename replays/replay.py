"""A campaign as it stood at one entry: the state, and every outcome that led to it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from domain.corrections import RuleCorrection
from domain.refusals import NotFoundError
from domain.rules import RuleSet
from domain.values import Json
from domain.wording import Words
from projections import documents
from projections.fold import Fold, Keeps, Outcome
from projections.game import AnyGame
from projections.games import game_of
from projections.state import State
from replays.entries import Record
from replays.history import History, Marks, Placed
from replays.periods import Period

_SCENE = attrgetter("scene")


class Replay(Struct, frozen=True):
    """Never changes, so any thread may read it.

    Successive replays share their two lists and only append to them. Each knows how much of them
    is its own, which is what keeps a post as cheap at 100,000 events as at 100.
    """

    last: Record[Any]
    rules: RuleSet
    state: State[Any]
    conflicts: tuple[Outcome, ...]
    marks: Marks
    periods: tuple[Period, ...]
    _history: list[Outcome]
    _length: int
    _by_seq: list[Outcome | None]

    @classmethod
    def of(
        cls,
        history: History,
        last: Record[Any],
        placed: Iterable[Placed] | None = None,
        keeps: Keeps | None = None,
    ) -> "Replay":
        """Folds a history, or the `placed` part of it."""
        fold, marks = Fold(history.turns[0].rules), history.marks
        # What was once accepted is played even if a mended check would now refuse it.
        keeps = keeps or (lambda seq, refusals: seq not in marks.skipped)
        outcomes = [
            fold.adopt(seq, action, history.turns[seq].rules)
            if isinstance(action, RuleCorrection)
            else fold.play(seq, action, keeps)
            for seq, _, action in (history.placed() if placed is None else placed)
        ]
        marks = replace(marks, unfit=frozenset(history.unfit))
        by_seq: list[Outcome | None] = [None] * (max(last.seq, marks.latest) + 1)
        for outcome in outcomes:
            by_seq[outcome.seq] = outcome
        conflicts = tuple(outcome for outcome in outcomes if outcome.refusals)
        periods = tuple(
            period for period in history.periods if not period.seq or by_seq[period.seq]
        )
        lists = (outcomes, len(outcomes), by_seq)
        return cls(last, fold.rules, fold.state, conflicts, marks, periods, *lists)

    @property
    def seq(self) -> int:
        return self.last.seq

    @property
    def game(self) -> AnyGame:
        return game_of(self.rules)

    def outcomes(self) -> Iterator[Outcome]:
        """In the order of the effective history."""
        return islice(self._history, self._length)

    def outcome(self, seq: int) -> Outcome | None:
        # The past as corrected also holds actions that were inserted by later entries.
        return self._by_seq[seq] if seq <= max(self.seq, self.marks.latest) else None

    def scene(self, number: int) -> list[Outcome]:
        """What was played in a scene, its start first."""
        start, end = (
            bisect_left(self._history, n, hi=self._length, key=_SCENE) for n in (number, number + 1)
        )
        return [outcome for outcome in self._history[start:end] if not outcome.skipped]

    def scene_start(self, number: int) -> Outcome:
        if not 0 < number <= self.state.scene:
            raise NotFoundError.of("no_such_scene", scene=number, last=self.state.scene)
        return self._history[bisect_left(self._history, number, hi=self._length, key=_SCENE)]

    def resume(self) -> Fold:
        return Fold(self.rules, self.state.copy())

    def then(self, last: Record[Any], fold: Fold, more: list[Outcome], *, share: bool) -> "Replay":
        """The replay after more game actions. Only what is stored may `share` the lists."""
        history, by_seq = self._history, self._by_seq
        if not (share and len(by_seq) == self.seq + 1):
            history, by_seq = history[: self._length], by_seq[: self.seq + 1]
        history += more
        by_seq += more
        conflicts = self.conflicts + tuple(outcome for outcome in more if outcome.refusals)
        lists = (history, len(history), by_seq)
        return Replay(last, fold.rules, fold.state, conflicts, self.marks, self.periods, *lists)

    def speaking(self, words: Words) -> Words:
        return words.knowing(self.state.names())

    def document(self, words: Words | None = None) -> Json:
        """The GM's state document."""
        return {
            "seq": self.seq,
            **documents.progress(self.state, self.rules),
            "characters": documents.standings(self.state, self.rules),
            "conflicts": documents.conflicts(self.conflicts, self.speaking(words or Words())),
        }
