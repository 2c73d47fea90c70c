"""Which corrections changed the postings of an account."""

from collections.abc import Iterator

from msgspec import Struct

from domain.corrections import Correction
from replays.differences import Key, partings
from replays.entries import Record
from replays.journal import Journal


class Revision(Struct, frozen=True):
    """A correction changed what the action `seq` did to an account. None is no posting at all."""

    correction: Record[Correction]
    seq: int
    before: int | None
    after: int | None


def revisions(journal: Journal, until: int) -> Iterator[tuple[Key, Revision]]:
    """Costs a replay or two for each correction, once."""
    previous = None
    for record in journal.records[: until + 1]:
        if not isinstance(record.action, Correction):
            continue
        if record.seq not in journal.revisions:
            adjoining = previous is not None and previous.seq == record.seq - 1
            before = previous if previous and adjoining else journal.at(record.seq - 1)
            previous = journal.at(record.seq)
            journal.revisions[record.seq] = [
                (key, Revision(record, seq, then, now))
                for seq, key, then, now in partings(before, previous)
            ]
        yield from journal.revisions[record.seq]
