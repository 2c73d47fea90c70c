"""Passing a feed on to a channel, each message once, whenever the bot was last running.

How far it has come is stored after each message. So only one can be in doubt, and Discord itself
is asked about that one.
"""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Generic, TypeVar

import aiohttp
import discord
from discord.abc import Messageable
from msgspec import Meta, Struct
from msgspec.structs import replace

from api.discord.ledger import Ledger
from api.discord.replies import MOST_LETTERS, clipped, mark, text
from api.discord.troubles import TroubleError
from api.texts import markup
from domain.values import Json, Language
from domain.wording import Words

log = logging.getLogger("grail.discord")

Snowflake = Annotated[str, Meta(pattern=r"^[0-9]{1,20}\Z")]
Tell = Callable[[TroubleError], None]

FEED = "feed"
OFFLINE = (aiohttp.ClientError, OSError, TimeoutError, discord.DiscordServerError)
_CLOSED_DMS = (50007, 50278)
_FILTERED = (200000, 200001, 240000)  # by AutoMod, or for a harmful link
_FINAL = ("bot_token", "ledger_token", "not_your_player", "closed_dms")
_LONGEST_PAUSE, _PATIENCE = 60, 120  # seconds
_FOR_A_PLAYER = (
    *("battle_opened", "cards_awaited", "turn_taken_back", "battle_ended"),
    *("dispute_ruled", "deadline_near"),
)


class Progress(Struct, frozen=True, kw_only=True):
    after: str  # the cursor of the last event that is dealt with
    begun: str = ""  # the cursor of the event of which so many parts are `sent`
    sent: int = 0
    last: Snowflake  # the last message that is known to have arrived


class Noticeboard(Progress, frozen=True, kw_only=True):
    channel: Snowflake


class Subscription(Progress, frozen=True, kw_only=True):
    member: Snowflake
    language: Language
    closed: bool = False  # Discord refused a message, and none is tried until they ask again


P = TypeVar("P", bound=Progress)


def memo(client: discord.Client, name: str) -> str:
    """Two bots on one campaign each have their own."""
    return f"discord.{client.application_id}.{name}"


def account_of(member: int | str) -> str:
    """A player's `external_id`."""
    return f"discord:{member}"


