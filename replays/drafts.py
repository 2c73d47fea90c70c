"""Accepting actions on top of a journal, which stays as it is until the draft is committed."""

from collections import ChainMap
from collections.abc import Callable, Sequence
from random import Random, SystemRandom
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from domain.actions import Action
from domain.corrections import Correction
from domain.refusals import Refusal, RefusedError
from domain.spelling import nearest
from domain.values import Json
from domain.wording import Words
from projections import documents
from projections.fold import Outcome
from replays import correcting
from replays.decoding import action_type
from replays.differences import Difference
from replays.entries import Record, Stamp, seal, unseal
from replays.history import History, refs_of
from replays.journal import Journal
from replays.replay import Replay

Dice = Callable[[int], Random]
"""The source of the draws for the action with that seq."""


def fair_dice(seq: int) -> Random:
    return SystemRandom()


class Receipt(Struct, frozen=True):
    """The answer to one accepted action. A correction's has its difference."""

    record: Record[Any]
    outcome: Outcome | None
    difference: Difference | None = None

    def document(self, words: Words) -> Json:
        receipt = {"seq": self.record.seq, "hash": self.record.hash}
        receipt |= documents.effects(self.outcome, words)
        return receipt | self.difference.document(words) if self.difference else receipt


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

    @property
    def last(self) -> Record[Any]:
        return self.records[-1] if self.records else self.start.last

    def replay(self) -> Replay:
        """The campaign as this draft leaves it."""
        replay = self._base.then(self.last, self.fold, self._outcomes, share=False)
        self._go_on_from(replay)
        return replay

    def commit(self) -> None:
        """Adds the draft to its journal. Its lines must be stored first."""
        present = self._base.then(self.last, self.fold, self._outcomes, share=True)
        self._journal.advance(self.records, present)

    def add(self, action: Action, *, lenient: bool = False) -> Receipt:
        """Accepts an action, or raises and leaves the draft as it was."""
        self._check_labels(action)
        if isinstance(action, Correction):
            return self._correct(action, lenient)
        seq = self.last.seq + 1
        action = self._drawn(action)
        outcome = self.fold.play(seq, action, lambda seq, refusals: False)
        if outcome.skipped:
            raise RefusedError(*outcome.refusals)
        self._outcomes.append(outcome)
        return Receipt(self._seal(action), outcome)

    def follow(self, record: Record[Any]) -> Receipt:
        """Takes in a record that was accepted before, and answers as it was answered then."""
        if not isinstance(record.action, Correction):
            outcome = self.fold.play(record.seq, record.action, lambda seq, refusals: True)
            self._outcomes.append(outcome)
            self._keep(record)
            return Receipt(record, outcome)
        before = self.replay()
        self._keep(record)
        self._go_on_from(after := Replay.of(self._history(), record))
        own = correcting.own_seq(record, self._all_refs())
        return Receipt(record, after.outcome(own), Difference.between(before, after))

    def _correct(self, wanted: Correction, lenient: bool) -> Receipt:
        before, refs = self.replay(), self._all_refs()
        correction = correcting.complete(wanted, before, self._history(), refs, lenient=lenient)
        if inner := correcting.carried(correction):
            self._check_waivers(inner, "/action")
            correction = correcting.carrying(correction, self._drawn(inner))
        # The entry says which actions end up skipped, so it is tried out before it is sealed.
        trial = Record(before.seq + 1, "", "", "", None, correction)
        after = correcting.try_out(trial, before, self._history(trial), refs)
        skipped = tuple(outcome.seq for outcome in after.conflicts if outcome.skipped)
        record = self._seal(correction, skipped)
        marks = replace(after.marks, skipped=frozenset(skipped))
        self._go_on_from(after := replace(after, last=record, marks=marks))
        own = correcting.own_seq(record, refs)
        return Receipt(record, after.outcome(own), Difference.between(before, after))

    def _drawn(self, action: Action) -> Action:
        seq = self.last.seq + 1
        return self.fold.game.draw(action, self.fold.rules, lambda: self._dice(seq))

    def _all_refs(self) -> ChainMap[str, int]:
        return ChainMap(self._refs, self._journal.refs)

    def _history(self, *more: Record[Any]) -> History:
        earlier = self._journal.records[: self.start.seq + 1]
        return History([*earlier, *self.records, *more], self._all_refs())

    def _seal(self, action: Action, skipped: tuple[int, ...] = ()) -> Record[Action]:
        record, line = seal(action, self.last, self._stamp, skipped)
        self.lines.append(line)
        self._keep(record)
        return record

    def _keep(self, record: Record[Any]) -> None:
        self.records.append(record)
        for ref in refs_of(record.action):
            self._refs[ref] = record.seq

    def _check_labels(self, action: Action) -> None:
        for ref in refs_of(action):
            if used := self._all_refs().get(ref):
                pointer = "/ref" if ref == action.ref else "/action/ref"
                raise RefusedError.of("ref_taken", pointer, ref=ref, seq=used)
        self._check_waivers(action, "")

    def _check_waivers(self, action: Action, pointer: str) -> None:
        known = self.fold.rules.basis
        for n, rule in enumerate(action.waive):
            if rule not in known:
                params = {"value": rule, "nearest": nearest(rule, known)}
                raise RefusedError(Refusal("unknown_rule", params, f"{pointer}/waive/{n}"))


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
