"""Streams held in memory, and the one way to write to them: plan, store, and only then keep."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from api.service.storage.database import Database
from replays.journal.drafts import Draft
from replays.journal.entries import Record, Stamp, Stream, seal
from replays.journal.journal import Journal
from replays.store import RaceLostError, Row, Store, UnavailableError

T = TypeVar("T")
ATTEMPTS = 200
LONG_WAIT = 0.1  # seconds


class Change:
    """What one request wants stored, in any number of streams, as one transaction."""

    def __init__(self, stamp: Stamp) -> None:
        self.stamp = stamp
        self._rows: list[Row] = []
        self._records: list[tuple[Stream[Any], Record[Any]]] = []
        self._drafts: list[tuple[str, Draft]] = []

    def note(self, name: str, stream: Stream[Any], event: T) -> Record[T]:
        """Adds an event to an administration or to the directory."""
        pending = self.noted(stream)
        record, line = seal(event, stream.kind, pending[-1] if pending else stream.last, self.stamp)
        self._records.append((stream, record))
        self._rows.append((name, record.seq, line))
        return record

    def noted(self, stream: Stream[Any]) -> list[Record[Any]]:
        """What this change has added to that stream, which does not have it yet."""
        return [record for owner, record in self._records if owner is stream]

    def draft(self, name: str, journal: Journal) -> Draft:
        """A draft whose actions will be added to the journal."""
        draft = Draft(journal, self.stamp)
        self._drafts.append((name, draft))
        return draft

    def found(self, name: str, lines: list[bytes]) -> None:
        """Starts a stream with lines that are already sealed."""
        self._rows += [(name, seq, line) for seq, line in enumerate(lines)]

    def rows(self) -> list[Row]:
        return self._rows + [
            (name, record.seq, line)
            for name, draft in self._drafts
            for record, line in zip(draft.records, draft.lines, strict=True)
        ]

    def commit(self) -> None:
        for stream, record in self._records:
            stream.keep(record)
        for _, draft in self._drafts:
            draft.commit()


class StreamWriter(ABC):
    """Streams that are written under one lock. Readers need no lock."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.lock = asyncio.Lock()
        self.behind = False  # the database may hold entries that memory lacks

    @abstractmethod
    async def _catch_up(self) -> None:
        """Takes in what the database holds beyond what is in memory."""

    def changed(self) -> None:  # noqa: B027
        """Called when something has been kept."""

    async def refresh(self) -> None:
        async with self.lock:
            await self._catch_up()
            self.behind = False

    async def write(self, stamp: Stamp, plan: Callable[[Change], T], *, slow: bool = False) -> T:
        """Stores what `plan` asks for. It is asked again if another process wrote first."""
        asked = time.monotonic()
        async with self.lock:
            if self.database.store.shared and time.monotonic() - asked > LONG_WAIT:
                self.behind = True  # another worker may have revoked the writer's token meanwhile
            for _ in range(ATTEMPTS):
                if self.behind:
                    await self._catch_up()
                    self.behind = False
                change = Change(stamp)
                answer = await self.database.work(partial(plan, change)) if slow else plan(change)
                if await self._store(change):
                    return answer
        raise UnavailableError.of("database_busy")

    async def _store(self, change: Change) -> bool:
        if not (rows := change.rows()):
            return True
        try:
            await self.database.append(rows)
        except RaceLostError:
            # The store retries inserts, so the winner of the race may be this very write.
            self.behind = True
            if not await self.database.io(partial(_holds, self.database.store, rows[0])):
                return False
        except BaseException:
            self.behind = True
            raise
        change.commit()
        self.changed()
        return True


def _holds(store: Store, row: Row) -> bool:
    stream, seq, line = row
    return next(store.read(stream, seq), None) == line
