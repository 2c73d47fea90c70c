"""The stand-in as a test sees it: who and what is on it, and how it can misbehave."""

import asyncio
import socket
import threading
import time

from aiohttp import web

from tests.support.discord.channels import Channel, Guild
from tests.support.discord.gateway import Gateway
from tests.support.discord.people import Member
from tests.support.discord.rest import Rest

EPOCH = 1_420_070_400_000


class Discord:
    token = "the-bot-token-of-the-tests"

    # In seconds, and a test may set any of them. The first three are Discord's own.
    answer_within = 3
    follow_up_within = 15 * 60
    rate_window = 5
    quiet = 0.06  # this long a silence ends an answer
    patience = 20

    def __init__(self):
        # The tests' thread and the server's share everything, under this one lock.
        self.changed = threading.Condition()
        self.commands, self.messages, self.breaches = [], [], []
        self.members, self.guilds, self.channels, self.interactions = {}, {}, {}, {}
        self.sign_ins = self.resumes = self.throttled = self._last_id = 0
        self.gateway, self.rest = Gateway(self), Rest(self)
        self.bot, self.owner = Member(self, "Bot", bot=True), self.member("Owner")

    def __enter__(self):
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.environment = {"DISCORD_STAND_IN": self.url}
        self.loop, self._stop = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(listener,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def _run(self, listener):
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener):
        app = web.Application()
        app.add_routes([web.get("/", self.gateway.serve), *self.rest.routes()])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        await self._stop.wait()
        await runner.cleanup()

    def new_id(self):
        """A snowflake. It holds the time, since history can be asked for by date."""
        with self.changed:
            self._last_id = max(self._last_id + 1, int(time.time() * 1000 - EPOCH) << 22)
            return self._last_id

    def wait(self, look, complaint):
        """What `look` returns, once that is true."""
        with self.changed:
            if found := self.changed.wait_for(look, self.patience):
                return found
            raise AssertionError("\nBreach: ".join([complaint(), *self.breaches]))

    def member(self, name, locale="en-US"):
        return Member(self, name, locale)

    def channel(self, name, guild="Fuyuki", thread_of=None):
        with self.changed:
            if guild not in self.guilds and not thread_of:
                self.guilds[guild] = Guild(self, guild)
                self.gateway.dispatch("GUILD_CREATE", self.guilds[guild].payload())
            home = thread_of.guild if thread_of else self.guilds[guild]
            channel = Channel(self, name, guild=home, parent=thread_of)
            event = "THREAD_CREATE" if thread_of else "CHANNEL_CREATE"
            self.gateway.dispatch(event, channel.payload())
            return channel

    def until_ready(self, sign_ins=1):
        self.wait(
            lambda: self.commands and self.sign_ins >= sign_ins and self.gateway.connection,
            lambda: f"Not ready, with {len(self.commands)} commands and {self.sign_ins} sign-ins.",
        )

    def drop(self, resumable=True):
        with self.changed:
            self.gateway.drop(resumable)

    def throttle(self, seconds=0.3):
        self.rest.pace.penalty = seconds

    def hang_next_message(self):
        self.rest.hang_next = True

    def forget_nonces(self):
        with self.changed:
            self.rest.nonces.clear()
