"""The one adapter to `eventsourcing`: streams of lines, appended durably and read in order."""

from replays.store.base import TABLE, THREADS, RaceLostError, Row, Store, UnavailableError
from replays.store.sqlite import SQLiteStore

__all__ = [
    "TABLE",
    "THREADS",
    "RaceLostError",
    "Row",
    "SQLiteStore",
    "Store",
    "UnavailableError",
    "is_postgres",
    "open_store",
]


def is_postgres(database: str) -> bool:
    return database.startswith(("postgresql://", "postgres://"))


def open_store(database: str, *, create: bool = True) -> Store:
    if not is_postgres(database):
        return SQLiteStore(database, create=create)
    try:
        from replays.store.postgres import PostgresStore
    except ImportError:
        raise UnavailableError.of("no_postgres_extra") from None
    return PostgresStore(database)
