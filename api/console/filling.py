"""Reads a posted form into the data that its type describes. Each input is named by its pointer."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import inspect as shapes

from domain.input.reading import MAX_DEPTH, Typed, unwrap
from domain.refusals import MalformedError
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


def patch_rows(patch: Json, at: str = "") -> Iterator[tuple[str, str | None]]:
    """A merge patch as a form has it: a row for each value, under a path such as `stats/luck`."""
    for key, value in patch.items():
        if value and isinstance(value, dict):
            yield from patch_rows(value, f"{at}{key}/")
        elif value is None or isinstance(value, str):
            yield at + key, value
        else:
            yield at + key, json.dumps(value, ensure_ascii=False)


def _patch(rows: Iterable[tuple[str, str | None]]) -> Json:
    """A blank value removes the field, and a list is written in JSON."""
    patch: Json = {}
    for path, text in rows:
        *parents, last = (part.strip() for part in path.split("/", MAX_DEPTH))
        inner = patch
        for parent in parents:
            if not isinstance(inner.get(parent), dict):
                inner[parent] = {}
            inner = inner[parent]
        inner[last] = text
        if text and text.lstrip().startswith(("[", "{")):
            with suppress(ValueError, RecursionError):
                inner[last] = json.loads(text)
    return patch


def fill(posted: Posted, annotated: shapes.Type, at: str = "", *, keep_rows: bool = False) -> Any:
    """Blank values are left out, and so are blank rows unless the form is still being written."""
    shape, marks = plain_shape(annotated)
    first = next(iter(posted.get(at, ())), "")
    # Each row once: a repeated one would multiply the work of all the rows within it.
    rows = [f"{at}/{n}" for n in dict.fromkeys(posted.get(f"{at}#", ())) if n.isdecimal()]
    if members := actions_of(shape):
        member = members.get(next(iter(posted.get(f"{at}/type", ())), ""))
        return member and fill(posted, member, at, keep_rows=keep_rows)
    if isinstance(shape, shapes.StructType):
        fields = {
            f.encode_name: fill(posted, f.type, f"{at}/{f.encode_name}", keep_rows=keep_rows)
            for f in shape.fields
        }
        tag = {"type": shape.tag} if shape.tag else {}
        return tag | {key: value for key, value in fields.items() if not is_blank(value)}
    if isinstance(shape, shapes.DictType):
        pairs = (
            [
                fill(posted, kind, f"{row}/{part}")
                for part, kind in (("key", shape.key_type), ("value", shape.value_type))
            ]
            for row in rows
        )
        table = {key or "": held for key, held in pairs if not (is_blank(key) and is_blank(held))}
        return _patch(table.items()) if "patch" in marks else table
    if isinstance(shape, shapes.VarTupleType) and has_rows(shape.item_type):
        items = (fill(posted, shape.item_type, row, keep_rows=keep_rows) for row in rows)
        return [item for item in items if item or (keep_rows and item is not None)]
    if isinstance(shape, shapes.VarTupleType) and "graded" in marks:
        grades = first.replace("\r\n", "\n").rstrip()
        return [Typed(line) for line in grades.split("\n")] if grades else []
    if isinstance(shape, shapes.VarTupleType):
        numbers = isinstance(plain_shape(shape.item_type)[0], shapes.IntType)
        lines = (
            text.replace(",", " ").split() if numbers else text.splitlines()
            for text in posted.get(at, ())
        )
        return [Typed(line) for each in lines for line in each if line.strip()]
    if isinstance(shape, shapes.DateTimeType) and first:
        return first + next(iter(posted.get(f"{at}@zone", ())), "")
    if isinstance(shape, shapes.BoolType) and first:
        return first == "true"
    text = first.replace("\r\n", "\n")
    return None if not text.strip() else text if "verbatim" in marks else Typed(text)
