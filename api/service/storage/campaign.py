"""One campaign in memory: its journal and its administration."""

import asyncio
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Self, TypeVar

from api.service.storage.administration import Administration
from api.service.storage.database import WORKERS, Database
from api.service.storage.directory import administration_stream, journal_stream
from api.service.storage.events import AdministrationEvent
from api.service.storage.writer import StreamWriter
from replays.journal.drafts import caught_up
from replays.journal.entries import DamagedError, unseal
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries import publications
from replays.store import Store

T = TypeVar("T")


def read_administration(store: Store, campaign_id: str) -> Administration:
    administration = Administration()
    for record in unseal(store.read(administration_stream(campaign_id)), AdministrationEvent, None):
        administration.keep(record)
    if not administration.records:
        raise DamagedError.of("entry_unreadable", seq=0)
    return administration


class Campaign(StreamWriter):
    def __init__(
        self, database: Database, campaign_id: str, journal: Journal, administration: Administration
    ) -> None:
        super().__init__(database)
        self.id = campaign_id
        self.journal = journal
        self.administration = administration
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
        def read() -> tuple[Journal, Administration]:
            administration = read_administration(database.store, campaign_id)
            return Journal.load(database.store.read(journal_stream(campaign_id))), administration

        return cls(database, campaign_id, *await database.work(read))

    async def follow_database(self) -> None:
        """Catches up if another process has written."""
        held = {
            journal_stream(self.id): self.journal,
            administration_stream(self.id): self.administration,
        }
        lengths = await self.database.lengths(held)
        if any(lengths.get(name, 0) > len(stream.records) for name, stream in held.items()):
            self.behind = True
            await self.refresh()

    async def _catch_up(self) -> None:
        entries, events = await self.database.io(self._unread)
        for record in unseal(events, AdministrationEvent, self.administration.last):
            self.administration.keep(record)
        if entries:
            (await self.database.work(partial(caught_up, self.journal, entries))).commit()
        if entries or events:
            self.changed()

    def _unread(self) -> tuple[list[bytes], list[bytes]]:
        read = self.database.store.read
        # The administration first: what it refers to in the journal is then sure to be there.
        events = list(read(administration_stream(self.id), len(self.administration.records)))
        return list(read(journal_stream(self.id), len(self.journal.records))), events
