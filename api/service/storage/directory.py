"""The list of campaigns, and the operator's token."""

from typing import Any

from api.service.storage.events import CampaignListed, DirectoryEvent, WebhooksUsed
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
        if isinstance(record.action, CampaignListed):
            self.campaigns[record.action.id] = record
        elif isinstance(record.action, WebhooksUsed):
            self.with_webhooks.add(record.action.campaign)
        else:
            self.operator_hash = record.action.hash
