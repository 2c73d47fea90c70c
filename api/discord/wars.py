"""The wars that are bound to channels. All that is known of one is in the ledger's memos."""

import secrets
from collections.abc import Iterator
from dataclasses import replace

import discord
import msgspec
from msgspec import Struct

from api.discord.ledger import Ledger, at
from api.discord.posting import (
    FEED,
    ChannelPoster,
    DirectPoster,
    Noticeboard,
    Snowflake,
    Subscription,
    Tell,
    account_of,
    memo,
)
from api.discord.troubles import RefusalError, TroubleError
from domain.values import Json, Language
from domain.wording import Words

_BINDING = "binding"
_TOKEN = {"name": "Discord", "role": "bot", "all_players": True}


class Binding(Struct, frozen=True):
    server: Snowflake
    channel: Snowflake
    language: Language
    gms: tuple[Snowflake, ...]
    key: str  # of the request that issued the bot's token. Repeating it gives a fresh secret.


class War:
    """The token `gm` serves a GM's commands, and the memos. What players get is read by `bot`."""

    def __init__(self, wars: "Wars", campaign: str, binding: Binding, issued: Json) -> None:
        self._client, self._tell = wars.client, wars.tell
        self.id, self.binding, self.token_id = campaign, binding, issued["id"]
        self.gm = wars.gm_of(campaign)
        self.bot = replace(self.gm, token=issued["token"], if_revoked="bot_token")
        self.poster: ChannelPoster | None = None
        self._direct: dict[str, DirectPoster] = {}

    async def players(self) -> list[Json]:
        return list((await self.bot.me())["players"])

    async def seat_of(self, member: int) -> Json | None:
        seats = (p for p in await self.players() if p.get("external_id") == account_of(member))
        return next(seats, None)

    async def amend(self, binding: Binding) -> None:
        await self.gm.keep(memo(self._client, _BINDING), binding)
        self.binding = binding

    async def start(self, since: int) -> None:
        """Posts what has come since it last ran. `since` is the id of any moment before now."""
        reader, channel = replace(self.bot, language=self.binding.language), self.binding.channel
        board = await self.gm.recall(memo(self._client, FEED), Noticeboard)
        if board is None or board.channel != channel:
            after = board.after if board else await reader.latest()
            board = Noticeboard(after=after, last=str(since), channel=channel)
            await self.gm.keep(memo(self._client, FEED), board)
        self.poster = ChannelPoster(self._client, reader, self.gm, board, self._tell)
        for player in await self.players():
            if (wanted := await self.subscription(player)) and not wanted.closed:
                await self.subscribe(player["id"], wanted)

    async def stop(self) -> None:
        for poster in filter(None, (self.poster, *self._direct.values())):
            await poster.stop()

    async def subscription(self, player: Json) -> Subscription | None:
        reader = replace(self.bot, player=player["id"])
        found = await reader.recall(memo(self._client, FEED), Subscription)
        return found if found and account_of(found.member) == player.get("external_id") else None

    async def subscribe(self, player: str, wanted: Subscription) -> None:
        await self.hush(player)
        reader = replace(self.bot, player=player, language=wanted.language)
        await reader.keep(memo(self._client, FEED), wanted)
        # What troubles one player is for that player's `/status`, and not for the GM's window.
        self._direct[player] = DirectPoster(self._client, reader, reader, wanted, lambda _: None)

    async def unsubscribe(self, player: str) -> None:
        await self.hush(player)
        await replace(self.bot, player=player).forget(memo(self._client, FEED))

    async def hush(self, player: str) -> None:
        if poster := self._direct.pop(player, None):
            await poster.stop()


class Wars:
    def __init__(self, client: discord.Client, ledger: Ledger, tell: Tell) -> None:
        self.client, self._ledger, self.tell = client, ledger, tell
        self.mentions: dict[str, str] = {}  # of commands, which each reader sees by its own name
        self._bound: dict[str, War] = {}

    def __iter__(self) -> Iterator[War]:
        return iter(list(self._bound.values()))

    def gm_of(self, campaign: str) -> Ledger:
        return replace(self._ledger, base=at("v1", "campaigns", campaign))

    async def campaigns(self) -> list[Json]:
        """Those that the bot's token reaches: the operator's all, and a GM's one."""
        if campaign := (await self._ledger.me())["campaign"]:
            return [await self.gm_of(campaign).get("")]
        return list((await self._ledger.get("/campaigns"))["campaigns"])

    async def _binding(self, campaign: str) -> Binding | None:
        return await self.gm_of(campaign).recall(memo(self.client, _BINDING), Binding)

    async def _issue(self, campaign: str, binding: Binding) -> War:
        try:
            issued = await self.gm_of(campaign).send("POST", "/tokens", _TOKEN, binding.key)
        except RefusalError as refusal:
            raise TroubleError("bot_token") if refusal.key == "not_found" else refusal from None
        return War(self, campaign, binding, issued)

    async def load(self) -> None:
        """A war that cannot be opened keeps no other from being played."""
        now = discord.utils.time_snowflake(discord.utils.utcnow())
        for campaign in await self.campaigns():
            try:
                if binding := await self._binding(campaign["id"]):
                    war = self._bound[campaign["id"]] = await self._issue(campaign["id"], binding)
                    await war.start(now)
            except TroubleError as trouble:
                if trouble.key == "unreachable":
                    raise
                cause = trouble.said(Words(self._ledger.language))
                self.tell(TroubleError("not_loaded", name=campaign["name"], cause=cause))

    async def bind(self, campaign: str, wanted: Binding, since: int) -> War:
        """A war that was bound before keeps its GMs, and its place in the feed."""
        if before := await self._binding(campaign):
            gms = tuple(dict.fromkeys(before.gms + wanted.gms))
            wanted = msgspec.structs.replace(wanted, gms=gms, key=before.key)
        try:
            war = await self._issue(campaign, wanted)
        except TroubleError as trouble:
            if trouble.key != "bot_token":
                raise
            war = await self._issue(campaign, msgspec.structs.replace(wanted, key=new_key()))
        await war.amend(war.binding)
        if running := self._bound.get(campaign):
            await running.stop()
        self._bound[campaign] = war
        await war.start(since)
        return war

    async def unbind(self, war: War) -> None:
        """What happens from now until it is bound again is never posted."""
        await war.gm.forget(memo(self.client, _BINDING))
        await self._bound.pop(war.id).stop()
        await war.gm.forget(memo(self.client, FEED))
        if any(each["id"] == war.token_id for each in (await war.gm.get("/tokens"))["tokens"]):
            await war.gm.send("DELETE", at("tokens", war.token_id))

    async def stop(self) -> None:
        for war in self:
            await war.stop()


def new_key() -> str:
    return f"discord-{secrets.token_hex(8)}"
