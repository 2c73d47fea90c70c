"""`grail serve`."""

import asyncio
import gc
import os
import secrets
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import click
import msgspec
import uvicorn
from filelock import FileLock, Timeout
from litestar import Litestar
from uvicorn.supervisors import Multiprocess

from api.cli import discord
from api.cli.database import database_option
from api.cli.terminal import Terminal, command
from api.console import sessions
from api.http import observing
from api.http.app import create_app
from api.service import addresses, founding
from api.service import demo as samples
from api.service.ledger import Ledger
from api.service.safekeeping import daily_path
from api.service.settings import Settings
from domain.refusals import ConflictError
from replays.store import SQLiteStore, is_postgres
from replays.store.sqlite import companions

_SETTINGS = "GRAIL_WORKER_SETTINGS"


@command(json=False)
@database_option
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--workers", type=click.IntRange(1, 256), default=1, help="More than 1 needs PostgreSQL."
)
@click.option(
    "--public-url",
    envvar="GRAIL_PUBLIC_URL",
    metavar="URL",
    help="The address at which players reach the server, for their links.",
)
@click.option("--demo", is_flag=True, help="Load the sample campaigns, once.")
@click.option("--open", "open_browser", is_flag=True, help="Open the console, signed in.")
@click.option("--discord", "with_bot", is_flag=True, help="Run the Discord bot too.")
@click.option("--access-log", is_flag=True, help="Log every request, not only failures.")
@click.option(
    "--rate-limit",
    type=click.FloatRange(0, 1e9),
    default=0,
    envvar="GRAIL_RATE_LIMIT",
    help="Requests a second for each token and worker. 0 is no limit.",
)
@click.option(
    "--cached-campaigns",
    type=click.IntRange(1),
    default=1_000,
    envvar="GRAIL_CACHED_CAMPAIGNS",
    help="How many campaigns each worker keeps in memory.",
)
@click.option(
    "--backups",
    type=click.IntRange(0),
    default=7,
    envvar="GRAIL_BACKUPS",
    help="How many daily backups to keep beside a SQLite database. 0 makes none.",
)
@click.option(
    "--allow-private-webhooks",
    is_flag=True,
    envvar="GRAIL_ALLOW_PRIVATE_WEBHOOKS",
    help="Let webhooks point at this machine and its network.",
)
def serve(
    terminal: Terminal,
    host: str,
    port: int,
    workers: int,
    demo: bool,
    open_browser: bool,
    with_bot: bool,
    access_log: bool,
    public_url: str | None,
    **options: Any,
) -> None:
    """Run the service."""
    settings = Settings(
        admin_token=os.environ.get("GRAIL_ADMIN_TOKEN") or None,
        public_url=addresses.origin(public_url) if public_url else None,
        own_bot_token=secrets.token_urlsafe(32) if with_bot else None,
        **options,
    )
    if workers > 1 and not is_postgres(settings.database):
        raise click.UsageError(terminal.words.say("serve.workers_need_postgres"))
    bot = discord.prepared(terminal) if with_bot else None
    with ExitStack() as held:
        listener = held.enter_context(_listen(host, port))
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        with closing(Ledger(settings)) as ledger:
            if not ledger.database.store.shared:
                held.enter_context(_sole_use(ledger.database.store.name))
            ticket = asyncio.run(_prepare(terminal, ledger, url, demo))
        own_url = url.replace("//0.0.0.0", "//127.0.0.1").replace("//[::]", "//[::1]")
        if open_browser:
            link = f"{own_url}/join#{ticket}"
            threading.Thread(target=_open, args=(terminal, link), daemon=True).start()
        if settings.public_url:
            terminal.say("serve.public_url", url=settings.public_url)
        terminal.say("serve.listening", url=url)
        if bot and settings.own_bot_token:
            held.enter_context(discord.beside(terminal, bot, own_url, settings.own_bot_token))
        _run(settings, listener, workers, access_log)


def worker_app() -> Litestar:
    """A worker is a new process, which gets its settings through the environment."""
    app = create_app(msgspec.json.decode(os.environ[_SETTINGS], type=Settings))
    # Each action allocates a copy of the state, which by default sets the collector off every time.
    gc.freeze()
    gc.set_threshold(20_000)
    return app


def _run(settings: Settings, listener: socket.socket, workers: int, access_log: bool) -> None:
    os.environ[_SETTINGS] = msgspec.json.encode(settings).decode()
    config = uvicorn.Config(
        f"{__name__}:worker_app",
        factory=True,
        workers=workers,
        loop="api.cli.windows:new_loop" if sys.platform == "win32" and workers == 1 else "auto",
        log_config=observing.log_config(access=access_log),
        access_log=False,
        timeout_graceful_shutdown=3,
        timeout_worker_healthcheck=30,  # a worker that is busy with a long replay is not hung
    )
    if workers == 1:
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
            # Closing the terminal's window is a way to stop, and should be as orderly as any.
            signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        return
    with tempfile.TemporaryDirectory() as os.environ[observing.SHARED_FOLDER]:
        Multiprocess(config, sockets=[listener]).run()


def _listen(host: str, port: int) -> socket.socket:
    """Takes the port first, so that no token is made for a server that cannot start."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]  # Python adds the address once more
        raise ConflictError.of("port_in_use", host=host, port=port, cause=cause) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _sole_use(path: str) -> Iterator[None]:
    """Two servers on one SQLite file would each miss what the other wrote."""
    lock = FileLock(companions(Path(path))[-1])
    try:
        lock.acquire(timeout=2)
    except Timeout:
        raise ConflictError.of("database_in_use", path=path) from None
    try:
        yield
    finally:
        lock.release()


async def _prepare(terminal: Terminal, ledger: Ledger, url: str, demo: bool) -> str:
    """Returns a short-lived ticket that signs the operator in."""
    await ledger.refresh()
    terminal.say("serve.database", database=ledger.database.store.name)
    if isinstance(store := ledger.database.store, SQLiteStore) and ledger.settings.backups:
        terminal.say("serve.backups", path=daily_path(store, "*"), count=ledger.settings.backups)
    if not ledger.settings.admin_token and not ledger.directory.operator_hash:
        terminal.say("serve.operator_token", token=await ledger.reset_operator_token())
    if demo:
        for name, campaign in (await samples.load(ledger)).items():
            token = (await founding.reissue(ledger, campaign, "demo")).gm_token
            terminal.say("serve.demo", name=name, token=token, url=f"{url}/v1/campaigns/{campaign}")
    return await sessions.ticket(ledger)


def _open(terminal: Terminal, link: str) -> None:
    if not webbrowser.open(link):
        terminal.say("serve.console", url=link)
