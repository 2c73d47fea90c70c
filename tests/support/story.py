"""Corrections for a test, and a war that takes them."""

import pytest

from domain.refusals import LedgerError
from replays import ask, explain
from replays.files.campaigns import begin
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp
from replays.journal.journal import Journal
from tests.support.driver import cast


def award(amount, account="merit", **fields):
    return {
        "type": "adjust",
        "character": "minjun",
        "account": account,
        "amount": amount,
        "reason": "r",
    } | fields


def void(target, **fields):
    return {"type": "void", "target": target, "reason": "r", **fields}


def amend(target, **fields):
    return {"type": "amend", "target": target, "reason": "r", **fields}


def insert(after, action, **fields):
    return {"type": "insert", "after": after, "action": action, "reason": "r", **fields}


def adopt(scope, extends="current", **changes):
    return {
        "type": "adopt_rules",
        "rules": {"extends": extends, **changes},
        "scope": scope,
        "reason": "r",
    }


def change(scope, **changes):
    return {"type": "change_rules", "changes": changes, "scope": scope, "reason": "r"}


NIGHT = {"type": "start_scene", "phase": "night"}
BUY = {"type": "buy_item", "actor": "minjun", "item": "crystal_ball", "ref": "buy"}


class Story:
    """A war whose every correction is also checked against a cold load of its stored lines."""

    def __init__(self, *actions, rules="grail-cards"):
        setup = cast(azure={"ref": "azure-sheet"})
        war = {"name": "w", "rules": rules, "actions": [*setup, NIGHT, *actions]}
        self.journal, self.lines = begin(war, Stamp("gm"))

    def post(self, action):
        draft = Draft(self.journal, Stamp("gm"))
        self.receipt = draft.add(read_action(action, self.journal.game))
        draft.commit()
        self.lines += draft.lines
        cold, live = Journal.load(self.lines).present, self.journal.present
        assert (cold.document(), cold.state, cold.periods) == (self.state, live.state, live.periods)
        return self.receipt.record.seq

    def fails(self, action):
        before = self.state
        with pytest.raises(LedgerError) as caught:
            self.post(action)
        assert self.state == before
        return caught.value

    @property
    def state(self):
        return self.journal.present.document()

    @property
    def difference(self):
        return self.receipt.difference.document()

    @property
    def rules(self):
        return self.journal.present.rules

    @property
    def minjun(self):
        return self.state["characters"]["minjun"]

    @property
    def conflicts(self):
        return [(c["type"], c["resolution"]) for c in self.state["conflicts"]]

    def amounts(self, account="merit"):
        present = self.journal.present
        return [p["amount"] for p in explain(present, ask(present, "minjun", account))["postings"]]
