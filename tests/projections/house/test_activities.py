import pytest

from tests.projections.house.writing import (
    assert_worded,
    pay,
    perform,
    post,
    rest,
    side_activity,
    war_with,
)
from tests.support.driver import blow


def offering(*effects, **fields):
    return war_with(activities={"a": side_activity(*effects, **fields)})


def test_an_activity_is_a_main_action_unless_it_says_otherwise():
    war = war_with(activities={"a": {"do": [post()]}, "b": side_activity(post())})
    war.do(perform("azure", region="school"))
    assert war["azure"]["region"] == "school"
    assert [war.refused(a).code for a in (perform("azure"), rest())] == ["already_acted"] * 2
    war.do(perform("azure", "b"))
    for action in (perform("violet", "b"), perform("violet", "b"), rest("violet")):
        war.do(action)
    assert (war["azure"]["accounts"], war["violet"]["accounts"]) == ({"n": 2}, {"n": 2})


def test_it_is_for_one_role():
    war = offering(post(), who="master")
    refusal = war.refused(perform("azure"))
    assert (refusal.code, refusal.rule) == ("wrong_role", "activities.a")
    assert war.do(perform("seoyeon")).changes("n") == {"seoyeon": 1}


def test_what_it_asks_for_must_be_given_whatever_is_waived():
    war = offering(post(amount="action.amount + 1"), asks=["region", "target", "amount"])
    refusals = war.refusals(perform("azure"), waive=["activities.a"])
    assert [(r.code, r.pointer) for r in refusals] == [
        ("missing_field", f"/{field}") for field in ("region", "target", "amount")
    ]
    given = perform("azure", region="school", target="florist", amount=0)
    assert war.do(given).changes("n") == {"azure": 1}


def test_each_unmet_need_is_refused_with_its_text_and_can_be_waived():
    needs = [
        {"when": "who.mana > 80", "text": "More mana."},
        {"when": "true", "text": "Met."},
        {"when": ["true", "1 / who.merit > 0"], "text": "A failure is false."},
    ]
    war = offering(post(), needs=needs)
    refusals = war.refusals(perform("azure"))
    assert [(r.code, r.params["text"], r.rule, r.waivable) for r in refusals] == [
        ("house_rule", text, "activities.a", True) for text in ("More mana.", "A failure is false.")
    ]
    assert_worded(refusals[0])
    assert war.do(perform("azure"), waive=["activities.a"]).changes("n") == {"azure": 1}


def test_an_activity_that_is_off_or_misspelt_is_not_offered():
    war = war_with(activities={"supply": {}, "old": {"off": True}})
    for name in ("suply", "old"):
        assert war.refused(perform("azure", name)).params["choices"] == ["supply"]


def test_the_fallen_perform_nothing():
    war = offering(post())
    war.fight(blows=[blow("crimson", "azure", 80)])
    assert war.refused(perform("azure")).code == "fallen"


def test_a_cost_must_be_there():
    war = offering(pay("mana", "action.amount"))
    refusal = war.refused(perform("seoyeon", amount=31))
    assert (refusal.code, refusal.params["needs"], refusal.params["has"]) == ("not_enough", 31, 30)
    assert war.do(perform("seoyeon", amount=-5)).postings == []
    assert war.do(perform("seoyeon", amount=30)).changes("mana") == {"seoyeon": -30}


def test_costs_are_paid_in_their_order():
    assert (
        offering(pay("mana", 20), pay("mana", 20)).refused(perform("seoyeon")).params["has"] == 10
    )
    earned_first = offering(post("funds", 3), pay("funds", 2))
    assert earned_first.do(perform("azure")).changes("funds") == {"azure": 1}
    assert (
        offering(pay("funds", 2), post("funds", 3)).refused(perform("azure")).code == "not_enough"
    )


def test_a_cost_has_its_own_when_and_to():
    war = offering(pay("mana", 50, to="partner", when="action.amount > 0"))
    assert war.do(perform("azure")).postings == []
    assert war.refused(perform("azure", amount=1)).params["character"] == "seoyeon"
    assert war.do(perform("seoyeon", amount=1)).changes("mana") == {"azure": -50}


def test_an_item_can_be_a_cost_and_takes_its_effect_with_it():
    war = offering(pay("items", 1, item="guard_charm"))
    refusal = war.refused(perform("seoyeon"))
    assert (refusal.code, refusal.params["item"]) == ("not_enough_of", "guard_charm")
    assert_worded(refusal)
    war.give_item("seoyeon", "guard_charm")
    assert war["azure"]["max_hp"] == 90
    war.do(perform("seoyeon"))
    assert (war["seoyeon"]["items"], war["azure"]["max_hp"]) == ({}, 80)


@pytest.mark.parametrize(
    ("account", "change"),
    [("funds", -300), ("n", -300), ("mana", -30), ("secrecy", -200), ("held", -3)],
)
def test_a_waived_cost_leaves_a_debt_unless_the_account_has_a_floor(account, change):
    accounts = {"held": {"start": 5, "min": 2}}
    war = war_with(accounts=accounts, activities={"a": side_activity(pay(account, 300))})
    assert war.refused(perform("seoyeon")).waivable
    assert war.do(perform("seoyeon"), waive=["activities.a"]).change("seoyeon", account) == change


def test_what_lies_below_an_accounts_least_cannot_be_paid():
    accounts = {"held": {"start": 5, "min": 2}}
    war = war_with(accounts=accounts, activities={"a": side_activity(pay("held", 4))})
    assert war.refused(perform("azure")).params["has"] == 3


def test_an_activity_whose_expression_fails_costs_nothing_and_tells_the_gm():
    result = offering(pay("mana", 5), post(amount="1 / who.merit")).do(perform("azure"))
    assert result.postings == []
    assert [n["rule"] for n in result.told("house_failed")] == ["activities.a"]


def test_house_rules_run_on_an_activity_after_its_own_effects():
    bonus = {
        "on": "perform",
        "when": 'action.activity == "a"',
        "do": [post(amount="who.accounts.n")],
    }
    activities = {key: side_activity(post(amount=3)) for key in "ab"}
    war = war_with(activities=activities, house={"r": bonus})
    assert war.do(perform("azure")).changes("n") == {"azure": 6}
    assert war.do(perform("violet", "b")).changes("n") == {"violet": 3}