class Poster(ABC, Generic[P]):
    """It starts at once. The feed is the `reader`'s, and its progress a memo of the `keeper`."""

    def __init__(
        self, client: discord.Client, reader: Ledger, keeper: Ledger, progress: P, tell: Tell
    ) -> None:
        self._client, self._reader, self._keeper = client, reader, keeper
        self._progress, self._tell = progress, tell
        self.trouble: TroubleError | None = None
        self._pause, self._is_in_doubt = 1, True
        self._task = asyncio.create_task(self._run())

    async def stop(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    @abstractmethod
    async def _destination(self) -> Messageable:
        """Asked before each message."""

    @abstractmethod
    async def _refused(self, error: discord.HTTPException) -> TroubleError: ...

    async def _heading(self) -> str:
        return ""

    def _wants(self, told: Json) -> bool:
        """Of the table's events."""
        return True

    async def _run(self) -> None:
        while not (self.trouble and self.trouble.key in _FINAL):
            try:
                await self._follow()
            except TroubleError as trouble:
                self._note(trouble)
            except OFFLINE:
                self._note(TroubleError("offline"))
            except Exception:
                log.exception("A feed could not be passed on")
                self._note(TroubleError("internal"))
            await asyncio.sleep(self._pause)
            self._pause, self._is_in_doubt = min(2 * self._pause, _LONGEST_PAUSE), True

    def _note(self, trouble: TroubleError) -> None:
        if self.trouble is None or self.trouble.key != trouble.key:
            self._tell(trouble)
        self.trouble = trouble

    async def _follow(self) -> None:
        await self._save()  # in case that was what failed
        if self.trouble and self.trouble.key == "unreachable":
            self.trouble, self._pause = None, 1
        heading = await self._heading()
        longest = MOST_LETTERS - markup.length(heading)
        async for cursor, event in self._reader.follow(self._progress.after, longest):
            is_due = await self._is_due(event.get("table"))
            parts = event.get("parts", []) if is_due else []
            sent = self._progress.sent if cursor == self._progress.begun else 0
            for n in range(sent, len(parts)):
                nonce = mark(self._reader.player, cursor, n, length=25)
                last = await self._send(heading + parts[n], nonce)
                self._progress = replace(self._progress, begun=cursor, sent=n + 1, last=last)
                self.trouble, self._pause = None, 1
                await self._save()
            self._progress = replace(self._progress, after=cursor)
            if parts:
                await self._save()

    async def _save(self) -> None:
        await self._keeper.keep(memo(self._client, FEED), self._progress)

    async def _is_due(self, told: Json | None) -> bool:
        """A reminder that was overtaken while the bot slept would only mislead."""
        if told is None or told["type"] != "deadline_near":
            return told is None or self._wants(told)
        scene = await self._reader.get("/scenes/current")
        stands = scene["open"] and all(scene[key] == told[key] for key in ("scene", "deadline"))
        return stands and self._wants(told | {"missing": scene["missing"]})

    async def _send(self, content: str, nonce: str) -> str:
        """Returns the message's id."""
        try:
            destination = await self._destination()
            try:
                return await self._once(destination, content, nonce)
            except discord.HTTPException as error:
                if error.code not in _FILTERED:
                    raise
            notice = Words(self._reader.language).say("discord.filtered")
            return await self._once(destination, notice, nonce)
        except discord.DiscordServerError:
            raise
        except discord.HTTPException as error:
            raise await self._refused(error) from None

    async def _once(self, destination: Messageable, content: str, nonce: str) -> str:
        """A nonce holds for some minutes, and the channel's history for good."""
        if self._is_in_doubt:
            since = discord.Object(self._progress.last)
            async for each in destination.history(after=since, limit=None):
                if each.author == self._client.user and each.content.split() == content.split():
                    self._is_in_doubt = False
                    return str(each.id)
        async with asyncio.timeout(_PATIENCE):
            message = await destination.send(content, nonce=nonce)
        self._is_in_doubt = False
        return str(message.id)


class ChannelPoster(Poster[Noticeboard]):
    """It reads as the bot by itself, which is given only what is public."""

    async def _destination(self) -> Messageable:
        return self._client.get_partial_messageable(int(self._progress.channel))

    async def _refused(self, error: discord.HTTPException) -> TroubleError:
        return refused_in_channel(error)


def refused_in_channel(error: discord.HTTPException) -> TroubleError:
    key = {403: "cannot_post", 404: "channel_gone"}.get(error.status, "post_refused")
    return TroubleError(key, cause=error.text)


def refused_in_private(error: discord.HTTPException) -> TroubleError:
    key = "closed_dms" if error.code in _CLOSED_DMS else "post_refused"
    return TroubleError(key, cause=error.text)


class DirectPoster(Poster[Subscription]):
    """One player's feed, for the member who asked for it and only while the seat is theirs."""

    async def _destination(self) -> Messageable:
        member = self._progress.member
        if (await self._reader.me()).get("external_id") != account_of(member):
            raise TroubleError("not_your_player")
        return await self._client.create_dm(discord.Object(member))

    async def _heading(self) -> str:
        """In small print, since a member may be in several wars."""
        [name] = text(clipped((await self._reader.get(""))["name"], 40))
        return f"-# {name}\n"

    def _wants(self, told: Json) -> bool:
        return told["type"] in _FOR_A_PLAYER and told.get("missing") != []

    async def _refused(self, error: discord.HTTPException) -> TroubleError:
        if (trouble := refused_in_private(error)).key == "closed_dms":
            self._progress = replace(self._progress, closed=True)
            with suppress(TroubleError):  # then it is found out again at the next start
                await self._save()
        return trouble
