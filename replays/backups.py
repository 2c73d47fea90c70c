"""Backups: every stream of a database, in a SQLite file of the same format."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from domain.refusals import ConflictError, MalformedError
from domain.values import Json
from replays.entries import DamagedError, unseal
from replays.store import RaceLostError, Row, SQLiteStore, Store
from replays.table.directory import STREAM


def _streams(store: Store, damaged: list[str]) -> Iterator[list[Row]]:
    """Streams only grow, so their lengths at one moment are a consistent snapshot.

    A damaged stream is copied as it is, and named: it must not cost the others their backup.
    """
    for stream, length in store.lengths().items():
        rows = list(store.rows(stream, 0, length - 1))
        try:
            for _ in unseal((line for _, _, line in rows), Any, None):
                pass
        except DamagedError:
            damaged.append(stream)
        yield rows


def back_up(store: Store, path: Path) -> Json:
    """`path` must be new."""
    damaged: list[str] = []
    streams = entries = 0
    with closing(SQLiteStore(str(path))) as backup:
        for rows in _streams(store, damaged):
            backup.append(rows)
            streams, entries = streams + 1, entries + len(rows)
    return {"streams": streams, "entries": entries, "damaged": damaged}


def restore(path: Path, store: Store) -> Json:
    """Into an empty database, in one transaction."""
    damaged: list[str] = []
    with closing(SQLiteStore(str(path), create=False)) as backup:
        if not backup.lengths([STREAM]):
            raise MalformedError.of("not_a_backup", path=str(path))
        streams = list(_streams(backup, damaged))
    rows = [row for stream in streams for row in stream]
    try:
        if store.lengths():
            raise RaceLostError
        store.append(rows)
    except RaceLostError:
        raise ConflictError.of("database_not_empty") from None
    return {"streams": len(streams), "entries": len(rows), "damaged": damaged}
