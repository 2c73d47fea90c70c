"""What happens around a campaign and is no part of its story. None of it goes into an archive."""

from typing import Literal

from msgspec import Struct

from replays.explanations import Question


class Event(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class TokenIssued(Event, frozen=True, tag="token_issued"):
    """Issuing an id again replaces its secret."""

    id: str
    name: str
    role: Literal["gm"]
    hash: str


class TokenRevoked(Event, frozen=True, tag="token_revoked"):
    id: str


class DisputeOpened(Event, frozen=True, tag="dispute_opened"):
    """About an account or the action `target`, with the journal at `seq`."""

    id: str
    claim: str
    seq: int
    question: Question | None = None
    target: int | None = None


class DisputeClosed(Event, frozen=True, tag="dispute_closed"):
    id: str
    ruling: str
    seq: int
    corrections: tuple[int, ...] = ()


TableEvent = TokenIssued | TokenRevoked | DisputeOpened | DisputeClosed


class CampaignListed(Event, frozen=True, tag="campaign_listed"):
    id: str
    name: str
    game: str
    demo: str | None = None


class OperatorTokenSet(Event, frozen=True, tag="operator_token_set"):
    hash: str


DirectoryEvent = CampaignListed | OperatorTokenSet
