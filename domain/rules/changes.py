"""Changes that store only what they change, and lie on top of any base rule set."""

from collections.abc import Container, Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from domain.answers import Answer
from domain.corrections import ChangeRules
from domain.input.patches import merge_patch, restated
from domain.input.patching import keyed
from domain.input.reading import Loose, read
from domain.input.spelling import nearest
from domain.refusals import MalformedError
from domain.rules.rule_set import RuleSet, as_shipped, check_fixed, differing, rebased
from domain.values import Json, pointer_to


def understood(change: ChangeRules, rules: RuleSet) -> ChangeRules:
    """A change to the rules in force, as it is to be stored. Raises MalformedError."""
    changes, before = keyed(change.changes, type(rules)), rules.as_data()
    if "extends" in changes:
        raise MalformedError.of("change_extends", "/extends")
    check_fixed(changes, "name")
    for section in (key for key in changes if key in before and before[key] is None):
        raise MalformedError.of("no_such_section", pointer_to(section), field=section)
    untouched = before.keys() - changes.keys()
    changed = read(Loose.like(changes, _written(rules, changes, ())), type(rules), stored=untouched)
    shipped = as_shipped(rules)
    for rule in differing(rules, changed):
        if changed.parameter(rule) is None and shipped.parameter(rule) is not None:
            raise MalformedError.of("not_removable", pointer_to(*rules.path(rule)), value=rule)
    if faults := changed.faults_beyond(rules):
        raise MalformedError(*faults)
    changes = restated(changes, before, changed.as_data())
    house = (rule for rule in differing(shipped, changed) if shipped.held(rule) is None)
    whole = (rule for rule in house if _states_whole(changes, changed, rule))
    adds = dict.fromkeys([*_new_entries(before, changes, ""), *whole])
    return replace(change, changes=changes, adds=tuple(adds))


def _states_whole(changes: Json, rules: RuleSet, rule: str) -> bool:
    """A change that says all there is to a house entry can add it, wherever that is not yet."""
    stated: Any = changes
    for key in rules.path(rule):
        stated = stated.get(key) or {}
    try:
        entry = rules.held(rule)
        return bool(stated and msgspec.convert(merge_patch({}, stated), type(entry)) == entry)
    except msgspec.ValidationError:
        return False


def _written(held: object, changes: object, path: tuple[str, ...]) -> Any:
    """What is held with the changes written in. A null stays, for the reader to judge its field."""
    if not (isinstance(changes, dict) and isinstance(held, dict | Struct)):
        return changes
    parts = held if isinstance(held, dict) else _fields(held)
    merged = {key: msgspec.to_builtins(part) for key, part in parts.items()}
    for key, value in changes.items():
        if value is not None or not isinstance(held, dict):
            merged[key] = _written(parts.get(key), value, (*path, key))
        elif merged.pop(key, None) is None:
            where, similar = pointer_to(*path, key), nearest(key, held)
            raise MalformedError.of("unknown_field", where, field=key[:100], nearest=similar)
    return merged


def _fields(held: Struct) -> Json:
    return dict(zip(held.__struct_encode_fields__, msgspec.structs.astuple(held), strict=True))


def _new_entries(before: Json, changes: Json, prefix: str) -> Iterator[str]:
    for key, value in changes.items():
        if isinstance(value, dict) and not isinstance(before.get(key), dict):
            yield prefix + key
        elif isinstance(value, dict):
            yield from _new_entries(before[key], value, f"{prefix}{key}.")


def layered(base: RuleSet, changes: Iterable[ChangeRules]) -> tuple[RuleSet, tuple[str, ...]]:
    """The base with the changes on top, in order; and the keys for which it has no place."""
    if not (changes := list(changes)):
        return base, ()
    data, idle = base.as_data(), list[str]()
    for change in changes:
        idle += _lay(data, change.changes, change.adds, "")
    try:
        rules = msgspec.convert(data, type(base))
    except msgspec.ValidationError:
        rules = read(data, type(base))  # which says where
    return rebased(rules, base), tuple(dict.fromkeys(idle))


def _lay(data: Json, changes: Json, adds: Container[str], prefix: str) -> list[str]:
    idle = []
    for key, value in changes.items():
        if value is None:
            data.pop(key, None)
        elif not isinstance(value, dict):
            data[key] = value
        elif isinstance(data.get(key), dict):
            idle += _lay(data[key], value, adds, f"{prefix}{key}.")
        elif prefix + key in adds:
            data[key] = merge_patch({}, value)
        else:
            idle += _leaves(value, prefix + key)
    return idle


def _leaves(value: object, path: str) -> list[str]:
    if not isinstance(value, dict):
        return [path]
    return [leaf for key, inner in value.items() for leaf in _leaves(inner, f"{path}.{key}")]


class RuleChange(Answer):
    """A rule that differs, with its parameters in the one rule set and the other."""

    rule: str
    before: Any
    after: Any


def compared(before: RuleSet, after: RuleSet) -> list[RuleChange]:
    return [
        RuleChange(r, before.parameter(r), after.parameter(r)) for r in differing(before, after)
    ]
