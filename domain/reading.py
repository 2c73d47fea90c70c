"""Reads what people wrote into typed values, and names every fault with its place.

msgspec's own errors stop at the first fault, in English, and lose the keys of a table. So the
data is walked along msgspec's description of the type, which also turns terms into ids.
"""

import re
import unicodedata
from collections.abc import Callable, Collection
from datetime import datetime
from functools import cache
from typing import Any, TypeVar, overload

import msgspec
from msgspec import inspect as shapes

from domain.refusals import MalformedError, Refusal
from domain.values import ID_PATTERN, Json, as_id, bare, nearest, pointer_to
from domain.wording import keyword

T = TypeVar("T")
Path = tuple[str | int, ...]

MAX_FAULTS = 50
MAX_DEPTH = 32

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


@overload
def read(data: object, kind: type[T], *, lenient: bool = False) -> T: ...
@overload
def read(data: object, kind: object, *, lenient: bool = False) -> Any: ...
def read(data: object, kind: Any, *, lenient: bool = False) -> Any:
    """The data as a `kind`. `lenient` is for files and forms, where a number may be text."""
    reader = _Reader(lenient)
    clean = reader.value(data, shape_of(kind), ())
    if reader.faults:
        raise MalformedError(*reader.faults)
    return msgspec.convert(clean, kind)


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
    match = _INTEGER.fullmatch(unicodedata.normalize("NFKC", text).strip().replace("−", "-"))
    return int(match[1].replace(",", "")) if match else None


def _coerce(data: object, wanted: str) -> object:
    """What a person meant by a value of the wrong kind, where that is beyond doubt."""
    if wanted == "integer" and isinstance(data, str | float):
        number = _integer(str(data))
        return data if number is None else number
    if wanted == "boolean" and isinstance(data, str):
        truth = keyword(data, "boolean")
        return data if truth is None else truth == "true"
    if wanted == "text" and type(data) is int:
        return str(data)
    if wanted == "list" and isinstance(data, str):
        return [data]
    return data


