"""A campaign's journal in memory, and the campaign as it stood at any point of it."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

from domain.actions import CreateCampaign, EndCampaign, Publish, StartScene
from domain.corrections import Correction
from domain.refusals import NotFoundError
from domain.rules import RuleSet
from projections.game import AnyGame
from replays.entries import Record, Stamp, Stream, seal
from replays.history import History, refs_of
from replays.loading import records_of
from replays.replay import Replay

Progress = Callable[[Sequence[Any]], Iterable[Any]]
"""Wraps long work, for a progress bar."""


_PUBLICATIONS = (Publish, StartScene, EndCampaign)


@contextmanager
def collector_paused() -> Iterator[None]:
    """All that a load makes is kept, so each pass of the collector would only walk it again."""
    if not gc.isenabled():  # by another thread's load, or by the program
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Journal(Stream[Any]):
    """The records of a campaign and their replay. It grows only by what is safely stored."""

    def __init__(self, records: Sequence[Record[Any]], progress: Progress = iter) -> None:
        super().__init__()
        self.refs: dict[str, int] = {}
        self.created: CreateCampaign = records[0].action
        # Publications follow the journal as written. Before the first, players see seq 0.
        self.publications = [0]
        self.correcting: dict[int, int] = {}  # a publication that brings corrections → the last one
        self._last_correction = 0
        for record in records:
            self.keep(record)
        history = History(records, self.refs)
        self.present = Replay.of(history, records[-1], progress(history.placed()))
        # Worked out when first needed. They are about the past, which no later entry changes.
        self.last_published = self.present
        self.rewritten: dict[int, frozenset[str]] = {}
        self._rules: dict[int, RuleSet] = {}
        self.revisions: dict[int, Any] = {}

    @classmethod
    def begin(
        cls, name: str, rules: RuleSet, stamp: Stamp, *, auto_publish: bool = False
    ) -> tuple["Journal", bytes]:
        """A new journal, and the line to store for it."""
        creation = CreateCampaign(name, rules.as_data(), auto_publish)
        record, line = seal(creation, CreateCampaign, None, stamp)
        return cls([record]), line

    @classmethod
    def load(cls, lines: Iterable[bytes], progress: Progress = iter) -> "Journal":
        """Checks stored lines and folds them."""
        with collector_paused():
            return cls(records_of(lines), progress)

    @property
    def game(self) -> AnyGame:
        return self.present.game

    def index(self, record: Record[Any]) -> None:
        super().index(record)
        for ref in refs_of(record.action):
            self.refs[ref] = record.seq
        if isinstance(record.action, Correction):
            self._last_correction = record.seq
        if record.seq and (self.created.auto_publish or isinstance(record.action, _PUBLICATIONS)):
            if self._last_correction > self.publications[-1]:
                self.correcting[record.seq] = self.publications[-1]
            self.publications.append(record.seq)

    def advance(self, records: Sequence[Record[Any]], present: Replay) -> None:
        """Takes in stored records, with the replay that they lead to."""
        # Threads read all this without a lock, so nothing may point ahead of what is there.
        self.records += records
        self.present = present
        for record in records:
            self.index(record)
        if self.publications[-1] == present.seq:
            self.last_published = present

    def history(self, seq: int) -> History:
        """The effective history as of that entry."""
        return History(self.records[: seq + 1], self.refs)

    def rules_at(self, seq: int) -> RuleSet:
        """The rules that were in force after that entry."""
        present = self.present
        if present.marks.latest <= seq:
            return present.rules
        if seq not in self._rules:
            self._rules[seq] = self.history(seq).periods[-1].rules
        return self._rules[seq]

    def at(self, seq: int, *, corrected: bool = False) -> Replay:
        """The campaign after that entry: as it stood then, or as later corrections make it."""
        present = self.present
        if seq > present.seq:
            raise NotFoundError.of("no_such_seq", seq=seq, last=present.seq)
        if seq == present.seq:
            return present
        if corrected:
            return self.corrected(seq, as_of=present.seq)
        return Replay.of(self.history(seq), self.records[seq])

    def corrected(self, seq: int, as_of: int) -> Replay:
        history = self.history(as_of)
        so_far = takewhile(lambda p: p[1] < seq or p[0] == p[1] == seq, history.placed())
        return Replay.of(history, self.records[seq], so_far)

    def at_scene(
        self, number: int, *, corrected: bool = False, known: Replay | None = None
    ) -> Replay:
        """The campaign at the end of a scene, before its upkeep. Scenes have today's numbers."""
        known = known or self.present
        if number > known.state.scene:
            raise NotFoundError.of("no_such_scene", scene=number, last=known.state.scene)
        if number == known.state.scene:
            return known
        following = next(o.seq for o in known.outcomes() if o.scene > number)
        history = self.history(known.seq)
        placed = history.placed()
        cut = next(n for n, (seq, _, _) in enumerate(placed) if seq == following)
        position = placed[cut][1] - (following not in history.marks.inserted)
        if corrected:
            return Replay.of(history, self.records[position], placed[:cut])
        return self.at(position)

    def travel(
        self, seq: int | None = None, scene: int | None = None, *, corrected: bool = False
    ) -> Replay:
        """The campaign at a seq, at a scene, or else now."""
        if seq is not None:
            return self.at(seq, corrected=corrected)
        return self.present if scene is None else self.at_scene(scene, corrected=corrected)
