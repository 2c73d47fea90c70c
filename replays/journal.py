"""A campaign's journal in memory, and drafts of what is to be added to it."""

from collections.abc import Callable, Iterable, Sequence
from random import Random, SystemRandom
from typing import Any

import msgspec
from msgspec import Struct

from domain.actions import Action, CreateCampaign
from domain.refusals import NotFoundError, Refusal, RefusedError
from domain.rules import RuleSet
from domain.values import Json, nearest
from domain.wording import Words
from projections import documents
from projections.fold import Outcome
from projections.game import AnyGame
from projections.games import GAMES
from replays import history
from replays.decoding import action_type
from replays.entries import DamagedError, Record, Stamp, Stream, seal, unseal
from replays.history import Progress
from replays.replay import Replay

Dice = Callable[[int], Random]
"""The source of the draws for the action with that seq."""


def fair_dice(seq: int) -> Random:
    return SystemRandom()


class Receipt(Struct, frozen=True):
    """The answer to one accepted action."""

    record: Record[Action]
    outcome: Outcome

    def document(self, words: Words) -> Json:
        effects = documents.effects(self.outcome, words)
        return {"seq": self.record.seq, "hash": self.record.hash, **effects}


class Journal(Stream[Any]):
    """The records of a campaign and their replay. It grows only by what is safely stored."""

    def __init__(self, records: Sequence[Record[Any]], progress: Progress = iter) -> None:
        super().__init__()
        self.refs: dict[str, int] = {}
        self.created: CreateCampaign = records[0].action
        for record in records:
            self.keep(record)
        self.present = history.replay(records, progress)

    @classmethod
    def begin(
        cls, name: str, rules: RuleSet, stamp: Stamp, *, auto_publish: bool = False
    ) -> tuple["Journal", bytes]:
        """A new journal, and the line to store for it."""
        record, line = seal(CreateCampaign(name, rules.as_data(), auto_publish), None, stamp)
        return cls([record]), line

    @classmethod
    def load(cls, lines: Iterable[bytes], progress: Progress = iter) -> "Journal":
        """Checks stored lines and folds them."""
        rest = iter(lines)
        creation = next(unseal(rest, CreateCampaign, None), None)
        if creation is None:
            raise DamagedError.of("entry_unreadable", seq=0)
        try:
            game = GAMES[creation.action.rules["game"]]
            return cls([creation, *unseal(rest, action_type(game), creation)], progress)
        except (KeyError, msgspec.ValidationError) as error:
            raise DamagedError.of("entry_unknown", seq=0, cause=str(error)) from None

    @property
    def game(self) -> AnyGame:
        return self.present.game

    def keep(self, record: Record[Any]) -> None:
        super().keep(record)
        if record.seq and record.action.ref:
            self.refs[record.action.ref] = record.seq

    def at(self, seq: int) -> Replay:
        """The campaign as it stood then."""
        present = self.present
        if seq > present.seq:
            raise NotFoundError.of("no_such_seq", seq=seq, last=present.seq)
        return present if seq == present.seq else history.replay(self.records[: seq + 1])

    def commit(self, draft: "Draft") -> None:
        for record in draft.records:
            self.keep(record)
        self.present = draft.replay(share=True)

    def follow(self, lines: Sequence[bytes]) -> "Draft":
        """What another process has stored, as a draft to commit."""
        draft = Draft(self, Stamp(""))
        for record in unseal(lines, action_type(self.game), self.last):
            draft.follow(record)
        return draft

    def receipts(self, records: Sequence[Record[Any]]) -> list[Receipt]:
        """The answers that these records got when they were accepted."""
        outcomes = ((record, self.present.outcome(record.seq)) for record in records)
        return [Receipt(record, outcome) for record, outcome in outcomes if outcome]


class Draft:
    """Actions accepted on top of a journal, which stays as it is until the draft is committed."""

    def __init__(self, journal: Journal, stamp: Stamp, dice: Dice = fair_dice) -> None:
        self.records: list[Record[Any]] = []
        self.lines: list[bytes] = []
        self._journal, self._stamp, self._dice = journal, stamp, dice
        self._base = journal.present
        self.fold = self._base.resume()
        self._outcomes: list[Outcome] = []
        self._refs: dict[str, int] = {}

    @property
    def last(self) -> Record[Any]:
        return self.records[-1] if self.records else self._base.last

    def replay(self, *, share: bool = False) -> Replay:
        return self._base.then(self.last, self.fold, self._outcomes, share=share)

    def add(self, action: Action) -> Receipt:
        """Accepts an action, or raises and leaves the draft as it was."""
        seq = self.last.seq + 1
        self._check_labels(action)
        action = self.fold.game.draw(action, self.fold.rules, lambda: self._dice(seq))
        outcome = self.fold.play(seq, action, lambda seq, refusals: False)
        if outcome.skipped:
            raise RefusedError(*outcome.refusals)
        record, line = seal(action, self.last, self._stamp)
        self.lines.append(line)
        return self._keep(record, outcome)

    def follow(self, record: Record[Any]) -> Receipt:
        """Takes in a record that was accepted before."""
        return self._keep(record, self.fold.play(record.seq, record.action, history.once_accepted))

    def _keep(self, record: Record[Any], outcome: Outcome) -> Receipt:
        self.records.append(record)
        self._outcomes.append(outcome)
        if record.action.ref:
            self._refs[record.action.ref] = record.seq
        return Receipt(record, outcome)

    def _check_labels(self, action: Action) -> None:
        if action.ref and (
            used := self._refs.get(action.ref) or self._journal.refs.get(action.ref)
        ):
            raise RefusedError.of("ref_taken", "/ref", ref=action.ref, seq=used)
        known = self.fold.rules.basis
        for n, rule in enumerate(action.waive):
            if rule not in known:
                params = {"value": rule, "nearest": nearest(rule, known)}
                raise RefusedError(Refusal("unknown_rule", params, f"/waive/{n}"))
