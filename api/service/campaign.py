"""One campaign in memory: its journal and its table."""

import asyncio
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Self, TypeVar

from api.service.database import WORKERS, Database
from api.service.shelf import Shelf
from replays import publications
from replays.drafts import caught_up
from replays.entries import DamagedError, unseal
from replays.journal import Journal
from replays.replay import Replay
from replays.store import Store
from replays.table.directory import journal_stream, table_stream
from replays.table.events import TableEvent
from replays.table.table import Table

T = TypeVar("T")


def read_table(store: Store, campaign_id: str) -> Table:
    table = Table()
    for record in unseal(store.read(table_stream(campaign_id)), TableEvent, None):
        table.keep(record)
    if not table.records:
        raise DamagedError.of("entry_unreadable", seq=0)
    return table


class Campaign(Shelf):
    def __init__(
        self, database: Database, campaign_id: str, journal: Journal, table: Table
    ) -> None:
        super().__init__(database)
        self.id = campaign_id
        self.journal = journal
        self.table = table
        self.streams = Counter[str | None]()  # that are open, by token
        self.on_change: Callable[[Campaign], None] = lambda campaign: None
        self._news: asyncio.Event | None = None
        self._threads = asyncio.Semaphore(WORKERS - 2)

    def news(self) -> asyncio.Event:
        """An event that is set at the next change. Take it before looking, to miss none."""
        self._news = self._news or asyncio.Event()
        return self._news

    def wake(self) -> None:
        if self._news:
            self._news.set()
            self._news = None

    def changed(self) -> None:
        self.wake()
        self.on_change(self)

    async def work(self, job: Callable[[], T]) -> T:
        """Runs slow reading in a thread. With its one write, a campaign still leaves one free."""
        async with self._threads:
            return await self.database.work(job)

    async def published(self) -> Replay:
        found = publications.at_hand(self.journal)
        return found or await self.work(partial(publications.published, self.journal))

    @classmethod
    async def load(cls, database: Database, campaign_id: str) -> Self:
        def read() -> tuple[Journal, Table]:
            table = read_table(database.store, campaign_id)
            return Journal.load(database.store.read(journal_stream(campaign_id))), table

        return cls(database, campaign_id, *await database.work(read))

    async def follow_database(self) -> None:
        """Catches up if another process has written."""
        held = {journal_stream(self.id): self.journal, table_stream(self.id): self.table}
        lengths = await self.database.lengths(held)
        if any(lengths.get(name, 0) > len(stream.records) for name, stream in held.items()):
            self.behind = True
            await self.refresh()

    async def _catch_up(self) -> None:
        entries, events = await self.database.io(self._unread)
        for record in unseal(events, TableEvent, self.table.last):
            self.table.keep(record)
        if entries:
            (await self.database.work(partial(caught_up, self.journal, entries))).commit()
        if entries or events:
            self.changed()

    def _unread(self) -> tuple[list[bytes], list[bytes]]:
        read = self.database.store.read
        # The table first: what it refers to in the journal is then sure to be there.
        events = list(read(table_stream(self.id), len(self.table.records)))
        return list(read(journal_stream(self.id), len(self.journal.records))), events
