"""`grail discord`, and the same bot beside `grail serve`."""

import asyncio
import os
import re
import sys
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import click
from platformdirs import user_config_path

from api.cli.terminal import Terminal, command
from api.discord.troubles import TroubleError
from api.service import addresses
from replays.files.writing import write_file

_TOKEN = re.compile(r"[!-~]{1,500}")  # anything else would be quoted in an HTTP library's error
_VARIABLE = "GRAIL_DISCORD_TOKEN"

Run = Callable[[str, str], Coroutine[None, None, None]]
"""Runs the bot, given the ledger's address and token."""


@command(json=False)
@click.option(
    "--url",
    envvar="GRAIL_URL",
    default="http://127.0.0.1:8000",
    show_default=True,
    help="The ledger's address.",
)
def discord(terminal: Terminal, url: str) -> None:
    """Run the Discord bot against a running ledger.

    GRAIL_TOKEN is a GM's token, or the operator's. Discord's token for the bot is asked for once,
    unless it is in GRAIL_DISCORD_TOKEN.
    """
    ledger_token, address = os.environ.get("GRAIL_TOKEN", "").strip(), addresses.origin(url)
    with _failing(terminal), suppress(KeyboardInterrupt):
        if not _TOKEN.fullmatch(ledger_token):
            raise TroubleError("ledger_token")
        asyncio.run(prepared(terminal)(address, ledger_token))


@contextmanager
def _failing(terminal: Terminal) -> Iterator[None]:
    try:
        yield
    except TroubleError as trouble:
        click.echo(trouble.said(terminal.words), err=True)
        raise SystemExit(1) from None


def prepared(terminal: Terminal) -> Run:
    """Asks what it has to ask now, before a server fills the window."""
    with _failing(terminal):
        if not find_spec("discord"):
            raise TroubleError("not_installed")
        token = _token(terminal)
    from api.discord import bot

    async def run(url: str, ledger_token: str) -> None:
        try:
            await bot.run(url, ledger_token, token, terminal.words, terminal.tell)
        except TroubleError as trouble:
            if trouble.key == "wrong_token" and not os.environ.get(_VARIABLE):
                _saved_token().unlink(missing_ok=True)
            raise

    return run


@contextmanager
def beside(terminal: Terminal, run: Run, url: str, ledger_token: str) -> Iterator[None]:
    """In a thread of its own. If the bot gives up, the ledger goes on."""
    loop = asyncio.new_event_loop()
    running = loop.create_task(run(url, ledger_token))

    def until_stopped() -> None:
        try:
            with suppress(asyncio.CancelledError):
                loop.run_until_complete(running)
        except TroubleError as trouble:
            terminal.tell(trouble.said(terminal.words))
            terminal.say("discord.goes_on")

    (thread := threading.Thread(target=until_stopped, daemon=True)).start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(running.cancel)
        thread.join(5)


def _saved_token() -> Path:
    return user_config_path("grail-ledger", appauthor=False) / "discord-token"


def _token(terminal: Terminal) -> str:
    """Never an argument, which anyone on the machine could read."""
    if given := os.environ.get(_VARIABLE):
        return _checked(given)
    with suppress(OSError, UnicodeError):
        if _TOKEN.fullmatch(saved := _saved_token().read_text(encoding="utf-8-sig").strip()):
            return saved
    if not sys.stdin.isatty():
        raise TroubleError("no_token")
    token = _checked(click.prompt(terminal.words.say("discord.paste"), hide_input=True))
    with suppress(OSError):  # and writing the file says why
        _saved_token().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_file(_saved_token(), token.encode())
    terminal.say("discord.saved", path=_saved_token())
    return token


def _checked(typed: str) -> str:
    if not _TOKEN.fullmatch(token := typed.strip().removeprefix("Bot ")):
        raise TroubleError("wrong_token")
    return token
