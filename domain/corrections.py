"""Corrections: events that change what the fold sees, and leave the journal as it was written."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from domain.actions import Action
from domain.values import Id, Json, Name, Reason, Seq, vocabulary

A = TypeVar("A", bound=Action)

Target = Seq | Id
"""An integer is a seq, and a text is a `ref`."""

OnConflict = Annotated[Literal["refuse", "skip", "keep"], vocabulary("on_conflict")]
Scope = Annotated[Literal["retroactive", "from_now"], vocabulary("scope")]


class Correction(Action, frozen=True, kw_only=True):
    """`on_conflict` says what becomes of actions that newly fail because of it."""

    reason: Reason
    on_conflict: OnConflict = "refuse"

    @property
    def brings(self) -> Action | None:
        """The game action that it carries, if any."""
        return getattr(self, "action", None)


class Void(Correction, frozen=True, tag="void"):
    """Takes an action or a correction out of the history."""

    target: Target


class Amend(Correction, Generic[A], frozen=True, tag="amend"):
    """Replaces an action by a whole `action`, or changes some of it by an RFC 7386 `patch`.

    A patch is stored beside the action that it first led to. Only the patch counts in a replay.
    """

    target: Target
    action: A | None = None
    patch: dict[str, Any] | None = None


class Insert(Correction, Generic[A], frozen=True, tag="insert"):
    """Puts something forgotten at its place in the history."""

    after: Target
    action: A


class AdoptRules(Correction, frozen=True, tag="adopt_rules"):
    """Sets the base rules: a shipped rule set, or an overlay on one or on the `current` base."""

    rules: Name | dict[str, Any]
    scope: Scope


class ChangeRules(Correction, frozen=True, tag="change_rules"):
    """Changes only the rules that it names, on top of whichever base is in force.

    `changes` is an overlay without `extends`, in which null removes an optional value or a house
    entry. `adds` is filled in when it is accepted: the house entries that it states whole.
    """

    changes: dict[str, Any]
    scope: Scope
    adds: tuple[str, ...] = ()


RuleCorrection = AdoptRules | ChangeRules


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
    {
        "type": "change_rules",
        "changes": {"contracts": {"upkeep": 8}},
        "scope": "from_now",
        "reason": "Mana is too plentiful",
    },
)
