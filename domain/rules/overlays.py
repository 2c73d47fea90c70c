"""From rules back to an overlay, and from an overlay to a change of the rules in force."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

from domain.input.patches import patch_between
from domain.rules.house import TABLES
from domain.rules.rule_set import RuleSet, as_shipped
from domain.values import Json

_PROSE = ("name", "text", "tell")
_IN_EXPRESSION = re.compile(r"""\.(\w+)|"([^"]*)"|'([^']*)'""")


def overlay_of(rules: RuleSet) -> Json:
    """All that differs from the plain edition, so that a removed house entry stays removed."""
    plain = as_shipped(rules)
    differing = patch_between(plain.as_data(), rules.as_data())
    differing.pop("basis", None)
    return {"extends": plain.name, **_with_blanks(differing)}


def _with_blanks(patch: Any) -> Any:
    """An overlay skips a null, while in a file a blank empties a value."""
    if isinstance(patch, dict):
        return {key: _with_blanks(inner) for key, inner in patch.items()}
    return "" if patch is None else patch


def replacing(changes: Json, rules: RuleSet) -> Json:
    """The changes, with each house entry taking the place of the old one instead of merging."""
    held, whole = rules.as_data(), dict(changes)
    for table in (table for table in TABLES if isinstance(changes.get(table), dict)):
        whole[table] = {
            key: _over(held[table].get(key), entry) for key, entry in changes[table].items()
        }
    return whole


def _over(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return {key: _over(old.get(key), new.get(key)) for key in new | old}


def with_what_they_need(changes: Json, rules: RuleSet, earlier: Sequence[RuleSet]) -> Json:
    """For changes that are to hold from the start: with the entries that the past would lack."""
    held, whole = rules.as_data(), {key: copy(part) for key, part in changes.items()}
    late = [
        (table, key)
        for table in TABLES
        for key in held[table]
        if any(key not in getattr(then, table) for then in earlier)
    ]
    for table, key in late:
        if patch := whole.get(table, {}).get(key):
            whole[table][key] = held[table][key] | patch
    for table in ("tables", "accounts", "marks", "activities"):  # a table's rows name the others
        named = set(_names([entry for each in TABLES for entry in whole.get(each, {}).values()]))
        for key in (key for where, key in late if where == table and key in named):
            whole.setdefault(table, {}).setdefault(key, held[table][key])
    return whole


def _names(part: Any) -> Iterator[str]:
    """All that could be an id in it, whether alone or in an expression."""
    if isinstance(part, str):
        yield part
        yield from (name for found in _IN_EXPRESSION.findall(part) for name in found)
    elif isinstance(part, dict):
        yield from _names([inner for key, inner in part.items() if key not in _PROSE])
    elif isinstance(part, list):
        yield from (name for inner in part for name in _names(inner))
