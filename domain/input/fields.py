"""The names under which people write a field: its key, its term in any language, and a few more."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache

from domain.input.spelling import bare, nearest
from domain.values import as_id
from domain.wording import LANGUAGES, LONGEST_TERM, catalog


@cache
def names_of(field: str) -> tuple[str, ...]:
    """Its terms, and then the further spellings that are understood but never shown."""
    found = (
        catalog(language).get(f"{table}.{field}", ())
        for table in ("term.field", "spelling.field")
        for language in LANGUAGES
    )
    return tuple(name for each in found for name in ([each] if isinstance(each, str) else each))


@cache
def _bare_names(field: str) -> frozenset[str]:
    return frozenset(map(bare, names_of(field)))


def fields_named(written: str, fields: Collection[str]) -> list[str]:
    """Those of the fields that a key may mean. One word can serve two: 종류 is scale and kind."""
    if len(written) > LONGEST_TERM:
        return []
    if (key := written if written in fields else as_id(written).lower()) in fields:
        return [key]
    name = bare(written)
    return [field for field in fields if name in _bare_names(field)]


def key_for(record: Mapping[str, object], field: str) -> str:
    """The key under which a record that is still unread has a field; or else the field's own."""
    if field in record:
        return field
    return next((key for key in record if fields_named(key, (field,))), field)


def nearest_field(written: str, fields: Iterable[str]) -> str | None:
    """The field with a name that is close to the key, in any language."""
    keys = {field: field for field in fields}
    names = {name: field for field in keys for name in names_of(field)} | keys
    return names.get(nearest(written, names) or "")
