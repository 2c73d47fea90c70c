"""RFC 7386 merge patches, on plain data."""

from typing import Any

import msgspec

from domain.values import Json


def plain(value: object) -> Any:
    """A value as JSON would hold it."""
    return msgspec.json.decode(msgspec.json.encode(value))


def merge_patch(target: object, patch: object) -> Any:
    """Null removes a field, an object is merged, and anything else replaces."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge_patch(merged.get(key), value)
    return merged


def at_path(path: str, value: object) -> Json:
    """The patch that sets a field such as `card/name`."""
    first, _, rest = path.partition("/")
    return {first: at_path(rest, value) if rest else value}


def patch_between(before: Json, after: Json) -> Json:
    """The least patch that makes the one into the other."""
    patch: Json = {}
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if old != new and isinstance(old, dict) and isinstance(new, dict):
            patch[key] = patch_between(old, new)
        elif old != new:
            patch[key] = new
    return patch


def restated(patch: Json, before: Json, after: Json) -> Json:
    """A patch as it was understood: all that it names, with the values that it led to.

    A key that people wrote as a term is found by what it added.
    """
    by_term = {key: after[key] for key in after if key not in before and key not in patch}
    unknown = patch.keys() - before.keys() - after.keys()
    understood = dict(by_term) if unknown else {}
    for key, value in patch.items():
        old, new = before.get(key), after.get(key)
        if key in unknown and by_term:
            continue
        if isinstance(value, dict) and isinstance(old or new or {}, dict):
            understood[key] = restated(value, old or {}, new or {})
        else:
            understood[key] = None if value is None else new
    return understood


def narrowed(before: Any, after: Any) -> tuple[Any, Any]:
    """Two values without the fields in which they agree, for showing."""
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return before, after
    pairs = {key: narrowed(before.get(key), after.get(key)) for key in patch_between(before, after)}
    return {key: old for key, (old, _) in pairs.items()}, {k: new for k, (_, new) in pairs.items()}
