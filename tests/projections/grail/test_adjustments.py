"""The GM's two ways around the rules: `adjust` and `waive`."""

import pytest

from tests.support.driver import War, battle, servant, stats


@pytest.fixture
def war():
    return War.at("night")


def adjustment(character, account, amount=1, **fields):
    fields |= {"character": character, "account": account, "amount": amount}
    return {"type": "adjust", "reason": "a ruling", **fields}


@pytest.mark.parametrize(
    ("account", "start", "lowest", "highest"),
    [
        ("secrecy", 200, 0, 200),
        ("experience", 0, 0, 1000),
        ("merit", 0, 0, 1000),
        ("funds", 0, 0, 1000),
        ("command_spells", 3, 0, 1000),
        ("hp", 30, 30 - 500, 30),
        ("mana", 30, 0, 30),
        ("luck", 3, 0, 3),
        ("conviction", 3, 0, 3),
        ("combat", 3, 0, 3),
        ("magic", 3, 0, 3),
    ],
)
def test_an_adjustment_keeps_to_the_accounts_bounds(war, account, start, lowest, highest):
    (posting,) = war.adjust("seoyeon", account, -500).postings
    assert (posting["amount"], posting["balance"]) == (lowest - start, lowest)
    war.adjust("seoyeon", account, 1000)
    assert war["seoyeon"][account] == highest


def test_an_adjustment_brings_no_sanction(war):
    war.adjust("azure", "secrecy", -200)
    assert (war["azure"]["secrecy"], war["azure"]["sanctions"]) == (0, 0)


@pytest.mark.parametrize(("track", "most"), [("encounter", 5), ("combat", 5), ("workshop", 2)])
def test_adjusted_intel_is_shared_and_bounded(war, track, most):
    war.adjust("seoyeon", "intel", 9, subject="violet", track=track)
    assert war.intel("seoyeon", "violet") == war.intel("azure", "violet") == {track: most}
    war.adjust("azure", "intel", -9, subject="violet", track=track)
    assert war["seoyeon"]["intel"] == war["azure"]["intel"] == {}


@pytest.mark.parametrize(("amount", "value"), [(3, 5 + 3), (9, 10), (-9, 0)])
def test_adjusted_trust_stands_under_both_and_is_bounded(war, amount, value):
    war.adjust("seoyeon", "trust", amount, subject="minjun")
    assert (war["seoyeon"]["trust"], war["minjun"]["trust"]) == (
        {"minjun": value},
        {"seoyeon": value},
    )


def test_adjusted_items_take_effect_and_stop_at_none(war):
    war.adjust("seoyeon", "items", 2, subject="guard_charm")
    assert (war["seoyeon"]["items"], war["azure"]["max_hp"]) == ({"guard_charm": 2}, 80 + 2 * 10)
    war.adjust("seoyeon", "items", -9, subject="guard_charm")
    assert (war["seoyeon"]["items"], war["azure"]["max_hp"]) == ({}, 80)


@pytest.mark.parametrize(
    ("action", "code", "pointer"),
    [
        (adjustment("seoyeon", "karma"), "unknown_choice", "/account"),
        (adjustment("azure", "luck"), "wrong_role", "/account"),
        (adjustment("azure", "command_spells"), "wrong_role", "/account"),
        (adjustment("florist", "funds"), "npc", "/character"),
        (adjustment("seoyeon", "funds", subject="azure"), "not_kept_by", "/subject"),
        (adjustment("seoyeon", "trust"), "missing_field", "/subject"),
        (adjustment("seoyeon", "trust", subject="nobody"), "unknown_id", "/subject"),
        (adjustment("seoyeon", "items", subject="holy_grail"), "unknown_item", "/subject"),
        (adjustment("azure", "intel", subject="violet"), "missing_field", "/track"),
        (adjustment("azure", "intel", subject="violet", track="general"), "choose_one", "/track"),
        (adjustment("azure", "intel", subject="azure", track="lore"), "own_subject", "/subject"),
    ],
)
def test_an_account_that_does_not_exist_cannot_be_adjusted(war, action, code, pointer):
    refusal = war.refused(action)
    assert (refusal.code, refusal.pointer) == (code, pointer)


def test_a_waived_rule_is_set_aside_for_that_action_alone(war):
    study = {"type": "daily_life", "actor": "minjun", "activity": "study", "reward": "experience"}
    war.do(study, waive=["daily_life.study"], note="He sits in on a lecture.")
    assert (war["minjun"]["experience"], war.state["conflicts"]) == (1, [])
    war.scene()
    assert war.refused(study).rule == "daily_life.study"


def test_a_waiver_leaves_the_other_rules_in_force(war):
    study = {"type": "daily_life", "actor": "minjun", "activity": "study"}
    war.do("rest", actor="minjun")
    rules = [refusal.rule for refusal in war.refusals(study)]
    assert sorted(rules) == ["daily_life.study", "scenes.main_action"]
    assert war.refused(study, waive=["daily_life.study"]).rule == "scenes.main_action"
    war.do(study, waive=rules)


def test_a_waived_price_is_still_paid_and_leaves_a_debt(war):
    war.give("seoyeon", merit=2)
    war.do("buy_item", actor="seoyeon", item="cat_claw", waive=["items.cat_claw"])
    assert (war["seoyeon"]["merit"], war["seoyeon"]["items"]) == (2 - 5, {"cat_claw": 1})


def test_a_sheets_rule_may_be_waived(war):
    war.do(servant("giant", stats=stats(endurance="A")), waive=["servants.stat_points"])
    assert war["giant"]["hp"] == 50 + 10 * 5


@pytest.mark.parametrize(
    ("action", "rule"),
    [
        ({"type": "rest", "actor": "nobody"}, "cast.known"),
        ({"type": "add_npc", "id": "azure"}, "cast.unique"),
        ({"type": "dissolve_contract", "actor": "florist"}, "cast.role"),
        (battle(winner="violet"), "battle.report"),
    ],
)
def test_what_cannot_stand_cannot_be_waived(war, action, rule):
    refusal = war.refused(action, waive=[rule])
    assert (refusal.rule, refusal.waivable) == (rule, False)


def test_waiving_an_unknown_rule_is_refused_with_the_nearest_one(war):
    refusal = war.refused("rest", actor="azure", waive=["scenes.main_acton"])
    assert (refusal.code, refusal.params["nearest"]) == ("unknown_rule", "scenes.main_action")
