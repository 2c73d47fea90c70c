"""A campaign's table: the present that its second stream adds up to."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from replays.cursors import Cursors
from replays.entries import Record, Stream
from replays.table import events
from replays.table.events import TokenIssued


class Dispute(Struct, frozen=True):
    opened: Record[events.DisputeOpened]
    closed: Record[events.DisputeClosed] | None = None


class Table(Stream[Any]):
    def __init__(self) -> None:
        super().__init__()
        self.tokens: dict[str, Record[TokenIssued]] = {}
        self.players: dict[str, events.PlayerSeated] = {}
        # By the seq of the scene's start, and then by character.
        self.declarations: dict[int, dict[str, list[Record[events.Declared]]]] = {}
        self.closed_scenes: set[int] = set()
        self.webhooks: dict[str, events.WebhookAdded] = {}  # each with the seq that it has reached
        self.disputes: dict[str, Dispute] = {}
        self._by_hash: dict[str, TokenIssued] = {}

    @property
    def cursors(self) -> Cursors:
        """Keyed by the table's first hash, which is salted and is never shown to anyone."""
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
                self._revoke(event.id)
                self.tokens[event.id] = record
                self._by_hash[event.hash] = event
            case events.TokenRevoked():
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
            case events.WebhookAdded():
                self.webhooks[event.id] = event
            case events.WebhookAdvanced():
                self.webhooks[event.id] = replace(self.webhooks[event.id], seq=event.seq)
            case events.WebhookRemoved():
                del self.webhooks[event.id]
            case events.DisputeOpened():
                self.disputes[event.id] = Dispute(record)
            case events.DisputeClosed():
                self.disputes[event.id] = Dispute(self.disputes[event.id].opened, record)

    def _revoke(self, token: str) -> None:
        if record := self.tokens.pop(token, None):
            del self._by_hash[record.action.hash]
