"""Giving funds and items, and what the GM awards for a mission."""

import pytest

from tests.support.driver import War, overlay
from tests.support.recasting import seen

MISSION = {"type": "daily_life", "actor": "seoyeon", "activity": "mission"}


def gift(to, amount=1, item=None, actor="seoyeon"):
    what = {"account": "items", "item": item} if item else {"account": "funds"}
    return {"type": "give", "actor": actor, "to": to, "amount": amount, **what}


def rich(rules="grail-cards"):
    war = War.at("night", rules=rules, seoyeon={"groups": ["church"]})
    war.give("seoyeon", funds=5)
    war.give_item("seoyeon", "guard_charm", 2)
    return war


@pytest.fixture
def war():
    return rich()


def test_funds_pass_and_each_team_sees_only_its_own_side(war):
    result = war.do(gift("crimson", 3))
    assert result.changes("funds") == {"seoyeon": -3, "crimson": 3}
    for reader, posted in (("azure", "seoyeon"), ("minjun", "crimson")):
        event = seen(war, result, reader)
        assert event["action"] == gift("crimson", 3)
        assert [posting["character"] for posting in event["postings"]] == [posted]
    assert seen(war, result, "elise") is None


def test_an_item_goes_to_the_master_with_its_bonus(war):
    war.do(gift("crimson", 1, "guard_charm"))
    assert war["seoyeon"]["items"] == war["minjun"]["items"] == {"guard_charm": 1}
    assert [(war[s]["hp"], war[s]["max_hp"]) for s in ("azure", "crimson")] == [(90, 90)] * 2


def test_passing_a_charm_to_and_fro_heals_nobody_again(war):
    war.adjust("azure", "hp", -70)
    war.adjust("crimson", "hp", -70)
    for _ in range(3):
        war.do(gift("minjun", 1, "guard_charm"))
        war.do(gift("seoyeon", 1, "guard_charm", actor="minjun"))
    assert (war["azure"]["hp"], war["azure"]["max_hp"], war["crimson"]["hp"]) == (30, 100, 20)


@pytest.mark.parametrize(
    ("action", "code"),
    [
        (gift("minjun", 6), "not_enough"),
        (gift("minjun", 1, actor="azure"), "not_enough"),
        (gift("minjun", 3, "guard_charm"), "not_enough_of"),
        (gift("minjun", 1, "moon"), "unknown_item"),
        (gift("seoyeon"), "gift_to_self"),
        (gift("azure", 1, "guard_charm"), "gift_to_self"),
        (gift("florist"), "npc"),
        (gift("minjun") | {"account": "items"}, "missing_field"),
        (gift("minjun") | {"item": "guard_charm"}, "not_kept_by"),
    ],
)
def test_a_gift_is_of_what_the_giver_has_and_for_someone_else(war, action, code):
    assert war.refused(action).code == code


def test_house_rules_know_a_gifts_receiver_as_its_target():
    thanks = [{"post": "trust", "subject": "target", "amount": "action.amount"}]
    when = 'action.account == "funds" && target.role == "master"'
    war = rich(overlay(house={"thanks": {"on": "give", "when": when, "do": thanks}}))
    war.do(gift("minjun", 2))
    war.do(gift("violet", 2))
    assert war["seoyeon"]["trust"] == {"minjun": 5 + 2}


def test_a_house_rule_on_all_gains_does_not_mint_money_from_a_gift():
    double = {"when": "amount > 0", "change": {"account": "funds", "to": "amount * 2"}}
    toll = {"on": "give", "change": {"account": "funds", "to": "amount - 1"}}
    war = rich(overlay(house={"double": double, "toll": toll}))
    assert war.refused(gift("minjun", 5)).params["needs"] == 6
    assert war.do(gift("minjun", 2)).changes("funds") == {"seoyeon": -3, "minjun": 2}


def test_a_mission_pays_what_the_gm_awards(war):
    award = {"experience": 2, "자금": 3, "merit": 1, "item": "cat_claw"}
    result = war.do(MISSION, award=award)
    paid = {p["account"]: p["amount"] for p in result.postings if p["rule"] == "daily_life.award"}
    assert paid == {"experience": 2, "funds": 3, "merit": 1, "items": 1}
    assert war["seoyeon"]["max_combat"] == 3 + 1
    assert seen(war, result, "azure")["action"]["award"]["funds"] == 3


def test_an_award_comes_on_top_of_the_complete_rules_pay():
    result = rich("grail-complete").do(MISSION, award={"funds": 3})
    assert (result.change("seoyeon", "funds"), result.change("seoyeon", "experience")) == (3 + 1, 1)


def test_the_gm_may_state_a_missions_reward_as_that_of_any_activity(war):
    assert [
        p["amount"] for p in war.do(MISSION, reward="experience").posted("seoyeon", "experience")
    ] == [1]
    war.scene()
    war.do(MISSION, reward="item")
    assert war["seoyeon"]["items"]["box_tape"] == 1
    war.scene()
    war.give_intel("seoyeon", "crimson", encounter=1)
    war.do(MISSION, reward="rumor", subject="crimson", award={"funds": 1})
    assert war.intel("seoyeon", "crimson") == {"encounter": 1, "rumor": 1}


def test_only_a_mission_has_an_award_and_only_of_known_items(war):
    assert war.refused(MISSION, activity="work", award={"funds": 1}).code == "award_needs_mission"
    assert war.refused(MISSION, award={"item": "moon"}).pointer == "/award/item"
