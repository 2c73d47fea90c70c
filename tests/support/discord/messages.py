"""What the bot has shown to anyone."""

import copy
import re

from tests.support.discord import limits
from tests.support.discord.limits import BUTTON, MENU, controls

EPHEMERAL, LOADING = 1 << 6, 1 << 7
LONG_AGO = "2026-01-01T00:00:00+00:00"  # discord.py reads a message's time from its id


class Shown:
    """A message, a modal or a list of suggestions. `readers` is None for the whole channel."""

    content, pings = "", []

    def __init__(self, channel, readers, parts):
        self.channel, self.readers, self.parts = channel, readers, parts

    @property
    def raw_text(self):
        return "\n".join(_texts([self.content, self.parts]))

    def record(self):
        self.channel.discord.messages.append(self.copy())

    def copy(self):
        """It stays as it is now, since an edit replaces fields and changes none in place."""
        return copy.copy(self)

    def __repr__(self):
        return f"<{type(self).__name__} {self.raw_text!r}>"


class Modal(Shown):
    def __init__(self, channel, readers, parts):
        limits.check_modal(parts)
        super().__init__(channel, readers, parts)
        self.title, self.inputs = parts["title"], controls(parts["components"])
        self.value = self.inputs[0].get("value") or ""

    def filled(self, texts):
        """The data of its submission."""
        components = []
        for outer, field, text in zip(self.parts["components"], self.inputs, texts, strict=True):
            assert text or not field.get("required", True), "The input is required."
            assert not text or field.get("min_length", 0) <= len(text), "The text is too short."
            assert len(text) <= field.get("max_length", 4000), "The text is too long."
            typed = {"type": field["type"], "custom_id": field["custom_id"], "value": text}
            inner = {"component": typed} if "component" in outer else {"components": [typed]}
            components.append({"type": outer["type"], **inner})
        return {"custom_id": self.parts["custom_id"], "components": components}


class Message(Shown):
    """Without a body, it is the "thinking" that stands for a deferred answer."""

    def __init__(self, channel, body, author=None, only_for=None):
        super().__init__(channel, only_for or channel.recipient, [])
        self.id, self.author = channel.discord.new_id(), author or channel.discord.bot
        self.ephemeral, self.loading = only_for is not None, True
        if body is not None:
            self.edit(body)
        channel.stored[self.id] = self

    def edit(self, body):
        # Discord trims what it stores.
        content = (body.get("content", self.content) or "").strip()
        rows = body.get("components", self.parts) or []
        limits.check_message(content, rows)
        if is_ephemeral(body) and not self.ephemeral:
            # Discord does not refuse this: it shows the message to everyone.
            self.channel.discord.breaches.append(f"Meant to be ephemeral, but public: {content!r}")
        if "content" in body:
            self.pings = _pings(content, body.get("allowed_mentions"))
        self.content, self.parts, self.loading = content, rows, False
        self.record()

    def controls(self, kind):
        """Pairs of a label or placeholder, and its control."""
        key = "label" if kind == BUTTON else "placeholder"
        return [(c.get(key, ""), c) for c in controls(self.parts) if c["type"] == kind]

    @property
    def buttons(self):
        return [label for label, _ in self.controls(BUTTON)]

    @property
    def menus(self):
        return {name: [o["label"] for o in menu["options"]] for name, menu in self.controls(MENU)}

    @property
    def defaults(self):
        return {
            name: [option["label"] for option in menu["options"] if option.get("default")]
            for name, menu in self.controls(MENU)
        }

    def payload(self):
        return {
            "id": str(self.id),
            "type": 0,
            "channel_id": str(self.channel.id),
            "author": self.author.payload(),
            "content": self.content,
            "components": self.parts,
            "flags": EPHEMERAL * self.ephemeral | LOADING * self.loading,
            "timestamp": LONG_AGO,
        }


def is_ephemeral(body):
    return bool((body.get("flags") or 0) & EPHEMERAL)


def until(discord, messages, text, count):
    """The last message with the text, once `messages()` has that many."""

    def look():
        found = [message for message in messages() if text in message.content]
        return len(found) >= count and found[-1]

    return discord.wait(look, lambda: f"{text!r} is not in {count} of {messages()}.")


def _texts(part):
    if isinstance(part, dict):
        # A suggestion's value may be a number, and the other numbers are only layout.
        part = [str(v) if key == "value" and v is not None else v for key, v in part.items()]
    if isinstance(part, list):
        return [text for inner in part for text in _texts(inner)]
    return [part] if part and isinstance(part, str) else []


def _pings(content, allowed):
    def notifies(mention):
        kind = "roles" if "&" in mention else "users" if "<" in mention else "everyone"
        listed = map(str, allowed.get(kind, []))
        return kind in allowed.get("parse", []) or mention.strip("<@!&>") in listed

    mentions = re.findall(r"@everyone|@here|<@[!&]?\d+>", content)
    return [mention for mention in mentions if allowed is None or notifies(mention)]
