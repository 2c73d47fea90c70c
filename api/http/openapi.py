"""The OpenAPI document, from the routes' declarations and msgspec's own schemas."""

import inspect
import re
from collections.abc import Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import msgspec

from api.http import problems, shapes
from api.http.routing import JSON, Route, Routes
from domain import corrections
from domain.rules.rule_set import shipped_names
from domain.values import Json
from domain.wording import LANGUAGES
from projections.games import GAMES, game_of, resolve_rules
from replays.journal.decoding import action_type

# As a route's `body`, these stand for whatever the campaign's game takes there.
ACTION, SHEET, OPENING, TURN, CLOSING = (
    "Action",
    "Sheet",
    "opening_type",
    "turn_type",
    "closing_type",
)

_REF = "#/components/schemas/{name}"
_HEADERS = {
    "Last-Event-ID": "The id of the last event that was received.",
    "Idempotency-Key": "The same key and body get the first answer again, and record nothing.",
    "If-Match": 'The seq that the campaign must be at, in quotes: the state\'s ETag, such as "59".',
}
_LANGUAGE = {
    "name": "lang",
    "in": "query",
    "description": "The language of messages, instead of Accept-Language.",
    "schema": {"type": "string", "enum": list(LANGUAGES)},
}


_AS = {
    "name": "as",
    "in": "query",
    "description": "For a GM: look as this player (an id or a name), or as the `public`.",
    "schema": {"type": "string"},
}


def document(topics: Sequence[Routes]) -> Json:
    routes = [(topic.topic, route) for topic in topics for route in topic.routes]
    declared = (kind for _, r in routes for kind in (r.body, r.query, *r.answers.values()))
    kinds = [shapes.Problem, *(kind for kind in declared if isinstance(kind, type))]
    kinds += [action_type(game) for game in GAMES.values()]
    shipped = map(resolve_rules, shipped_names())
    arenas = [system for rules in shipped if (system := game_of(rules).battle_system(rules))]
    choices = {body: {getattr(a, body): None for a in arenas} for body in (OPENING, TURN, CLOSING)}
    choices[SHEET] = {sheet: None for game in GAMES.values() for sheet in game.sheets}
    kinds += [kind for each in choices.values() for kind in each]
    refs, schemas = msgspec.json.schema_components(kinds, ref_template=_REF)
    schema_of: dict[Any, Json] = dict(zip(kinds, refs, strict=True))
    schema_of[ACTION] = {"$ref": _REF.format(name=ACTION)}
    schema_of |= {body: {"anyOf": [schema_of[k] for k in each]} for body, each in choices.items()}
    _describe_actions(schemas, schema_of)
    paths: dict[str, Json] = {}
    for topic, route in routes:
        operation = _operation(route, schema_of, schemas) | {"tags": [topic]}
        paths.setdefault(route.path, {})[route.method.lower()] = operation
    for _, route in routes:
        if route.query:
            schemas.pop(route.query.__name__, None)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Grail Ledger", "version": version("grail-ledger")},
        "paths": paths,
        "security": [{"bearer": []}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }


def _describe_actions(schemas: Json, schema_of: dict[Any, Json]) -> None:
    """Gives each action its example, and puts the games' actions where any may stand."""
    by_game = [schema_of[action_type(game)] for game in GAMES.values()]
    for game, union in zip(GAMES.values(), by_game, strict=True):
        for example in (*game.examples, *corrections.EXAMPLES):
            name = union["discriminator"]["mapping"][example["type"]].rpartition("/")[2]
            schemas[name].setdefault("examples", [example])
    schemas[ACTION] = {"description": "An action of the campaign's game.", "anyOf": by_game}
    for schema in schemas.values():
        for field in ("actions", "corrections"):
            listed = schema.get("properties", {}).get(field, {})
            if listed.get("type") == "array" and not listed.get("items"):
                listed["items"] = schema_of[ACTION]


def _operation(route: Route, schema_of: dict[Any, Json], schemas: Json) -> Json:
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    problem = {"content": {problems.MEDIA_TYPE: {"schema": schema_of[shapes.Problem]}}}
    responses = {
        str(status): {"description": HTTPStatus(status).phrase} | _content(kind, schema_of)
        for status, kind in route.answers.items()
    }
    responses["4XX"] = problem | {
        "description": "The request was turned away, and nothing changed."
    }
    responses["503"] = problem | {"description": "The database failed. Repeat with the same key."}
    operation: Json = {
        "operationId": route.handler.__name__,
        "summary": summary,
        "description": description,
        "parameters": _parameters(route, schemas),
        "responses": responses,
    }
    if route.public:
        operation["security"] = []
    if route.body:
        operation["requestBody"] = {"required": True} | _content(route.body, schema_of)
    if route.body == ACTION:
        examples = (example for game in GAMES.values() for example in game.examples)
        named = {
            example["type"]: {"value": example} for example in (*examples, *corrections.EXAMPLES)
        }
        operation["requestBody"]["content"][JSON]["examples"] = named
    return operation


def _content(kind: Any, schema_of: dict[Any, Json]) -> Json:
    if kind is None:
        return {}
    if isinstance(kind, tuple):
        return {"content": {media_type: {} for media_type in kind}}
    return {"content": {JSON: {"schema": schema_of[kind]}}}


def _parameters(route: Route, schemas: Json) -> list[Json]:
    text = {"type": "string", "minLength": 1}
    in_path = re.findall(r"{(\w+)}", route.path)
    in_query = schemas[route.query.__name__]["properties"] if route.query else {}
    return [
        *({"name": name, "in": "path", "required": True, "schema": text} for name in in_path),
        *({"name": name, "in": "query", "schema": _never_null(s)} for name, s in in_query.items()),
        *(
            {"name": name, "in": "header", "description": _HEADERS[name], "schema": text}
            for name in route.headers
        ),
        _LANGUAGE,
        *([_AS] if route.method == "GET" and "id" in in_path else []),
    ]


def _never_null(schema: Json) -> Json:
    """A query has no null: an optional parameter is left out."""
    kinds = [kind for kind in schema.get("anyOf", [schema]) if kind.get("type") != "null"]
    return kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
