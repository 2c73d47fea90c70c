"""A campaign as it stood at one entry: the state, and every outcome that led to it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from domain.corrections import RuleCorrection
from domain.refusals import NotFoundError
from domain.rules.rule_set import RuleSet
from domain.values import Json
from domain.wording import Terms, Words
from projections.engine.fold import Fold, Keeps
from projections.engine.game import AnyGame
from projections.engine.outcome import Outcome
from projections.engine.state import State
from projections.games import game_of
from projections.views import documents
from projections.views.answers import StateView
from replays.journal.checkpoints import Checkpoint, next_due
from replays.journal.entries import Record
from replays.journal.history import Cut, History, Marks
from replays.journal.periods import Period

Progress = Callable[[Sequence[Any]], Iterable[Any]]
"""Wraps long work, for a progress bar."""

_SCENE, _REFUSALS, _POSITION = map(attrgetter, ("scene", "refusals", "position"))


class _Start(Struct, frozen=True):
    """A checkpoint to go on from, with what led to it."""

    start: Checkpoint
    outcomes: list[Outcome]
    checkpoints: tuple[Checkpoint, ...]
    unfit: list[int]


def _folded(
    history: History, run: _Start | None, cut: Cut | None, keeps: Keeps | None, progress: Progress
) -> tuple[list[Outcome], tuple[Checkpoint, ...], Fold]:
    if run:
        fold, at = Fold(run.start.rules, run.start.state.copy()), run.start.position
        outcomes, checkpoints = run.outcomes[: run.start.length], run.checkpoints
    else:
        fold, at, outcomes, checkpoints = Fold(history.turns[0].rules), -1, [], ()
    # What was once accepted is played even if a mended check would now refuse it.
    keeps = keeps or (lambda seq, refusals: seq not in history.marks.skipped)
    due = next_due(checkpoints)
    for seq, position, action in progress(history.placed(at + 1, cut)):
        if len(outcomes) >= due and position > at:
            checkpoints += (Checkpoint.of(fold, at, len(outcomes)),)
            due = next_due(checkpoints)
        at = position
        outcomes.append(
            fold.adopt(seq, action, history.turns[seq].rules)
            if isinstance(action, RuleCorrection)
            else fold.play(seq, action, keeps, history.luck(seq) if fold.house else None)
        )
    return outcomes, checkpoints, fold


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
    checkpoints: tuple[Checkpoint, ...]
    _through: int  # the position up to which it has every outcome and no more, or -1

    @classmethod
    def of(
        cls,
        history: History,
        last: Record[Any],
        like: Iterable["Replay"] = (),
        *,
        cut: Cut | None = None,
        keeps: Keeps | None = None,
        progress: Progress = iter,
    ) -> "Replay":
        """Folds a history: from the latest checkpoint that one of the replays `like` it can give.

        A `keeps` must decide as those replays did until the histories part.
        """
        whole = cut is None or not (cut.before or history.is_anchor(cut.position))
        end = cut.position if cut else last.seq
        starts = (r._start_for(history, end if whole else end - 1, keeps is None) for r in like)
        run = max(filter(None, starts), key=lambda run: run.start.length, default=None)
        outcomes, checkpoints, fold = _folded(history, run, cut, keeps, progress)
        unfit = history.unfit.union(run.unfit if run else ())
        by_seq: list[Outcome | None] = [None] * (max(last.seq, history.marks.latest) + 1)
        for outcome in outcomes:
            by_seq[outcome.seq] = outcome
        return cls(
            last,
            fold.rules,
            fold.state,
            tuple(filter(_REFUSALS, outcomes)),
            replace(history.marks, unfit=frozenset(unfit)),
            tuple(period for period in history.periods if not period.seq or by_seq[period.seq]),
            outcomes,
            len(outcomes),
            by_seq,
            checkpoints,
            end if whole else -1,
        )

    def _start_for(self, history: History, end: int, skips: bool) -> "_Start | None":
        """The last point up to `end` that this replay has in common with that history."""
        last = min(end, history.parts_from(self.marks, skips=skips) - 1)
        kept = self.checkpoints[: bisect_right(self.checkpoints, last, key=_POSITION)]
        if 0 <= self._through <= last:
            start = Checkpoint(self._through, self._length, self.rules, self.state)
        elif kept:
            start = kept[-1]
        else:
            return None
        unfit = [by for by in self.marks.unfit if self.marks.reach[by] <= start.position]
        return _Start(start, self._history, kept, unfit)

    @property
    def seq(self) -> int:
        return self.last.seq

    @property
    def game(self) -> AnyGame:
        return game_of(self.rules)

    @property
    def length(self) -> int:
        return self._length

    def outcomes(self) -> Iterator[Outcome]:
        """In the order of the effective history."""
        return islice(self._history, self._length)

    def since_parting(self, other: "Replay") -> list[Outcome]:
        """Its outcomes after those that the two took from one checkpoint."""
        both = range(min(self._length, other._length))
        shared = bisect_left(both, True, key=lambda n: self._history[n] is not other._history[n])
        return self._history[shared : self._length]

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

    def then(
        self,
        last: Record[Any],
        fold: Fold,
        more: list[Outcome],
        checkpoints: tuple[Checkpoint, ...],
        *,
        share: bool,
    ) -> "Replay":
        """The replay after more game actions. Only what is stored may `share` the lists."""
        history, by_seq = self._history, self._by_seq
        if not (share and len(by_seq) == self.seq + 1):
            history, by_seq = history[: self._length], by_seq[: self.seq + 1]
        history += more
        by_seq += more
        conflicts = self.conflicts + tuple(filter(_REFUSALS, more))
        own = (history, len(history), by_seq, checkpoints, last.seq)
        return Replay(last, fold.rules, fold.state, conflicts, self.marks, self.periods, *own)

    def named_as(self, later: "Replay") -> "Replay":
        """For showing to people, who know everyone and every place by today's name."""
        state = self.state.named_as(later.state)
        return self if state is self.state else replace(self, state=state)

    def speaking(self, words: Words) -> Words:
        return words.knowing(self.state.names(), self.terms())

    def terms(self) -> Terms:
        """Those of earlier rules too, since the past is told in them."""
        house = {key: term for p in self.periods for key, term in p.rules.terms().items()}
        return {**house, **self.state.terms()}

    def view(self, words: Words) -> StateView:
        """The state, as the GM sees it."""
        return replace(
            documents.progress(self.state, self.rules),
            seq=self.seq,
            characters=documents.standings(self.state, self.rules),
            conflicts=documents.conflicts(self.conflicts, self.speaking(words)),
        )

    def document(self, words: Words | None = None) -> Json:
        return self.view(words or Words()).as_json()
