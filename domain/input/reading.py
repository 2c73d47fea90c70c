"""Reads what people wrote into typed values, and names every fault with its place.

msgspec's own errors stop at the first fault, in English, and lose the keys of a table. So the
data is walked along msgspec's description of the type, which also turns terms into ids.
"""

import re
import unicodedata
from collections.abc import Collection, Container
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import Any, TypeVar, overload

from msgspec import inspect as shapes

from domain.input import times
from domain.input.fields import fields_named, key_for, nearest_field
from domain.input.spelling import bare, nearest
from domain.refusals import MalformedError, Refusal
from domain.values import ID_PATTERN, Json, as_id, pointer_to
from domain.wording import keyword

T = TypeVar("T")
Path = tuple[str | int, ...]

MAX_FAULTS = 50
MAX_DEPTH = 32
_LONGEST_WORD = 100  # of a key, a keyword, a number or a time
_MOST_MARKS = 30  # on one letter: putting them in order takes the square of their number
_MOST_BITS = 14_280  # Python will neither print nor read a longer number
_LARGEST_STORED = 2**63

_ID = re.compile(ID_PATTERN)
_SURROGATE = re.compile("[\ud800-\udfff]")
_INTEGER = re.compile(r"([+-]?(?:[0-9]{1,30}|[0-9]{1,3}(?:,[0-9]{3}){1,9}))(?:\.0*)?")
_KINDS: dict[type[shapes.Type], str] = {
    shapes.StrType: "text",
    shapes.LiteralType: "text",
    shapes.DateTimeType: "text",
    shapes.IntType: "integer",
    shapes.BoolType: "boolean",
    shapes.VarTupleType: "list",
    shapes.DictType: "object",
    shapes.StructType: "object",
}


class Typed(str):
    """A value typed without quotes into a file or a form. Its field decides what it is."""

    __slots__ = ()


class Loose(dict[str, Any]):
    """A table from a file, a form or a query, where a number may be text and a blank is nothing.

    A door marks what it takes in. Whatever part of it is read later is marked in turn.
    """

    @staticmethod
    def like(source: object, data: Any) -> Any:
        """For data that was made from the source."""
        return Loose(data) if isinstance(source, Loose) and isinstance(data, dict) else data


@overload
def read(data: object, kind: type[T], *, stored: Container[str] = ()) -> T: ...
@overload
def read(data: object, kind: object, *, stored: Container[str] = ()) -> Any: ...
def read(data: object, kind: Any, *, stored: Container[str] = ()) -> Any:
    """The data as a `kind`.

    The fields that are named as `stored` are no input, and are taken as `reread` takes them.
    """
    return _Reader([], isinstance(data, Loose), stored).whole(data, kind)


def reread(data: object, kind: Any) -> Any:
    """What was once accepted, as a `kind`: letter for letter, and whatever today's limits are."""
    return _Rereader([]).whole(data, kind)


@cache
def shape_of(kind: Any) -> shapes.Type:
    return shapes.type_info(kind)


def unwrap(shape: shapes.Type) -> tuple[shapes.Type, Json]:
    """A shape without its annotations, and the marks that they carry."""
    if isinstance(shape, shapes.Metadata):
        return shape.type, shape.extra or {}
    return shape, {}


def _kind_of(data: object) -> str:
    for python_type, kind in (
        (str, "text"),
        (bool, "boolean"),
        (int, "integer"),
        (dict, "object"),
        ((list, tuple), "list"),
        (float, "decimal"),
    ):
        if isinstance(data, python_type):
            return kind
    return "nothing"


def _integer(text: str) -> int | None:
    if len(text := text.strip()) > _LONGEST_WORD:
        return None
    match = _INTEGER.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-"))
    return int(match[1].replace(",", "")) if match else None


def _is_broken(text: str) -> bool:
    return not text.isascii() and _SURROGATE.search(text) is not None


def _is_overloaded(text: str) -> bool:
    if len(text) <= _LONGEST_WORD or text.isascii():
        return False
    # Letter by letter, since some are marks only once they are taken apart.
    parts = "".join(unicodedata.normalize("NFD", letter) for letter in text)
    runs = groupby(unicodedata.combining(part) > 0 for part in parts)
    return any(is_mark and sum(run) > _MOST_MARKS for is_mark, run in runs)


