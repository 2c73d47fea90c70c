"""The connection to Discord."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from api.discord import (
    battles,
    binding,
    commands,
    direct,
    finishing,
    orders,
    reading,
    scenes,
    seats,
)
from api.discord.exchange import Exchange
from api.discord.ledger import Ledger, connect
from api.discord.posting import OFFLINE, log
from api.discord.troubles import TroubleError
from api.discord.wars import Wars
from domain.wording import Words

PLAYERS = (
    *(orders.orders, battles.battle, direct.dm),
    *(reading.status, reading.dossier, reading.results, reading.why, reading.dispute),
)
GMS = (
    *(binding.bind, binding.unbind, binding.cogm, seats.seat, seats.unseat),
    *(scenes.missing, scenes.deadline, scenes.remind, finishing.finish),
)
# In seconds. Discord resets a token that signs in 1,000 times in a day.
_FIRST_PAUSE, _LONGEST_PAUSE = 5, 900
_GRACE = 30  # for a dropped connection to come back before anyone is told
_WRONG_TOKEN = 4004

Say = Callable[[str], None]


class Tree(app_commands.CommandTree["Bot"]):
    async def on_error(self, interaction: discord.Interaction["Bot"], error: Exception) -> None:
        """Handlers answer their own failures, so this is a command of another release."""

        async def handle() -> Any:
            raise TroubleError("stale")

        exchange, turn = self.client.begin(interaction)
        await exchange.answer(handle, turn)


class Bot(discord.Client):
    def __init__(self, ledger: Ledger, words: Words, say: Say) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self._words, self._say = words, say
        self.wars, self.tree = Wars(self, ledger, self._tell), Tree(self)
        self._turns = defaultdict[int, asyncio.Lock](asyncio.Lock)
        self._told = "", 0.0
        self._lament: asyncio.TimerHandle | None = None

    def _tell(self, trouble: TroubleError) -> None:
        """Every war meets a ledger that is away, and one line is enough."""
        said, now = trouble.said(self._words), time.monotonic()
        if said != self._told[0] or now - self._told[1] > _GRACE:
            self._say(said)
        self._told = said, now

    def begin(self, interaction: discord.Interaction) -> tuple[Exchange, asyncio.Lock]:
        return Exchange(interaction, self.wars), self._turns[interaction.user.id]

    async def setup_hook(self) -> None:
        await self.wars.load()
        for each in PLAYERS:
            self.tree.add_command(commands.declared(each, self.begin))
        self.tree.add_command(commands.group("gm", GMS, self.begin))
        await self.tree.set_translator(commands.Translator())
        self.wars.mentions = {each.name: each.mention for each in await self.tree.sync()}

    async def on_ready(self) -> None:
        await self.on_resumed()
        assert self.user and self.application_id
        invitation = discord.utils.oauth_url(self.application_id, permissions=binding.NEEDED)
        key = "discord.ready" if any(self.wars) else "discord.ready_to_bind"
        self._say(self._words.say(key, name=self.user.name, url=invitation))

    async def on_disconnect(self) -> None:
        if self._lament is None and not self.is_closed():
            self._lament = self.loop.call_later(_GRACE, self._tell, TroubleError("offline"))

    async def on_resumed(self) -> None:
        if self._lament:
            self._lament.cancel()
        self._lament = None

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        kinds = discord.InteractionType
        if interaction.type in (kinds.component, kinds.modal_submit):
            exchange, turn = self.begin(interaction)
            await exchange.run_control(turn)

    async def on_error(self, event_method: str, /, *args: Any, **kwargs: Any) -> None:
        log.exception("The bot failed in %s", event_method)

    async def close(self) -> None:
        await self.wars.stop()
        await super().close()
        await self.on_resumed()


async def run(url: str, ledger_token: str, token: str, words: Words, say: Say) -> None:
    """Until it is cancelled. It raises only what waiting would not mend."""
    # Its log has a traceback for each dropped connection, and for those who ask, the token.
    logging.getLogger("discord").setLevel(logging.CRITICAL)
    async with connect(url) as http:
        ledger, pause = Ledger(http, ledger_token, language=words.language), _FIRST_PAUSE
        await _check(ledger, url)
        while True:
            began = time.monotonic()
            trouble = await _stay_online(Bot(ledger, words, say), token)
            pause = _FIRST_PAUSE if time.monotonic() - began > _LONGEST_PAUSE else pause
            say(trouble.said(words))
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)


async def _check(ledger: Ledger, url: str) -> None:
    try:
        role = (await ledger.me()).get("role")
    except TroubleError as trouble:
        raise (
            TroubleError("no_ledger", url=url) if trouble.key == "unreachable" else trouble
        ) from None
    if role not in ("operator", "gm"):
        raise TroubleError("ledger_token")


async def _stay_online(bot: Bot, token: str) -> TroubleError:
    """Returns why it is time to start again."""
    try:
        async with bot:
            await bot.login(token)
            # That is how discord.py fails if its very first connection to the gateway does.
            with suppress(AttributeError):
                await bot.connect()
    except discord.LoginFailure:
        raise TroubleError("wrong_token") from None
    except discord.ConnectionClosed as closed:
        if closed.code == _WRONG_TOKEN:
            raise TroubleError("wrong_token") from None
    except TroubleError as trouble:
        if trouble.key == "ledger_token":
            raise
        return trouble
    except (*OFFLINE, discord.HTTPException, discord.GatewayNotFound):
        pass
    return TroubleError("offline")
