"""An action or a sheet field by field, for whoever must see exactly what is written."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec import inspect as shapes

from api.texts import labels
from domain.input.reading import shape_of, unwrap
from domain.values import Json
from domain.wording import Words
from projections.engine.answers import CharacterView
from projections.engine.game import AnyGame
from replays.journal.decoding import action_type

_UNTOLD = ("type", "public_note", "declaration", "evidence", "rules", "changes", "adds", "patch")


@cache
def action_shapes(game: AnyGame) -> dict[str, shapes.StructType]:
    union: Any = shape_of(action_type(game))
    return {shape.tag: shape for shape in union.types}


def told(action: Json, game: AnyGame, words: Words) -> str:
    """Who did what, and then each detail by its field's name."""
    title = labels.action_title(action, words)
    if "actor" in action:
        title = f"{words.who(action['actor'])}: {title}"
    named = "activity" if action["type"] == "perform" else ""
    details = list(fields({key: v for key, v in action.items() if key != named}, game, words))
    if len(" · ".join(details)) < 100:
        return f"{title} ({' · '.join(details)})" if details else title
    return "\n".join([title, *details])


def fields(action: Json, game: AnyGame, words: Words) -> Iterator[str]:
    """A line for each field, or for each entry of a list of records."""
    types = _types(action_shapes(game).get(action["type"]))
    for key, value in words.told(action).items():
        if key in _UNTOLD or key == "actor":
            continue
        shape, label = types.get(key, shapes.AnyType()), words.term("field", key)
        if isinstance(value, list | tuple) and value and isinstance(value[0], dict):
            yield from (f"{label}: {_value([entry], shape, game, words, key)}" for entry in value)
        else:
            yield f"{label}: {_value(value, shape, game, words, key)}"


def _types(shape: shapes.StructType | None) -> dict[str, shapes.Type]:
    return {field.encode_name: field.type for field in shape.fields} if shape else {}


def _record(data: Json, shape: shapes.StructType, game: AnyGame, words: Words, field: str) -> str:
    shown = {
        key: _value(data[key], kind, game, words, key)
        for key, kind in _types(shape).items()
        if key in words.told(data)
    }
    who = " → ".join(shown.pop(key) for key in ("actor", "from", "to") if key in shown)
    names = (words.part(field, key) or words.term("field", key) for key in shown)
    details = ", ".join(map("{} {}".format, names, shown.values()))
    return f"{who} ({details})" if who and details else who or details


def _value(data: Any, annotated: shapes.Type, game: AnyGame, words: Words, field: str) -> str:
    shape, marks = unwrap(annotated)
    if isinstance(shape, shapes.UnionType) and isinstance(data, dict) and "type" in data:
        return told(data, game, words)
    if isinstance(shape, shapes.UnionType):
        return _value(data, shape.types[0], game, words, field)
    if isinstance(shape, shapes.StructType):
        return _record(data, shape, game, words, field)
    if isinstance(shape, shapes.VarTupleType):
        items = (item for item in data if item != "")
        return ", ".join(_value(item, shape.item_type, game, words, field) for item in items)
    if isinstance(shape, shapes.DictType):
        keys = (_value(key, shape.key_type, game, words, field) for key in data)
        values = (_value(value, shape.value_type, game, words, "") for value in data.values())
        return ", ".join(map("{} {}".format, keys, values))
    if isinstance(data, str) and marks.get("role", "any") != "any":
        return words.where(data) if marks["role"] == "region" else words.who(data)
    if "vocabulary" in marks:
        return words.format_field(data, marks["vocabulary"])
    return words.value(field, data)


def sheet(character: CharacterView, game: AnyGame, words: Words) -> list[str]:
    """What is known of a character's sheet, a line for each field."""
    document = character.as_json()
    lines: dict[str, list[str]] = {}
    for kind in game.sheets:
        shape = action_shapes(game)[str(kind.__struct_config__.tag)]
        for key in (
            key for key in _types(shape) if key not in ("id", "name", "max_hp", "max_mana")
        ):
            if document.get(key) and not lines.get(key):
                told = fields({"type": shape.tag, key: document[key]}, game, words)
                lines[key] = [line for line in told if not line.endswith(": ")]
        stats = getattr(unwrap(_types(shape)["stats"])[0], "fields", ())
        if "stats" in lines and not {stat.name for stat in stats}.issuperset(document["stats"]):
            del lines["stats"]  # they are another kind of sheet's
    return [line for told in lines.values() for line in told]
