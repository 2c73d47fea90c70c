"""From rules back to an overlay, and from an overlay to a change of the rules in force."""

from typing import Any

from domain.input.patches import patch_between
from domain.rules.house import TABLES
from domain.rules.rule_set import RuleSet, as_shipped
from domain.values import Json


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
