"""The OpenAPI document, from the routes' signatures."""

import inspect
import re
from collections.abc import Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import Annotated, Any, get_args, get_origin

import msgspec

from api.http import glossary, problems
from api.http.bodies import ACTIONS, OneOf
from api.http.problems import Problem
from api.http.replies import JSON, Media, Reply
from api.http.routing import Route, Routes, SceneNumber
from api.http.schemas import LANGUAGE, Schemas, never_null
from api.service.access import Access, GmAccess
from api.service.callers import Caller, Operator
from domain import corrections
from domain.values import Json, Seq
from projections.games import GAMES

_TEXT = {"type": "string"}
_SEQ = msgspec.json.schema(Seq)
_BYTES = {"application/octet-stream": {"schema": _TEXT | {"format": "binary"}}}
_CALLERS: dict[object, str] = {
    Operator: "operator",
    GmAccess: "gm",
    Access: "member",
    Caller: "any",
}
_FAILURES = {
    "4XX": "The request was turned away, and nothing changed.",
    "500": "A fault of the service, which its log has.",
    "503": "The database failed, so repeat with the same key; or the campaign is damaged.",
}
_ABOUT = (
    "An event-sourced ledger for play-by-post games. Bodies are JSON, and strict about types and "
    "unknown fields. An answer leaves out a field that does not apply, or that its reader may not "
    "see. What is hidden from another team opens when a campaign ends with `reveal`. An error is "
    "a `Problem`: rely on its `code`."
)
_BEARER = {
    "type": "http",
    "scheme": "bearer",
    "description": "An operation's `x-caller` says whose token it takes: `operator`; `gm`, a GM of "
    "the campaign; `member`, any token of the campaign; `any`; or `public`, which needs none. "
    "The operator is a GM in every campaign.",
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
        "info": {
            "title": "Grail Ledger",
            "version": version("grail-ledger"),
            "description": _ABOUT,
        },
        "tags": [{"name": name} for name in dict.fromkeys(topic.topic for topic in topics)],
        "paths": paths,
        "security": [{"bearer": []}],
        "components": {
            "schemas": schemas.used_by(paths),
            "securitySchemes": {"bearer": _BEARER},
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
    responses |= {status: problem | {"description": text} for status, text in _FAILURES.items()}
    first = next(iter(route.types.values()))
    operation: Json = {
        "operationId": route.handler.__name__,
        "summary": summary,
        "description": description,
        "x-caller": "public" if route.public else _CALLERS[first],
        "parameters": _parameters(route, schemas),
        "responses": responses,
    }
    if route.public:
        operation["security"] = []
    if body := route.types.get("body"):
        operation["requestBody"] = _body(body, schemas)
    if _mark(body) is ACTIONS:
        examples = (example for game in GAMES.values() for example in game.examples)
        named = {
            example["type"]: {"value": example} for example in (*examples, *corrections.EXAMPLES)
        }
        operation["requestBody"]["content"][JSON]["examples"] = named
    return operation


def _content(declared: Any, schemas: Schemas) -> Json:
    if not isinstance(media := _mark(declared), Media):
        return {"content": {JSON: {"schema": schemas.of(_kinds(declared))}}}
    (kind,) = media.types
    if kind == JSON:
        return {"content": {JSON: {"schema": {"type": "object"}}}}
    if kind.startswith("text/"):
        return {"content": {kind: {"schema": _TEXT}}}
    # Client generators know a file by one media type alone, and drop an answer without it.
    (schema,) = _BYTES.values()
    return {"description": f"A file, sent as `{kind}`.", "content": {kind: schema} | _BYTES}


def _body(declared: Any, schemas: Schemas) -> Json:
    if isinstance(media := _mark(declared), Media):
        kinds = " or ".join(f"`{kind}`" for kind in media.types)
        about = f"The file itself, such as {kinds}. Its Content-Type is not looked at."
        return {"required": True, "description": about, "content": _BYTES}
    return {"required": True} | _content(declared, schemas)


def _parameters(route: Route, schemas: Schemas) -> list[Json]:
    text = _TEXT | {"minLength": 1}
    numbers: dict[object, Json] = {
        int: _SEQ,
        SceneNumber: {"anyOf": [_SEQ, _TEXT | {"enum": ["current"]}]},
    }
    in_path = re.findall(r"{(\w+)}", route.path)
    fields = schemas.fields_of(query) if (query := route.types.get("query")) else {}
    in_query = {name: never_null(schema) for name, schema in fields.items()} | {"lang": LANGUAGE}
    is_for_players = next(iter(route.types.values()), None) in (Access, Caller)
    if is_for_players or (route.method == "GET" and "id" in in_path):
        in_query["as"] = _TEXT
    if "id" in in_path:
        in_query["wording"] = _TEXT | {"enum": ["keys", "plain"]}
    headers = [*route.headers, *(["If-None-Match"] if 304 in route.statuses else [])]

    def parameter(name: str, place: str, schema: Json) -> Json:
        schema = {key: value for key, value in schema.items() if key != "description"}
        found = {"name": name, "in": place, "required": place == "path", "schema": schema}
        return found | glossary.of_parameter(route.handler.__name__, name)

    return [
        *(parameter(n, "path", numbers.get(route.types.get(n), text)) for n in in_path),
        *(parameter(name, "query", schema) for name, schema in in_query.items()),
        *(parameter(name, "header", text) for name in headers),
    ]
