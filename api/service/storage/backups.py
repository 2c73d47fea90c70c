"""Backups: every stream of a database, in a SQLite file of the same format."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from api.service.storage.directory import STREAM, administration_stream, journal_stream
from api.service.storage.events import AdministrationEvent, CampaignListed, DirectoryEvent
from domain.answers import Answer
from domain.refusals import ConflictError, MalformedError
from replays.files.writing import is_database, replacing
from replays.journal.entries import DamagedError, unseal
from replays.journal.loading import records_of
from replays.store import RaceLostError, Row, SQLiteStore, Store
from replays.store.sqlite import read_only


class Contents(Answer):
    """What a backup holds, and which of its streams would not open."""

    streams: int
    entries: int
    damaged: list[str]


class _Inventory:
    """Counts streams, and names each that would not open.

    Such a one is copied as it is: it must not cost the others their backup.
    """

    def __init__(self) -> None:
        self._lengths: dict[str, int] = {}
        self._damaged: list[str] = []
        self._campaigns: set[str] = set()

    def add(self, stream: str, rows: Sequence[Row], length: int) -> None:
        self._lengths[stream], lines = len(rows), (line for _, _, line in rows)
        campaign = stream.partition("/")[0]
        try:
            if stream == STREAM:
                listed = (record.action for record in unseal(lines, DirectoryEvent, None))
                self._campaigns |= {e.id for e in listed if isinstance(e, CampaignListed)}
            elif stream == journal_stream(campaign):
                self._campaigns.add(campaign)
                records_of(lines)
            else:
                self._campaigns.add(campaign)
                list(unseal(lines, AdministrationEvent, None))
            sound = len(rows) == length and all(n == row[1] for n, row in enumerate(rows))
        except DamagedError:
            sound = False
        if not sound:
            self._damaged.append(stream)

    def report(self) -> Contents:
        due = (
            name(key)
            for key in sorted(self._campaigns)
            for name in (journal_stream, administration_stream)
        )
        missing = [stream for stream in due if stream not in self._lengths]
        return Contents(len(self._lengths), sum(self._lengths.values()), self._damaged + missing)


def back_up(store: Store, path: Path) -> Contents:
    """Takes the place of what is at `path` only once it is whole, and has all that that has."""
    try:
        inventory, earlier = _Inventory(), set(read_only(path) if is_database(path) else ())
    except MalformedError:
        raise MalformedError.of("output_is_database", path=str(path)) from None
    with replacing(path) as unfinished, closing(SQLiteStore(str(unfinished))) as backup:
        # Streams only grow, so their lengths at one moment are a consistent snapshot.
        for stream, length in store.lengths().items():
            rows = list(store.rows(stream, 0, length - 1))
            inventory.add(stream, rows, length)
            backup.append(rows)
            earlier.difference_update(rows)
        if earlier:
            raise ConflictError.of("output_holds_more", path=str(path))
    return inventory.report()


def read(path: Path) -> tuple[list[Row], Contents]:
    """All the rows of a backup, which is left untouched, and a report on them."""
    rows, streams, inventory = read_only(path), defaultdict(list), _Inventory()
    for row in sorted(rows):
        streams[row[0]].append(row)
    if STREAM not in streams:
        raise MalformedError.of("not_a_backup", path=str(path))
    for stream, own in streams.items():
        inventory.add(stream, own, len(own))
    return rows, inventory.report()


def restore(rows: Sequence[Row], store: Store) -> None:
    """Into an empty database, in one transaction."""
    try:
        if store.lengths():
            raise RaceLostError
        store.append(rows)
    except RaceLostError:
        raise ConflictError.of("database_not_empty") from None
