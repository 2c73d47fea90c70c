"""A file that someone wrote, as data, able to say on which line a fault lies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from domain.input.fields import key_for
from domain.input.reading import Loose, Typed
from domain.refusals import LedgerError, MalformedError
from domain.values import pointer_to
from replays.files import encodings, fences, json_text, toml_text, yaml_text

MAX_BYTES = 256 * 2**20
MAX_YAML_BYTES = 8 * 2**20  # or of TOML: either is read far more slowly than JSON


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
        lines, pointer = self.lines(), _as_written(self.data, pointer)
        while pointer and pointer not in lines:
            pointer = pointer.rpartition("/")[0]
        return f"{self.name}:{lines.get(pointer, 1)}"


def _as_written(data: Any, pointer: str) -> str:
    """A fault points to `/class`, where the file may say 클래스."""
    written = ""
    for escaped in pointer.split("/")[1:]:
        key = escaped.replace("~1", "/").replace("~0", "~")
        if isinstance(data, dict):
            data = data.get(key := key_for(data, key))
        elif isinstance(data, list) and key.isdecimal() and int(key) < len(data):
            data = data[int(key)]
        written += pointer_to(key)
    return written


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
    """TOML or JSON by the name's ending, or else JSON or YAML, whichever it is."""
    with _placed_in(name):
        text, ending = fences.unfenced(encodings.decode(data)), ending_of(name)
        if ending != "toml" and (ending == "json" or text.lstrip().startswith("{")):
            try:
                # As in YAML, 1.10 stays what was typed until its field says what it is.
                document = json_text.parse(text, float if ending == "json" else Typed)
                return Source(name, _loose(document), cache(lambda: json_text.lines(text)))
            except MalformedError:
                if ending == "json" or (text.lstrip().startswith('{"') and len(text) > 10**5):
                    raise
        if len(data) > MAX_YAML_BYTES:
            raise MalformedError.of("yaml_too_large", limit=MAX_YAML_BYTES // 2**20)
        if ending == "toml":
            return Source(name, _loose(toml_text.parse(text)), cache(lambda: toml_text.lines(text)))
        document, lines = yaml_text.parse(text)
        if document is None:
            raise MalformedError.of("empty_file")
        return Source(name, _loose(document), lambda: lines)


def text_of(name: str, data: bytes) -> str:
    with _placed_in(name):
        return encodings.decode(data)


def ending_of(name: str) -> str:
    return name.lower().rpartition(".")[2]


@contextmanager
def _placed_in(name: str) -> Iterator[None]:
    try:
        yield
    except MalformedError as error:
        error.places = [f"{name}:{refusal.params.get('line', 1)}" for refusal in error.refusals]
        raise


def _loose(document: object) -> object:
    return Loose(document) if isinstance(document, dict) else document
