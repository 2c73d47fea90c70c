"""The websocket: one session at a time, which outlives a connection and can be resumed."""

import asyncio
import json
import time
from contextlib import suppress

from aiohttp import WSMsgType, web

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11
PRIVILEGED = 1 << 1 | 1 << 8 | 1 << 15  # members, presences, message content
OUTAGE = 0.1  # long enough for what a test does next to fall into the gap


class Connection:
    """Sends frames in order, from either thread."""

    def __init__(self, socket, transport):
        self.socket, self.transport = socket, transport
        self.loop, self._outbox = asyncio.get_running_loop(), asyncio.Queue()
        self.writer = asyncio.create_task(self._write())

    def send(self, op, data=None, **more):
        self.loop.call_soon_threadsafe(self._outbox.put_nowait, {"op": op, "d": data, **more})

    def cut(self):
        self.loop.call_soon_threadsafe(self.transport.abort)

    async def _write(self):
        with suppress(ConnectionError):
            while True:
                await self.socket.send_json(await self._outbox.get())


class Gateway:
    def __init__(self, discord):
        self.discord, self.session, self.connection = discord, None, None
        self._events, self._down_until = [], 0

    @property
    def url(self):
        return self.discord.url.replace("http", "ws")

    def dispatch(self, event, data):
        self._events.append({"data": data, "t": event, "s": len(self._events) + 1})
        if self.connection:
            self.connection.send(DISPATCH, **self._events[-1])

    def drop(self, resumable):
        assert self.connection, "The bot is not connected."
        self.connection.cut()
        self.connection, self._down_until = None, time.monotonic() + OUTAGE
        if not resumable:
            self.session = None

    async def serve(self, request):
        await asyncio.sleep(self._down_until - time.monotonic())
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        connection = Connection(socket, request.transport)
        connection.send(HELLO, {"heartbeat_interval": 41_250})
        try:
            while (frame := await socket.receive()).type is WSMsgType.TEXT:
                with self.discord.changed:
                    code = self._hear(connection, **json.loads(frame.data))
                    self.discord.changed.notify_all()
                if code:
                    await socket.close(code=code)
        finally:
            connection.writer.cancel()
            with self.discord.changed:
                if self.connection is connection:
                    self.connection = None
        return socket

    def _hear(self, connection, op, d):
        """Returns a close code to refuse the frame."""
        if op in (IDENTIFY, RESUME) and d["token"] != self.discord.token:
            return 4004
        if op == IDENTIFY and d["intents"] & PRIVILEGED:
            self.discord.breaches.append("IDENTIFY: privileged intents")
            return 4014
        if op == HEARTBEAT:
            connection.send(ACK)
        elif op == IDENTIFY:
            self._begin(connection)
        elif op == RESUME and self.session and d["session_id"] == self.session:
            self._resume(connection, d["seq"])
        elif op == RESUME:
            connection.send(INVALID_SESSION, False)
        return None

    def _begin(self, connection):
        discord = self.discord
        discord.sign_ins += 1
        self.session, self.connection, self._events = str(discord.new_id()), connection, []
        ready = {
            "v": 10,
            "user": discord.bot.payload(),
            "application": {"id": str(discord.bot.id), "flags": 0},
            "guilds": [{"id": str(g.id), "unavailable": True} for g in discord.guilds.values()],
            "session_id": self.session,
            "resume_gateway_url": self.url,
        }
        self.dispatch("READY", ready)
        for guild in discord.guilds.values():
            self.dispatch("GUILD_CREATE", guild.payload() | {"unavailable": False})

    def _resume(self, connection, seen):
        self.discord.resumes += 1
        self.connection = connection
        for event in self._events[seen:]:
            connection.send(DISPATCH, **event)
        self.dispatch("RESUMED", {})
