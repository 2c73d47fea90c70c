"""The commands that work on a database."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import click

from api.cli.terminal import Terminal, command
from api.service import archiving, founding
from api.service.callers import OPERATOR
from api.service.founding import Founded
from api.service.ledger import Ledger
from api.service.settings import Settings, default_database
from api.service.storage import backups
from api.service.storage.backups import Contents
from domain.refusals import MalformedError
from domain.values import Json
from replays.files import archives
from replays.files.source import read_bytes
from replays.files.writing import check_apart, write_file
from replays.store import is_postgres, open_store
from replays.store.sqlite import companions, path_of

T = TypeVar("T")

database_option = click.option(
    "--db",
    "database",
    envvar="GRAIL_DB",
    default=default_database,
    metavar="URL_OR_PATH",
    help="The database. By default, SQLite in your data folder.",
)
out_option = click.option("--out", required=True, type=click.Path(path_type=Path), metavar="FILE")


def with_ledger(database: str, job: Callable[[Ledger], Awaitable[T]], *, create: bool = False) -> T:
    async def run() -> T:
        with closing(Ledger(Settings(database=database, create_database=create))) as ledger:
            return await job(ledger)

    return asyncio.run(run())


@command()
@click.argument("campaign")
@out_option
@database_option
def export(terminal: Terminal, campaign: str, out: Path, database: str) -> None:
    """Write a campaign's journal to an archive. CAMPAIGN is its id or its name.

    It leaves out players, orders, running battles, disputes and webhooks, which `backup` keeps.
    """

    async def read(ledger: Ledger) -> bytes:
        return await archiving.export_stored(ledger, await archiving.find(ledger, campaign))

    write_file(out, archive := with_ledger(database, read))
    report = archives.end_of(archive).as_json() | {
        "file": str(out),
        "leaves_out": archives.LEFT_OUT,
    }
    terminal.report("archive.exported", report)


@command(name="import")
@click.argument("file", type=click.Path(path_type=Path))
@database_option
def import_(terminal: Terminal, file: Path, database: str) -> None:
    """Store an archive or a campaign file as a new campaign: all of it, or nothing."""
    data = read_bytes(file)

    async def store(ledger: Ledger) -> Founded:
        return await archiving.import_file(
            ledger, OPERATOR, str(file), data, None, terminal.progress
        )

    terminal.report("archive.imported", with_ledger(database, store, create=True).as_json())


@command()
@database_option
def rebuild(terminal: Terminal, database: str) -> None:
    """Verify and refold every stored campaign, and report any that fails."""

    async def check(ledger: Ledger) -> list[Json]:
        reports = []
        async for report, damage in archiving.rebuild(ledger):
            if damage:
                report["message"] = terminal.words.refusal(damage.refusals[0])
            if not terminal.as_json:
                terminal.say("archive.damaged" if damage else "archive.rebuilt", **report)
            reports.append(report)
        return reports

    reports = with_ledger(database, check)
    failed = sum(not report["ok"] for report in reports)
    summary = {"ok": not failed, "count": len(reports), "failed": failed, "campaigns": reports}
    terminal.report("archive.rebuild_summary", summary)
    if failed:
        raise SystemExit(1)


@command()
@out_option
@database_option
def backup(terminal: Terminal, out: Path, database: str) -> None:
    """Copy everything in the database to a file, even while it is being served."""
    if companions(out)[0].exists():  # it has a log, so it is open or was cut off
        raise MalformedError.of("output_is_database", path=str(out))
    with closing(open_store(database, create=False)) as store:
        _report_copy(terminal, "archive.backed_up", backups.back_up(store, out))


@command()
@click.argument("file", type=click.Path(path_type=Path))
@database_option
def restore(terminal: Terminal, file: Path, database: str) -> None:
    """Fill an empty database, of either kind, from a backup: all of it, or nothing."""
    if not is_postgres(database):
        check_apart(path_of(database), [file])
    rows, report = backups.read(file)
    with closing(open_store(database)) as store:
        backups.restore(rows, store)
    _report_copy(terminal, "archive.restored", report)


def _report_copy(terminal: Terminal, key: str, contents: Contents) -> None:
    terminal.report(key, contents.as_json())
    if contents.damaged:
        raise SystemExit(1)


@click.group()
def token() -> None:
    """Replace a lost token."""


@command()
@click.option("--campaign", help="Replace this campaign's first GM token, not the operator's.")
@database_option
def reset(terminal: Terminal, campaign: str | None, database: str) -> None:
    """Make a new operator's token. The old one stops working."""

    async def replace(ledger: Ledger) -> Json:
        if campaign is None:
            return {"token": await ledger.reset_operator_token()}
        founded = await founding.reissue(ledger, await archiving.find(ledger, campaign))
        return {"token": founded.gm_token}

    terminal.report(
        "serve.gm_token" if campaign else "serve.operator_token", with_ledger(database, replace)
    )


token.add_command(reset)
