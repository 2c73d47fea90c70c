"""Corrections: events that change what the fold sees, and leave the journal as it was written."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from domain.actions import Action
from domain.values import Id, Json, Name, Reason, Seq, vocabulary

A = TypeVar("A", bound=Action)

Target = Seq | Id
"""An integer is a seq, and a text is a `ref`."""

OnConflict = Annotated[Literal["refuse", "skip", "keep"], vocabulary("on_conflict")]


class Correction(Action, frozen=True, kw_only=True):
    """`on_conflict` says what becomes of actions that newly fail because of it."""

    reason: Reason
    on_conflict: OnConflict = "refuse"


class Void(Correction, frozen=True, tag="void"):
    """Takes an action or a correction out of the history."""

    target: Target


class Amend(Correction, Generic[A], frozen=True, tag="amend"):
    """Replaces an action, by a whole `action` or by an RFC 7386 `patch`, which is stored whole."""

    target: Target
    action: A | None = None
    patch: dict[str, Any] | None = None


class Insert(Correction, Generic[A], frozen=True, tag="insert"):
    """Puts something forgotten at its place in the history."""

    after: Target
    action: A


class AdoptRules(Correction, frozen=True, tag="adopt_rules"):
    """Changes the rules: to a shipped rule set, or by an overlay on one or on `current`."""

    rules: Name | dict[str, Any]
    scope: Annotated[Literal["retroactive", "from_now"], vocabulary("scope")]


def merge_patch(target: object, patch: object) -> object:
    """RFC 7386: null removes a field, an object is merged, and anything else replaces."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge_patch(merged.get(key), value)
    return merged


EXAMPLES: tuple[Json, ...] = (
    {"type": "void", "target": 53, "reason": "Declared too late", "on_conflict": "skip"},
    {"type": "amend", "target": "noon", "patch": {"region": "temple"}, "reason": "Wrong region"},
    {
        "type": "insert",
        "after": "the-guess",
        "action": {"type": "scout", "actor": "elise", "region": "market"},
        "reason": "Left out of the record",
    },
    {
        "type": "adopt_rules",
        "rules": {"extends": "current", "secrecy": {"recovery": 10}},
        "scope": "retroactive",
        "reason": "The table voted",
    },
)
