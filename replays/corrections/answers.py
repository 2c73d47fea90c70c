"""What a difference lists."""

from typing import Any, Literal

from msgspec import UNSET, UnsetType

from domain.answers import Answer
from domain.rules.changes import RuleChange
from projections.views.answers import Conflict


class BalanceChange(Answer, kw_only=True):
    """Of an account or a condition. A value is null where the character is not there."""

    character: str
    account: str
    subject: str | None = None
    track: str | None = None
    before: int | str | None
    after: int | str | None
    first_seq: int | None


class FieldChange(Answer, kw_only=True):
    """Of a `character`'s sheet, of the action `seq`, or of the `thing` with that `id`."""

    character: str | None = None
    seq: int | None = None
    thing: str | None = None
    id: str | UnsetType | None = UNSET
    field: str
    before: Any
    after: Any


class Disclosure(Answer):
    """Something that a character knows in only one of the two histories."""

    character: str
    subject: str
    what: str
    change: Literal["gained", "lost"]
    which: str = ""


class Firing(Answer):
    """Where a house rule that is new or changed takes effect: how often, and the first places."""

    rule: str
    count: int
    places: list["FiredAt"]


class FiredAt(Answer):
    """An action in which a house rule did something, or which it refused."""

    seq: int
    scene: int
    type: str
    characters: list[str]


class DifferenceView(Answer, kw_only=True):
    """All that differs between two histories of a campaign."""

    summary: str
    unchanged: bool
    changes: list[BalanceChange]
    sheets: list[FieldChange]
    rules: list[RuleChange]
    fields: list[FieldChange]
    situation: list[FieldChange]
    conflicts: list[Conflict]
    passing_again: list[int]
    disclosures: list[Disclosure]
    warnings: list[str]
    firings: list[Firing] | None = None
