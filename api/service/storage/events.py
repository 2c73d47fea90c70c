"""What happens around a campaign and is no part of its story. None of it goes into an archive."""

from typing import Any, Literal

from msgspec import Struct

from replays.queries.explanations import Question

Fate = Literal["retried", "skipped", "stopped"]


class Event(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class TokenIssued(Event, frozen=True, tag="token_issued"):
    """Issuing an id again replaces its secret."""

    id: str
    name: str
    role: Literal["gm", "relay", "player"]
    hash: str
    players: tuple[str, ...] = ()  # for whom a relay may declare


class TokenRevoked(Event, frozen=True, tag="token_revoked"):
    id: str


class PlayerSeated(Event, frozen=True, tag="player_seated"):
    """A new player, or a change to one. Its token has the same id."""

    id: str
    name: str
    characters: tuple[str, ...]


class PlayerRemoved(Event, frozen=True, tag="player_removed"):
    id: str


class Declared(Event, frozen=True, tag="declared"):
    """One revision of a character's orders for the scene that the seq `scene` started."""

    id: str
    scene: int
    character: str
    text: str
    actions: tuple[dict[str, Any], ...] = ()
    partner: str | None = None  # at the time: its player may read this
    overridden_by: str | None = None
    withdrawn: bool = False


class SceneClosed(Event, frozen=True, tag="scene_closed"):
    scene: int


class BattleOpened(Event, frozen=True, tag="battle_opened"):
    """With the journal at `seq`, whose rules it is fought by."""

    id: str
    seq: int
    lineup: dict[str, Any]


class CardsSealed(Event, frozen=True, tag="cards_sealed"):
    """A character's plays, one for each turn from `turn` on."""

    id: str
    character: str
    turn: int
    plays: tuple[dict[str, Any], ...]


class TurnPlayed(Event, frozen=True, tag="turn_played"):
    id: str
    turn: dict[str, Any]


class TurnTakenBack(Event, frozen=True, tag="turn_taken_back"):
    id: str


class BattleEnded(Event, frozen=True, tag="battle_ended"):
    """`seq` is its action's. Without one, it was called off."""

    id: str
    seq: int | None = None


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


class WebhookAdvanced(Event, frozen=True, tag="webhook_advanced"):
    id: str
    seq: int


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


AdministrationEvent = (
    TokenIssued
    | TokenRevoked
    | PlayerSeated
    | PlayerRemoved
    | Declared
    | SceneClosed
    | BattleOpened
    | CardsSealed
    | TurnPlayed
    | TurnTakenBack
    | BattleEnded
    | WebhookAdded
    | WebhookAdvanced
    | WebhookFailed
    | WebhookRemoved
    | DisputeOpened
    | DisputeClosed
)


class CampaignListed(Event, frozen=True, tag="campaign_listed"):
    id: str
    name: str
    game: str
    demo: str | None = None


class OperatorTokenSet(Event, frozen=True, tag="operator_token_set"):
    hash: str


class WebhooksUsed(Event, frozen=True, tag="webhooks_used"):
    """Lets a server that starts find unfinished deliveries without loading every campaign."""

    campaign: str


DirectoryEvent = CampaignListed | OperatorTokenSet | WebhooksUsed
