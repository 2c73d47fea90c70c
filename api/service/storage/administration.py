"""A campaign's administration: the present that its second stream adds up to."""

from itertools import count, takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from api.service.cursors import Cursors
from api.service.storage import events
from api.service.storage.events import TokenIssued
from domain.values import Json
from replays.journal.entries import Record, Stream


class Dispute(Struct, frozen=True):
    opened: Record[events.DisputeOpened]
    closed: Record[events.DisputeClosed] | None = None


class Battle(Struct, frozen=True):
    opened: events.BattleOpened
    turns: tuple[Json, ...] = ()
    hands: dict[str, dict[int, Json]] = {}  # by character, and then by turn
    ended: events.BattleEnded | None = None

    @property
    def status(self) -> str:
        return "running" if self.ended is None else "ended" if self.ended.seq else "abandoned"

    @property
    def next_turn(self) -> int:
        return len(self.turns) + 1

    def waiting(self, character: str) -> list[Json]:
        """A character's sealed plays from the next turn on, unless it has none for that."""
        hand = self.hands.get(character, {})
        return [hand[turn] for turn in takewhile(hand.__contains__, count(self.next_turn))]

    def after(self, event: events.Event) -> "Battle":
        match event:
            case events.CardsSealed():
                earlier = self.hands.get(event.character, {}).items()
                hand = {turn: play for turn, play in earlier if turn < event.turn}
                hand |= dict(enumerate(event.plays, event.turn))
                return replace(self, hands=self.hands | {event.character: hand})
            case events.TurnPlayed():
                return replace(self, turns=(*self.turns, event.turn))
            case events.TurnTakenBack():
                return replace(self, turns=self.turns[:-1])
        return replace(self, ended=event)


class Webhook(Struct, frozen=True):
    added: events.WebhookAdded
    seq: int  # that it has reached
    adders: frozenset[str] = frozenset()  # the standing tokens of which one added it
    trouble: events.WebhookFailed | None = None  # until the next delivery
    last_skipped: events.WebhookFailed | None = None
    skipped: int = 0

    @property
    def stopped(self) -> bool:
        return self.trouble is not None and self.trouble.fate == "stopped"

    def after(self, event: events.WebhookAdvanced | events.WebhookFailed) -> "Webhook":
        if self.stopped:
            return self
        if isinstance(event, events.WebhookAdvanced):
            return replace(self, seq=event.seq, trouble=None)
        if event.fate == "skipped":
            return replace(self, trouble=None, last_skipped=event, skipped=self.skipped + 1)
        return replace(self, trouble=event)

    def without(self, token: str, why: str) -> "Webhook":
        """It stops if it sends secrets to an address that the holder of that token chose."""
        private = self.added.audience != "public" and self.adders == {token}
        if private or self.added.audience == token != "gm":
            return self.after(events.WebhookFailed(self.added.id, why, "stopped"))
        return replace(self, adders=self.adders - {token})


class Administration(Stream[Any]):
    kind = events.AdministrationEvent

    def __init__(self) -> None:
        super().__init__()
        self.tokens: dict[str, Record[TokenIssued]] = {}
        self.players: dict[str, events.PlayerSeated] = {}
        # By the seq of the scene's start, and then by character.
        self.declarations: dict[int, dict[str, list[Record[events.Declared]]]] = {}
        self.closed_scenes: set[int] = set()
        self.webhooks: dict[str, Webhook] = {}
        self.battles: dict[str, Battle] = {}
        self.disputes: dict[str, Dispute] = {}
        self._by_hash: dict[str, TokenIssued] = {}

    @property
    def cursors(self) -> Cursors:
        """Keyed by the stream's first hash, which is salted and is never shown to anyone."""
        return Cursors(self.records[0].hash)

    def player(self, wanted: str) -> events.PlayerSeated | None:
        """By id, or else by name."""
        by_name = (player for player in self.players.values() if player.name == wanted)
        return self.players.get(wanted) or next(by_name, None)

    def token_with(self, digest: str) -> TokenIssued | None:
        return self._by_hash.get(digest)

    def index(self, record: Record[Any]) -> None:
        super().index(record)
        match event := record.action:
            case events.TokenIssued():
                if event.role == "player":  # the seat may have gone to someone else
                    self._stop_webhooks(event.id, "link_replaced")
                self._revoke(event.id)
                self.tokens[event.id] = record
                self._by_hash[event.hash] = event
            case events.TokenRevoked():
                self._stop_webhooks(event.id, "token_revoked")
                self._revoke(event.id)
            case events.PlayerSeated():
                self.players[event.id] = event
            case events.PlayerRemoved():
                self._revoke(event.id)
                del self.players[event.id]
            case events.Declared():
                by_character = self.declarations.setdefault(event.scene, {})
                by_character.setdefault(event.character, []).append(record)
            case events.SceneClosed():
                self.closed_scenes.add(event.scene)
            case events.BattleOpened():
                self.battles[event.id] = Battle(event)
            case (
                events.CardsSealed()
                | events.TurnPlayed()
                | events.TurnTakenBack()
                | events.BattleEnded()
            ):
                self.battles[event.id] = self.battles[event.id].after(event)
            case events.WebhookAdded():
                self.webhooks[event.id] = Webhook(event, event.seq, self._adders(event, record.by))
            case events.WebhookAdvanced() | events.WebhookFailed():
                self.webhooks[event.id] = self.webhooks[event.id].after(event)
            case events.WebhookRemoved():
                del self.webhooks[event.id]
            case events.DisputeOpened():
                self.disputes[event.id] = Dispute(record)
            case events.DisputeClosed():
                self.disputes[event.id] = Dispute(self.disputes[event.id].opened, record)

    def _adders(self, added: events.WebhookAdded, by: str) -> frozenset[str]:
        """An older entry has only the token's name, which others may share."""
        issued = (record.action for record in self.tokens.values())
        named = (token.id for token in issued if (token.role, token.name) == ("gm", by))
        return frozenset([added.token] if added.token else named)

    def _stop_webhooks(self, token: str, why: str) -> None:
        self.webhooks = {key: hook.without(token, why) for key, hook in self.webhooks.items()}

    def _revoke(self, token: str) -> None:
        if record := self.tokens.pop(token, None):
            del self._by_hash[record.action.hash]
