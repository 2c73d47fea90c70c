import pytest

from tests.projections.house.writing import (
    explained,
    perform,
    post,
    rest,
    rule,
    side_activity,
    steps,
    war_with,
)
from tests.support.driver import War, cast, master, overlay

TAINT = {"taint": {"who": "servant", "start": 3, "min": 1, "max": 10, "name": "오염도"}}
MARKS = {"base": {"region": True}, "wanted": {"scenes": 2}}


def test_an_account_opens_at_its_start_for_those_who_have_it():
    war = war_with(accounts=TAINT | {"fame": {"who": "master", "start": -2}})
    assert war["azure"]["accounts"] == {"n": 0, "taint": 3}
    assert war["seoyeon"]["accounts"] == {"n": 0, "fame": -2}
    assert war.do(master("late")).change("late", "fame") == -2


@pytest.mark.parametrize(
    ("amount", "balance", "last"), [(7, 10, "add"), (8, 10, "cap"), (-3, 1, "floor")]
)
def test_rules_and_adjustments_keep_to_its_bounds(amount, balance, last):
    war = war_with(accounts=TAINT, house={"r": rule("rest", post("taint", amount))})
    for key, result in (
        ("azure", war.do(rest())),
        ("violet", war.adjust("violet", "taint", amount)),
    ):
        [posting] = result.posted(key, "taint")
        assert (war[key]["accounts"]["taint"], steps(posting)[-1][1]) == (balance, last)


def test_without_a_least_it_may_go_below_zero():
    war = war_with()
    war.give("azure", n=-7)
    assert war["azure"]["accounts"]["n"] == -7


def test_the_other_role_has_no_such_account():
    war = war_with(accounts=TAINT, house={"r": rule("rest", post("taint"), post())})
    war.do(rest("seoyeon"))
    assert war["seoyeon"]["accounts"] == {"n": 1}
    refusal = war.refused("adjust", character="seoyeon", account="taint", amount=1, reason="r")
    assert refusal.code == "wrong_role"


def test_an_account_is_explained_with_the_basis_house_and_the_rules_text():
    rules = {"r": rule("rest", post("taint", 9), text={"en": "Rest taints.", "ko": "쉬면 오염."})}
    war = war_with(accounts=TAINT, house=rules)
    war.do(rest())
    war.give("azure", taint=-4)
    answer = explained(war, "azure", "taint", language="ko")
    assert [p["amount"] for p in answer["postings"]] == [3, 7, -4]
    assert answer["balance"] == war["azure"]["accounts"]["taint"] == 6
    made = answer["postings"][1]
    assert (made["rule"], made["sentence"]) == ("house.r", "쉬면 오염.")
    assert steps(made) == [("house.r", "add", 9), ("accounts.taint", "cap", 7)]
    assert {step["basis"] for step in made["steps"]} == {"house"}


def test_a_war_without_house_rules_has_neither_in_its_standings():
    assert not {"accounts", "marks"} & War.at("night")["azure"].keys()


def test_a_mark_lasts_its_scenes_and_goes_after_the_last_ones_rules():
    hunted = rule("scene_end", when='"wanted" in who.marks')
    war = war_with(marks=MARKS, house={"a": rule("rest", {"mark": "wanted"}), "z": hunted})
    war.do(rest())
    held = []
    for _ in range(3):
        held.append(dict(war["azure"]["marks"]))
        war.scene()
    assert held == [{"wanted": ""}, {"wanted": ""}, {}]
    assert war["azure"]["accounts"]["n"] == 2


def test_setting_a_mark_again_starts_its_time_anew():
    war = war_with(marks=MARKS)
    for _ in range(2):
        war.do("mark", character="azure", mark="wanted")
        war.scene()
    assert war["azure"]["marks"] == {"wanted": ""}
    assert [n["character"] for n in war.scene().told("unmarked")] == ["azure"]


@pytest.mark.parametrize(("on", "held"), [("scene_end", {}), ("scene_start", {"brief": ""})])
def test_the_scene_in_which_a_rule_sets_a_mark_counts(on, held):
    war = war_with(marks={"brief": {"scenes": 1}}, house={"r": rule(on, {"mark": "brief"})})
    war.scene()
    assert war["azure"]["marks"] == held


def test_a_mark_from_before_the_war_counts_from_its_first_scene():
    by_hand = {"type": "mark", "character": "azure", "mark": "wanted"}
    war = War(*cast(), by_hand, rules=overlay(marks=MARKS))
    assert [bool(war.scene() and war["azure"]["marks"]) for _ in range(3)] == [True, True, False]


def test_only_a_mark_that_says_so_holds_the_actions_region():
    war = war_with(
        marks=MARKS, activities={"a": side_activity({"mark": "base"}, {"mark": "wanted"})}
    )
    war.do(perform("azure", region="school"))
    assert war["azure"]["marks"] == {"base": "school", "wanted": ""}
    war.do(perform("azure", region="temple"))
    assert war["azure"]["marks"]["base"] == "temple"
    war.do(perform("violet"))
    assert war["violet"]["marks"]["base"] == ""


def test_the_gm_sets_and_removes_a_mark_by_hand():
    war = war_with(marks=MARKS)
    war.do("mark", character="azure", mark="base", region="harbor")
    war.scene()
    assert war["azure"]["marks"] == {"base": "harbor"}
    war.do("mark", character="azure", mark="base", remove=True)
    assert war["azure"]["marks"] == {}
    assert war.do("mark", character="azure", mark="base", remove=True).notices == []


@pytest.mark.parametrize(
    ("fields", "nearest"),
    [({"mark": "bsae"}, "base"), ({"region": "scool"}, "school"), ({"character": "azur"}, "azure")],
)
def test_a_misspelt_mark_by_hand_is_refused(fields, nearest):
    refusal = war_with(marks=MARKS).refused(
        {"type": "mark", "character": "azure", "mark": "base"} | fields
    )
    assert (refusal.params["nearest"], refusal.waivable) == (nearest, False)


def test_marks_and_activities_are_refused_in_a_war_that_has_none():
    war = War.at("night")
    assert war.refused("mark", character="azure", mark="base").code == "unknown_choice"
    assert war.refused(perform("azure")).code == "unknown_choice"


def test_the_explanation_of_marks_adds_up_to_how_many_are_held():
    war = war_with(marks=MARKS)
    for mark in ("wanted", "base", "base"):
        war.do("mark", character="azure", mark=mark)
    war.scene()
    war.scene()
    answer = explained(war, "azure", "marks")
    made = [(p["subject"], p["amount"]) for p in answer["postings"]]
    assert (made, answer["balance"]) == ([("wanted", 1), ("base", 1), ("wanted", -1)], 1)
    assert explained(war, "azure", "marks", "wanted")["balance"] == 0
