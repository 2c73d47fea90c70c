"""What a game offers to read a sheet as players post it."""

from abc import ABC, abstractmethod
from collections.abc import Container
from itertools import groupby
from operator import attrgetter
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from domain.input.posts import Line, has_words, trimmed
from domain.values import Json, pointer_to


class Inference(Struct, frozen=True, omit_defaults=True):
    """Something that the post did not say outright. Its words are `inferred.<code>`."""

    code: str
    pointer: str
    params: Json = {}
    line: int | None = None


class Unread(Struct, frozen=True, omit_defaults=True):
    """A line, or a `part` of one, that is not in the sheet. Its words are `unread.<code>`."""

    code: str
    line: int
    text: str
    part: str | None = None


class Transcript(Struct, omit_defaults=True):
    """A sheet as it was read, which may still be incomplete, and an account of the reading."""

    sheet: Json = {}
    lines: dict[str, int] = {}  # by pointer
    inferred: list[Inference] = []
    unread: list[Unread] = []

    def put(self, line: Line, part: str, value: Any, *path: str) -> bool:
        """The first value stands. One that contradicts it is left unread."""
        record = self.sheet
        for key in path[:-1]:
            record = record.setdefault(key, {})
        if record.setdefault(path[-1], value) != value:
            self.leave(line, part, "twice")
            return False
        for depth in range(len(path)):
            self.lines.setdefault(pointer_to(*path[: depth + 1]), line.number)
        return True

    def infer(self, code: str, pointer: str, line: int | None = None, /, **params: Any) -> None:
        self.inferred.append(Inference(code, pointer, params, line))

    def leave(self, line: Line, part: str, code: str = "unknown") -> None:
        is_whole = part == line.text
        if is_whole or has_words(part):
            self.unread.append(
                Unread(code, line.number, line.raw, None if is_whole else trimmed(part))
            )

    def close(self) -> None:
        """Puts the account in the post's order, with one entry for a line and a cause."""
        self.inferred.sort(key=lambda inference: inference.line or 0)
        ordered = sorted(self.unread, key=attrgetter("line", "code"))
        self.unread = []
        for _, group in groupby(ordered, attrgetter("line", "code")):
            entries = list(group)
            parts = [each.part for each in entries if each.part]
            part = " … ".join(parts) if len(parts) == len(entries) else None
            self.unread.append(replace(entries[0], part=part))


class SheetReader(ABC):
    gm_decides: ClassVar[tuple[str, ...]] = ()
    """Fields of its sheets, at any depth, that set a rule's price or figure aside."""

    @abstractmethod
    def read(self, post: str, rules: Any, taken: Container[str], salt: str) -> Transcript:
        """Never fails. An id that it makes is not `taken`, and tells nothing without the `salt`."""
