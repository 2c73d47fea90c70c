"""A played battle and a reported one are held to the same rules."""

import pytest

from domain.input.reading import Loose
from tests.support.arena import Fight, armed, armed_war, skilled
from tests.support.driver import battle, overlay, spell, stats


@pytest.mark.parametrize(("times", "dodged"), [(0, 3), (1, 1), (2, 2)])
def test_a_dodge_has_as_many_uses_in_a_battle_as_outside_one(times, dodged):
    rules = overlay(skills={"arrow_protection": {"effects": [{"does": "dodge", "times": times}]}})
    sniper = armed("ranged") | skilled(clairvoyance="A")
    war = armed_war(rules, azure=sniper, crimson=skilled(arrow_protection="E"))
    expected = [n >= dodged for n in range(3)]

    fight, snipe = Fight(war, "azure", "minjun / crimson"), {"card": "snipe", "target": "crimson"}
    assert [bool(fight.turn(azure=snipe)) for _ in range(3)] == expected

    use = {"actor": "azure", "skill": "clairvoyance", "target": "crimson"}
    scout = {"type": "scout", "actor": "azure", "region": "bridge", "found": ["crimson"]}
    shot = scout | {"skill_uses": [use], "waive": ["scenes.main_action"]}
    assert [bool(war.do(shot).change("crimson", "hp")) for _ in range(3)] == expected


@pytest.mark.parametrize(
    ("kind", "sides", "spells_left", "code"),
    [
        ("bind", ["azure", "crimson"], 3, "spell_not_in_battle"),
        ("guard", ["azure", "crimson"], 0, "not_enough"),
        ("guard", ["seoyeon", "crimson"], 3, "not_fighting"),
        ("empower", ["azure", "crimson"], 3, "master_absent"),
        ("retreat", ["azure / seoyeon", "crimson"], 3, "master_present"),
    ],
)
def test_a_spell_is_refused_alike(kind, sides, spells_left, code):
    war = armed_war()
    war.give("seoyeon", command_spells=spells_left - 3)
    assert war.refused(battle(*sides, command_spells=[spell("seoyeon", kind)])).code == code
    assert Fight(war, *sides).refused(seoyeon={"spells": [kind]}) == code


def test_what_is_waived_for_a_battle_holds_in_its_turns_and_in_its_report():
    war = armed_war()
    war.give("seoyeon", command_spells=-3)
    fight = Fight(war, "azure", "crimson", waive=["command_spells.count"])
    fight.turn(seoyeon={"spells": ["guard"]})
    assert fight.close().changes("command_spells") == {"seoyeon": -1}


def test_instead_works_on_any_effect_of_a_stored_rule_set_as_it_always_did():
    odd = {"does": "add", "amount": 1, "on": ["normal"], "stat": "strength", "instead": 5}
    rules = Loose(overlay(skills={"bravery": {"effects": [odd]}}))
    plain = Fight(armed_war(azure={"stats": stats(strength="A")}), "azure", "crimson")
    strong = {"stats": stats(strength="A")} | skilled(bravery="E")
    fight = Fight(armed_war(rules, azure=strong), "azure", "crimson")
    assert fight.turn(azure="normal")["crimson"] == plain.turn(azure="normal")["crimson"] + 1 + 5
