"""One caller's request to one campaign."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, NewType, Self, TypeVar

from api.service.callers import PUBLIC, Caller
from api.service.errors import ForbiddenError, StaleError, UnauthorizedError
from api.service.ledger import Ledger
from api.service.storage.administration import Administration
from api.service.storage.campaign import Campaign
from api.service.storage.directory import administration_stream, journal_stream
from api.service.storage.writer import Change
from domain.refusals import NotFoundError, RefusedError
from domain.values import as_id
from domain.wording import Words
from replays.journal.drafts import Draft
from replays.journal.entries import Record, Request, Stamp, Stream
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries.perspective import Perspective
from replays.queries.publications import is_settled

T = TypeVar("T")

Plan = Callable[[Change], T]
Again = Callable[[Change, list[Record[Any]]], T]
"""Answers a request that was recorded before, from those records."""


def made_before(request: Request | None, *streams: Stream[Any]) -> list[Record[Any]]:
    """What an earlier request with the same key recorded. Raises if it was another request."""
    if request is None:
        return []
    found = [
        records
        for key in request.spellings()
        if (records := [record for stream in streams for record in stream.made_by(key)])
    ]
    for records in found:
        if records[0].request and records[0].request.digest == request.digest:
            return records
    if found:
        raise RefusedError.of("key_reused")
    return []


@dataclass(slots=True)
class Access:
    ledger: Ledger
    campaign: Campaign
    caller: Caller
    holder: Caller  # of the token, whoever's eyes it borrows
    words: Words
    request: Request | None = None
    expected_seqs: Collection[str] | None = None

    @classmethod
    async def begin(cls, ledger: Ledger, caller: Caller, campaign_id: str, words: Words) -> Self:
        """To a token of another campaign, this one does not exist."""
        if caller.campaign not in (None, campaign_id):
            raise NotFoundError.of("not_found", thing="campaign")
        campaign = await ledger.campaign(campaign_id, seen=bool(caller.campaign))
        return cls(ledger, campaign, caller, caller, words)

    @property
    def journal(self) -> Journal:
        return self.campaign.journal

    @property
    def administration(self) -> Administration:
        return self.campaign.administration

    @property
    def name(self) -> str:
        """The campaign's, as of the ledger's last refresh. Its journal keeps the first one."""
        return self.ledger.directory.names.get(self.campaign.id, self.journal.created.name)

    @property
    def is_shelved(self) -> bool:
        return self.campaign.id in self.ledger.directory.shelved

    def as_gm(self) -> "GmAccess":
        if not self.caller.is_gm:
            raise ForbiddenError.of("not_gm")
        return GmAccess(self)

    def look_as(self, wanted: str, pointer: str = "/as") -> None:
        """Makes a GM's access that of a player, or of the `public`."""
        self.as_gm()
        if player := self.administration.player(as_id(wanted)):
            self.caller = Caller("player", player.name, self.campaign.id, player.id)
        elif wanted == "public":
            self.caller = PUBLIC
        else:
            raise NotFoundError.of("not_found", pointer, thing="player")

    @property
    def characters(self) -> tuple[str, ...]:
        """Those whose eyes the caller has. A relay has none, nor has a bot that names nobody."""
        player = (
            self.administration.players.get(self.caller.id or "")
            if self.caller.role == "player"
            else None
        )
        return player.characters if player else ()

    def speaks_for(self) -> set[str]:
        """The characters for whom a player or a relay may act."""
        token = self.administration.tokens.get(self.caller.id or "")
        if token is None or self.caller.role != "relay":
            return set(self.characters)
        return {key for p in self.administration.players_of(token.action) for key in p.characters}

    async def perspective(self) -> Perspective:
        return Perspective(
            self.journal, await self.campaign.published(), self.characters, self.words
        )

    async def known(self) -> Replay:
        """The campaign as far as the caller may know of it."""
        return self.journal.present if self.caller.is_gm else await self.campaign.published()

    def require_expected_seq(self) -> None:
        seq = self.journal.present.seq
        if self.expected_seqs is not None and str(seq) not in self.expected_seqs:
            raise StaleError.of("stale", seq=seq)

    async def work(self, job: Callable[[], T]) -> T:
        async with self.ledger.shares.lane(self.holder, self.campaign.id):
            return await self.campaign.work(job)

    async def glance(self, job: Callable[[], T]) -> T:
        """For a look through a player's eyes, which is quick unless it meets a new correction."""
        return job() if is_settled(self.journal) else await self.work(job)

    def draft(self, change: Change) -> Draft:
        return change.draft(journal_stream(self.campaign.id), self.journal)

    def note(self, change: Change, event: T) -> Record[T]:
        return change.note(administration_stream(self.campaign.id), self.administration, event)

    async def write(self, plan: Plan[T], again: Again[T] | None = None, *, slow: bool = False) -> T:
        """Records by `plan`. Without `again`, repeating the request must do no harm."""
        request = self.request if again else None
        if request and not self.caller.is_gm:
            # A player's keys are its own, or a clash would tell it of another's request.
            request = Request(f"{self.caller.id}\n{request.key}", request.digest)
        # Answering again may need the state as it was then.
        slow = slow or bool(request and any(map(self.journal.made_by, request.spellings())))
        stamp, guarded = Stamp(self.caller.signature, request), partial(self._guarded, plan, again)
        if self.holder.is_gm:
            return await self.campaign.write(stamp, guarded, slow=slow)
        async with self.ledger.shares.lane(self.holder):
            return await self.campaign.write(stamp, guarded, slow=slow)

    def _guarded(self, plan: Plan[T], again: Again[T] | None, change: Change) -> T:
        """Under the lock: the token still stands, the request is new, and there is room for it."""
        holder = self.holder
        token = self.administration.token_with(holder.digest or "")
        is_unseated = holder.via and holder.id not in self.administration.players
        if holder.digest and (token is None or is_unseated):
            raise UnauthorizedError.of("bad_token")
        earlier = made_before(change.stamp.request, self.journal, self.administration)
        answer = again(change, earlier) if again and earlier else plan(change)
        if token and not holder.is_gm and (size := sum(len(row[2]) for row in change.rows())):
            sharers = len(token.players) if holder.role == "relay" else 1
            self.ledger.shares.storage.spend(holder, size / max(1, sharers))
        return answer


GmAccess = NewType("GmAccess", Access)
"""An access that has been checked. What only a GM may do asks for this type."""