def _coerce(data: object, wanted: str) -> object:
    """What a person meant by a value of the wrong kind, where that is beyond doubt."""
    if wanted == "integer" and isinstance(data, str | float):
        number = _integer(str(data))
        return data if number is None else number
    if wanted == "boolean" and (isinstance(data, str) or data in (0, 1)):
        truth = keyword(str(data), "boolean")
        return data if truth is None else truth == "true"
    if wanted == "text" and isinstance(data, bool):
        return str(data).lower()
    if wanted == "text" and type(data) is int and data.bit_length() <= _MOST_BITS:
        return str(data)
    if wanted == "list" and isinstance(data, str):
        return [data]
    return data


def _action_named(value: object) -> str | None:
    return keyword(value, "action") if isinstance(value, str) else None


def _tag_key(data: Json, field: str) -> str:
    """종류 may be the action's type, or a `kind` that stands beside its 타입."""
    if field in data:
        return field
    return key_for({k: v for k, v in data.items() if _action_named(v)} or data, field)


def tag_of(data: object) -> str | None:
    """The type that an action which is still unread says it is of."""
    if not isinstance(data, dict):
        return None
    tag = data.get(_tag_key(data, "type") if isinstance(data, Loose) else "type")
    return (_action_named(tag) or tag) if isinstance(tag, str) else None


def field_meant(
    written: str, value: Any, shape: shapes.StructType, marks: Json, loose: bool
) -> str:
    """The field that a key means, or else the key. Stats have terms, and in loose data all do."""
    if "vocabulary" in marks and (term := keyword(written, marks["vocabulary"])):
        return term
    if not loose:
        return written
    types = {field.encode_name: field.type for field in shape.fields}
    meant = fields_named(written, types)
    names_tag = shape.tag_field and fields_named(written, (shape.tag_field,))
    if names_tag and (not meant or _action_named(value) == shape.tag):
        return str(shape.tag_field)
    if len(meant) > 1:
        meant = [key for key in meant if _could_be(value, types[key])] or meant
    return meant[0] if meant else written


def _could_be(data: Any, shape: shapes.Type) -> bool:
    trial = _Reader([], loose=True)
    with suppress(MalformedError):
        trial.value(data, shape, ())
    return not trial.faults


