"""The schemas of the OpenAPI document: msgspec's own, with short names and a description each."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import chain
from typing import Any

import msgspec

from domain import corrections
from domain.answers import Answer, Varying
from domain.values import Json
from projections.games import GAMES
from replays.journal.decoding import action_type

_REF = "#/components/schemas/"
_ACTION = {"$ref": _REF + "Action"}
_UNIONS = [action_type(game) for game in GAMES.values()]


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
        for name, schema in self._schemas.items():
            _describe_fields(name, schema)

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
            base["properties"].setdefault(field, dict(schema))

    def _describe_actions(self) -> None:
        """Gives each action its example, and puts the games' actions where any may stand."""
        by_game = [self._refs[union] for union in _UNIONS]
        for game, union in zip(GAMES.values(), by_game, strict=True):
            for example in (*game.examples, *corrections.EXAMPLES):
                name = union["discriminator"]["mapping"][example["type"]].removeprefix(_REF)
                self._schemas[name].setdefault("examples", [example])
        for schema in self._schemas.values():
            for field in ("actions", "corrections"):
                listed = schema["properties"].get(field, {})
                if listed.get("type") == "array" and not listed.get("items"):
                    listed["items"] = _ACTION
        self._schemas["Action"] = {
            "description": "An action of the campaign's game.",
            "anyOf": by_game,
        }


def _descendants(kind: type[Answer]) -> Iterator[type[Answer]]:
    for child in kind.__subclasses__():
        yield child
        yield from _descendants(child)


def _named_in(part: Json) -> list[str]:
    return re.findall(f'{_REF}([^"]+)', json.dumps(part))


@cache
def glossary() -> Json:
    return tomllib.loads((files("api.http") / "fields.toml").read_text(encoding="utf-8"))


def _describe_fields(name: str, schema: Json) -> None:
    texts = glossary()["any"] | glossary().get(name, {})
    for field, held in schema.get("properties", {}).items():
        if field in texts:
            schema["properties"][field] = held | {"description": texts[field]}
