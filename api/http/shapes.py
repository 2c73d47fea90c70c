"""The shapes of the answers, for the OpenAPI document. An answer may have more fields."""

from typing import Any, Literal, NotRequired, TypedDict

from domain.rules.rule_set import Basis
from domain.tally import Op
from domain.values import Json


class Fault(TypedDict):
    code: str
    message: str
    params: Json
    pointer: NotRequired[str]
    rule: NotRequired[str]
    waivable: NotRequired[bool]


class Problem(TypedDict):
    """An RFC 9457 problem. `code` is stable; `errors` lists every fault, this one first."""

    type: str
    title: str
    status: int
    detail: str
    code: str
    params: Json
    pointer: NotRequired[str]
    rule: NotRequired[str]
    index: NotRequired[int]
    errors: list[Fault]


class Health(TypedDict):
    status: str


class Me(TypedDict):
    role: str
    name: str
    campaign: str | None


class Founded(TypedDict):
    id: str
    gm_token: str


class About(TypedDict):
    id: str
    name: str
    game: str


class Campaigns(TypedDict):
    campaigns: list[About]


class Step(TypedDict):
    """One operation. `value` is the running change, and the last one is the posting's amount."""

    rule: str
    basis: Basis
    op: Op
    operand: int
    value: int


class Posting(TypedDict):
    """One change to one account."""

    seq: NotRequired[int]
    scene: int
    character: str
    account: str
    subject: NotRequired[str]
    track: NotRequired[str]
    amount: int
    balance: int
    rule: str
    steps: list[Step]


class Notice(TypedDict):
    """Something that followed and is no balance, or why an account gained nothing."""

    code: str
    rule: NotRequired[str]
    character: str
    message: str


class Receipt(TypedDict):
    seq: int
    hash: str | None
    postings: list[Posting]
    notices: list[Notice]
    warnings: list[str]


class Receipts(TypedDict):
    results: list[Receipt]


class Conflict(TypedDict):
    seq: int
    rule: str | None
    message: str
    resolution: Literal["skipped", "kept"]


class Change(TypedDict):
    """`before` or `after` is null where the character is not there."""

    character: str
    account: str
    subject: NotRequired[str]
    track: NotRequired[str]
    before: int | str | None
    after: int | str | None
    first_seq: int | None


class Disclosure(TypedDict):
    character: str
    subject: str
    what: str
    change: Literal["gained", "lost"]


class FieldChange(TypedDict):
    """Of a `character`'s sheet, of the action `seq`, or of the `thing` with that `id`."""

    character: NotRequired[str]
    seq: NotRequired[int]
    thing: NotRequired[Literal["campaign", "character", "npc", "region"]]
    id: NotRequired[str | None]
    field: str
    before: Any
    after: Any


class RuleChange(TypedDict):
    rule: str
    before: Any
    after: Any


class Difference(TypedDict):
    """A correction's receipt has these fields too."""

    summary: str
    unchanged: bool
    changes: list[Change]
    sheets: list[FieldChange]
    rules: list[RuleChange]
    fields: list[FieldChange]
    situation: list[FieldChange]
    conflicts: list[Conflict]
    passing_again: list[int]
    disclosures: list[Disclosure]
    warnings: list[str]


class Dispute(TypedDict):
    id: str
    status: Literal["open", "closed"]
    claim: str
    ruling: NotRequired[str]


class Disputes(TypedDict):
    disputes: list[Dispute]


class State(TypedDict):
    """A missing field is one that the viewer may not see."""

    seq: NotRequired[int]
    status: Literal["running", "ended"]
    scene: Json | None
    characters: dict[str, Json]
    conflicts: NotRequired[list[Conflict]]


class Event(TypedDict):
    """A GM's has a `seq`. Anyone else's has an opaque `id`, and at a publication its `head`."""

    id: NotRequired[str]
    head: NotRequired[str]
    history_changed: NotRequired[bool]
    public_note: NotRequired[str]
    seq: NotRequired[int]
    hash: NotRequired[str]
    recorded_at: NotRequired[str]
    by: NotRequired[str]
    action: NotRequired[Json]
    postings: NotRequired[list[Posting]]
    notices: NotRequired[list[Notice]]
    warnings: NotRequired[list[str]]
    rules: NotRequired[list[RuleChange]]


class Events(TypedDict):
    events: list[Event]
    next: int | str
    has_more: bool


class Character(TypedDict):
    """The sheet and the balances."""

    id: str
    name: str


class Explanation(TypedDict):
    """The postings add up to the balance."""

    balance: int
    postings: list[Posting]
    why_not: list[Notice]


class Rule(TypedDict):
    id: str
    basis: Basis
    value: Any
    sentence: str


class StandingChange(TypedDict):
    """A GM also gets its `seq`, `by`, `recorded_at` and `reason`."""

    type: str
    scope: str
    rules: list[RuleChange]


class Rules(TypedDict):
    """Beside these fields stand the parameters, as an overlay names them."""

    name: str
    game: str
    edition: str
    rules: list[Rule]
    changes: list[StandingChange]


class Token(TypedDict):
    id: str
    name: str
    role: str
    issued_at: str


class IssuedToken(Token):
    token: str


class Tokens(TypedDict):
    tokens: list[Token]


class Player(TypedDict):
    id: str
    name: str
    characters: list[str]
    token: NotRequired[str]


class Players(TypedDict):
    players: list[Player]


class Declared(TypedDict):
    scene: int
    open: bool
    character: str
    warnings: list[Fault]


class Declarations(TypedDict):
    scene: int
    open: bool
    deadline: str | None
    declarations: list[Json]
    missing: NotRequired[list[str]]


class SceneDraft(TypedDict):
    actions: list[Json]
    refused: list[Json]
    prose_only: list[Json]
    missing: list[str]


class Message(TypedDict):
    name: str
    characters: list[str]
    parts: list[str]


class Report(TypedDict):
    scene: int
    public: list[str]
    private: list[Message]


class Chronicle(TypedDict):
    parts: list[str]


class Webhook(TypedDict):
    id: str
    host: str
    audience: str
    format: str
    failure: str | None
    reason: str | None
    stopped: bool
    skipped: int
    secret: NotRequired[str]


class Webhooks(TypedDict):
    webhooks: list[Webhook]


class Bill(TypedDict):
    """`costs` has the points of each Phantasm or card, and `bill` each line."""

    ok: bool
    faults: list[Fault]
    costs: dict[str, int]
    bill: list[Json]
    budgets: dict[str, Json]


class BattleLog(TypedDict):
    id: NotRequired[str]
    status: NotRequired[Literal["running", "ended", "abandoned"]]
    turn: int
    decided: bool
    fighters: dict[str, Json]
    log: list[Json]
    hands: NotRequired[dict[str, list[Json]]]


class Battles(TypedDict):
    battles: list[Json]


class Options(TypedDict):
    turn: int
    cards: list[Json]
    phantasms: list[Json]
    spells: list[str]


class SealedHand(TypedDict):
    turn: int
    plays: list[Json]
