"""Finds the ids in an action, from the roles that its type declares for them."""

from collections.abc import Iterator
from functools import cache

from msgspec import inspect as shapes

from domain.input.reading import shape_of, unwrap
from domain.values import Value, pointer_to

Path = tuple[str | int, ...]
_NESTED = "nested"


def mentions(value: Value, path: Path = ()) -> Iterator[tuple[str, str, Path]]:
    """Each id that must name something that exists, with its role and its place."""
    for attribute, key, role in _roles(type(value)):
        held = getattr(value, attribute)
        if not held:
            continue
        if isinstance(held, str):
            yield held, role, (*path, key)
        elif role != _NESTED:
            keyed = isinstance(held, dict)
            for n, item in enumerate(held):
                yield item, role, (*path, key, item if keyed else n)
        else:
            for n, item in enumerate(held):
                yield from mentions(item, (*path, key, n))


def place(path: Path) -> str:
    return pointer_to(*path)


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
