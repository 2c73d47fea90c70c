"""What the commands share: their language, their output, and how they fail."""

import ctypes
import functools
import io
import locale
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec
from msgspec.structs import replace
from rich.console import Console
from rich.progress import track
from rich.text import Text

from domain.refusals import LedgerError, Refusal
from domain.values import Json
from domain.wording import LANGUAGES, Words
from projections.views import documents
from projections.views.answers import Fault
from replays.corrections.accepting import UnresolvedError
from replays.files.writing import check_apart
from replays.store import is_postgres
from replays.store.sqlite import companions, path_of

T = TypeVar("T")

LONG_WORK = 2_000  # actions, from which a progress bar is worth showing
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def safe(text: object) -> Text:
    """Users' text as text: neither markup for Rich nor escape codes for the terminal."""
    return Text(_CONTROL.sub("\ufffd", str(text)))


class Terminal:
    def __init__(self, language: str, as_json: bool) -> None:
        for stream in (sys.stdout, sys.stderr):
            # A redirected stream on Windows would otherwise fail at the first Korean letter.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        self.words = Words(language)
        self.as_json = as_json
        # A file or a pipe has no width to keep to.
        width = None if sys.stdout.isatty() else shutil.get_terminal_size((240, 0)).columns
        self.console = Console(highlight=False, width=width)

    def say(self, key: str, /, **params: Any) -> None:
        self.tell(self.words.say(key, **params))

    def tell(self, text: str) -> None:
        self.console.print(safe(text), soft_wrap=True)

    def show(self, document: T, render: Callable[["Terminal", T], None]) -> None:
        if self.as_json:
            click.echo(msgspec.json.format(msgspec.json.encode(document)).decode())
        else:
            render(self, document)

    def report(self, key: str, document: Json) -> None:
        """A result that is one sentence, or with --json its facts."""
        self.show(document, lambda _, facts: self.say(key, **facts))

    def progress(self, items: Sequence[T]) -> Iterable[T]:
        if len(items) < LONG_WORK or not sys.stderr.isatty():
            return items
        label = self.words.say("phrase.working")
        return track(items, label, console=Console(stderr=True), transient=True)

    def fault_line(self, fault: Fault) -> str:
        line = ": ".join(filter(None, (fault.place, fault.pointer, fault.message)))
        if fault.rule is None:
            return line
        hint = "phrase.waivable" if fault.waivable else "phrase.rule"
        return f"{line} {self.words.say(hint, rule=fault.rule)}"

    def warn(self, faults: Iterable[Refusal]) -> None:
        """Of rules that are taken as they are."""
        for fault in faults:
            line = self.words.say("phrase.faulty_rule", place=fault.pointer)
            click.echo(safe(f"{line} {self.words.refusal(fault)}").plain, err=True)

    def fail(self, error: LedgerError) -> None:
        faults = [documents.refusal(refusal, self.words) for refusal in error.refusals]
        for n, place in enumerate(error.places[: len(faults)]):
            faults[n] = replace(faults[n], place=place)
        for fault in faults:
            click.echo(safe(self.fault_line(fault)).plain, err=True)
        for conflict in error.conflicts if isinstance(error, UnresolvedError) else ():
            line = f"  #{conflict.seq}: {self.words.refusal(conflict.refusals[0])}"
            click.echo(safe(line).plain, err=True)
        if self.as_json:
            click.echo(msgspec.json.encode({"ok": False, "faults": faults}).decode())


def _system_language() -> str:
    names = ("GRAIL_LANG", "LC_ALL", "LC_MESSAGES", "LANG")
    chosen = next((os.environ[name] for name in names if os.environ.get(name)), "")
    if sys.platform == "win32" and not chosen:  # which sets none of those
        chosen = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return chosen[:2] if chosen[:2] in LANGUAGES else "en"


def _files_read(options: Mapping[str, Any]) -> Iterator[Path]:
    """Whatever a command is given, besides its output, that is or may be a file."""
    for name, value in options.items():
        if name == "database" and not is_postgres(value):
            yield from (path := path_of(value), *companions(path))
        elif value and name != "out" and (isinstance(value, Path) or name == "rules"):
            yield Path(value)


def command(
    *, name: str | None = None, json: bool = True
) -> Callable[[Callable[..., None]], click.Command]:
    """Makes a command of a function that takes a Terminal first. A LedgerError is status 1."""

    def decorate(function: Callable[..., None]) -> click.Command:
        @functools.wraps(function)
        def run(lang: str, as_json: bool = False, **options: Any) -> None:
            terminal = Terminal(lang, as_json)
            try:
                if "out" in options:
                    check_apart(options["out"], _files_read(options))
                function(terminal, **options)
            except LedgerError as error:
                terminal.fail(error)
                raise SystemExit(1) from None

        made = click.command(name)(run)
        if json:
            made.params.append(
                click.Option(["--json", "as_json"], is_flag=True, help="Print only JSON.")
            )
        languages = click.Choice(LANGUAGES, case_sensitive=False)
        made.params.append(
            click.Option(
                ["--lang"], type=languages, default=_system_language, help="The output's language."
            )
        )
        return made

    return decorate
