"""Plays a card battle for a test, through the contest that the product uses.

    fight = Fight(armed_war())
    assert fight.turn(azure="smash", crimson="normal") == {"crimson": 3 + 2}

The cast is the driver's, but Servants hold a melee weapon, so that a card deals its plain base:
normal 3, a technique 5, magic 5, critical 6. Each limited card can be played twice.
"""

from random import Random

import pytest
from msgspec import to_builtins

from domain.input.patches import plain
from domain.input.reading import read
from domain.refusals import RefusedError
from domain.wording import Words
from projections.views import documents
from replays.scenes.battles import PlayedBattle, from_evidence
from tests.support.driver import TEAMS, War, side

BUDGETS = ["servants.stat_points", "servants.skill_points", "builds.points"]
BALANCES = ("hp", "mana", "merit", "command_spells")
_NEEDS = {
    "rune_magic": {"origin": "norse"},
    "mana_reactor": {"lineage": "dragon"},
    "divinity": {"deified": True},
    "self_modification": {"lineage": "wraith"},
}


def skilled(**skills):
    """The fields of a sheet with these skills and their prerequisites."""
    return {"skills": skills} | {k: v for s in skills for k, v in _NEEDS.get(s, {}).items()}


def owning(*phantasms):
    return {"phantasms": list(phantasms), "max_mana": 500}


def armed(main=None, secondary=None):
    return {"arms": {"main": main, "secondary": secondary}}


def armed_war(rules="grail-cards", **changes):
    for name in TEAMS.values():
        changes[name] = armed("melee") | {"waive": BUDGETS} | changes.get(name, {})
    return War.at("night", rules=rules, **changes)


class Fight:
    """A play is a card's name, a dict of its fields, or None for nothing."""

    def __init__(self, war, *sides, region="bridge", **more):
        self.war = war
        opening = {"region": region, "sides": [side(s) for s in sides or ("azure", "crimson")]}
        self.played = PlayedBattle.open(war.journal.present, opening | more)

    def turn(self, rulings=(), **plays):
        """What hits cost each fighter in this turn: HP, or `(HP, mana)` if any came off mana."""
        given = [
            {"actor": actor} | ({"card": play} if isinstance(play, str) else play)
            for actor, play in plays.items()
            if play
        ]
        played = self.played
        turn = read({"plays": given, "rulings": list(rulings)}, played.system.turn_type)
        try:
            played.play(turn, Random(0))
        except RefusedError:
            rules = self.war.journal.present.rules
            so_far = played.turns, played.arrivals
            self.played = PlayedBattle(rules, played.lineup, played.opened_at, *so_far)
            raise
        taken = {}
        for hit in played.calculator.battle.log[-1].hits:
            hp, mana = taken.get(hit.target, (0, 0))
            taken[hit.target] = (hp + hit.hp, mana + hit.mana)
        return {k: (hp, mana) if mana else hp for k, (hp, mana) in taken.items() if hp or mana}

    def join(self, text, **more):
        """`text` is a side, as in the opening."""
        self.played.join(self.war.journal.present, side(text) | more)

    def refused(self, **plays):
        """The code of a turn's one fault, which must name a rule and have words."""
        before = self.document
        with pytest.raises(RefusedError) as caught:
            self.turn(**plays)
        (refusal,) = caught.value.refusals
        assert refusal.rule
        assert documents.refusal(refusal, Words()).message
        assert self.document == before
        return refusal.code

    @property
    def document(self):
        return self.played.calculator.log(Words()).as_json()

    def __getitem__(self, fighter):
        return self.document["fighters"][fighter]

    def close(self, **closing):
        """Posts the battle, after which the ledger must hold what the log shows, rewards aside."""
        result = self.war.do(plain(self.played.close(closing)))
        characters = self.war.state["characters"]
        for key, last in to_builtins(self.played.calculator.battle.log[-1].balances).items():
            held = {account: characters[key].get(account, 0) for account in BALANCES}
            held["merit"] -= sum(max(0, p["amount"]) for p in result.posted(key, "merit"))
            assert held == {account: last[account] for account in BALANCES}, key
        again = from_evidence(self.war.journal, result.seq)
        assert again.calculator.log(Words()).as_json() == self.document
        return result
