"""The service's root: the directory of campaigns, the ones in memory, and who may enter."""

import asyncio
import hmac
from collections import OrderedDict
from collections.abc import Callable
from weakref import WeakValueDictionary

from api.service.callers import OPERATOR, Caller, campaign_of, new_token, token_hash
from api.service.campaign import Campaign
from api.service.database import Database
from api.service.errors import UnauthorizedError
from api.service.settings import Settings
from api.service.shelf import Shelf
from domain.refusals import NotFoundError
from replays.entries import Stamp, unseal
from replays.store import Store
from replays.table.directory import STREAM, Directory
from replays.table.events import DirectoryEvent, OperatorTokenSet


class Ledger(Shelf):
    def __init__(self, settings: Settings) -> None:
        super().__init__(Database(Store(settings.database, create=settings.create_database)))
        self.settings = settings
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
        for campaign in self._alive.values():
            campaign.wake()

    def close(self) -> None:
        self.database.close()

    async def _catch_up(self) -> None:
        store, start = self.database.store, len(self.directory.records)
        lines = await self.database.io(lambda: list(store.read(STREAM, start)))
        for record in unseal(lines, DirectoryEvent, self.directory.last):
            self.directory.keep(record)

    async def campaign(self, campaign_id: str) -> Campaign:
        """A campaign, with every write that has been acknowledged."""
        campaign = self._alive.get(campaign_id) or await self._load(campaign_id)
        self.remember(campaign)
        if campaign.behind:
            await campaign.refresh()
        return campaign

    def remember(self, campaign: Campaign) -> None:
        self._alive[campaign.id] = self._recent[campaign.id] = campaign
        campaign.on_change = self.on_change
        self._recent.move_to_end(campaign.id)
        if len(self._recent) > self.settings.cached_campaigns:
            self._recent.popitem(last=False)

    async def _load(self, campaign_id: str) -> Campaign:
        if campaign_id not in self.directory.campaigns:
            await self.refresh()
        if campaign_id not in self.directory.campaigns:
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

    async def holder(self, campaign_id: str, digest: str) -> Caller | None:
        try:
            campaign = await self.campaign(campaign_id)
        except NotFoundError:
            return None
        table = campaign.table
        if table.token_with(digest) is None:
            await campaign.refresh()  # it may have been issued from the command line
        if (issued := table.token_with(digest)) is None:
            return None
        name = table.players[issued.id].name if issued.role == "player" else issued.name
        return Caller(issued.role, name, campaign_id, issued.id)

    async def reset_operator_token(self) -> str:
        token = new_token()
        event = OperatorTokenSet(token_hash(token))
        await self.write(
            Stamp("operator"), lambda change: change.note(STREAM, self.directory, event)
        )
        return token
