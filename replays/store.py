"""The one adapter to `eventsourcing`: streams of lines, appended durably and read in order."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Error as SQLiteError

from eventsourcing.persistence import (
    AggregateRecorder,
    IntegrityError,
    PersistenceError,
    StoredEvent,
)
from eventsourcing.sqlite import (
    SQLiteAggregateRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteDatastore,
)

from domain.refusals import LedgerError

TABLE = "grail_entries"
TOPIC = "grail.entry"
THREADS = 8  # the most that may use a store at once: a failed checkout leaks the writer lock
_PAGE = 5_000

Row = tuple[str, int, bytes]
"""A stream, a seq and a line."""


class UnavailableError(LedgerError):
    """The database failed. What was being written may or may not be there."""


class RaceLostError(Exception):
    """A stream already has an entry with that seq."""


class _DurablePool(SQLiteConnectionPool):
    def _create_connection(self) -> SQLiteConnection:
        # In WAL mode, some builds of SQLite do not wait for the disk unless told to.
        connection = super()._create_connection()
        connection.cursor().execute("PRAGMA synchronous = FULL")
        return connection


class Store:
    """Blocking, and safe for `THREADS` threads."""

    def __init__(self, database: str, *, create: bool = True) -> None:
        self.path = Path(database.removeprefix("sqlite:///")).expanduser().absolute()
        if not create and not self.path.exists():
            raise UnavailableError.of("no_database", path=str(self.path))
        with _failures():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(mode=0o600)  # it holds every secret of every campaign
            self._datastore = SQLiteDatastore(self.path.as_uri(), originator_id_type="text")
            self._datastore.pool = _DurablePool(db_name=self.path.as_uri(), pool_size=THREADS + 2)
            recorder = SQLiteAggregateRecorder(self._datastore, TABLE)
            recorder.create_table()
        self._recorder: AggregateRecorder = recorder

    def append(self, rows: Sequence[Row]) -> None:
        """Stores all the rows, or none."""
        with _failures():
            self._recorder.insert_events(
                [StoredEvent(s, seq, TOPIC, line) for s, seq, line in rows]
            )

    def read(self, stream: str, start: int = 0) -> Iterator[bytes]:
        """A stream's lines from that seq on, fetched a page at a time."""
        after = start - 1
        while True:
            with _failures():
                page = self._recorder.select_events(stream, gt=after, limit=_PAGE)
            for event in page:
                # A row that someone edited by hand may have become text, or nothing.
                yield event.state if isinstance(event.state, bytes) else str(event.state).encode()
            if len(page) < _PAGE:
                return
            after = page[-1].originator_version

    def close(self) -> None:
        self._datastore.close()


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        raise RaceLostError from None
    except (PersistenceError, SQLiteError, OSError) as error:
        raise UnavailableError.of("database_failed", cause=str(error).split("\n")[0]) from error
