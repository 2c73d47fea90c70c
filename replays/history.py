"""The effective history: a pure pass over a journal's records, and all that the fold sees."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from domain.actions import Action
from domain.corrections import AdoptRules, Amend, Correction, Insert, Target, Void
from domain.rules import RuleSet
from projections.games import stored_rules
from replays.entries import Record

Placed = tuple[int, int, Action]
"""An action's seq, the journal position that it stands at or follows, and the action."""


class Marks(Struct, frozen=True):
    """What the corrections did: for a seq, the seq of the correction that holds over it."""

    voided: dict[int, int] = {}
    amended: dict[int, int] = {}
    inserted: frozenset[int] = frozenset()
    skipped: frozenset[int] = frozenset()
    latest: int = 0  # the last correction's seq, or 0


def refs_of(action: object) -> Iterator[str]:
    """The labels that lead to an entry: its own, and that of an action which it inserts."""
    if isinstance(action, Action) and action.ref:
        yield action.ref
    if isinstance(action, Insert) and action.action.ref:
        yield action.action.ref


def adopted(action: AdoptRules) -> RuleSet:
    assert isinstance(action.rules, dict), "the rules are resolved when they are accepted"
    return stored_rules(action.rules)


class History:
    def __init__(self, records: Sequence[Record[Any]], refs: Mapping[str, int]) -> None:
        self._records, self._refs = records, refs
        corrections = [record for record in records if isinstance(record.action, Correction)]
        voided: dict[int, int] = {}
        amended: dict[int, int] = {}
        # Backward, because a void can itself be voided, and the later of two amendments holds.
        for record in reversed(corrections):
            if record.seq not in voided and isinstance(record.action, Void | Amend):
                marks = voided if isinstance(record.action, Void) else amended
                marks.setdefault(self._seq(record.action.target), record.seq)
        self._inserts: defaultdict[int, list[int]] = defaultdict(list)
        self._retroactive = 0
        for record in corrections:
            if isinstance(action := record.action, Insert):
                self._inserts[self._seq(action.after)].append(record.seq)
            elif isinstance(action, AdoptRules) and action.scope == "retroactive":
                self._retroactive = self._retroactive if record.seq in voided else record.seq
        inserted = frozenset(seq for seqs in self._inserts.values() for seq in seqs)
        last = corrections[-1] if corrections else records[0]
        self.marks = Marks(voided, amended, inserted, frozenset(last.skipped), last.seq)

    def _seq(self, target: Target) -> int:
        return target if isinstance(target, int) else self._refs.get(target, -1)

    @property
    def rules(self) -> RuleSet:
        """The rules that the campaign starts under."""
        return stored_rules(self._records[self._retroactive].action.rules)

    def version(self, seq: int) -> Action | None:
        """The game action that a seq stands for by now, if it is one."""
        action = self._records[self.marks.amended.get(seq, seq)].action
        if isinstance(action, (Amend, Insert)):
            return (
                action.action if seq in self.marks.amended or seq in self.marks.inserted else None
            )
        return action if seq and not isinstance(action, Correction) else None

    def placed(self) -> list[Placed]:
        """The game actions and the adoptions from now, in the order in which they count."""
        if not self.marks.latest:
            return [(seq, seq, self._records[seq].action) for seq in range(1, len(self._records))]
        history: list[Placed] = []
        for position in range(len(self._records)):
            # Depth first: what follows an inserted action comes before the next insert here.
            waiting = [] if position in self.marks.inserted else [position]
            while waiting:
                seq = waiting.pop()
                if action := self._standing(seq):
                    history.append((seq, position, action))
                if seq in self._inserts:
                    waiting += reversed(self._inserts[seq])
        return history

    def _standing(self, seq: int) -> Action | None:
        if seq in self.marks.voided:
            return None
        if isinstance(action := self._records[seq].action, AdoptRules):
            return action if action.scope == "from_now" and seq > self._retroactive else None
        return self.version(seq)
