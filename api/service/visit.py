"""One caller's request to one campaign."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from api.service.callers import Caller
from api.service.campaign import Campaign
from api.service.errors import ForbiddenError, StaleError
from api.service.ledger import Ledger
from api.service.shelf import Change
from domain.refusals import NotFoundError, RefusedError
from domain.wording import Words
from replays.drafts import Draft
from replays.entries import Record, Request, Stamp, Stream
from replays.journal import Journal
from replays.table.directory import journal_stream, table_stream
from replays.table.table import Table

T = TypeVar("T")


def made_before(request: Request | None, *streams: Stream[Any]) -> list[Record[Any]]:
    """What an earlier request with the same key recorded. Raises if it was another request."""
    if request is None:
        return []
    records = [record for stream in streams for record in stream.made_by(request.key)]
    if records and records[0].request != request:
        raise RefusedError.of("key_reused")
    return records


@dataclass(slots=True)
class Visit:
    ledger: Ledger
    campaign: Campaign
    caller: Caller
    words: Words
    request: Request | None = None
    expected_seqs: Collection[str] | None = None

    @classmethod
    async def begin(cls, ledger: Ledger, caller: Caller, campaign_id: str, words: Words) -> Self:
        """To a token of another campaign, this one does not exist."""
        if caller.campaign not in (None, campaign_id):
            raise NotFoundError.of("not_found", thing="campaign")
        return cls(ledger, await ledger.campaign(campaign_id), caller, words)

    @property
    def journal(self) -> Journal:
        return self.campaign.journal

    @property
    def table(self) -> Table:
        return self.campaign.table

    def require_gm(self) -> None:
        if not self.caller.is_gm:
            raise ForbiddenError.of("not_gm")

    def require_expected_seq(self) -> None:
        seq = self.journal.present.seq
        if self.expected_seqs is not None and str(seq) not in self.expected_seqs:
            raise StaleError.of("stale", seq=seq)

    async def work(self, job: Callable[[], T]) -> T:
        return await self.ledger.database.work(job)

    def draft(self, change: Change) -> Draft:
        return change.draft(journal_stream(self.campaign.id), self.journal)

    def note(self, change: Change, event: T) -> Record[T]:
        return change.note(table_stream(self.campaign.id), self.table, event)

    async def write(
        self,
        plan: Callable[[Change], T],
        again: Callable[[Change, list[Record[Any]]], T],
        *,
        slow: bool = False,
    ) -> T:
        """Records by `plan`, or answers by `again` if this request was recorded before."""

        def once(change: Change) -> T:
            if earlier := made_before(self.request, self.journal, self.table):
                return again(change, earlier)
            return plan(change)

        # Answering again may need the state as it was then.
        slow = slow or bool(self.request and self.journal.made_by(self.request.key))
        return await self.campaign.write(Stamp(self.caller.name, self.request), once, slow=slow)
