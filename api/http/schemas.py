"""The schemas of the OpenAPI document: msgspec's own, with short names and a description each."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import chain
from typing import Any

import msgspec

from api.http import glossary
from domain import corrections
from domain.answers import Answer, Varying
from domain.values import Json
from domain.wording import LANGUAGES
from projections.games import GAMES
from replays.journal.decoding import action_type

_REF = "#/components/schemas/"
_ACTION = {"$ref": _REF + "Action"}
_UNIONS = [action_type(game) for game in GAMES.values()]
_LIMITS = (
    *("minimum", "maximum", "minLength", "maxLength", "pattern"),
    *("minItems", "maxItems", "maxProperties", "propertyNames"),
)
_HOLD_ACTIONS = ("action", "actions", "amended_action", "corrections")

LANGUAGE = {"$ref": _REF + "Language"}
_WITHOUT_STRUCT: Json = {
    "Language": {
        "description": "A language that messages are written in.",
        "type": "string",
        "enum": list(LANGUAGES),
    },
    "KnownAction": {
        "description": "An action in an answer: its `type`, and those of that type's fields which "
        "the reader may know. Even a required one may be left out.",
        "type": "object",
        "properties": {"type": {"type": "string"}},
        "required": ["type"],
        "additionalProperties": True,
    },
}


class Schemas:
    def __init__(self, kinds: Iterable[Any]) -> None:
        variants = {base: list(_descendants(base)) for base in Varying.__subclasses__()}
        wanted = list(dict.fromkeys([*kinds, *_UNIONS, *variants, *chain(*variants.values())]))
        refs, schemas = msgspec.json.schema_components(wanted, ref_template=_REF + "{name}")
        self._refs: dict[Any, Json] = dict(zip(wanted, refs, strict=True))
        self._schemas: Json = schemas
        self._shorten_names()
        for base, others in variants.items():
            for other in others:
                self._merge(self._whole(base), self._whole(other))
        self._describe_actions()
        answers = [s for s in self._schemas.values() if "properties" in s and _is_answer(s)]
        self._schemas |= deepcopy(_WITHOUT_STRUCT)
        for name, schema in self._schemas.items():
            _describe_fields(name, schema)
        for schema in answers:
            self._as_answered(schema)

    def of(self, kinds: Sequence[Any]) -> Json:
        if list(kinds) == _UNIONS:
            return _ACTION
        return (
            self._refs[kinds[0]] if len(kinds) == 1 else {"anyOf": [self._refs[k] for k in kinds]}
        )

    def fields_of(self, kind: Any) -> Json:
        fields: Json = self._whole(kind)["properties"]
        return fields

    def used_by(self, paths: Json) -> Json:
        used: Json = {}
        waiting = _named_in(paths)
        while waiting:
            if (name := waiting.pop()) not in used:
                used[name] = self._schemas[name]
                waiting += _named_in(used[name])
        return dict(sorted(used.items()))

    def _whole(self, kind: Any) -> Json:
        schema: Json = self._schemas[self._refs[kind]["$ref"].removeprefix(_REF)]
        return schema

    def _shorten_names(self) -> None:
        """msgspec names a generic action after every type that it may carry."""
        names = {name: name.removesuffix("View") for name in self._schemas}
        for game, union in zip(GAMES, _UNIONS, strict=True):
            for tag in ("amend", "insert"):
                long = self._refs[union]["discriminator"]["mapping"][tag].removeprefix(_REF)
                names[long] = f"{tag}_{game}_action".title().replace("_", "")
        if twice := [name for name, times in Counter(names.values()).items() if times > 1]:
            raise TypeError(f"Two types of the API are called {twice[0]}")

        def renamed(part: Any) -> Any:
            return json.loads(
                re.sub(f'{_REF}([^"]+)', lambda m: _REF + names[m[1]], json.dumps(part))
            )

        self._refs = {kind: renamed(ref) for kind, ref in self._refs.items()}
        self._schemas = {
            names[n]: renamed(s) | {"title": names[n]} for n, s in self._schemas.items()
        }

    def _merge(self, base: Json, variant: Json) -> None:
        for field, schema in variant["properties"].items():
            base["properties"].setdefault(field, deepcopy(schema))

    def _describe_actions(self) -> None:
        """Gives each action its example, and puts the games' actions where any may stand."""
        by_game = [self._refs[union] for union in _UNIONS]
        for game, union in zip(GAMES.values(), by_game, strict=True):
            for example in (*game.examples, *corrections.EXAMPLES):
                name = union["discriminator"]["mapping"][example["type"]].removeprefix(_REF)
                self._schemas[name].setdefault("examples", [example])
                # With a default, a generated model fills its own tag in.
                tag = {"type": "string", "const": example["type"], "default": example["type"]}
                self._schemas[name]["properties"]["type"] = tag
        for schema in self._schemas.values():
            for field in schema["properties"].keys() & _HOLD_ACTIONS:
                _name_actions(schema["properties"][field], in_answer=_is_answer(schema))
        self._schemas["Action"] = {
            "description": "An action of the campaign's game.",
            "anyOf": by_game,
        }

    def _as_answered(self, schema: Json) -> None:
        """A field at its default is left out. So is a hidden one, which must not read as that."""
        for field, held in schema["properties"].items():
            if held.pop("default", ...) is None:
                held = never_null(held)
            schema["properties"][field] = self._unlimited(held)

    def _unlimited(self, held: Json) -> Json:
        """Limits are for input: what was stored before one came in is still answered."""
        held = {key: value for key, value in held.items() if key not in _LIMITS}
        for key in ("items", "additionalProperties"):
            if isinstance(held.get(key), dict):
                held[key] = self._unlimited(held[key])
        if "anyOf" in held:
            held["anyOf"] = [self._unlimited(kind) for kind in held["anyOf"]]
        if "$ref" in held:
            held["$ref"] = _REF + self._answered_twin(held["$ref"].removeprefix(_REF))
        return held

    def _answered_twin(self, name: str) -> str:
        """A part of a request, such as a sheet's arms, has a second schema for answers."""
        if _is_answer(self._schemas[name]):
            return name
        if (twin := f"Known{name}") not in self._schemas:
            self._schemas[twin] = deepcopy(self._schemas[name]) | {"title": twin}
            del self._schemas[twin]["additionalProperties"]
            self._as_answered(self._schemas[twin])
        return twin


