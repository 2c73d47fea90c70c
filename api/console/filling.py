"""Reads a posted form into the data that its type describes. Each input is named by its pointer."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import inspect as shapes

from domain.input import times
from domain.input.reading import Typed, unwrap
from domain.refusals import MalformedError, Refusal
from domain.values import Json

Posted = Mapping[str, Sequence[str]]


def plain_shape(annotated: shapes.Type) -> tuple[shapes.Type, Json]:
    """Without its marks and its None. Of a choice between text and a number, the first."""
    shape, marks = unwrap(annotated)
    if isinstance(shape, shapes.UnionType) and not actions_of(shape):
        inner, more = plain_shape(shape.types[0])
        return inner, marks | more
    return shape, marks


def actions_of(shape: shapes.Type) -> dict[Any, shapes.StructType]:
    members = shape.types if isinstance(shape, shapes.UnionType) else ()
    return {m.tag: m for m in members if isinstance(m, shapes.StructType) and m.tag}


def has_rows(item: shapes.Type) -> bool:
    shape = plain_shape(item)[0]
    return isinstance(shape, shapes.StructType) or bool(actions_of(shape))


def is_blank(data: object) -> bool:
    return data is None or data in ("", [], {})


def check_size(posted: Posted, most_rows: int) -> None:
    """Before any work: each row becomes dozens of widgets."""
    rows = sum(len(values) for name, values in posted.items() if name.endswith("#"))
    if rows > most_rows:
        raise MalformedError.of("too_many_rows", limit=most_rows)


def has_made_id(shape: shapes.StructType) -> bool:
    """Whether it brings something new, of which people give only the name."""
    return any(field.name == "id" and field.required for field in shape.fields)


def _says_nothing(row: object) -> bool:
    if not isinstance(row, dict):
        return is_blank(row)
    return all(key == "id" or held is False for key, held in row.items())


class Table(dict[str, Any]):
    """It keeps its rows as they were typed, since a key may be blank or repeated."""

    def __init__(self, rows: Sequence[tuple[Any, Any]], entries: Json) -> None:
        super().__init__(entries)
        self.rows = rows


class Filling:
    """Blank values are left out, and so are blank rows unless the form is still being written.

    What would be lost that way is among its `doubts`.
    """

    def __init__(self, posted: Posted, *, keep_rows: bool = False) -> None:
        self._posted, self._keep_rows = posted, keep_rows
        self.doubts: list[Refusal] = []

    def _first(self, name: str) -> str:
        return next(iter(self._posted.get(name, ())), "")

    def _rows(self, at: str, to: str) -> list[tuple[str, str]]:
        # Each row once: a repeated one would multiply the work of all the rows within it.
        numbers = (n for n in dict.fromkeys(self._posted.get(f"{at}#", ())) if n.isdecimal())
        return [(f"{at}/{number}", f"{to}/{n}") for n, number in enumerate(numbers)]

    def data(self, annotated: shapes.Type, at: str = "", to: str = "") -> Any:
        """It was posted `at` one pointer, and goes `to` another if a row before it was removed."""
        shape, marks = plain_shape(annotated)
        if members := actions_of(shape):
            member = members.get(self._first(f"{at}/type"))
            return member and self.data(member, at, to)
        if isinstance(shape, shapes.StructType):
            return self._record(shape, at, to)
        if isinstance(shape, shapes.DictType):
            return self._table(shape, at, to)
        if isinstance(shape, shapes.VarTupleType) and has_rows(shape.item_type):
            return self._list(shape, at, to)
        return self._value(shape, marks, at)

    def _record(self, shape: shapes.StructType, at: str, to: str) -> Json:
        keys = {field.encode_name: field.type for field in shape.fields}
        fields = {key: self.data(kind, f"{at}/{key}", f"{to}/{key}") for key, kind in keys.items()}
        if has_made_id(shape) and f"{at}/name" in self._posted and is_blank(fields.get("name", 0)):
            self.doubts.append(Refusal("missing_field", {"field": "name"}, f"{to}/name"))
        tag = {"type": shape.tag} if shape.tag else {}
        return tag | {key: value for key, value in fields.items() if self._counts(value)}

    def _counts(self, value: object) -> bool:
        has_rows = self._keep_rows and isinstance(value, Table) and bool(value.rows)
        return has_rows or not is_blank(value)

    def _list(self, shape: shapes.VarTupleType, at: str, to: str) -> list[Any]:
        rows = (
            (there, self.data(shape.item_type, row, there)) for row, there in self._rows(at, to)
        )
        items = {there: item for there, item in rows if item is not None}
        blank = [there for there, item in items.items() if _says_nothing(item)]
        if len(blank) == len(items) and not self._keep_rows:
            return []
        self.doubts += (Refusal("blank_row", {}, there) for there in blank)
        return list(items.values())

    def _table(self, shape: shapes.DictType, at: str, to: str) -> Table:
        rows, entries = [], dict[str, Any]()
        for row, there in self._rows(at, to):
            key = self.data(shape.key_type, f"{row}/key", f"{there}/key")
            held = self.data(shape.value_type, f"{row}/value", f"{there}/value")
            if key in entries:
                self.doubts.append(Refusal("repeated_row", {}, f"{there}/key"))
            if not (is_blank(key) and _says_nothing(held)):
                entries[key or ""] = held
            rows.append((key, held))
        return Table(rows, entries)

    def _value(self, shape: shapes.Type, marks: Json, at: str) -> Any:
        first = self._first(at)
        if isinstance(shape, shapes.VarTupleType) and "graded" in marks:
            grades = first.replace("\r\n", "\n").rstrip()
            return [Typed(line) for line in grades.split("\n")] if grades else []
        if isinstance(shape, shapes.VarTupleType):
            numbers = isinstance(plain_shape(shape.item_type)[0], shapes.IntType)
            lines = (
                text.replace(",", " ").split() if numbers else text.splitlines()
                for text in self._posted.get(at, ())
            )
            return [Typed(line) for each in lines for line in each if line.strip()]
        if isinstance(shape, shapes.DateTimeType) and first:
            with times.local_times(times.zone_of(self._first(f"{at}@zone"))):
                return moment.isoformat() if (moment := times.moment(first)) else first
        if isinstance(shape, shapes.BoolType) and first:
            return first == "true"
        text = first.replace("\r\n", "\n")
        return None if not text.strip() else text if "verbatim" in marks else Typed(text)


def fill(posted: Posted, shape: shapes.Type) -> Any:
    return Filling(posted).data(shape)
