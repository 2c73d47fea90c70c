"""The store, for the event loop: blocking work goes to threads, and small jobs are grouped."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Generic, TypeVar

from replays.store import THREADS, RaceLostError, Row, Store

T = TypeVar("T")
WORKERS = 4


class _Groups(Generic[T]):
    """Runs one job at a time. All who ask while it runs share the next."""

    def __init__(self, job: Callable[[list[T]], Awaitable[Sequence[Any]]]) -> None:
        self._job = job
        self._waiting: list[tuple[T, asyncio.Future[Any]]] = []
        self._runner: asyncio.Task[None] | None = None

    def ask(self, question: T) -> asyncio.Future[Any]:
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append((question, answer))
        self._runner = self._runner or asyncio.create_task(self._run())
        return answer

    async def _run(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            try:
                results = await self._job([question for question, _ in group])
            except Exception as failure:
                results = [failure] * len(group)
            for (_, answer), result in zip(group, results, strict=True):
                if not answer.cancelled():
                    (answer.set_exception if isinstance(result, Exception) else answer.set_result)(
                        result
                    )
        self._runner = None


class Database:
    def __init__(self, store: Store) -> None:
        self.store = store
        # Two pools, so that long replays never keep a commit waiting for a thread.
        self._io = ThreadPoolExecutor(THREADS - WORKERS, "grail-io")
        self._work = ThreadPoolExecutor(WORKERS, "grail-work")
        self._commits = _Groups[Sequence[Row]](lambda group: self.io(partial(self._commit, group)))
        self._lengths = _Groups[Collection[str]](
            lambda group: self.io(partial(self._measure, group))
        )

    async def work(self, job: Callable[[], T]) -> T:
        """Runs something that takes as long as a replay, while other requests go on."""
        return await asyncio.get_running_loop().run_in_executor(self._work, job)

    async def io(self, job: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._io, job)

    async def append(self, rows: Sequence[Row]) -> None:
        """Returns once the rows are on disk. SQLite has one writer, so its commits are shared."""
        await (
            self.io(partial(self.store.append, rows))
            if self.store.shared
            else self._commits.ask(rows)
        )

    async def lengths(self, streams: Collection[str]) -> dict[str, int]:
        """As of a moment after this call began."""
        lengths: dict[str, int] = await self._lengths.ask(streams)
        return lengths

    def _measure(self, group: list[Collection[str]]) -> list[dict[str, int]]:
        return [self.store.lengths({stream for streams in group for stream in streams})] * len(
            group
        )

    def _commit(self, group: list[Sequence[Row]]) -> list[Exception | None]:
        try:
            self.store.append([row for rows in group for row in rows])
        except RaceLostError as lost:
            # Only one of them may have lost, and the others must not suffer for it.
            return [lost] if len(group) == 1 else [self._commit([rows])[0] for rows in group]
        return [None] * len(group)

    def close(self) -> None:
        self._work.shutdown(wait=False, cancel_futures=True)
        self._io.shutdown(cancel_futures=True)
        self.store.close()
