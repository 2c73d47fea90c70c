"""Finds the ids in an action, from the roles that its type declares for them."""

from collections.abc import Iterator
from functools import cache

from msgspec import inspect as shapes

from domain.input.reading import Path, shape_of, unwrap
from domain.values import Value, pointer_to

_NESTED = "nested"


Mention = tuple[str, str]
"""An id, and the role of what it must name."""


def mentions(value: Value) -> list[Mention]:
    found = []
    for attribute, _, role in _roles(type(value)):
        if not (held := getattr(value, attribute)):
            continue
        if isinstance(held, str):
            found.append((held, role))
        elif role == _NESTED:
            for item in held:
                found += mentions(item)
        else:
            for item in held:
                found.append((item, role))
    return found


def places(value: Value, path: Path = ()) -> Iterator[tuple[Mention, str]]:
    """Each mention with its pointer. Only a refusal needs those."""
    for attribute, key, role in _roles(type(value)):
        held = getattr(value, attribute) or ()
        if isinstance(held, str):
            yield (held, role), pointer_to(*path, key)
            continue
        for n, item in enumerate(held):
            if role == _NESTED:
                yield from places(item, (*path, key, n))
            else:
                yield (item, role), pointer_to(*path, key, item if isinstance(held, dict) else n)


def role_of(kind: type[Value], field: str) -> str | None:
    """What the ids in that field must name, if it holds any."""
    return next((role for _, key, role in _roles(kind) if key == field and role != _NESTED), None)


@cache
def _roles(kind: type[Value]) -> tuple[tuple[str, str, str], ...]:
    shape = shape_of(kind)
    assert isinstance(shape, shapes.StructType)
    roles = ((field.name, field.encode_name, _role(field.type)) for field in shape.fields)
    return tuple((name, key, role) for name, key, role in roles if role and role != "any")


def _role(annotated: shapes.Type) -> str | None:
    shape, marks = unwrap(annotated)
    if isinstance(shape, shapes.UnionType):
        return _role(shape.types[0])
    if isinstance(shape, shapes.DictType):
        return _role(shape.key_type)
    if isinstance(shape, shapes.VarTupleType):
        item = unwrap(shape.item_type)[0]
        if isinstance(item, shapes.StructType):
            return _NESTED if _roles(item.cls) else None
        return _role(shape.item_type)
    role: str | None = marks.get("role")
    return role
