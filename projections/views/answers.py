"""The answers that every game gives alike."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import UNSET, UnsetType

from domain.answers import Answer
from domain.rules.changes import RuleChange
from domain.rules.rule_set import Basis
from domain.tally import Op
from domain.values import Json
from projections.engine.answers import SceneView, Standing


class Fault(Answer, kw_only=True):
    """One reason why something is not accepted."""

    code: str
    message: str
    params: Json
    pointer: str | None = None
    rule: str | None = None
    waivable: bool | None = None
    place: str | None = None


class StepView(Answer):
    """One operation. `value` is the running change, and the last one is the posting's amount."""

    rule: str
    basis: Basis
    op: Op
    operand: int
    value: int


class PostingView(Answer, kw_only=True):
    """One change to one account."""

    seq: int | None = None
    scene: int
    character: str
    account: str
    subject: str | None = None
    track: str | None = None
    amount: int
    balance: int
    rule: str
    steps: Sequence[StepView]


class NoticeView(Answer, kw_only=True):
    """Something that followed and is no balance, or why an account gained nothing.

    Beside these fields stand the values that its message names.
    """

    code: str
    rule: str | None = None
    character: str
    account: str | None = None
    subject: str | None = None
    track: str | None = None
    message: str


class Conflict(Answer):
    """An action that a correction has made break a rule."""

    seq: int
    type: str
    code: str
    rule: str | None
    message: str
    resolution: Literal["skipped", "kept"]


class CorrectionView(Answer):
    """Who corrected, when and why."""

    seq: int
    by: str
    recorded_at: str
    type: str
    reason: str


class StateView(Answer, kw_only=True):
    """How far the campaign has come, and everyone's standing."""

    seq: int | None = None
    status: Literal["running", "ended"]
    scene: SceneView | None
    head: str | UnsetType | None = UNSET
    characters: dict[str, Standing]
    conflicts: list[Conflict] | None = None


TableEventType = Literal[
    "order_handed_in", "order_withdrawn",
    "scene_closed", "scene_reopened", "deadline_moved", "deadline_near", "paused", "resumed",
    "battle_opened", "cards_awaited", "turn_played", "turn_taken_back", "battle_ended",
    "dispute_opened", "dispute_ruled",
]  # fmt: skip


class TableEvent(Answer):
    """What has happened at the table, beside the journal."""

    type: TableEventType
    scene: int | None = None
    character: str | None = None
    deadline: datetime | UnsetType | None = UNSET
    closed_by: Literal["deadline", "gm", "all_in"] | None = None
    missing: list[str] | None = None
    battle: str | None = None
    region: str | None = None
    turn: int | None = None
    awaited: list[str] | None = None
    dispute: str | None = None
    ruling: str | None = None


class EventView(Answer, kw_only=True):
    """A GM's has a `seq`. Anyone else's has an opaque `id`, and at a publication its `head`."""

    id: str | None = None
    seq: int | None = None
    hash: str | None = None
    recorded_at: str | None = None
    by: str | None = None
    scene: int | None = None
    action: Json | None = None
    public_note: str | None = None
    postings: list[PostingView]
    notices: list[NoticeView]
    warnings: list[str] | None = None
    head: str | None = None
    history_changed: bool = False
    corrected: bool = False
    text: str | None = None
    rules: list[RuleChange] | None = None
    conflict: Conflict | None = None
    amended_by: CorrectionView | None = None
    amended_action: Json | None = None
    voided_by: CorrectionView | None = None
    table: TableEvent | None = None
    parts: list[str] | None = None
