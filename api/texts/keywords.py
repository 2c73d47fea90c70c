"""Which vocabularies a field's values come from, as the games' own types mark them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from msgspec import inspect as shapes

from domain.input.reading import shape_of, unwrap
from domain.values import Json
from domain.wording import catalog
from projections.games import GAMES

WHO = "who"
"""In place of a vocabulary: the names of the cast."""


@cache
def every_vocabulary() -> tuple[str, ...]:
    keys = (key.split(".") for key in catalog("en"))
    return tuple(sorted({key[1] for key in keys if key[0] == "term"}))


def marked_with(marks: Json) -> tuple[str, ...]:
    return marks.get("shown_as") or ((marks["vocabulary"],) if "vocabulary" in marks else ())


def holder_of(pointer: str) -> str:
    """The field whose record or rows the pointer leads into."""
    return next((key for key in pointer.split("/")[-2::-1] if not key.isdecimal()), "")


def vocabularies_of(field: str) -> tuple[str, ...]:
    return tuple(filter(None, _marked().get(field, ())))


def is_written(field: str) -> bool:
    """Whether an action or a rule has it, so that its marks say all that it can hold."""
    return field in _marked()


@cache
def _marked() -> dict[str, dict[str, None]]:
    marked: dict[str, dict[str, None]] = defaultdict(dict)
    for game in GAMES.values():
        for kind in (*game.procedures, game.rules_type):
            for field, vocabulary in _marks_in(shape_of(kind), ""):
                marked[field][vocabulary] = None
    return marked


def _marks_in(annotated: shapes.Type, field: str) -> Iterator[tuple[str, str]]:
    shape, marks = unwrap(annotated)
    yield from ((field, vocabulary) for vocabulary in marked_with(marks))
    if (role := marks.get("role", "any")) != "any":
        yield field, role if role == "region" else WHO
    if isinstance(shape, shapes.StructType):
        for each in shape.fields:
            yield each.encode_name, ""
            yield from _marks_in(each.type, each.encode_name)
    for inner in getattr(shape, "types", ()):
        yield from _marks_in(inner, field)
    for part in ("item_type", "key_type", "value_type"):
        if hasattr(shape, part):
            yield from _marks_in(getattr(shape, part), field)
