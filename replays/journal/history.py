"""The effective history: a pure pass over a journal's records, and all that the fold sees."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from domain.actions import Action
from domain.corrections import Amend, Correction, Insert, RuleCorrection, Target, Void
from domain.input.patches import merge_patch, plain
from domain.input.reading import reread
from domain.refusals import MalformedError
from projections.games import game_of
from replays.journal.decoding import game_action_type
from replays.journal.entries import Record
from replays.journal.periods import Period, periods

_MOST_KNOWN_TURNS = 8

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
    # For each standing correction and each void action: the first position that it bears on.
    reach: dict[int, int] = {}


class Cut(Struct, frozen=True):
    """An early end: after the entry at a position, or `before` an action there."""

    position: int
    before: int | None = None

    def admits(self, placed: Placed) -> bool:
        seq, position, _ = placed
        if position < self.position:
            return True
        return seq == position if self.before is None else seq != self.before


def refs_of(action: object) -> Iterator[str]:
    """The labels that lead to an entry: its own, and that of an action which it inserts."""
    if isinstance(action, Action) and action.ref:
        yield action.ref
    if isinstance(action, Insert) and action.action.ref:
        yield action.action.ref


class History:
    def __init__(
        self,
        records: Sequence[Record[Any]],
        refs: Mapping[str, int],
        corrections: Sequence[Record[Any]],
        known_turns: dict[tuple[str, ...], dict[int, Period]],
    ) -> None:
        """`corrections` are those among the records. `known_turns` is a cache for one journal."""
        self._records, self.refs, self._known_turns = records, refs, known_turns
        self._corrections = corrections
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
        self._positions: dict[int, int] = {}
        for seq in sorted(inserted):
            self._positions[seq] = self.position(self._seq(records[seq].action.after))
        skipped, reach = frozenset(last.skipped), dict(self._reach(voided))
        self.marks = Marks(voided, amended, inserted, skipped, latest=last.seq, reach=reach)

    def _reach(self, voided: Mapping[int, int]) -> Iterator[tuple[int, int]]:
        for seq in voided:
            if not isinstance(self._records[seq].action, Correction):
                yield seq, seq
        yield from ((seq, at) for seq, at in self._positions.items() if seq not in voided)
        for target, amendments in self._amendments.items():
            yield from ((by, self.position(target)) for by in amendments)
        for record in self.rule_entries[1:]:
            yield record.seq, 0 if record.action.scope == "retroactive" else record.seq

    def then(self, correction: Record[Any]) -> "History":
        records, corrections = [*self._records, correction], [*self._corrections, correction]
        return History(records, self.refs, corrections, self._known_turns)

    def played_as(self, correction: Record[Any]) -> int:
        """The seq under which the action that a correction brings is played."""
        is_amendment = isinstance(correction.action, Amend)
        return self._seq(correction.action.target) if is_amendment else correction.seq

    def position(self, seq: int) -> int:
        """Where an entry counts: an inserted action at its anchor, and any other at its own seq."""
        return self._positions.get(seq, seq)

    def luck(self, seq: int) -> int:
        """An amended action keeps that of its first entry."""
        return self._records[seq].luck

    def is_anchor(self, position: int) -> bool:
        return position in self._inserts

    def parts_from(self, other: Marks, *, skips: bool) -> int:
        """The first position at which this and another history of the journal may differ."""
        mine, theirs = self.marks.reach, other.reach
        places = [mine.get(seq, theirs.get(seq, 0)) for seq in mine.keys() ^ theirs.keys()]
        if skips:
            places += map(self.position, self.marks.skipped ^ other.skipped)
        return min(places, default=len(self._records))

    def _seq(self, target: Target) -> int:
        return target if isinstance(target, int) else self.refs.get(target, -1)

    @cached_property
    def turns(self) -> dict[int, Period]:
        """By seq: the rules at the start, and those that each entry from now on asks for."""
        key = tuple(record.hash for record in self.rule_entries)
        if (turns := self._known_turns.get(key)) is None:
            if len(self._known_turns) >= _MOST_KNOWN_TURNS:
                self._known_turns.clear()
            turns = self._known_turns[key] = {p.seq: p for p in periods(self.rule_entries)}
        return turns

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

    def placed(self, start: int = 0, cut: Cut | None = None) -> list[Placed]:
        """The game actions and the rule changes from now, in the order in which they count."""
        history = self._placed(range(start, cut.position + 1 if cut else len(self._records)))
        return list(takewhile(cut.admits, history)) if cut else history

    def _placed(self, positions: range) -> list[Placed]:
        if not self.marks.latest:
            return [(seq, seq, self._records[seq].action) for seq in positions if seq]
        history: list[Placed] = []
        for position in positions:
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