class _Reader:
    deepest = MAX_DEPTH

    def __init__(
        self, faults: list[Refusal], loose: bool = False, stored: Container[str] = ()
    ) -> None:
        self.faults, self.loose, self.stored = faults, loose, stored

    def whole(self, data: object, kind: Any) -> Any:
        value = self.value(data, shape_of(kind), ())
        if self.faults:
            raise MalformedError(*self.faults)
        return value

    def fault(self, code: str, path: Path, **params: Any) -> None:
        path = tuple(_excerpt(part) if isinstance(part, str) else part for part in path)
        field = next((part for part in reversed(path) if isinstance(part, str)), "$")
        self.faults.append(Refusal(code, {"field": field, **params}, pointer_to(*path)))
        if len(self.faults) >= MAX_FAULTS:
            raise MalformedError(*self.faults)

    def value(self, data: Any, annotated: shapes.Type, path: Path) -> Any:
        shape, marks = unwrap(annotated)
        if isinstance(shape, shapes.UnionType):
            chosen = self.member(data, shape, path)
            return None if chosen is None else self.value(data, chosen, path)
        if isinstance(shape, shapes.AnyType):
            self.anything(data, path)
            return Loose(data) if self.loose and isinstance(data, dict) else data
        wanted = _KINDS[type(shape)]
        if self.loose:
            data = _coerce(data, wanted)
        if (found := _kind_of(data)) != wanted:
            return self.fault("wrong_type", path, wanted=wanted, found=found)
        return getattr(self, _READERS[type(shape)])(data, shape, marks, path)

    def member(self, data: Any, union: shapes.UnionType, path: Path) -> shapes.Type | None:
        members = [member for member in union.types if not isinstance(member, shapes.NoneType)]
        if len(members) == 1:
            return members[0]
        first = members[0]
        if isinstance(first, shapes.StructType) and first.tag_field and isinstance(data, dict):
            return self.tagged(data, members, first.tag_field, path)
        is_number = isinstance(data, Typed) and _integer(data) is not None
        kind = "integer" if is_number else _kind_of(data)
        return next((m for m in members if _KINDS[type(unwrap(m)[0])] == kind), first)

    def tagged(self, data: Json, members: list[Any], field: str, path: Path) -> shapes.Type | None:
        tag = data.get(_tag_key(data, field) if self.loose else field)
        if not isinstance(tag, str):
            self.fault("missing_field", (*path, field))
            return None
        by_tag = {member.tag: member for member in members}
        chosen = self.choice(tag, by_tag, "action", (*path, field))
        return by_tag.get(chosen)

    def choice(
        self, text: str, choices: Collection[str], vocabulary: str, path: Path
    ) -> str | None:
        # The choice's own text, since msgspec tells a default by identity when it leaves one out.
        meant = text if text in choices else keyword(text, vocabulary)
        if known := next((choice for choice in choices if choice == meant), None):
            return known
        wanted = bare(_excerpt(text))
        if spelled := next((choice for choice in choices if bare(choice) == wanted), None):
            return spelled
        self.fault(
            "unknown_choice",
            path,
            value=_excerpt(text),
            choices=list(choices),
            nearest=nearest(text, choices),
        )
        return None

    def struct(self, data: Json, shape: shapes.StructType, marks: Json, path: Path) -> Any:
        fields = {field.encode_name: field for field in shape.fields}
        given: Json = {}
        blank = set()
        for written, value in data.items():
            is_plain = written in fields or written == shape.tag_field
            key = written if is_plain else field_meant(written, value, shape, marks, self.loose)
            if key in given or (key in blank and key == shape.tag_field):
                self.fault("duplicate_key", (*path, key))
            elif key == shape.tag_field:
                blank.add(key)
            elif key not in fields:
                similar = nearest_field(written, fields)
                self.fault("unknown_field", (*path, written), nearest=similar)
            elif not path and key in self.stored and value is not None:
                given[key] = _Rereader(self.faults).value(value, fields[key].type, (key,))
            elif value is None or (self.loose and isinstance(value, str) and not value.strip()):
                blank.add(key)
            else:
                given[key] = self.value(value, fields[key].type, (*path, key))
        for key, field in fields.items():
            if field.required and key not in given:
                self.fault("empty" if key in blank else "missing_field", (*path, key))
        return None if self.faults else shape.cls(**{fields[k].name: v for k, v in given.items()})

    def table(self, data: Json, shape: shapes.DictType, _: Json, path: Path) -> Json:
        clean: Json = {}
        if self.fits(len(data), shape, path):
            for written, value in data.items():
                key = self.value(written, shape.key_type, place := (*path, written))
                if key is not None and key in clean:
                    self.fault("duplicate_key", place)
                clean[key] = self.value(value, shape.value_type, place)
        return (
            Loose(clean) if self.loose and isinstance(shape.value_type, shapes.AnyType) else clean
        )

    def sequence(
        self, data: list[Any], shape: shapes.VarTupleType, marks: Json, path: Path
    ) -> tuple[Any, ...]:
        if not self.fits(len(data), shape, path):
            return ()
        if "graded" in marks and self.loose:
            data = ["" if item is None else item for item in data]
        return tuple(self.value(item, shape.item_type, (*path, n)) for n, item in enumerate(data))

    def text(self, data: str, shape: shapes.StrType, marks: Json, path: Path) -> str | None:
        tidy = "role" in marks or "vocabulary" in marks or (self.loose and "verbatim" not in marks)
        trimmed = data.strip() if tidy else data
        # The size before any work. Composing makes one letter of four at most.
        if shape.max_length is not None and len(trimmed) > 4 * shape.max_length:
            self.fits(len(trimmed), shape, path)
            return None
        if _is_broken(data) or (tidy and _is_overloaded(trimmed)):
            self.fault("broken_text" if _is_broken(data) else "too_many_marks", path)
            return None
        text = as_id(trimmed) if tidy else str(data)
        self.check_id(text, marks, path)
        if "vocabulary" in marks:
            text = keyword(text, marks["vocabulary"]) or text
        return self.parsed(text, marks, path) if self.fits(len(text), shape, path) else None

    def check_id(self, text: str, marks: Json, path: Path) -> None:
        if "role" in marks and text and (not _ID.fullmatch(text) or text in (".", "..")):
            self.fault("bad_id", path, value=ascii(_excerpt(text)))

    def parsed(self, text: str, marks: Json, path: Path) -> str | None:
        if "parse" not in marks:
            return text
        parse, code = marks["parse"]
        meant: str | None = parse(text)
        if meant is None:
            self.fault(code, path, value=_excerpt(text))
        return meant

    def literal(self, data: str, shape: Any, marks: Json, path: Path) -> str | None:
        return self.choice(data, shape.values, marks.get("vocabulary", ""), path)

    def moment(self, data: str, shape: shapes.DateTimeType, _: Json, path: Path) -> Any:
        if (moment := times.moment(_excerpt(data.strip()))) is None:
            self.fault("bad_time", path, value=_excerpt(data))
        return moment

    def integer(self, data: int, shape: shapes.IntType, _: Json, path: Path) -> int:
        low, high = shape.ge, shape.le
        if low is not None and high is not None and not low <= data <= high:
            self.fault("out_of_range", path, low=low, high=high)
        return data

    def boolean(self, data: bool, shape: shapes.BoolType, _: Json, path: Path) -> bool:
        return data

    def anything(self, data: Any, path: Path) -> None:
        """Data that is read later, when its type is known. Here it need only be fit to keep."""
        if len(path) > self.deepest:
            self.fault("too_deep", path[:3], limit=MAX_DEPTH)
            raise MalformedError(*self.faults)
        if isinstance(data, dict | list):
            for key, item in data.items() if isinstance(data, dict) else enumerate(data):
                if isinstance(key, str) and _is_broken(key):
                    self.fault("broken_text", (*path, key))
                self.anything(item, (*path, key))
        elif isinstance(data, str) and _is_broken(data):
            self.fault("broken_text", path)
        elif isinstance(data, int) and data.bit_length() > _MOST_BITS:
            self.fault("huge_number", path)

    def fits(self, length: int, shape: Any, path: Path) -> bool:
        if shape.max_length is not None and length > shape.max_length:
            self.fault("too_long", path, length=length, limit=shape.max_length)
        elif length < (shape.min_length or 0):
            self.fault("too_short" if length else "empty", path, limit=shape.min_length)
        else:
            return True
        return False


