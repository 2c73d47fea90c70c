"""The list of campaigns, and the operator's token."""

from typing import Any

from replays.entries import Record, Stream
from replays.table.events import CampaignListed, DirectoryEvent

STREAM = "directory"


def journal_stream(campaign: str) -> str:
    return f"{campaign}/journal"


def table_stream(campaign: str) -> str:
    return f"{campaign}/table"


class Directory(Stream[DirectoryEvent]):
    def __init__(self) -> None:
        super().__init__()
        self.campaigns: dict[str, Record[CampaignListed]] = {}
        self.operator_hash: str | None = None

    def keep(self, record: Record[Any]) -> None:
        super().keep(record)
        if isinstance(record.action, CampaignListed):
            self.campaigns[record.action.id] = record
        else:
            self.operator_hash = record.action.hash
