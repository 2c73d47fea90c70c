"""Members, and what they can do in Discord's client. Each act returns the bot's answer."""

from tests.support.discord import commands
from tests.support.discord.channels import USUAL, Channel
from tests.support.discord.interactions import (
    AUTOCOMPLETE,
    COMMAND,
    COMPONENT,
    SUBMISSION,
    Interaction,
)
from tests.support.discord.limits import BUTTON, MENU
from tests.support.discord.messages import LONG_AGO


class Member:
    def __init__(self, discord, name, locale="en-US", bot=False):
        self.discord, self.id, self.name = discord, discord.new_id(), name
        self.locale, self.bot, self.dms_open, self.permissions = locale, bot, True, USUAL
        with discord.changed:
            self.dm = Channel(discord, name, recipient=self)
            discord.members[self.id] = self

    def __repr__(self):
        return f"<Member {self.name}>"

    def command(self, channel, name, /, **options):
        data = commands.invocation(channel, name, options)
        return Interaction(self, channel, COMMAND, data).run()

    def suggest(self, channel, name, option, typed="", /, **options):
        data = commands.invocation(channel, name, options | {option: typed}, focused=option)
        return Interaction(self, channel, AUTOCOMPLETE, data).run().choices

    def press(self, where, label):
        message = _message(where)
        return self._use(message, _match(label, message.controls(BUTTON)))

    def choose(self, where, placeholder, *labels):
        message = _message(where)
        menu = _match(placeholder, message.controls(MENU))
        least, most = menu.get("min_values", 1), menu.get("max_values", 1)
        assert least <= len(labels) <= most, f"The menu takes {least} to {most} choices."
        options = [(option["label"], option["value"]) for option in menu["options"]]
        return self._use(message, menu, values=[_match(label, options) for label in labels])

    def submit(self, answer, *texts):
        assert answer.modal, f"{answer} is not a modal."
        data = answer.modal.filled(texts)
        return Interaction(self, answer.channel, SUBMISSION, data, answer.source).run()

    def _use(self, message, control, **more):
        assert not control.get("disabled"), f"{control} is disabled."
        data = {"component_type": control["type"], "custom_id": control["custom_id"], **more}
        return Interaction(self, message.channel, COMPONENT, data, message).run()

    def payload(self):
        return {
            "id": str(self.id),
            "username": self.name.lower(),
            "global_name": self.name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }

    def membership(self):
        permissions = str(self.permissions)
        return {"roles": [], "flags": 0, "joined_at": LONG_AGO, "permissions": permissions}


def _message(where):
    return where.message if isinstance(where, Interaction) else where


def _match(wanted, labelled):
    found = [thing for label, thing in labelled if label == wanted]
    found = found or [thing for label, thing in labelled if wanted in label]
    labels = [label for label, _ in labelled]
    assert len(found) == 1, f"{wanted!r} matches {len(found)} of {labels}."
    return found[0]
