"""Servers, their channels and threads, and direct messages."""

from tests.support.discord.messages import LONG_AGO, Message, until
from tests.support.discord.refusals import RefusalError

PERMISSIONS = {
    "view_channel": 1 << 10,
    "send_messages": 1 << 11,
    "read_message_history": 1 << 16,
    "send_messages_in_threads": 1 << 38,
}
USUAL = sum(PERMISSIONS.values())


class Guild:
    def __init__(self, discord, name):
        self.discord, self.id, self.name = discord, discord.new_id(), name

    def payload(self):
        bot = self.discord.bot
        channels = [channel for channel in self.discord.channels.values() if channel.guild is self]
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": str(self.discord.owner.id),
            "roles": [{"id": str(self.id), "name": "@everyone", "permissions": str(USUAL)}],
            "members": [bot.membership() | {"user": bot.payload()}],
            "member_count": len(self.discord.members),
            "channels": [channel.payload() for channel in channels if not channel.parent],
            "threads": [channel.payload() for channel in channels if channel.parent],
        }


class Channel:
    def __init__(self, discord, name, guild=None, parent=None, recipient=None):
        self.discord, self.id, self.name = discord, discord.new_id(), name
        self.guild, self.parent, self.recipient = guild, parent, recipient
        self.stored, self.blocked_words, self._denied = {}, set(), 0
        discord.channels[self.id] = self

    @property
    def messages(self):
        with self.discord.changed:
            return [message for message in self.stored.values() if not message.ephemeral]

    def until(self, text, count=1):
        return until(self.discord, lambda: self.messages, text, count)

    def say(self, member, text):
        with self.discord.changed:
            self.discord.changed.notify_all()
            return Message(self, {"content": text}, author=member)

    def deny(self, permission):
        self._denied |= self._bit(permission)

    def allow(self, permission):
        self._denied &= ~self._bit(permission)

    def _bit(self, permission):
        """Writing in a thread is a permission of its own."""
        in_thread = self.parent and permission == "send_messages"
        return PERMISSIONS["send_messages_in_threads" if in_thread else permission]

    @property
    def permissions(self):
        return (self.parent.permissions if self.parent else USUAL) & ~self._denied

    def allows(self, permission):
        return bool(self.permissions & self._bit(permission))

    def admit(self, content):
        if not self.allows("send_messages"):
            raise RefusalError(403, 50013, "Missing Permissions")
        if self.recipient and not self.recipient.dms_open:
            raise RefusalError(403, 50007, "Cannot send messages to this user")
        if any(word.lower() in content.lower() for word in self.blocked_words):
            raise RefusalError(400, 200000, "Message was blocked by automatic moderation")

    def payload(self):
        if self.recipient:
            return {"id": str(self.id), "type": 1, "recipients": [self.recipient.payload()]}
        common = {"id": str(self.id), "name": self.name, "guild_id": str(self.guild.id)}
        if not self.parent:
            return common | {"type": 0, "position": 0}
        return common | {
            "type": 11,
            "parent_id": str(self.parent.id),
            "owner_id": str(self.discord.owner.id),
            "message_count": len(self.messages),
            "member_count": 1,
            "thread_metadata": {
                "archived": False,
                "auto_archive_duration": 1440,
                "archive_timestamp": LONG_AGO,
            },
        }