def never_null(schema: Json) -> Json:
    """For a value that is left out where there is none."""
    beside = {key: value for key, value in schema.items() if key != "anyOf" and value is not None}
    kinds = [kind for kind in schema.get("anyOf", [{}]) if kind.get("type") != "null"]
    return beside | (kinds[0] if len(kinds) == 1 else {"anyOf": kinds})


def _is_answer(schema: Json) -> bool:
    """Every request forbids unknown fields, and no answer does."""
    return schema.get("additionalProperties") is not False


def _name_actions(held: Json, *, in_answer: bool) -> None:
    """Says what the Structs cannot, since the campaign's game decides it."""
    if not in_answer:
        if held.get("type") == "array" and not held.get("items"):
            held["items"] = _ACTION
        return
    for kind in held.get("anyOf", [held.get("items", held)]):
        if kind.get("type") == "object":
            del kind["type"]
            kind["$ref"] = _REF + "KnownAction"


def _descendants(kind: type[Answer]) -> Iterator[type[Answer]]:
    for child in kind.__subclasses__():
        yield child
        yield from _descendants(child)


def _named_in(part: Json) -> list[str]:
    return re.findall(f'{_REF}([^"]+)', json.dumps(part))


def _describe_fields(name: str, schema: Json) -> None:
    for field, held in schema.get("properties", {}).items():
        schema["properties"][field] = held | glossary.of_field(name, field)
