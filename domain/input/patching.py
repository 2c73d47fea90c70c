"""Reading a merge patch as people write it, for a value whose type is known."""

from typing import Any

from msgspec import Struct
from msgspec import inspect as shapes

from domain.input.fields import nearest_field
from domain.input.patches import merge_patch, plain
from domain.input.reading import Loose, Path, field_meant, read, shape_of, unwrap
from domain.refusals import MalformedError
from domain.values import Json, as_id, pointer_to
from domain.wording import LONGEST_TERM, keyword


def keyed(patch: Json, kind: type[Struct]) -> Json:
    """With each term that stands as a key turned into its id, or a merge would keep both."""
    clean: Json = Loose.like(patch, _keyed(patch, shape_of(kind), (), isinstance(patch, Loose)))
    return clean


def _keyed(data: Any, annotated: shapes.Type, path: Path, loose: bool) -> Any:
    shape, marks = unwrap(annotated)
    if isinstance(shape, shapes.UnionType):
        return _keyed(data, shape.types[0], path, loose)
    if not isinstance(data, dict) or not isinstance(shape, shapes.StructType | shapes.DictType):
        return data
    clean: Json = {}
    for written, value in data.items():
        key, inner = _entry(str(written), value, shape, marks, loose)
        if key in clean:
            raise MalformedError.of("duplicate_key", pointer_to(*path, key), field=key)
        clean[key] = _keyed(value, inner, (*path, key), loose)
    return clean


def _entry(
    key: str, value: Any, shape: shapes.StructType | shapes.DictType, marks: Json, loose: bool
) -> tuple[str, shapes.Type]:
    """The key that is meant, and the type of what it holds."""
    if isinstance(shape, shapes.DictType):
        if (marks := unwrap(shape.key_type)[1]) and len(key) <= LONGEST_TERM:
            key = keyword(key, marks.get("vocabulary", "")) or as_id(key)
        return key, shape.value_type
    types = {field.encode_name: field.type for field in shape.fields}
    if key not in types:
        key = field_meant(key, value, shape, marks, loose)
    return key, types.get(key, shapes.AnyType())


def understood(patch: Json, value: Struct) -> Json:
    """The patch as it is stored, in which a replay has nothing left to interpret.

    Raises MalformedError if it would not leave a sound value.
    """
    patch, before = keyed(patch, type(value)), plain(value)
    untouched = before.keys() - patch.keys()
    after = read(Loose.like(patch, merge_patch(before, patch)), type(value), stored=untouched)
    return _as_read(patch, after, ())


def _as_read(patch: Json, value: Struct | Json, path: Path) -> Json:
    held = value if isinstance(value, dict) else _fields(value)
    stated: Json = {}
    for key, written in patch.items():
        if isinstance(value, Struct) and key not in held:  # only a null gets this far
            params = {"field": key[:100], "nearest": nearest_field(key, held)}
            raise MalformedError.of("unknown_field", pointer_to(*path, key[:100]), **params)
        if isinstance(written, dict) and isinstance(held.get(key), Struct | dict):
            stated[key] = _as_read(written, held[key], (*path, key))
        else:
            stated[key] = None if written is None else plain(held.get(key))
    return stated


def _fields(value: Struct) -> Json:
    """Those that are at their defaults too."""
    names = zip(value.__struct_encode_fields__, value.__struct_fields__, strict=True)
    return {key: getattr(value, name) for key, name in names}
