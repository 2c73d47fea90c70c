"""A campaign's administration: the present that its second stream adds up to."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from api.service.cursors import Cursors
from api.service.storage import events, happenings
from api.service.storage.events import TokenIssued
from api.service.storage.happenings import Happening, OfBattle, OfScene, Situation
from domain.values import Json
from replays.journal.entries import Record, Stream
from replays.scenes.battle_events import BattleOpened, BattleStep
from replays.scenes.events import SceneEvent
from replays.scenes.hands import RunningBattle
from replays.scenes.orders import Sealed


class Dispute(Struct, frozen=True):
    opened: Record[events.DisputeOpened]
    closed: Record[events.DisputeClosed] | None = None
    released: bool = False  # a ruling that was held back, in the feeds
    characters: tuple[str, ...] = ()  # that its player had then
    passed_on: bool = False  # one of those was another player's by the time of the ruling

    def is_for(self, player: str | None) -> bool:
        return player is not None and self.opened.action.player == player and not self.passed_on


class Submission(Struct, frozen=True):
    submitted: Record[events.SheetSubmitted]
    version: int
    ruling: events.SheetReturned | events.SheetApproved | None = None  # on this version

    @property
    def status(self) -> Literal["pending", "returned", "approved"]:
        if self.ruling is None:
            return "pending"
        return "approved" if isinstance(self.ruling, events.SheetApproved) else "returned"


class Webhook(Struct, frozen=True):
    added: events.WebhookAdded
    seq: int  # that it has reached
    adders: frozenset[str] = frozenset()  # the standing tokens of which one added it
    trouble: events.WebhookFailed | None = None  # until the next delivery
    last_skipped: events.WebhookFailed | None = None
    skipped: int = 0
    table: int | None = None  # the place that it has reached among the table's events

    @property
    def stopped(self) -> bool:
        return self.trouble is not None and self.trouble.fate == "stopped"

    def after(self, event: events.WebhookAdvanced | events.WebhookFailed) -> "Webhook":
        if self.stopped:
            return self
        if isinstance(event, events.WebhookAdvanced):
            return replace(self, seq=event.seq, table=event.table, trouble=None)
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
        self.orders = Sealed()
        self.webhooks: dict[str, Webhook] = {}
        self.battles: dict[str, RunningBattle] = {}
        self.disputes: dict[str, Dispute] = {}
        self.submissions: dict[str, Submission] = {}
        self.address: str | None = None
        self.memos: dict[str, dict[str, Json]] = {}  # by owner, and then by key
        self.happenings: list[Happening] = []
        self._by_hash: dict[str, TokenIssued] = {}

    @property
    def cursors(self) -> Cursors:
        """Keyed by the stream's first hash, which is salted and is never shown to anyone."""
        return Cursors(self.records[0].hash)

    def player(self, wanted: str) -> events.PlayerSeated | None:
        """By id, or else by name."""
        by_name = (player for player in self.players.values() if player.name == wanted)
        return self.players.get(wanted) or next(by_name, None)

    def players_of(self, token: TokenIssued) -> list[events.PlayerSeated]:
        """Those for whom a relay declares, or a bot acts."""
        return [p for p in self.players.values() if token.all_players or p.id in token.players]

    def token_with(self, digest: str) -> TokenIssued | None:
        return self._by_hash.get(digest)

    def index(self, record: Record[Any]) -> None:
        super().index(record)
        before = self._situation(record.action) if happenings.is_told(record.action) else None
        self._take_in(record)
        if before is not None:
            self.happenings.append(Happening(record, before, self._situation(record.action)))

    def _situation(self, event: object) -> Situation:
        if isinstance(event, OfScene) and (file := self.orders.scenes.get(event.scene)):
            return Situation(is_shut=file.noted_shut)
        return Situation(battle=self.battles.get(event.id) if isinstance(event, OfBattle) else None)

    def _take_in(self, record: Record[Any]) -> None:
        match event := record.action:
            case events.TokenIssued():
                if event.role == "player":  # the seat may have gone to someone else
                    self.memos.pop(event.id, None)
                    self._stop_webhooks(event.id, "link_replaced")
                self._revoke(event.id)
                self.tokens[event.id] = record
                self._by_hash[event.hash] = event
            case events.TokenRevoked():
                self._stop_webhooks(event.id, "token_revoked")
                self._revoke(event.id)
            case events.PlayerSeated():
                if self.players.get(event.id, event).external_id != event.external_id:
                    self.memos.pop(event.id, None)  # they were someone else's
                self.players[event.id] = event
            case events.PlayerRemoved():
                self._revoke(event.id)
                del self.players[event.id]
                kept = self.submissions.items()
                self.submissions = {k: s for k, s in kept if s.submitted.action.player != event.id}
            case _ if isinstance(event, SceneEvent):
                self.orders.add(record)
            case BattleOpened():
                self.battles[event.id] = RunningBattle(event)
            case _ if isinstance(event, BattleStep):
                self.battles[event.id] = self.battles[event.id].after(event)
            case events.WebhookAdded():
                adders = self._adders(event, record.by)
                self.webhooks[event.id] = Webhook(event, event.seq, adders, table=event.table)
            case events.WebhookAdvanced() | events.WebhookFailed():
                self.webhooks[event.id] = self.webhooks[event.id].after(event)
            case events.WebhookRemoved():
                del self.webhooks[event.id]
            case events.DisputeOpened():
                opener = self.players.get(event.player or "")
                held = opener.characters if opener else ()
                self.disputes[event.id] = Dispute(record, characters=held)
            case events.DisputeClosed():
                dispute = self.disputes[event.id]
                passed_on = self._has_passed_on(dispute)
                self.disputes[event.id] = replace(dispute, closed=record, passed_on=passed_on)
            case events.RulingReleased():
                self.disputes[event.id] = replace(self.disputes[event.id], released=True)
            case events.SheetSubmitted():
                earlier = self.submissions.get(event.id)
                self.submissions[event.id] = Submission(
                    record, earlier.version + 1 if earlier else 1
                )
            case events.SheetReturned() | events.SheetApproved():
                self.submissions[event.id] = replace(self.submissions[event.id], ruling=event)
            case events.SheetWithdrawn():
                del self.submissions[event.id]
            case events.AddressSet():
                self.address = event.address
            case events.MemoSet():
                kept_memos = self.memos.get(event.owner, {}) | {event.key: event.value}
                self.memos[event.owner] = {k: v for k, v in kept_memos.items() if v is not None}

    def _has_passed_on(self, dispute: Dispute) -> bool:
        """Its ruling is written for a team, of which its opener may now be a rival."""
        opener = self.players.get(dispute.opened.action.player or "")
        lost = set(dispute.characters).difference(opener.characters if opener else ())
        return any(lost.intersection(player.characters) for player in self.players.values())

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
