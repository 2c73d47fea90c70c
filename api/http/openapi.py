"""The OpenAPI document, from the routes' signatures."""

import inspect
import re
from collections.abc import Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import Annotated, Any, get_args, get_origin

from api.http import problems
from api.http.bodies import ACTIONS, OneOf
from api.http.problems import Problem
from api.http.replies import JSON, Media, Reply
from api.http.routing import Route, Routes
from api.http.schemas import Schemas
from domain import corrections
from domain.values import Json
from domain.wording import LANGUAGES
from projections.games import GAMES

_TEXT = {"type": "string"}
_UNTYPED = {JSON: {"type": "object"}, "application/octet-stream": _TEXT | {"format": "binary"}}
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
    named = (route.types.get(part) for _, route in routes for part in ("query", "body", "return"))
    schemas = Schemas([Problem, *(kind for declared in named for kind in _kinds(declared))])
    paths: dict[str, Json] = {}
    for topic, route in routes:
        operation = _operation(route, schemas) | {"tags": [topic]}
        paths.setdefault(route.path, {})[route.method.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {"title": "Grail Ledger", "version": version("grail-ledger")},
        "paths": paths,
        "security": [{"bearer": []}],
        "components": {
            "schemas": schemas.used_by(paths),
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }


def _mark(declared: Any) -> object:
    return get_args(declared)[1] if get_origin(declared) is Annotated else None


def _kinds(declared: Any) -> tuple[Any, ...]:
    """The types of which a query, a body or an answer in JSON is one."""
    if mark := _mark(declared):
        return mark.kinds if isinstance(mark, OneOf) else ()
    if get_origin(declared) is Reply:
        return get_args(declared)
    return () if declared in (None, type(None)) else (declared,)


def _operation(route: Route, schemas: Schemas) -> Json:
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    problem = {"content": {problems.MEDIA_TYPE: {"schema": schemas.of([Problem])}}}
    responses = {
        str(status): {"description": HTTPStatus(status).phrase}
        | ({} if status in (204, 304) else _content(route.types["return"], schemas))
        for status in route.statuses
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
    if body := route.types.get("body"):
        operation["requestBody"] = {"required": True} | _content(body, schemas)
    if _mark(body) is ACTIONS:
        examples = (example for game in GAMES.values() for example in game.examples)
        named = {
            example["type"]: {"value": example} for example in (*examples, *corrections.EXAMPLES)
        }
        operation["requestBody"]["content"][JSON]["examples"] = named
    return operation


def _content(declared: Any, schemas: Schemas) -> Json:
    if isinstance(media := _mark(declared), Media):
        return {"content": {kind: {"schema": _UNTYPED.get(kind, _TEXT)} for kind in media.types}}
    return {"content": {JSON: {"schema": schemas.of(_kinds(declared))}}}


def _parameters(route: Route, schemas: Schemas) -> list[Json]:
    text = {"type": "string", "minLength": 1}
    in_path = re.findall(r"{(\w+)}", route.path)
    in_query = schemas.fields_of(query) if (query := route.types.get("query")) else {}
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
