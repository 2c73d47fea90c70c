"""Accepting actions on top of a journal, which stays as it is until the draft is committed."""

from collections import ChainMap
from collections.abc import Callable, Sequence
from random import Random, SystemRandom
from typing import Any

from msgspec.structs import replace

from domain.actions import Action
from domain.corrections import Correction
from domain.refusals import RefusedError
from domain.wording import Words
from projections.engine import recasting
from projections.engine.ids import check_waivers
from projections.engine.outcome import Outcome
from replays.corrections import accepting
from replays.journal.checkpoints import Checkpoint, next_due
from replays.journal.decoding import action_type
from replays.journal.entries import LUCK_BITS, Record, Stamp, seal, unseal
from replays.journal.history import History, refs_of
from replays.journal.journal import Journal
from replays.journal.receipts import Receipt
from replays.journal.replay import Replay

Dice = Callable[[int], Random]
"""The source of the draws for the action with that seq."""


def fair_dice(seq: int) -> Random:
    return SystemRandom()


class Draft:
    def __init__(
        self, journal: Journal, stamp: Stamp, dice: Dice = fair_dice, base: Replay | None = None
    ) -> None:
        self.records: list[Record[Any]] = []
        self.lines: list[bytes] = []
        self._journal, self._stamp, self._dice = journal, stamp, dice
        self._refs: dict[str, int] = {}
        self.start = base or journal.present
        self._go_on_from(self.start)

    def _go_on_from(self, base: Replay) -> None:
        self._base, self.fold = base, base.resume()
        self._outcomes: list[Outcome] = []
        self._checkpoints = base.checkpoints

    def _played(self, outcome: Outcome) -> None:
        self._outcomes.append(outcome)
        if (length := self._base.length + len(self._outcomes)) >= next_due(self._checkpoints):
            self._checkpoints += (Checkpoint.of(self.fold, outcome.seq, length),)

    def _reached(self, *, share: bool) -> Replay:
        return self._base.then(self.last, self.fold, self._outcomes, self._checkpoints, share=share)

    @property
    def last(self) -> Record[Any]:
        return self.records[-1] if self.records else self.start.last

    def replay(self) -> Replay:
        """The campaign as this draft leaves it."""
        replay = self._reached(share=False)
        self._go_on_from(replay)
        return replay

    def speaking(self, words: Words) -> Words:
        state, rules = self.fold.state, self.fold.rules
        return words.knowing(state.names(), {**rules.terms(), **state.terms()})

    def commit(self) -> None:
        """Adds the draft to its journal. Its lines must be stored first."""
        self._journal.advance(self.records, self._reached(share=True))

    def add(self, action: Action) -> Receipt:
        """Accepts an action, or raises and leaves the draft as it was."""
        self._check_labels(action)
        if isinstance(action, Correction):
            return self._correct(action)
        record, line = self._seal(self._drawn(action), self._luck())
        outcome = self.fold.play(
            record.seq, record.action, lambda seq, refusals: False, record.luck
        )
        if outcome.skipped:
            raise RefusedError(*outcome.refusals)
        self._played(outcome)
        self._keep(record, line)
        return Receipt(record, outcome)

    def follow(self, record: Record[Any]) -> Receipt:
        """Takes in a record that was accepted before, and answers as it was answered then."""
        if not isinstance(record.action, Correction):
            outcome = self.fold.play(
                record.seq, record.action, lambda seq, refusals: True, record.luck
            )
            self._played(outcome)
            self._keep(record)
            return Receipt(record, outcome)
        before = self.replay()
        self._keep(record)
        self._go_on_from(after := Replay.of(history := self._history(), record, [before]))
        return Receipt.of_correction(record, history, before, after)

    def _correct(self, wanted: Correction) -> Receipt:
        before, history, luck = self.replay(), self._history(), self._luck()
        correction, after = accepting.accept(wanted, before, history, self._drawn, luck)
        # The entry says which actions end up skipped, so that a load needs only one replay.
        skipped = tuple(outcome.seq for outcome in after.conflicts if outcome.skipped)
        record, line = self._seal(correction, luck, skipped)
        self._keep(record, line)
        marks = replace(after.marks, skipped=frozenset(skipped))
        self._go_on_from(after := replace(after, last=record, marks=marks))
        return Receipt.of_correction(record, history, before, after)

    def _drawn(self, action: Action) -> Action:
        seq, action = self.last.seq + 1, recasting.understood(action, self.fold.state)
        return self.fold.game.draw(action, self.fold.rules, lambda: self._dice(seq))

    def _luck(self) -> int:
        return self._dice(self.last.seq + 1).getrandbits(LUCK_BITS)

    def _all_refs(self) -> ChainMap[str, int]:
        return ChainMap(self._refs, self._journal.refs)

    def _history(self) -> History:
        return self._journal.history(self.start.seq, self.records, self._all_refs())

    def _seal(
        self, action: Action, luck: int, skipped: tuple[int, ...] = ()
    ) -> tuple[Record[Action], bytes]:
        return seal(action, action_type(self.fold.game), self.last, self._stamp, skipped, luck)

    def _keep(self, record: Record[Any], *line: bytes) -> None:
        """A record that is stored already has no line."""
        self.lines += line
        self.records.append(record)
        for ref in refs_of(record.action):
            self._refs[ref] = record.seq

    def _check_labels(self, action: Action) -> None:
        for ref in refs_of(action):
            if used := self._all_refs().get(ref):
                pointer = "/ref" if ref == action.ref else "/action/ref"
                raise RefusedError.of("ref_taken", pointer, ref=ref, seq=used)
        check_waivers(action.waive, self.fold.rules)


def caught_up(journal: Journal, lines: Sequence[bytes]) -> Draft:
    """What another process has stored, as a draft to commit."""
    draft = Draft(journal, Stamp(""))
    for record in unseal(lines, action_type(journal.game), journal.last):
        draft.follow(record)
    return draft


def receipts(journal: Journal, records: Sequence[Record[Any]]) -> list[Receipt]:
    """The answers that these records got when they were accepted."""
    present = journal.present
    if present.marks.latest < records[0].seq:
        return [Receipt(record, present.outcome(record.seq)) for record in records]
    draft = Draft(journal, Stamp(""), base=journal.at(records[0].seq - 1))
    return [draft.follow(record) for record in records]
