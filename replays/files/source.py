"""A file that someone wrote, as data, able to say on which line a fault lies."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from domain.reading import MAX_DEPTH
from domain.refusals import LedgerError, MalformedError
from domain.values import pointer_to
from replays.files import encodings, json_text, yaml_text

MAX_BYTES = 256 * 2**20
MAX_YAML_BYTES = 8 * 2**20  # YAML is read a hundred times more slowly than JSON


class Source(NamedTuple):
    name: str
    data: Any
    lines: Callable[[], dict[str, int]]

    @contextmanager
    def blamed(self, within: str = "") -> Iterator[None]:
        """Gives each fault its place in this file, whose content stood at the pointer `within`."""
        try:
            yield
        except LedgerError as error:
            error.refusals = tuple(
                replace(refusal, pointer=refusal.pointer.removeprefix(within))
                for refusal in error.refusals
            )
            if self.name:
                error.places = [self.place(refusal.pointer) for refusal in error.refusals]
            raise

    def place(self, pointer: str) -> str:
        lines = self.lines()
        while pointer and pointer not in lines:
            pointer = pointer.rpartition("/")[0]
        return f"{self.name}:{lines.get(pointer, 1)}"


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise MalformedError.of("unreadable_file", path=str(path), cause=error.strerror) from None
    if len(data) > MAX_BYTES:
        raise MalformedError.of("file_too_large", path=str(path), limit=MAX_BYTES // 2**20)
    return data


def open_source(path: Path) -> Source:
    return parse(str(path), read_bytes(path))


def parse(name: str, data: bytes) -> Source:
    """TOML or JSON by the name's ending, or else YAML, of which JSON is a part."""
    try:
        text = encodings.decode(data)
        if name.lower().endswith(".toml"):
            return Source(name, _toml(text), lambda: _toml_lines(text))
        if name.lower().endswith(".json") or (text.lstrip().startswith('{"') and len(text) > 10**5):
            return Source(name, json_text.parse(text), cache(lambda: json_text.lines(text)))
        if len(data) > MAX_YAML_BYTES:
            raise MalformedError.of("yaml_too_large", limit=MAX_YAML_BYTES // 2**20)
        document, lines = yaml_text.parse(text)
        if document is None:
            raise MalformedError.of("empty_file")
        return Source(name, document, lambda: lines)
    except MalformedError as error:
        error.places = [f"{name}:{refusal.params.get('line', 1)}" for refusal in error.refusals]
        raise


def _toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise MalformedError.of("too_deep", limit=MAX_DEPTH) from None
    except ValueError as error:
        cause, _, where = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", where)) else text.count("\n") + 1
        raise MalformedError.of("bad_syntax", format="TOML", cause=cause, line=line) from None


def _toml_lines(text: str) -> dict[str, int]:
    """Good enough for an overlay: table headers, and the keys under them."""
    lines: dict[str, int] = {}
    table: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.match(r"\s*(?:\[+([^\]]+)\]|([^#=]+)=)", line):
            keys = [key.strip(" \t\"'") for key in (found[1] or found[2]).split(".")]
            table, path = (keys, keys) if found[1] else (table, table + keys)
            for length in range(1, len(path) + 1):
                lines.setdefault(pointer_to(*path[:length]), number)
    return lines
