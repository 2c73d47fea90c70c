"""The list of campaigns, the operator's token, and the sessions that have been ended."""

from typing import Any

from api.service.storage import events
from api.service.storage.events import CampaignListed, DirectoryEvent
from replays.journal.entries import Record, Stream, unseal_alone
from replays.scenes.events import Event

STREAM = "directory"


def journal_stream(campaign: str) -> str:
    return f"{campaign}/journal"


def administration_stream(campaign: str) -> str:
    return f"{campaign}/table"


class Directory(Stream[Any]):
    kind = DirectoryEvent

    def __init__(self) -> None:
        super().__init__()
        self.campaigns: dict[str, Record[CampaignListed]] = {}
        self.names: dict[str, str] = {}
        self.shelved: set[str] = set()
        self.ended_sessions: set[str] = set()
        self.with_webhooks: set[str] = set()
        self.operator_hash: str | None = None

    def salvage(self, seq: int, line: bytes) -> bool:
        """Takes in a row, each on its own: one that is damaged must not close every campaign."""
        record = unseal_alone(line, DirectoryEvent)
        sound = record is not None and record.seq == seq
        while len(self.records) < seq + (not sound):
            self.records.append(Record(len(self.records), "", "", "", None, Event()))
        if record and sound:
            self.keep(record)
        elif b"operator_token" in line:
            self.operator_hash = None  # or a token that it replaced would work again
        return sound

    def index(self, record: Record[Any]) -> None:
        super().index(record)
        match event := record.action:
            case events.CampaignListed():
                self.campaigns[event.id] = record
                self.names[event.id] = event.name
            case events.CampaignRenamed():
                self.names[event.id] = event.name
            case events.CampaignShelved():
                (self.shelved.add if event.shelved else self.shelved.discard)(event.id)
            case events.SessionEnded():
                self.ended_sessions.add(event.hash)
            case events.WebhooksUsed():
                self.with_webhooks.add(event.campaign)
            case events.OperatorTokenSet():
                self.operator_hash = event.hash
