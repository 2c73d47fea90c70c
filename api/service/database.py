"""The store, for the event loop: blocking work goes to threads, and commits are grouped."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from replays.store import THREADS, RaceLostError, Row, Store

T = TypeVar("T")


class Database:
    def __init__(self, store: Store) -> None:
        self.store = store
        # Two pools, so that long replays never keep a commit waiting for a thread.
        self._io = ThreadPoolExecutor(THREADS // 2, "grail-io")
        self._work = ThreadPoolExecutor(THREADS // 2, "grail-work")
        self._waiting: list[tuple[Sequence[Row], asyncio.Future[None]]] = []
        self._committer: asyncio.Task[None] | None = None

    async def work(self, job: Callable[[], T]) -> T:
        """Runs something that takes as long as a replay, while other requests go on."""
        return await asyncio.get_running_loop().run_in_executor(self._work, job)

    async def io(self, job: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._io, job)

    async def append(self, rows: Sequence[Row]) -> None:
        """Returns once the rows are on disk. Rows that arrive during one commit share the next."""
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((rows, stored))
        if self._committer is None:
            self._committer = asyncio.create_task(self._commit_waiting())
        await stored

    async def _commit_waiting(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            failures = await self.io(partial(self._commit, [rows for rows, _ in group]))
            for (_, stored), failure in zip(group, failures, strict=True):
                if stored.cancelled():
                    continue
                if failure:
                    stored.set_exception(failure)
                else:
                    stored.set_result(None)
        self._committer = None

    def _commit(self, group: list[Sequence[Row]]) -> list[Exception | None]:
        try:
            self.store.append([row for rows in group for row in rows])
        except RaceLostError as lost:
            if len(group) == 1:
                return [lost]
            # Only one of them may have lost, and the others must not suffer for it.
            return [self._commit([rows])[0] for rows in group]
        except Exception as failure:
            return [failure] * len(group)
        return [None] * len(group)

    def close(self) -> None:
        self._work.shutdown(wait=False, cancel_futures=True)
        self._io.shutdown()
        self.store.close()
