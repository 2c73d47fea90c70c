"""Keeping the database safe: its one file whole, a backup each day, and one to download."""

import asyncio
import glob
import logging
import tempfile
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path

from api.service.callers import Operator
from api.service.ledger import Ledger
from api.service.storage import backups
from api.service.storage.backups import Contents
from domain.refusals import LedgerError
from domain.wording import Words
from replays.store import SQLiteStore
from replays.store.sqlite import companions

SETTLE_SECONDS, RETRY_SECONDS = 1.0, 3_600.0
_CHUNK = 2**20

log = logging.getLogger("grail")


def daily_path(store: SQLiteStore, day: object) -> Path:
    return Path(f"{store.path}.backup-{day}")


async def keep(ledger: Ledger) -> None:
    """Runs until it is canceled. PostgreSQL's files and backups are its own operator's to keep."""
    if isinstance(store := ledger.database.store, SQLiteStore):
        await asyncio.gather(_settle(ledger), _back_up_daily(ledger, store))


async def _settle(ledger: Ledger) -> None:
    while True:
        await asyncio.sleep(SETTLE_SECONDS)
        with suppress(
            LedgerError
        ):  # the log still has it all, and the next write reports the fault
            await ledger.database.io(ledger.database.store.settle)


async def _back_up_daily(ledger: Ledger, store: SQLiteStore) -> None:
    done = None
    with suppress(LedgerError):
        await ledger.refresh()
    while kept := ledger.settings.backups:
        await asyncio.sleep(SETTLE_SECONDS)
        if done != (today := date.today()) and ledger.directory.campaigns:
            try:
                await ledger.database.work(partial(back_up_for, today, store, kept))
                done = today
            except (LedgerError, OSError) as error:
                cause = (
                    Words().refusal(error.refusals[0]) if isinstance(error, LedgerError) else error
                )
                log.error("Today's backup failed, and will be tried again in an hour: %s", cause)
                await asyncio.sleep(RETRY_SECONDS)


def back_up_for(day: date, store: SQLiteStore, kept: int) -> None:
    """Makes that day's backup unless it is there, and then drops all but the last few."""
    if (path := daily_path(store, day)).exists():
        return
    any_day = glob.escape(daily_path(store, "").name) + "[0-9]" * 4 + "-[0-9][0-9]" * 2
    for leftover in path.parent.glob(f"{any_day}.*.part*"):
        leftover.unlink()
    if damaged := backups.back_up(store, path).damaged:
        log.error("The backup has damaged streams, so no older one is dropped: %s", damaged)
        return
    older = sorted(set(path.parent.glob(any_day)) - {path}, reverse=True)
    for old in older[kept - 1 :]:
        if not companions(old)[0].exists():  # or someone is serving it, and it is a backup no more
            old.unlink()


async def download(ledger: Ledger, caller: Operator) -> tuple[AsyncIterator[bytes], int, Contents]:
    """A whole backup as of now, its size, and the report on it."""
    folder = tempfile.TemporaryDirectory()  # which also goes if the download never starts
    path = Path(folder.name) / "backup.sqlite"
    report = await ledger.work(caller, partial(backups.back_up, ledger.database.store, path))

    async def chunks() -> AsyncIterator[bytes]:
        with folder, path.open("rb") as file:
            while chunk := await ledger.database.io(partial(file.read, _CHUNK)):
                yield chunk

    return chunks(), path.stat().st_size, report
