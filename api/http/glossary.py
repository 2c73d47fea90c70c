"""What each field and parameter of the API means, from `fields/*.toml`."""

import tomllib
from functools import cache
from importlib.resources import files

from domain.values import Json


@cache
def tables() -> dict[str, dict[str, str]]:
    merged: dict[str, dict[str, str]] = {}
    for path in (files("api.http") / "fields").iterdir():
        for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items():
            merged.setdefault(name, {}).update(table)
    return merged


def of_field(schema: str, field: str) -> Json:
    return _description(field, schema, "any")


def of_parameter(operation: str, parameter: str) -> Json:
    return _description(parameter, operation, "parameters")


def _description(name: str, own: str, shared: str) -> Json:
    """A missing one fails a test, and does not keep the service from starting."""
    text = tables().get(own, {}).get(name) or tables()[shared].get(name)
    return {"description": text} if text else {}
