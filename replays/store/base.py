"""What the two databases share."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from sqlite3 import Error as SQLiteError
from typing import ClassVar

from eventsourcing.persistence import (
    AggregateRecorder,
    IntegrityError,
    PersistenceError,
    StoredEvent,
)

from domain.refusals import LedgerError

TABLE = "grail_entries"
TOPIC = "grail.entry"
THREADS = 12  # the most that may use a store at once: a failed checkout leaks the writer lock
_PAGE = 5_000

Row = tuple[str, int, bytes]
"""A stream, a seq and a line."""


class UnavailableError(LedgerError):
    """The database failed. What was being written may or may not be there."""


class RaceLostError(Exception):
    """A stream already has an entry with that seq."""


class Store(ABC):
    """Blocking, and safe for `THREADS` threads."""

    shared: ClassVar[bool]
    """Whether other servers may be writing to it."""
    name: str
    """Where it is, without any password."""
    _recorder: AggregateRecorder

    def append(self, rows: Sequence[Row]) -> None:
        """Stores all the rows, or none."""
        with failures():
            self._recorder.insert_events(
                [StoredEvent(s, seq, TOPIC, line) for s, seq, line in rows]
            )

    def read(self, stream: str, start: int = 0) -> Iterator[bytes]:
        return (line for _, _, line in self.rows(stream, start))

    def rows(self, stream: str, start: int = 0, last: int | None = None) -> Iterator[Row]:
        """A stream's rows between those seqs, fetched a page at a time."""
        after = start - 1
        while True:
            with failures():
                page = self._recorder.select_events(stream, gt=after, lte=last, limit=_PAGE)
            for event in page:
                # A row that someone edited by hand may have become text, or nothing.
                line = event.state if isinstance(event.state, bytes) else str(event.state).encode()
                yield stream, event.originator_version, line
            if len(page) < _PAGE:
                return
            after = page[-1].originator_version

    @abstractmethod
    def lengths(self, streams: Collection[str] | None = None) -> dict[str, int]:
        """How long those streams, or all, are at one moment. An empty one is left out."""

    def settle(self) -> None:  # noqa: B027
        """Tidies up after writes. Call it every moment: it costs nothing if there were none."""

    def leads(self) -> bool:
        """Whether this process is the one that does what only one may. Ask again now and then."""
        return True

    @abstractmethod
    def close(self) -> None: ...


@contextmanager
def failures(*others: type[Exception]) -> Iterator[None]:
    expected: tuple[type[Exception], ...] = (PersistenceError, SQLiteError, OSError, *others)
    try:
        yield
    except IntegrityError:
        raise RaceLostError from None
    except expected as error:
        raise UnavailableError.of("database_failed", cause=str(error).split("\n")[0]) from error