class _Reader:
    def __init__(self, lenient: bool) -> None:
        self.lenient = lenient
        self.faults: list[Refusal] = []

    def fault(self, code: str, path: Path, **params: Any) -> None:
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
            return self.anything(data, path)
        wanted = _KINDS[type(shape)]
        if self.lenient:
            data = _coerce(data, wanted)
        if (found := _kind_of(data)) != wanted:
            return self.fault("wrong_type", path, wanted=wanted, found=found)
        return _READERS[type(shape)](self, data, shape, marks, path)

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
        tag = data.get(field)
        if not isinstance(tag, str):
            self.fault("missing_field", (*path, field))
            return None
        by_tag = {member.tag: member for member in members}
        chosen = self.choice(tag, by_tag, "action", (*path, field))
        return by_tag.get(chosen)

    def choice(
        self, text: str, choices: Collection[str], vocabulary: str, path: Path
    ) -> str | None:
        if text in choices:
            return str(text)
        if (known := keyword(text, vocabulary)) in choices:
            return known
        if spelled := next((choice for choice in choices if bare(choice) == bare(text)), None):
            return spelled
        self.fault(
            "unknown_choice",
            path,
            value=_excerpt(text),
            choices=list(choices),
            nearest=nearest(text, choices),
        )
        return None

    def struct(self, data: Json, shape: shapes.StructType, marks: Json, path: Path) -> Json:
        fields = {field.encode_name: field for field in shape.fields}
        clean = {shape.tag_field: shape.tag} if shape.tag_field else {}
        blank = set()
        for written, value in data.items():
            key = written if written in fields or not self.lenient else as_id(written).lower()
            if (
                key not in fields and "vocabulary" in marks
            ):  # its fields are stats, which have terms
                key = keyword(written, marks["vocabulary"]) or key
            if key == shape.tag_field:
                continue
            if key not in fields:
                name = _excerpt(written)
                self.fault("unknown_field", (*path, name), nearest=nearest(name, fields))
            elif key in clean:
                self.fault("duplicate_key", (*path, key))
            elif value is None or (self.lenient and isinstance(value, str) and not value.strip()):
                blank.add(key)
            else:
                clean[key] = self.value(value, fields[key].type, (*path, key))
        for key, field in fields.items():
            if field.required and key not in clean:
                self.fault("empty" if key in blank else "missing_field", (*path, key))
        return clean

    def table(self, data: Json, shape: shapes.DictType, _: Json, path: Path) -> Json:
        clean: Json = {}
        if self.fits(len(data), shape, path):
            for written, value in data.items():
                place = (*path, _excerpt(written))
                key = self.value(written, shape.key_type, place)
                if key is not None and key in clean:
                    self.fault("duplicate_key", place)
                clean[key] = self.value(value, shape.value_type, place)
        return clean

    def sequence(self, data: list[Any], shape: shapes.VarTupleType, _: Json, path: Path) -> Any:
        if not self.fits(len(data), shape, path):
            return []
        return [self.value(item, shape.item_type, (*path, n)) for n, item in enumerate(data)]

    def text(self, data: str, shape: shapes.StrType, marks: Json, path: Path) -> str | None:
        if not data.isascii() and _SURROGATE.search(data):
            self.fault("broken_text", path)
            return None
        tidy = (
            "role" in marks or "vocabulary" in marks or (self.lenient and "verbatim" not in marks)
        )
        text = as_id(data) if tidy else str(data)
        if "role" in marks and text and (not _ID.fullmatch(text) or text in (".", "..")):
            self.fault("bad_id", path, value=ascii(_excerpt(text)))
        if "vocabulary" in marks:
            text = keyword(text, marks["vocabulary"]) or text
        if not self.fits(len(text), shape, path):
            return None
        if "parse" in marks:
            parse, code = marks["parse"]
            written, text = text, parse(text)
            if text is None:
                self.fault(code, path, value=_excerpt(written))
        return text

    def literal(self, data: str, shape: Any, marks: Json, path: Path) -> str | None:
        return self.choice(data, shape.values, marks.get("vocabulary", ""), path)

    def moment(self, data: str, shape: shapes.DateTimeType, _: Json, path: Path) -> Any:
        try:
            moment = datetime.fromisoformat(unicodedata.normalize("NFKC", data).strip())
        except ValueError:
            moment = None
        if moment is None or moment.tzinfo is None or not 1970 < moment.year < 9999:
            self.fault("bad_time", path, value=_excerpt(data))
        return moment

    def integer(self, data: int, shape: shapes.IntType, _: Json, path: Path) -> int:
        low, high = shape.ge, shape.le
        if low is not None and high is not None and not low <= data <= high:
            self.fault("out_of_range", path, low=low, high=high)
        return data

    def boolean(self, data: bool, shape: shapes.BoolType, _: Json, path: Path) -> bool:
        return data

    def anything(self, data: Any, path: Path) -> Any:
        """Data that is read later, when its type is known. Only its depth matters here."""
        if len(path) > MAX_DEPTH:
            raise MalformedError.of("too_deep", pointer_to(*path[:3]), limit=MAX_DEPTH)
        if isinstance(data, dict | list):
            for key, item in data.items() if isinstance(data, dict) else enumerate(data):
                self.anything(item, (*path, key))
        return data

    def fits(self, length: int, shape: Any, path: Path) -> bool:
        if shape.max_length is not None and length > shape.max_length:
            self.fault("too_long", path, length=length, limit=shape.max_length)
        elif length < (shape.min_length or 0):
            self.fault("too_short" if length else "empty", path, limit=shape.min_length)
        else:
            return True
        return False


def _excerpt(text: str) -> str:
    """Enough of a text to recognize it, fit to be sent back."""
    return _SURROGATE.sub("\ufffd", text[:100])


_READERS: dict[type[shapes.Type], Callable[[_Reader, Any, Any, Json, Path], Any]] = {
    shapes.StrType: _Reader.text,
    shapes.LiteralType: _Reader.literal,
    shapes.DateTimeType: _Reader.moment,
    shapes.IntType: _Reader.integer,
    shapes.BoolType: _Reader.boolean,
    shapes.VarTupleType: _Reader.sequence,
    shapes.DictType: _Reader.table,
    shapes.StructType: _Reader.struct,
}
