"""A real bot between the stand-in and a real ledger, and a war with a marker in every secret."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import api  # noqa: F401  which adds its words
from domain.wording import Words
from tests.support.driver import TEAMS, cast
from tests.support.secrets import MARKER, planted_master, planted_servant
from tests.support.server import ROOT, Client

NAMES = {
    "seoyeon": "Seoyeon",
    "minjun": "Minjun",
    "elise": "Elise",
    "azure": "Azure",
    "crimson": "Crimson",
    "violet": "Violet",
}
PARTNERS = TEAMS | {servant: master for master, servant in TEAMS.items()}
RULES = {
    "extends": "grail-cards",
    "accounts": {"taint": {"name": "Taint"}},
    "activities": {
        "rite": {
            "name": "Dark rite",
            "main": False,
            "asks": ["region", "amount"],
            "do": [{"post": "taint", "amount": "action.amount"}, {"tell": "ZZ{who}_omen"}],
        }
    },
}


def war(*more, name="The Fuyuki War", rules=RULES):
    sheets = {key: planted_master(key) for key in TEAMS}
    sheets |= {key: planted_servant(key) | {"arms": {"main": "melee"}} for key in TEAMS.values()}
    actions = cast(**{key: sheet | {"name": NAMES[key]} for key, sheet in sheets.items()})
    actions += [*more, {"type": "start_scene", "phase": "night"}]
    return {"name": name, "rules": rules, "time_zone": "Asia/Seoul", "actions": actions}


def said(member, key, **params):
    """A label, as that member reads it."""
    return Words(member.locale[:2]).say(key, **params)


def foreign(text, characters):
    """The markers in a text that are not for the player of those characters."""
    team = tuple(f"ZZ{key}_" for own in characters for key in (own, PARTNERS[own]))
    others = {PARTNERS[key] for key in characters}.difference(characters)
    personal = {f"ZZ{key}_{field}" for key in others for field in ("secret", "mission")}
    found = MARKER.findall(re.sub("(?<=ZZ).", lambda first: first[0].lower(), text))
    return {m for m in found if not m.startswith(team) or m in personal}


class Bot:
    """`grail` with those arguments, in a process of its own."""

    def __init__(self, discord, *arguments, **environment):
        self.discord, self._arguments = discord, [*map(str, arguments)]
        self._log = tempfile.NamedTemporaryFile("a", encoding="utf-8")  # noqa: SIM115
        own = {"GRAIL_LANG": "en", "GRAIL_DISCORD_TOKEN": discord.token}
        self._environment = os.environ | discord.environment | own | environment

    @classmethod
    def against(cls, discord, server, **environment):
        return cls(
            discord, "discord", "--url", server.url, **{"GRAIL_TOKEN": server.admin} | environment
        )

    def spawn(self, stdin=subprocess.DEVNULL):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tests.support.discord.launch", *self._arguments],
            cwd=ROOT,
            env=self._environment,
            stdin=stdin,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        return self

    def start(self):
        before = self.output.count("is online")
        self.spawn().until("is online", before + 1)
        return self

    def until(self, text, count=1):
        deadline = time.monotonic() + 60
        while True:
            has_ended = self.process.poll() is not None
            if self.output.count(text) >= count:
                return
            assert not has_ended and time.monotonic() < deadline, self.output
            time.sleep(0.02)

    @property
    def output(self):
        return Path(self._log.name).read_text(encoding="utf-8")

    def kill(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()
        assert "Traceback" not in self.output and self.discord.token not in self.output, self.output
        assert not self.discord.breaches


class Table:
    """A war that is bound to a channel, on a server of its own."""

    def __init__(self, discord, server, campaign=None, **binding):
        self.discord, self.owner = discord, discord.owner
        file = campaign if isinstance(campaign, bytes) else json.dumps(campaign or war())
        founded = server.operator.post("/imports", content=file)
        self.gm = Client(server, founded["gm_token"], f"/v1/campaigns/{founded['id']}")
        self.seats = {}
        self.channel = discord.channel("war", guild=self.gm.id)
        assert "now played" in self.command("bind", war=self.gm.id, **binding).text

    def command(self, name, **options):
        return self.owner.command(self.channel, f"gm {name}", **options)

    def seat(self, name, *characters, locale="en-US"):
        member = self.discord.member(name, locale)
        options = dict(zip(("character", "second"), characters, strict=False))
        assert "now plays" in self.assign(member, **options).text
        self.seats[member] = characters
        return member

    def assign(self, member, **options):
        """Whatever the doubts."""
        answer = self.command("seat", member=member, **options)
        return self.owner.press(answer, "Seat them") if answer.message.buttons else answer

    def order(self, member, menu, title, *answers, character=None):
        """Chooses an action and answers its questions, in English. Returns the panel."""
        panel = member.command(
            self.channel, "orders", **({"character": character} if character else {})
        )
        panel = member.choose(panel, menu, title)
        for question, answer in answers:
            panel = member.choose(panel, question, answer)
        if "Add it as it is" in panel.message.buttons:
            panel = member.press(panel, "Add it as it is")
        return panel

    def write(self, member, prose):
        panel = member.command(self.channel, "orders")
        return member.submit(member.press(panel, said(member, "discord.orders.own_words")), prose)

    def hand_in(self, member, panel):
        return member.press(panel, said(member, "discord.orders.hand_in"))

    def finish(self):
        return self.owner.press(self.command("finish"), "Finish the scene")

    def held(self):
        listed = self.gm.get("/scenes/current/declarations")["declarations"]
        return {each["character"]: each for each in listed}

    def posts(self):
        return [message.content for message in self.channel.messages]
