"""What follows from an altered posting tells a player no more than the posting does."""

import pytest

from domain.wording import Words
from projections.views import viewers
from projections.views.viewers import Viewer
from replays.queries.publications import rewritten
from tests.support.driver import War, overlay


def told(war, character):
    viewer = Viewer(frozenset({character}))
    return [viewers.event(outcome, viewer, Words()) for outcome in war.journal.present.outcomes()]


def starve(crimson_loses):
    drain = {"on": "scene_end", "about": "everyone", "when": 'other.id == "crimson"'}
    drain["change"] = {"account": "mana", "to": "amount - other.hp"}
    war = War.at("night", rules=overlay(house={"drain": drain}))
    war.give("azure", mana=-78)
    war.give("crimson", hp=-crimson_loses)
    war.scene()
    assert war["azure"]["mana"] == 0
    return war


def fight_twice(crimson_loses):
    glare = {"on": "battle", "about": "opponents", "when": "battle.turns == 1"}
    glare["change"] = {"account": "secrecy", "to": "amount - other.mana"}
    war = War.at("night", rules=overlay(house={"glare": glare}))
    war.give("azure", secrecy=-195)
    war.give("crimson", mana=-crimson_loses)
    war.fight()
    steps = war.fight(turns=2).posted("azure", "secrecy")[0]["steps"]
    assert -(80 - crimson_loses) in [step["value"] for step in steps]  # as the GM sees it
    return war


@pytest.mark.parametrize("play", [starve, fight_twice])
def test_a_loss_that_a_floor_hid_stays_hidden(play):
    assert told(play(1), "azure") == told(play(7), "azure")


def test_a_public_word_that_names_nobody_is_nobodys():
    curse = {"on": "scene_start", "when": '"cursed" in who.marks'}
    curse["do"] = [{"tell": "Someone is cursed.", "audience": "public"}]
    war = War.at("night", rules=overlay(marks={"cursed": {}}, house={"curse": curse}))
    marked = war.do("mark", character="crimson", mark="cursed").seq
    war.scene()
    assert [(n.character, n.rule) for n in told(war, "crimson")[-1].notices] == [("", None)]
    war.do("amend", target=marked, patch={"character": "violet"}, reason="r")
    whose = rewritten(war.journal, war.do("publish").seq)
    assert whose == {"minjun", "crimson", "elise", "violet"}
