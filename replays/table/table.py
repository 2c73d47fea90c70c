"""A campaign's table: the present that its second stream adds up to."""

from typing import Any

from msgspec import Struct

from replays.entries import Record, Stream
from replays.table import events
from replays.table.events import TableEvent, TokenIssued


class Dispute(Struct, frozen=True):
    opened: Record[events.DisputeOpened]
    closed: Record[events.DisputeClosed] | None = None


class Table(Stream[TableEvent]):
    def __init__(self) -> None:
        super().__init__()
        self.tokens: dict[str, Record[TokenIssued]] = {}
        self.disputes: dict[str, Dispute] = {}
        self._by_hash: dict[str, TokenIssued] = {}

    def token_with(self, digest: str) -> TokenIssued | None:
        return self._by_hash.get(digest)

    def keep(self, record: Record[Any]) -> None:
        super().keep(record)
        match event := record.action:
            case events.TokenIssued():
                self._revoke(event.id)
                self.tokens[event.id] = record
                self._by_hash[event.hash] = event
            case events.TokenRevoked():
                self._revoke(event.id)
            case events.DisputeOpened():
                self.disputes[event.id] = Dispute(record)
            case events.DisputeClosed():
                self.disputes[event.id] = Dispute(self.disputes[event.id].opened, record)

    def _revoke(self, token: str) -> None:
        if record := self.tokens.pop(token, None):
            del self._by_hash[record.action.hash]