class _Rereader(_Reader):
    """Finds fault only with what no version wrote, and what a replay could not work with."""

    deepest = 2 * MAX_DEPTH  # a correction nests the action that it carries

    def text(self, data: str, shape: shapes.StrType, marks: Json, path: Path) -> str | None:
        self.check_id(data, marks, path)
        if self.fits(len(data), shape, path) and self.parsed(data, marks, path) not in (data, None):
            self.fault(marks["parse"][1], path, value=_excerpt(data))
        return data

    def integer(self, data: int, shape: shapes.IntType, _: Json, path: Path) -> int:
        if abs(data) > _LARGEST_STORED:
            self.fault("out_of_range", path, low=shape.ge, high=shape.le)
        return data

    def fits(self, length: int, shape: Any, path: Path) -> bool:
        return length >= (shape.min_length or 0) or super().fits(length, shape, path)


def _excerpt(text: str) -> str:
    """Enough of a text to recognize it, fit to be sent back."""
    return _SURROGATE.sub("\ufffd", text[:_LONGEST_WORD])


_READERS: dict[type[shapes.Type], str] = {
    shapes.StrType: "text",
    shapes.LiteralType: "literal",
    shapes.DateTimeType: "moment",
    shapes.IntType: "integer",
    shapes.BoolType: "boolean",
    shapes.VarTupleType: "sequence",
    shapes.DictType: "table",
    shapes.StructType: "struct",
}
