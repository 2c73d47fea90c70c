"""Forming and ending contracts, and a Servant's upkeep."""

import pytest

from tests.support.driver import War, blow, cast, master, servant

FORM = {"type": "form_contract", "master": "rin", "servant": "stray"}


@pytest.fixture
def war():
    return War.at("night", master("rin"), servant("stray"))


def upkeep(war, character="azure"):
    return -war.scene().change(character, "mana")


def partners(war, *characters):
    return [war[character]["partner"] for character in characters]


def test_each_servant_pays_five_mana_when_a_scene_ends():
    war = War(*cast())
    assert war.scene().changes("mana") == {}
    assert war.scene().changes("mana") == {"azure": -5, "crimson": -5, "violet": -5}


@pytest.mark.parametrize("stated", [0, 12])
def test_a_sheet_may_state_the_upkeep(stated):
    assert upkeep(War.at("night", azure={"upkeep": stated})) == stated


@pytest.mark.parametrize(
    ("sheet", "cost"),
    [
        ({}, 5 + 50),
        ({"upkeep": 12}, 12 + 50),
        ({"skills": {"independent_action": "E"}}, 5 + 50 - 10 * 1),
        ({"skills": {"independent_action": "B+"}}, 5 + 50 - 10 * 4),
        ({"skills": {"independent_action": "EX"}}, 5 + 50 - 10 * 5),
    ],
)
def test_being_masterless_costs_more_from_the_scene_in_which_the_contract_ends(sheet, cost):
    war = War.at("night", azure=sheet)
    war.do("dissolve_contract", actor="seoyeon")
    assert upkeep(war) == cost


def test_independent_action_does_nothing_under_a_master():
    assert upkeep(War.at("night", azure={"skills": {"independent_action": "A"}})) == 5


def test_it_does_not_matter_why_a_servant_has_no_master(war):
    war.fight("seoyeon", "minjun", fallen=["seoyeon"])
    ending = war.scene()
    assert ending.change("azure", "mana") == ending.change("stray", "mana") == -(5 + 50)


def test_the_gm_is_told_of_a_servant_who_cannot_pay_and_nothing_else_follows(war):
    assert war.scene().told("starving") == []
    (notice,) = war.scene().told("starving")
    assert (notice["character"], notice["needs"], notice["has"]) == ("stray", 55, 80 - 55)
    assert (war["stray"]["mana"], war["stray"]["hp"], war["stray"]["status"]) == (0, 80, "active")


def test_the_fallen_pay_no_upkeep(war):
    war.fight(fallen=["azure"])
    assert upkeep(war) == 0


@pytest.mark.parametrize("actor", ["seoyeon", "azure"])
def test_either_partner_may_dissolve(war, actor):
    war.do("dissolve_contract", actor=actor)
    assert partners(war, "seoyeon", "azure") == [None, None]
    assert war["seoyeon"]["command_spells"] == 3


def test_only_a_contract_can_be_dissolved(war):
    assert war.refused("dissolve_contract", actor="rin").rule == "contracts.partners"


def test_a_contract_makes_a_team_and_lowers_that_scenes_upkeep(war):
    war.do(FORM)
    assert (partners(war, "rin", "stray"), upkeep(war, "stray")) == (["stray", "rin"], 5)


@pytest.mark.parametrize("party", ["rin", "stray"])
def test_forming_takes_the_main_action_of_both(war, party):
    war.do("rest", actor=party)
    refusal = war.refused(FORM)
    assert (refusal.rule, refusal.params) == ("scenes.main_action", {"character": party})
    war.scene()
    war.do(FORM)
    assert war.refused("rest", actor=party).rule == "scenes.main_action"


@pytest.mark.parametrize(("field", "taken"), [("master", "seoyeon"), ("servant", "azure")])
def test_both_must_be_free(war, field, taken):
    refusal = war.refused(FORM | {field: taken})
    assert (refusal.rule, refusal.params) == ("contracts.partners", {"character": taken})


@pytest.mark.parametrize(
    ("actor", "field", "left"), [("seoyeon", "servant", "azure"), ("azure", "master", "seoyeon")]
)
def test_nobody_forms_a_contract_in_the_scene_in_which_its_own_was_dissolved(
    war, actor, field, left
):
    war.do("dissolve_contract", actor=actor)
    assert war.refused(FORM | {field: left}).rule == "contracts.same_scene"
    war.scene()
    war.do(FORM | {field: left})


def test_one_whose_partner_fell_may_form_a_contract_at_once(war):
    war.fight(fallen=["azure"])
    war.do(FORM, master="seoyeon")
    assert partners(war, "seoyeon", "azure") == ["stray", None]


def test_a_contract_ends_only_after_the_points_of_the_battle_in_which_a_partner_falls(war):
    blows = [blow("crimson", "azure", 80, exchanges=5)]
    result = war.fight("azure / seoyeon", "crimson", blows=blows)
    assert partners(war, "seoyeon", "azure") == [None, None]
    assert war.intel("seoyeon", "crimson") == {"combat": 1}
    assert result.change("crimson", "experience") == 1 + 1 + 3  # one team, so no odds
