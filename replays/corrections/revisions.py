"""Which corrections changed which posting."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from msgspec import Struct

from domain.corrections import Correction
from projections.engine.outcome import Outcome
from replays.corrections.differences import Key, pairs
from replays.journal.entries import Record
from replays.journal.journal import Journal
from replays.journal.replay import Replay

Move = tuple[str, int]
"""A posting's rule and amount."""

Rewrite = tuple[int, Key, list[Move], list[Move]]
"""What the action with a seq posted to one account, before a correction and after it."""


class Revision(Struct, frozen=True):
    """A correction changed one posting. None is no posting at all."""

    correction: Record[Correction]
    before: int | None
    after: int | None


class Trail:
    """Follows the postings of one action to one account through the corrections."""

    def __init__(self, moves: list[Move]) -> None:
        self._moves = moves
        self._standing: list[list[Revision]] = [[] for _ in moves]
        self._removed: list[tuple[str, list[Revision]]] = []

    def follow(self, correction: Record[Correction], moves: list[Move]) -> None:
        earlier, standing = _matched(self._moves, moves), []
        for n, (rule, amount) in enumerate(moves):
            was = earlier.get(n)
            before = None if was is None else self._moves[was][1]
            revisions = self._revived(rule) if was is None else self._standing[was]
            changed = [Revision(correction, before, amount)] if (before or 0) != amount else []
            standing.append(revisions + changed)
        for was, (rule, amount) in enumerate(self._moves):
            if was not in earlier.values() and (amount or self._standing[was]):
                gone = Revision(correction, amount, None)
                self._removed.append((rule, [*self._standing[was], gone]))
        self._moves, self._standing = moves, standing

    def _revived(self, rule: str) -> list[Revision]:
        """A posting that comes back takes up its story again."""
        n = next((n for n, gone in enumerate(self._removed) if gone[0] == rule), None)
        return [] if n is None else self._removed.pop(n)[1]

    def of(self, nth: int) -> list[Revision]:
        return self._standing[nth] if nth < len(self._standing) else []

    def removed(self) -> list[list[Revision]]:
        return [revisions for _, revisions in self._removed]


def _matched(old: Sequence[Move], new: Sequence[Move]) -> dict[int, int]:
    """From a new posting to the old one: one just like it, else of its rule, else what is left."""
    found: dict[int, int] = {}
    for alike in (2, 1, 0):
        for n in (n for n in range(len(new)) if n not in found):
            free = (was for was in range(len(old)) if was not in found.values())
            if (
                was := next((w for w in free if old[w][:alike] == new[n][:alike]), None)
            ) is not None:
                found[n] = was
    return found


def trails(
    journal: Journal, replay: Replay, wanted: Callable[[Key], bool]
) -> dict[tuple[int, Key], Trail]:
    """By the action's seq and the account. Each correction is worked out again, once."""
    found: dict[tuple[int, Key], Trail] = {}
    for correction, rewrites in _rewrites(journal, replay.marks.latest):
        for seq, key, old, new in rewrites:
            if wanted(key) and (seq <= replay.seq or replay.outcome(seq)):
                found.setdefault((seq, key), Trail(old)).follow(correction, new)
    return found


def _rewrites(journal: Journal, until: int) -> Iterator[tuple[Record[Correction], list[Rewrite]]]:
    for record in takewhile(lambda record: record.seq <= until, journal.corrections):
        with journal.working:
            if record.seq not in journal.revisions:
                pair = journal.at(record.seq - 1), journal.at(record.seq)
                journal.revisions[record.seq] = list(_between(*pair))
        yield record, journal.revisions[record.seq]


def _between(before: Replay, after: Replay) -> Iterator[Rewrite]:
    for seq, old, new in pairs(before, after):
        if not (
            old
            and new
            and old.postings == new.postings
            and old.sheet_postings == new.sheet_postings
        ):
            then, now = _moves(old), _moves(new)
            yield from (
                (seq, key, then[key], now[key]) for key in then | now if then[key] != now[key]
            )


def _moves(outcome: Outcome | None) -> defaultdict[Key, list[Move]]:
    moves = defaultdict[Key, list[Move]](list)
    for posting in outcome.postings + outcome.sheet_postings if outcome else ():
        moves[posting.character, posting.account].append((posting.rule, posting.amount))
    return moves
