"""Plays a Holy Grail War for a test, through the journal that the product uses.

    war = War.at("night")
    war.do("scout", actor="seoyeon", region="school", found=["crimson"])
    assert war["azure"]["intel"] == {"crimson": {"encounter": 1}}

The usual cast is three teams and the NPC `florist`:

    seoyeon + azure      minjun + crimson      elise + violet

A Servant has C in every stat, so 80 HP and 80 mana, and neither skills nor Phantasms. Its True Name
is in `TRUE_NAMES`. The map is a line, of which the temple is secluded and the forest unseen:

    school - market - bridge - harbor - temple - forest
"""

from itertools import pairwise

import pytest

from domain.input.patches import plain
from domain.input.reading import Loose
from domain.refusals import RefusedError
from domain.wording import Words
from projections.views import documents
from replays.files.campaigns import begin
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp

STAMP = Stamp("test")
TEAMS = {"seoyeon": "azure", "minjun": "crimson", "elise": "violet"}
TRUE_NAMES = {"azure": "Roland", "crimson": "Jumong", "violet": "Circe"}
REGIONS = ("school", "market", "bridge", "harbor", "temple", "forest")
EXPOSURE = {"temple": "secluded", "forest": "none"}


def master(name, /, **fields):
    return {"type": "add_master", "id": name, **fields}


def servant(name, /, **fields):
    """A legal sheet. `class_` stands for `class`."""
    return {
        "type": "add_servant",
        "id": name,
        "class": fields.pop("class_", "saber"),
        "true_name": TRUE_NAMES.get(name, f"The hero behind {name}"),
        "stats": stats(),
        **fields,
    }


def stats(**ranks):
    """C in every stat that is not named, which makes exactly the budget."""
    return dict.fromkeys(("strength", "endurance", "agility", "mana", "luck"), "C") | ranks


def phantasm(name, /, form="attack", rank="C", **fields):
    """A Noble Phantasm whose build, unless one is given, is a plain one of that rank."""
    count = 5 if rank == "EX" else "EDCBA".index(rank[0]) + 1
    builds = {
        "attack": {"scale": "anti_unit", "hp_damage": 2 * count},
        "defense": {"scale": "anti_unit", "hp_blocked": 2 * count},
        "passive_attack": {"kind": "normal", "amount": count},
        "passive_defense": {"kind": "normal", "amount": count},
        "field": {"traits": [{"trait": "attack", "rank": count, "kind": "magic"}]},
        "army": {"units": [{"hp_damage": count}]},
    }
    texts = {"title": f"{name} title", "true_name": f"{name} name", "effect": f"{name} effect"}
    return {"id": name, "form": form, "rank": rank, **texts, **builds.get(form, {}), **fields}


def side(text):
    """`"azure violet / seoyeon"` is two in the front row and one in the back."""
    front, _, back = text.partition("/")
    return {"front": front.split(), "back": back.split()}


def blow(source, to, hp=0, *, exchanges=1, mana=0):
    return {"from": source, "to": to, "exchanges": exchanges, "hp_damage": hp, "mana_damage": mana}


def release(actor, name, /, **fields):
    return {"actor": actor, "phantasm": name, **fields}


def spell(actor, kind):
    return {"actor": actor, "kind": kind}


def golden_rule(actor, choice):
    return {"actor": actor, "skill": "golden_rule", "choice": choice}


def battle(*sides, **fields):
    """A battle of one turn at the bridge; without sides, between azure and crimson."""
    lines = [side(text) for text in sides or ("azure", "crimson")]
    return {"type": "battle", "region": "bridge", "turns": 1, "sides": lines, **fields}


def overlay(**changes):
    return {"extends": "grail-cards", **changes}


