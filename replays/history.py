"""The effective history: a pure pass over a journal's records, and all that the fold sees."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from domain.actions import Action
from domain.corrections import Amend, Correction, Insert, RuleCorrection, Target, Void
from domain.patches import merge_patch, plain
from domain.reading import reread
from domain.refusals import MalformedError
from projections.games import game_of
from replays.decoding import game_action_type
from replays.entries import Record
from replays.periods import Period, periods

Placed = tuple[int, int, Action]
"""An action's seq, the journal position that it stands at or follows, and the action."""


class Marks(Struct, frozen=True):
    """What the corrections did: for a seq, the seq of the last correction that holds over it."""

    voided: dict[int, int] = {}
    amended: dict[int, int] = {}
    inserted: frozenset[int] = frozenset()
    skipped: frozenset[int] = frozenset()
    unfit: frozenset[int] = frozenset()
    latest: int = 0  # the last correction's seq, or 0


def refs_of(action: object) -> Iterator[str]:
    """The labels that lead to an entry: its own, and that of an action which it inserts."""
    if isinstance(action, Action) and action.ref:
        yield action.ref
    if isinstance(action, Insert) and action.action.ref:
        yield action.action.ref


class History:
    def __init__(self, records: Sequence[Record[Any]], refs: Mapping[str, int]) -> None:
        self._records, self._refs = records, refs
        corrections = [record for record in records if isinstance(record.action, Correction)]
        voided: dict[int, int] = {}
        # Backward, because a void can itself be voided.
        for record in reversed(corrections):
            if record.seq not in voided and isinstance(record.action, Void):
                voided.setdefault(self._seq(record.action.target), record.seq)
        self.rule_entries = [records[0]]
        self.unfit: set[int] = set()  # patches that stand for their whole action, as they are met
        self._inserts: defaultdict[int, list[int]] = defaultdict(list)
        self._amendments: defaultdict[int, list[int]] = defaultdict(list)
        for record in corrections:
            if isinstance(action := record.action, Insert):
                self._inserts[self._seq(action.after)].append(record.seq)
            elif isinstance(action, Amend) and record.seq not in voided:
                self._amendments[self._seq(action.target)].append(record.seq)
            elif isinstance(action, RuleCorrection) and record.seq not in voided:
                self.rule_entries.append(record)
        amended = {seq: amendments[-1] for seq, amendments in self._amendments.items()}
        inserted = frozenset(seq for seqs in self._inserts.values() for seq in seqs)
        last = corrections[-1] if corrections else records[0]
        self.marks = Marks(voided, amended, inserted, frozenset(last.skipped), latest=last.seq)

    def _seq(self, target: Target) -> int:
        return target if isinstance(target, int) else self._refs.get(target, -1)

    @cached_property
    def turns(self) -> dict[int, Period]:
        """By seq: the rules at the start, and those that each entry from now on asks for."""
        return {period.seq: period for period in periods(self.rule_entries)}

    @property
    def periods(self) -> tuple[Period, ...]:
        """The turns that hold."""
        start = self.turns[0].rules
        return tuple(turn for turn in self.turns.values() if turn.rules.same_edition(start))

    def version(self, seq: int) -> Action | None:
        """The game action that a seq stands for by now, if it is one."""
        written = self._records[seq].action
        if not seq or (isinstance(written, Correction) and not isinstance(written, Insert)):
            return None
        action: Action = written.action if isinstance(written, Insert) else written
        for by in self._amendments.get(seq, ()):
            amend = self._records[by].action
            patched = None if amend.patch is None else self._patched(action, amend)
            if patched is None and amend.patch is not None:
                self.unfit.add(by)
            action = patched or amend.action
        return action

    def _patched(self, action: Action, amend: Amend[Action]) -> Action | None:
        """None if the patch needs a field or a draw from an amendment that has been voided."""
        game = game_of(rules := self.turns[0].rules)
        try:
            patched: Action = reread(
                merge_patch(plain(action), amend.patch), game_action_type(game)
            )
        except MalformedError:
            return None
        if game.draw(patched, rules, lambda: Random(0)) != patched:
            return None
        waive = tuple(dict.fromkeys(patched.waive + amend.waive))
        return replace(patched, waive=waive)

    def placed(self) -> list[Placed]:
        """The game actions and the rule changes from now, in the order in which they count."""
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
        if isinstance(action := self._records[seq].action, RuleCorrection):
            return action if seq in self.turns else None
        return self.version(seq)
