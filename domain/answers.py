"""What all answers are made of. The OpenAPI document follows from these types."""

from collections.abc import Container, Iterable
from typing import Any, Self, TypeVar, cast

import msgspec
from msgspec import UNSET, Struct, defstruct, to_builtins

from domain.values import Json

A = TypeVar("A", bound="Answer")

_WITH_EXTRAS: dict[tuple[type, tuple[str, ...]], type[Any]] = {}


class Answer(Struct, omit_defaults=True, gc=False):
    """A field with a default is left out where it does not apply, or the reader may not see it."""

    def held(self, field: str) -> Any:
        """For a field that is named at run time: its value, or None if there is none."""
        value = getattr(self, field, None)
        return None if value is UNSET else value

    def as_json(self) -> Json:
        document: Json = to_builtins(self)
        return document

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        """From fields under their names in JSON. Their values are taken as they are."""
        names = dict(zip(cls.__struct_encode_fields__, cls.__struct_fields__, strict=True))
        return cls(**{names[key]: value for key, value in fields.items()})


class Varying(Answer):
    """Its subclasses add the fields of one game or one case, which are documented as its own."""


def with_fields_of(
    base: type[A], *kinds: type[Struct], leave: Container[str] = (), **types: object
) -> type[A]:
    """A subclass that may also have any field of those kinds, and those of the `types` given."""
    found = {f.name: (f.type, f.encode_name) for k in kinds for f in msgspec.structs.fields(k)}
    found |= {name: (kind, name) for name, kind in types.items()}
    optional: list[Any] = [
        (name, kind, msgspec.field(default=UNSET, name=key))
        for name, (kind, key) in found.items()
        if key not in leave and name not in base.__struct_fields__
    ]
    return _subclass(base, optional)


def with_extras(base: type[A], names: Iterable[str]) -> type[A]:
    """For an answer beside whose own fields stand any others, such as a notice's parameters."""
    extras = tuple(name for name in names if name not in base.__struct_fields__)
    if (base, extras) not in _WITH_EXTRAS:
        _WITH_EXTRAS[base, extras] = _subclass(base, list(extras))
    return _WITH_EXTRAS[base, extras]


def _subclass(base: type[A], fields: list[Any]) -> type[A]:
    name = f"{base.__name__}{len(base.__subclasses__())}"
    return cast(
        type[A],
        defstruct(name, fields, bases=(base,), kw_only=True, namespace={"__doc__": base.__doc__}),
    )
