"""The OpenAPI document, arranged for reading."""

import html
import json
import re

from markupsafe import Markup, escape

from domain.values import Json

_RANGES = {
    "": ("minimum", "maximum"),
    "length ": ("minLength", "maxLength"),
    "items ": ("minItems", "maxItems"),
    "entries ": ("minProperties", "maxProperties"),
}


def topics(document: Json) -> dict[str, list[Json]]:
    """Each topic's operations, with their `method` and `path`."""
    found: dict[str, list[Json]] = {tag["name"]: [] for tag in document["tags"]}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            found[operation["tags"][0]].append(operation | {"method": method.upper(), "path": path})
    return found


def prose(text: str) -> Markup:
    """Of Markdown, descriptions use only `code`."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text)))


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def type_of(schema: Json) -> Markup:
    """In TypeScript's notation, with a link for each schema that it names."""
    if reference := schema.get("$ref"):
        return Markup('<a href="#schema-{0}">{0}</a>').format(reference.rpartition("/")[2])
    if "anyOf" in schema:
        return Markup(" | ").join(map(type_of, schema["anyOf"]))
    if values := [schema["const"]] if "const" in schema else schema.get("enum"):
        return escape(" | ".join(map(as_json, values)))
    if schema.get("type") == "array":
        return Markup("Array&lt;{}&gt;").format(type_of(schema.get("items", {})))
    if isinstance(held := schema.get("additionalProperties"), dict):
        keys = type_of({"type": "string"} | schema.get("propertyNames", {}))
        return Markup("Record&lt;{}, {}&gt;").format(keys, type_of(held))
    return escape(schema.get("format") or schema.get("type", "any"))


def limits(schema: Json) -> str:
    """Such as `length 1–100`."""
    return ", ".join(
        f"{label}{kind.get(least, 0):,}–{kind[most]:,}"
        for kind in schema.get("anyOf", [schema])
        for label, (least, most) in _RANGES.items()
        if most in kind
    )
