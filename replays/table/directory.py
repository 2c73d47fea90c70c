"""The list of campaigns, and the operator's token."""

from typing import Any

from replays.entries import Record, Stream
from replays.table.events import CampaignListed, DirectoryEvent, WebhooksUsed

STREAM = "directory"


def journal_stream(campaign: str) -> str:
    return f"{campaign}/journal"


def table_stream(campaign: str) -> str:
    return f"{campaign}/table"


class Directory(Stream[DirectoryEvent]):
    def __init__(self) -> None:
        super().__init__()
        self.campaigns: dict[str, Record[CampaignListed]] = {}
        self.with_webhooks: set[str] = set()
        self.operator_hash: str | None = None

    def index(self, record: Record[Any]) -> None:
        super().index(record)
        if isinstance(record.action, CampaignListed):
            self.campaigns[record.action.id] = record
        elif isinstance(record.action, WebhooksUsed):
            self.with_webhooks.add(record.action.campaign)
        else:
            self.operator_hash = record.action.hash