def cast(**changes):
    """The usual set-up. Each keyword adds fields to the region or the sheet with that id."""
    actions = [{"type": "add_region", "id": REGIONS[0]}]
    actions += [
        {"type": "add_region", "id": b, "adjacent": [a], "exposure": EXPOSURE.get(b, "normal")}
        for a, b in pairwise(REGIONS)
    ]
    actions = [region | changes.pop(region["id"], {}) for region in actions]
    actions.append({"type": "add_npc", "id": "florist"})
    for one, other in TEAMS.items():
        actions.append(master(one, **changes.pop(one, {})))
        actions.append(servant(other, **{"master": one, **changes.pop(other, {})}))
    assert not changes, f"not in the cast: {list(changes)}"
    return actions


class Result:
    """The answer to an accepted action, as the GM gets it."""

    def __init__(self, document):
        self.seq = document["seq"]
        self.postings = document["postings"]
        self.notices = document["notices"]

    def posted(self, character, account):
        return [p for p in self.postings if (p["character"], p["account"]) == (character, account)]

    def change(self, character, account):
        return sum(posting["amount"] for posting in self.posted(character, account))

    def changes(self, account):
        """By character, for those whose balance moved."""
        names = dict.fromkeys(posting["character"] for posting in self.postings)
        return {name: change for name in names if (change := self.change(name, account))}

    def told(self, code):
        return [notice for notice in self.notices if notice["code"] == code]


class War:
    """A campaign in memory. An action is a dict, or a type and its fields."""

    def __init__(self, *actions, rules="grail-cards"):
        self.journal, _ = begin(
            Loose.like(rules, {"name": "Test", "rules": rules, "actions": list(actions)}), STAMP
        )

    @classmethod
    def at(cls, phase, *more, rules="grail-cards", **changes):
        """The usual cast with its `changes`, then `more` set-up, then the first scene."""
        return cls(*cast(**changes), *more, {"type": "start_scene", "phase": phase}, rules=rules)

    def do(self, action, /, **fields):
        draft = Draft(self.journal, STAMP)
        receipt = draft.add(self._read(action, fields))
        draft.commit()
        return Result(receipt.view(Words()).as_json())

    def refusals(self, action, /, **fields):
        """Every fault of an action, which must be refused and change nothing."""
        draft, before = Draft(self.journal, STAMP), self.journal.present.state.copy()
        with pytest.raises(RefusedError) as caught:
            draft.add(self._read(action, fields))
        assert not draft.records, "a refused action was recorded"
        assert draft.fold.state == self.journal.present.state == before, "a refusal left a trace"
        for refusal in caught.value.refusals:
            assert documents.refusal(refusal, Words()).message, "a refusal has no words"
        return caught.value.refusals

    def refused(self, action, /, **fields):
        """The one fault of an action, which must be refused and change nothing."""
        refusals = self.refusals(action, **fields)
        assert len(refusals) == 1, refusals
        return refusals[0]

    def scene(self, phase="night"):
        return self.do("start_scene", phase=phase)

    def fight(self, *sides, **fields):
        return self.do(battle(*sides, **fields))

    def adjust(self, character, account, amount, **fields):
        fields = {"character": character, "account": account, "amount": amount, **fields}
        return self.do("adjust", reason="a test", **fields)

    def give(self, character, **amounts):
        for account, amount in amounts.items():
            self.adjust(character, account, amount)

    def give_intel(self, character, subject, **tracks):
        for track, amount in tracks.items():
            self.adjust(character, "intel", amount, subject=subject, track=track)

    def give_item(self, character, item, count=1):
        self.adjust(character, "items", count, subject=item)

    @property
    def state(self):
        return self.journal.present.document()

    def __getitem__(self, character):
        return self.state["characters"][character]

    def intel(self, character, subject):
        return self[character]["intel"].get(subject, {})

    def sheet(self, character):
        """As upgrades and items have left it."""
        now = self.journal.present
        return plain(now.game.sheet(now.state, now.rules, character))

    def knowledge(self, character, subject):
        """What is known of the subject, as pairs such as `("phantasm_title", "sword")`."""
        now = self.journal.present
        return {fact[1:] for fact in now.game.knowledge(now.state, character) if fact[0] == subject}

    def _read(self, action, fields):
        data = {"type": action} if isinstance(action, str) else action
        return read_action(data | fields, self.journal.game)
