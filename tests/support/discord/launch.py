"""`python -m tests.support.discord.launch` is `grail`, with discord.py aimed at the stand-in."""

import os
import sys

from yarl import URL

import discord


def aim():
    url = URL(os.environ.get("DISCORD_STAND_IN", ""))
    if url.host != "127.0.0.1":
        sys.exit("DISCORD_STAND_IN must be the address of a stand-in on 127.0.0.1.")
    discord.http.Route.BASE = str(url / "api/v10")
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = url.with_scheme("ws")


def hurry():
    """Cuts the pauses that discord.py makes for the real Discord's sake."""
    start = discord.Client.__init__

    def start_hurried(self, **options):
        start(self, **options | {"guild_ready_timeout": 0.05})

    async def no_pause(*_, **__):
        pass

    discord.Client.__init__ = start_hurried
    discord.Client.before_identify_hook = no_pause
    discord.backoff.ExponentialBackoff.delay = lambda _: 0.1


if __name__ == "__main__":
    aim()
    hurry()

    from api.cli import main

    main(prog_name="grail")
