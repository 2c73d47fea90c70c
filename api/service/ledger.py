"""The service's root: the directory of campaigns, the ones in memory, and who may enter."""

import asyncio
import hmac
import logging
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from api.service.callers import OPERATOR, OWN_BOT, Caller, campaign_of, new_token, token_hash
from api.service.errors import ForbiddenError, UnauthorizedError
from api.service.settings import Settings
from api.service.shares import Shares
from api.service.storage.administration import Administration
from api.service.storage.campaign import Campaign, read_administration
from api.service.storage.database import Database
from api.service.storage.directory import STREAM, Directory, administration_stream
from api.service.storage.events import DirectoryEvent, OperatorTokenSet
from api.service.storage.writer import StreamWriter
from domain.refusals import NotFoundError
from domain.values import as_id
from projections.engine.fold import FoldError
from replays.journal.entries import DamagedError, Stamp
from replays.store import open_store

T = TypeVar("T")


class Ledger(StreamWriter):
    def __init__(self, settings: Settings) -> None:
        super().__init__(Database(open_store(settings.database, create=settings.create_database)))
        self.settings = settings
        self.shares = Shares(settings.rate_limit)
        self.directory = Directory()
        self.behind = True
        self.closing = False
        self.on_change: Callable[[Campaign], None] = lambda campaign: None
        # A campaign that is still in use is found again even after the cache has dropped it,
        # so there is never a second copy with a lock of its own.
        self._alive: WeakValueDictionary[str, Campaign] = WeakValueDictionary()
        self._recent: OrderedDict[str, Campaign] = OrderedDict()
        self._loading: dict[str, asyncio.Task[Campaign]] = {}

    def end_streams(self) -> None:
        self.closing = True
        for campaign in self.in_memory():
            campaign.wake()

    def close(self) -> None:
        self.database.close()

    async def _catch_up(self) -> None:
        if (await self.database.lengths([STREAM])).get(STREAM, 0) <= len(self.directory.records):
            return
        store, start = self.database.store, len(self.directory.records)
        for _, seq, line in await self.database.io(lambda: list(store.rows(STREAM, start))):
            if not self.directory.salvage(seq, line):
                logging.getLogger("grail").error("Entry %s of the directory is damaged", seq)

    def in_memory(self) -> list[Campaign]:
        return list(self._alive.values())

    async def campaign(self, campaign_id: str, *, seen: bool = False) -> Campaign:
        """A campaign, with every acknowledged write; unless this request has `seen` to that."""
        campaign = self._alive.get(campaign_id) or await self._load(campaign_id)
        self.remember(campaign)
        if campaign.behind:
            await campaign.refresh()
        elif self.database.store.shared and not seen:
            await campaign.follow_database()
        return campaign

    def remember(self, campaign: Campaign) -> None:
        self._alive[campaign.id] = self._recent[campaign.id] = campaign
        campaign.on_change = self.on_change
        self._recent.move_to_end(campaign.id)
        if len(self._recent) > self.settings.cached_campaigns:
            self._recent.popitem(last=False)

    async def _load(self, campaign_id: str) -> Campaign:
        stream = administration_stream(campaign_id)
        if not (
            campaign_id.isascii()
            and campaign_id.isalnum()
            and stream in await self.database.lengths([stream])
        ):
            raise NotFoundError.of("not_found", thing="campaign")
        if alive := self._alive.get(campaign_id):
            return alive
        if campaign_id not in self._loading:
            self._loading[campaign_id] = asyncio.create_task(self._load_once(campaign_id))
        return await asyncio.shield(self._loading[campaign_id])

    async def _load_once(self, campaign_id: str) -> Campaign:
        try:
            campaign = await Campaign.load(self.database, campaign_id)
            return self._alive.setdefault(campaign_id, campaign)
        finally:
            del self._loading[campaign_id]

    async def authenticate(self, token: str | None) -> Caller:
        if not token:
            raise UnauthorizedError.of("no_token")
        digest, campaign_id = token_hash(token), campaign_of(token)
        if (own := self.settings.own_bot_token) and hmac.compare_digest(digest, token_hash(own)):
            return OWN_BOT
        if chosen := self.settings.admin_token:
            if hmac.compare_digest(digest, token_hash(chosen)):
                return OPERATOR
        elif campaign_id == "operator":
            await self.refresh()  # the token may have been reset from the command line
            if hmac.compare_digest(digest, self.directory.operator_hash or ""):
                return OPERATOR
        if campaign_id and (caller := await self.holder(campaign_id, digest)):
            return caller
        raise UnauthorizedError.of("bad_token")

    async def administration(
        self, campaign_id: str, digest: str | None = None
    ) -> Administration | None:
        """Even if the campaign's journal does not open: only its GM may be told why."""
        try:
            campaign = await self.campaign(campaign_id)
            if digest and campaign.administration.token_with(digest) is None:
                await campaign.follow_database()  # it may have been issued from the command line
        except NotFoundError:
            return None
        except (DamagedError, FoldError):
            return await self.database.work(
                partial(read_administration, self.database.store, campaign_id)
            )
        return campaign.administration

    async def holder(self, campaign_id: str, digest: str) -> Caller | None:
        administration = await self.administration(campaign_id, digest)
        if administration is None or (issued := administration.token_with(digest)) is None:
            return None
        name = administration.players[issued.id].name if issued.role == "player" else issued.name
        return Caller(issued.role, name, campaign_id, issued.id, digest)

    async def acting_as(self, bot: Caller, wanted: str) -> Caller:
        """One of a bot's players, by id or name: in all but the token, it is that player."""
        administration = await self.administration(bot.campaign or "")
        if administration and (token := administration.token_with(bot.digest or "")):
            player = administration.player(as_id(wanted))
            if player and player in administration.players_of(token):
                return Caller("player", player.name, bot.campaign, player.id, bot.digest, bot.name)
        raise ForbiddenError.of("not_your_player", "/as")

    async def work(self, caller: Caller, job: Callable[[], T]) -> T:
        """Runs something slow in a thread, within the caller's share of them."""
        async with self.shares.lane(caller):
            return await self.database.work(job)

    async def note(self, by: str, *events: DirectoryEvent) -> None:
        """Adds to the directory."""
        await self.write(
            Stamp(by), lambda change: [change.note(STREAM, self.directory, e) for e in events]
        )

    async def reset_operator_token(self) -> str:
        token = new_token()
        await self.note("operator", OperatorTokenSet(token_hash(token)))
        return token
