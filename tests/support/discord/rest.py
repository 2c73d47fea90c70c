"""The REST routes that the bot uses. A request to any other is a breach."""

import asyncio
import json
import time
from types import SimpleNamespace

from aiohttp import web

from tests.support.discord import commands, limits
from tests.support.discord.interactions import UPDATE_LATER
from tests.support.discord.messages import Message
from tests.support.discord.pace import Pace
from tests.support.discord.refusals import BreachError, RefusalError, require


class Rest:
    def __init__(self, discord):
        self.discord, self.pace, self.nonces, self.hang_next = discord, Pace(discord), {}, False

    def routes(self):
        webhook = "/webhooks/{application}/{token}"
        table = [
            ("GET", "/users/@me", lambda _: self.discord.bot.payload()),
            ("GET", "/users/{user}", lambda call: self.discord.members[int(call.user)].payload()),
            ("GET", "/oauth2/applications/@me", self.application),
            ("GET", "/gateway/bot", self.gateway),
            ("GET", "/applications/{application}/commands", lambda _: self.discord.commands),
            ("PUT", "/applications/{application}/commands", self.sync),
            ("POST", "/users/@me/channels", self.open_dm),
            ("GET", "/channels/{channel}", lambda call: self._channel(call).payload()),
            ("GET", "/channels/{channel}/messages", self.history),
            ("POST", "/channels/{channel}/messages", self.send),
            ("POST", "/interactions/{interaction}/{token}/callback", self.answer),
            ("POST", webhook, self.follow_up),
            ("*", webhook + "/messages/{message}", self.revisit),
            ("*", "/{other:.*}", self.unknown),
        ]
        return [web.route(verb, f"/api/v10{path}", self._serving(act)) for verb, path, act in table]

    def _serving(self, act):
        async def serve(request):
            # Without Via, discord.py takes a 429 for a ban by Cloudflare.
            call = SimpleNamespace(**request.match_info, headers={"Via": "1.1 google"}, hang=False)
            call.request, text = request, await request.read()
            with self.discord.changed:
                status, result = self._attempt(act, call, text)
                self.discord.changed.notify_all()
            if call.hang:
                await asyncio.Future()
            if result is None:
                return web.Response(status=204, headers=call.headers)
            # discord.py reads JSON only if the type has no charset, which `text=` would add.
            body = json.dumps(result).encode()
            return web.Response(
                status=status, body=body, headers=call.headers, content_type="application/json"
            )

        return serve

    def _attempt(self, act, call, text):
        request = call.request
        try:
            signed = request.headers.get("Authorization") == f"Bot {self.discord.token}"
            if not signed and "token" not in request.match_info:
                raise RefusalError(401, 0, "401: Unauthorized")
            require(not text or request.content_type == "application/json", "only JSON is known")
            call.body = json.loads(text or "{}")
            return 200, act(call)
        except RefusalError as refusal:
            if isinstance(refusal, BreachError):
                self.discord.breaches.append(f"{request.method} {request.path}: {refusal}")
            return refusal.status, refusal.body
        except Exception as error:
            # A body of a shape that the stand-in cannot read must not pass unnoticed.
            self.discord.breaches.append(f"{request.method} {request.path}: {error!r}")
            return 400, {"code": 50035, "message": f"Invalid Form Body: {error!r}"}

    def unknown(self, _):
        raise BreachError(404, 0, "The stand-in has no such route")

    def application(self, _):
        return {
            "id": str(self.discord.bot.id),
            "name": self.discord.bot.name,
            "description": "",
            "icon": None,
            "bot_public": False,
            "bot_require_code_grant": False,
            "owner": self.discord.owner.payload(),
            "verify_key": "",
        }

    def gateway(self, _):
        left = 1000 - self.discord.sign_ins
        limit = {"total": 1000, "remaining": left, "reset_after": 0, "max_concurrency": 1}
        return {"url": self.discord.gateway.url, "shards": 1, "session_start_limit": limit}

    def sync(self, call):
        commands.check(call.body)
        self.discord.commands = [
            command | {"id": str(self.discord.new_id()), "application_id": call.application}
            for command in call.body
        ]
        return self.discord.commands

    def open_dm(self, call):
        if not (member := self.discord.members.get(int(call.body["recipient_id"]))):
            raise RefusalError(404, 10013, "Unknown User")
        return member.dm.payload()

    def _channel(self, call):
        if not (channel := self.discord.channels.get(int(call.channel))):
            raise RefusalError(404, 10003, "Unknown Channel")
        if not channel.allows("view_channel"):
            raise RefusalError(403, 50001, "Missing Access")
        return channel

    def history(self, call):
        channel, query = self._channel(call), call.request.query
        if not channel.allows("read_message_history"):
            return []  # Discord gives no error for this
        limit = int(query.get("limit", 50))
        limits.within("limit", limit, 1, 100)
        after, before = int(query.get("after", 0)), int(query.get("before", 2**64))
        found = [message for message in channel.messages if after < message.id < before]
        page = found[:limit] if "after" in query else found[-limit:]
        return [message.payload() for message in reversed(page)]

    def send(self, call):
        channel, body, nonce = self._channel(call), call.body, call.body.get("nonce")
        self.pace.spend(channel, call.headers)
        channel.admit(body.get("content") or "")
        limits.sized("nonce", str(nonce or ""), 0, 25)
        # A nonce belongs to its author, whatever the channel.
        if not (message := body.get("enforce_nonce") and self.nonces.get(nonce)):
            message = Message(channel, body)
            call.hang, self.hang_next = self.hang_next, False
        if nonce:
            self.nonces[nonce] = message
        return message.payload() | {"nonce": nonce}

    def _interaction(self, call):
        if not (interaction := self.discord.interactions.get(call.token)):
            raise BreachError(404, 10062, "Unknown interaction")
        interaction.heard = time.monotonic()
        return interaction

    def answer(self, call):
        interaction, kind = self._interaction(call), call.body["type"]
        interaction.answer(kind, call.body.get("data") or {})
        if call.request.query.get("with_response", "").lower() not in ("1", "true"):
            return None
        about, resource = {"id": str(interaction.id), "type": interaction.kind}, {"type": kind}
        if (message := interaction.original) and kind != UPDATE_LATER:
            resource["message"] = message.payload()
            about["response_message_id"] = str(message.id)
            about["response_message_loading"] = message.loading
            about["response_message_ephemeral"] = message.ephemeral
        return {"interaction": about, "resource": resource}

    def follow_up(self, call):
        interaction = self._interaction(call)
        interaction.check_token()
        return interaction.follow_up(call.body).payload()

    def revisit(self, call):
        interaction = self._interaction(call)
        interaction.check_token()
        message = interaction.find(call.message)
        if call.request.method == "DELETE":
            return interaction.delete(message)
        if call.request.method == "PATCH":
            interaction.edit(message, call.body)
        return message.payload()
