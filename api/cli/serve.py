"""`grail serve`."""

import asyncio
import os
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

import click
import uvicorn
from filelock import FileLock, Timeout

from api.cli.database import database_option
from api.cli.terminal import Terminal, command
from api.console import sessions
from api.http.app import create_app
from api.service import demo as samples
from api.service import founding
from api.service.callers import OPERATOR
from api.service.ledger import Ledger
from api.service.settings import Settings
from domain.refusals import ConflictError


@command(json=False)
@database_option
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--open", "open_browser", is_flag=True, help="Open the console, signed in.")
@click.option("--demo", is_flag=True, help="Load the sample campaigns, once.")
@click.option(
    "--allow-private-webhooks",
    is_flag=True,
    envvar="GRAIL_ALLOW_PRIVATE_WEBHOOKS",
    help="Let webhooks point at this machine and its network.",
)
def serve(
    terminal: Terminal,
    database: str,
    host: str,
    port: int,
    demo: bool,
    open_browser: bool,
    allow_private_webhooks: bool,
) -> None:
    """Run the service."""
    settings = Settings(
        database=database,
        admin_token=os.environ.get("GRAIL_ADMIN_TOKEN") or None,
        allow_private_webhooks=allow_private_webhooks,
    )
    with ExitStack() as held:
        listener = held.enter_context(_listen(host, port))
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        with closing(Ledger(settings)) as ledger:
            held.enter_context(_sole_use(ledger))
            ticket = asyncio.run(_prepare(terminal, ledger, url, demo))
        if open_browser:
            link = f"{url.replace('//0.0.0.0', '//127.0.0.1')}/join#{ticket}"
            threading.Thread(target=_open, args=(terminal, link), daemon=True).start()
        terminal.say("serve.listening", url=url)
        config = uvicorn.Config(
            create_app(settings), log_level="warning", access_log=False, timeout_graceful_shutdown=3
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    """Takes the port first, so that no token is made for a server that cannot start."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise ConflictError.of("port_in_use", host=host, port=port, cause=error.strerror) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _sole_use(ledger: Ledger) -> Iterator[None]:
    """Two servers on one SQLite file would each miss what the other wrote."""
    path = ledger.database.store.path
    lock = FileLock(f"{path}.lock")
    try:
        lock.acquire(timeout=2)
    except Timeout:
        raise ConflictError.of("database_in_use", path=str(path)) from None
    try:
        yield
    finally:
        lock.release()


async def _prepare(terminal: Terminal, ledger: Ledger, url: str, demo: bool) -> str:
    """Returns a short-lived ticket that signs the operator in."""
    await ledger.refresh()
    terminal.say("serve.database", database=ledger.database.store.path)
    if not ledger.settings.admin_token and not ledger.directory.operator_hash:
        terminal.say("serve.operator_token", token=await ledger.reset_operator_token())
    if demo:
        for name, campaign in (await samples.load(ledger)).items():
            token = (await founding.reissue(ledger, campaign, "demo"))["gm_token"]
            terminal.say("serve.demo", name=name, token=token, url=f"{url}/v1/campaigns/{campaign}")
    return await sessions.sign(ledger, OPERATOR, sessions.TICKET_SECONDS)


def _open(terminal: Terminal, link: str) -> None:
    if not webbrowser.open(link):
        terminal.say("serve.console", url=link)
