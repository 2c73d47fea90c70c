"""A campaign's seats, webhooks, disputes, sheets and memos, and the list of campaigns."""

from typing import Any, Literal

from projections.engine.posted import Transcript
from replays.queries.explanations import Question
from replays.scenes.battle_events import BattleOpened, BattleStep
from replays.scenes.events import Event, SceneEvent

Fate = Literal["retried", "skipped", "stopped"]


class TokenIssued(Event, frozen=True, tag="token_issued"):
    """Issuing an id again replaces its secret."""

    id: str
    name: str
    role: Literal["gm", "relay", "bot", "player"]
    hash: str
    players: tuple[str, ...] = ()  # for whom a relay declares, or a bot acts
    all_players: bool = False


class TokenRevoked(Event, frozen=True, tag="token_revoked"):
    id: str


class PlayerSeated(Event, frozen=True, tag="player_seated"):
    """A new player, or a change to one. Its token has the same id."""

    id: str
    name: str
    characters: tuple[str, ...]
    external_id: str | None = None


class PlayerRemoved(Event, frozen=True, tag="player_removed"):
    id: str


class WebhookAdded(Event, frozen=True, tag="webhook_added"):
    """It gets the events after `seq`. `audience` is `gm`, `public` or a player's id."""

    id: str
    url: str
    audience: str
    format: Literal["json", "discord"]
    secret: str
    seq: int
    language: str
    token: str | None = None  # the id of the one that added it, where that was stored
    reminders: bool | None = None
    table: int | None = None  # if it gets the table's events: those after this place

    @property
    def gets_reminders(self) -> bool:
        """A program is sent a new type of message only if it asks."""
        return self.format == "discord" if self.reminders is None else self.reminders


class WebhookAdvanced(Event, frozen=True, tag="webhook_advanced"):
    id: str
    seq: int
    table: int | None = None


class WebhookFailed(Event, frozen=True, tag="webhook_failed"):
    """`failure` is a status or an error's name. Discord may have given a `code` and a `text`."""

    id: str
    failure: str
    fate: Fate = "retried"
    code: int | None = None
    text: str = ""


class WebhookRemoved(Event, frozen=True, tag="webhook_removed"):
    id: str


class DisputeOpened(Event, frozen=True, tag="dispute_opened"):
    """About an account or the action `target`, with the journal at `seq`."""

    id: str
    claim: str
    seq: int
    question: Question | None = None
    target: int | None = None
    player: str | None = None  # if a player opened it; `seq` is then a publication


class DisputeClosed(Event, frozen=True, tag="dispute_closed"):
    id: str
    ruling: str
    seq: int
    corrections: tuple[int, ...] = ()
    hold: bool = False  # players get it only once those are published


class RulingReleased(Event, frozen=True, tag="ruling_released"):
    """What carries out a ruling that was held back has been published."""

    id: str


class SheetSubmitted(Event, frozen=True, tag="sheet_submitted"):
    """A player's sheet, or a new version of it, without the fields that were `left_out`."""

    id: str
    player: str
    read: Transcript
    text: str | None = None  # if it was pasted
    left_out: tuple[str, ...] = ()


class SheetWithdrawn(Event, frozen=True, tag="sheet_withdrawn"):
    id: str


class SheetReturned(Event, frozen=True, tag="sheet_returned"):
    id: str
    reason: str


class SheetApproved(Event, frozen=True, tag="sheet_approved"):
    """The journal has it at `seq`, with the GM's `patch`."""

    id: str
    character: str
    seq: int
    patch: dict[str, Any] = {}


class AddressSet(Event, frozen=True, tag="address_set"):
    """Where this campaign's players reach the server. Without one, the server's own holds."""

    address: str | None = None


class MemoSet(Event, frozen=True, tag="memo_set"):
    """`owner` is a player's or a token's id, or blank for the GMs. No value erases it."""

    owner: str
    key: str
    value: dict[str, Any] | None = None


AdministrationEvent = (
    TokenIssued
    | TokenRevoked
    | PlayerSeated
    | PlayerRemoved
    | SceneEvent
    | BattleOpened
    | BattleStep
    | WebhookAdded
    | WebhookAdvanced
    | WebhookFailed
    | WebhookRemoved
    | DisputeOpened
    | DisputeClosed
    | RulingReleased
    | SheetSubmitted
    | SheetWithdrawn
    | SheetReturned
    | SheetApproved
    | AddressSet
    | MemoSet
)


class CampaignListed(Event, frozen=True, tag="campaign_listed"):
    id: str
    name: str
    game: str
    demo: str | None = None


class CampaignRenamed(Event, frozen=True, tag="campaign_renamed"):
    id: str
    name: str


class CampaignShelved(Event, frozen=True, tag="campaign_shelved"):
    id: str
    shelved: bool


class SessionEnded(Event, frozen=True, tag="session_ended"):
    """A browser has signed out, and the cookie with this hash is refused from now on."""

    hash: str


class OperatorTokenSet(Event, frozen=True, tag="operator_token_set"):
    hash: str


class WebhooksUsed(Event, frozen=True, tag="webhooks_used"):
    """Lets a server that starts find unfinished deliveries without loading every campaign."""

    campaign: str


DirectoryEvent = (
    CampaignListed
    | CampaignRenamed
    | CampaignShelved
    | SessionEnded
    | OperatorTokenSet
    | WebhooksUsed
)
