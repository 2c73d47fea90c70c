"""One thing that a member did, and the bot's answer to it."""

import time

from tests.support.discord import commands, limits
from tests.support.discord.messages import Message, Modal, Shown, is_ephemeral, until
from tests.support.discord.refusals import BreachError, RefusalError, require

COMMAND, COMPONENT, AUTOCOMPLETE, SUBMISSION = 2, 3, 4, 5
REPLY, THINK, UPDATE_LATER, UPDATE, SUGGEST, MODAL = 4, 5, 6, 7, 8, 9
ANSWERS = {
    COMMAND: {REPLY, THINK, MODAL},
    COMPONENT: {REPLY, THINK, UPDATE_LATER, UPDATE, MODAL},
    AUTOCOMPLETE: {SUGGEST},
    SUBMISSION: {REPLY, THINK, UPDATE_LATER, UPDATE},
}


class Interaction:
    """`source` is the message that was pressed, as the member saw it."""

    def __init__(self, member, channel, kind, data, source=None):
        self.discord, self.member, self.channel = member.discord, member, channel
        self.kind, self.data, self.source = kind, data, source
        self.id = self.discord.new_id()
        self.token = f"interaction-{self.id}"
        self.first = self.original = self.modal = self.choices = None
        self.messages = []
        self.began = self.heard = time.monotonic()
        self.discord.interactions[self.token] = self

    # What a test reads.

    @property
    def text(self):
        return "\n".join(message.content for message in self.messages)

    @property
    def message(self):
        assert self.messages, f"The answer has no message. Its modal is {self.modal}."
        return ([message for message in self.messages if message.parts] or self.messages)[-1]

    def until(self, text, count=1):
        return until(self.discord, lambda: self.messages, text, count)

    def __repr__(self):
        return f"<Answer {self.modal or self.messages}>"

    # What the member's client does.

    def run(self):
        discord = self.discord
        with discord.changed:
            discord.wait(lambda: discord.gateway.session, lambda: "The bot is not signed in.")
            self.began = time.monotonic()
            discord.gateway.dispatch("INTERACTION_CREATE", self._payload())
            discord.wait(
                lambda: self.messages or self.modal or self.choices is not None,
                lambda: f"The bot {'only deferred' if self.first else 'ignored'} {self.data}.",
            )
            while self.first != SUGGEST and (left := discord.quiet - _since(self.heard)) > 0:
                discord.changed.wait(left)
        return self

    def _payload(self):
        member, guild = self.member, self.channel.guild
        payload = {
            "id": str(self.id),
            "application_id": str(self.discord.bot.id),
            "type": self.kind,
            "data": self.data,
            "token": self.token,
            "version": 1,
            "channel": self.channel.payload(),
            "channel_id": str(self.channel.id),
            "context": 0 if guild else 1,
            "locale": member.locale,
            "app_permissions": str(self.channel.permissions),
            "attachment_size_limit": 10 * 2**20,
        }
        if self.source:
            payload["message"] = self.source.payload()
        if not guild:
            return payload | {"user": member.payload()}
        membership = member.membership() | {"user": member.payload()}
        return payload | {"guild_id": str(guild.id), "guild_locale": "en-US", "member": membership}

    # What the bot asks for.

    def answer(self, kind, body):
        if self.first:
            raise BreachError(400, 40060, "Interaction has already been acknowledged.")
        if _since(self.began) > self.discord.answer_within:
            raise BreachError(404, 10062, "Unknown interaction")
        require(kind in ANSWERS[self.kind], f"type {kind} cannot answer type {self.kind}")
        if kind in (REPLY, THINK):
            self.original = self._post(body, thinking=kind == THINK)
        elif kind in (UPDATE, UPDATE_LATER):
            self.original = self.source and self.channel.stored.get(self.source.id)
            if kind == UPDATE:
                require(self.original, "there is no message to update")
                self.edit(self.original, body)
        elif kind == MODAL:
            self.modal = Modal(self.channel, self.member, body)
            self.modal.record()
        else:
            limits.check_choices(body["choices"], commands.focus(self.data)["type"])
            self.choices = [(choice["name"], choice["value"]) for choice in body["choices"]]
            Shown(self.channel, self.member, body).record()
        self.first = kind

    def check_token(self):
        if not self.first:
            raise BreachError(404, 10015, "Unknown Webhook")
        if _since(self.began) > self.discord.follow_up_within:
            raise BreachError(401, 50027, "Invalid Webhook Token")

    def follow_up(self, body):
        if self.original and self.original.loading:
            return self.edit(self.original, body)
        return self._post(body)

    def find(self, name):
        own = {str(message.id): message for message in self.messages}
        message = self.original if name == "@original" else own.get(name)
        if not message or message.id not in self.channel.stored:
            raise RefusalError(404, 10008, "Unknown Message")
        return message

    def edit(self, message, body):
        message.edit(body)
        if message not in self.messages:
            self.messages.append(message)
        return message

    def delete(self, message):
        del self.channel.stored[message.id]
        message.loading = False
        self.messages = [other for other in self.messages if other is not message]

    def _post(self, body, thinking=False):
        only_for = self.member if is_ephemeral(body) else None
        message = Message(self.channel, None if thinking else body, only_for=only_for)
        if not thinking:
            self.messages.append(message)
        return message


def _since(moment):
    return time.monotonic() - moment
