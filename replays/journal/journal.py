"""A campaign's journal in memory, and the campaign as it stood at any point of it."""

import gc
import threading
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from domain.actions import CreateCampaign, EndCampaign, Publish, StartScene
from domain.corrections import Correction
from domain.refusals import NotFoundError
from domain.rules.rule_set import RuleSet
from projections.engine.game import AnyGame
from replays.journal.entries import Record, Stamp, Stream, seal
from replays.journal.history import Cut, History, refs_of
from replays.journal.loading import records_of
from replays.journal.periods import Period
from replays.journal.replay import Progress, Replay

_RECENT = 3  # replays of the past that are kept, for the next to start from
_SEQ = attrgetter("seq")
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
        self.corrections: list[Record[Any]] = []
        self._known_turns: dict[tuple[str, ...], dict[int, Period]] = {}
        for record in records:
            self.keep(record)
        self.present = Replay.of(self.history(records[-1].seq), records[-1], progress=progress)
        # Worked out when first needed. They are about the past, which no later entry changes.
        self.working = threading.Lock()  # held meanwhile, so that it is done once for all who ask
        self._recent = deque[Replay](maxlen=_RECENT)
        self.last_published = self.present
        self.rewritten: dict[int, frozenset[str]] = {}
        self._rules: dict[int, RuleSet] = {}
        self.revisions: dict[int, Any] = {}

    @classmethod
    def begin(
        cls,
        name: str,
        rules: RuleSet,
        stamp: Stamp,
        *,
        auto_publish: bool = False,
        time_zone: str | None = None,
    ) -> tuple["Journal", bytes]:
        """A new journal, and the line to store for it."""
        creation = CreateCampaign(name, rules.as_data(), auto_publish, time_zone)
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

    def keep(self, record: Record[Any]) -> None:
        self._list(record)
        self.index(record)

    def _list(self, record: Record[Any]) -> None:
        """All that a history is made from."""
        self.records.append(record)
        for ref in refs_of(record.action):
            self.refs[ref] = record.seq
        if isinstance(record.action, Correction):
            self.corrections.append(record)

    def index(self, record: Record[Any]) -> None:
        super().index(record)
        if record.seq and (self.created.auto_publish or isinstance(record.action, _PUBLICATIONS)):
            if self.corrections and (self._last_correction(record.seq) > self.publications[-1]):
                self.correcting[record.seq] = self.publications[-1]
            self.publications.append(record.seq)

    def _last_correction(self, seq: int) -> int:
        count = bisect_right(self.corrections, seq, key=_SEQ)
        return self.corrections[count - 1].seq if count else 0

    def advance(self, records: Sequence[Record[Any]], present: Replay) -> None:
        """Takes in stored records, with the replay that they lead to."""
        # Threads read all this without a lock, so nothing may point ahead of what is there.
        for record in records:
            self._list(record)
        self.present = present
        for record in records:
            self.index(record)
        if self.publications[-1] == present.seq:
            self.last_published = present

    def history(
        self, seq: int, more: Sequence[Record[Any]] = (), refs: Mapping[str, int] | None = None
    ) -> History:
        """The effective history as of that entry, or with `more` that follow it and their refs."""
        corrections = self.corrections[: bisect_right(self.corrections, seq, key=_SEQ)]
        corrections += (record for record in more if isinstance(record.action, Correction))
        records = self.records[: seq + 1]
        records += more
        return History(records, refs or self.refs, corrections, self._known_turns)

    def _replay(self, history: History, seq: int, cut: Cut | None = None) -> Replay:
        like = (self.present, self.last_published, *self._recent.copy())
        self._recent.append(replay := Replay.of(history, self.records[seq], like, cut=cut))
        return replay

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
        return self._replay(self.history(seq), seq)

    def corrected(self, seq: int, as_of: int) -> Replay:
        return self._replay(self.history(as_of), seq, Cut(seq))

    def at_scene(
        self, number: int, *, corrected: bool = False, known: Replay | None = None
    ) -> Replay:
        """The campaign at the end of a scene, before its upkeep. Scenes have today's numbers."""
        known = known or self.present
        if number > known.state.scene:
            raise NotFoundError.of("no_such_scene", scene=number, last=known.state.scene)
        if number == known.state.scene:
            return known
        following, history = known.scene_start(number + 1).seq, self.history(known.seq)
        cut = Cut(history.position(following), before=following)
        position = cut.position - (following not in history.marks.inserted)
        if corrected:
            return self._replay(history, position, cut)
        return self.at(position)

    def travel(
        self, seq: int | None = None, scene: int | None = None, *, corrected: bool = False
    ) -> Replay:
        """The campaign at a seq, at a scene, or else now."""
        if seq is not None:
            return self.at(seq, corrected=corrected)
        return self.present if scene is None else self.at_scene(scene, corrected=corrected)
