"""Maxima and ranks are postings: they follow the rules in force, and can be explained."""

import pytest

from api.texts import labels
from domain.refusals import NotFoundError
from domain.wording import Words
from replays import ask, explain
from tests.support.driver import War

FULL = 80  # endurance C: 50 + 3 × 10


def from_now(war, **changes):
    return war.do("change_rules", scope="from_now", reason="a vote", changes=changes)


def hp(war):
    return war["azure"]["hp"], war["azure"]["max_hp"]


def postings(war, *question):
    present = war.journal.present
    explanation = explain(present, ask(present, *question), journal=war.journal)
    return [(posting["rule"], posting["amount"]) for posting in explanation["postings"]]


@pytest.fixture
def war():
    war = War.at("day", azure={"skills": {"bravery": "D"}})
    war.give_item("seoyeon", "life_charm")
    assert hp(war) == (FULL + 20, FULL + 20)
    return war


@pytest.mark.parametrize("bonus", [0, 5, 30])
def test_an_items_bonus_follows_the_rules_and_goes_with_the_item(war, bonus):
    change = from_now(war, items={"life_charm": {"max_hp": bonus}})
    assert hp(war) == (FULL + bonus, FULL + bonus)
    assert change.changes("hp") == {"azure": bonus - 20}
    war.do("sell_item", actor="seoyeon", item="life_charm")
    assert hp(war) == (FULL, FULL)


def test_an_item_that_the_rules_lose_gives_nothing(war):
    from_now(war, items={"amulet": {"price": 1, "max_hp": 7, "magic": 2}})
    war.give_item("seoyeon", "amulet")
    assert (hp(war), war["seoyeon"]["max_magic"]) == ((FULL + 27, FULL + 27), 3 + 2)
    from_now(war, items={"amulet": None})
    assert (hp(war), war["seoyeon"]["max_magic"]) == ((FULL + 20, FULL + 20), 3)


def test_a_lower_maximum_takes_only_what_is_above_it(war):
    war.give("azure", hp=-50)
    assert from_now(war, items={"life_charm": {"max_hp": 0}}).changes("hp") == {}
    assert hp(war) == (FULL + 20 - 50, FULL)


def test_a_maximum_is_explained(war):
    war.do("dissolve_contract", actor="azure")
    charm = "items.life_charm"
    assert postings(war, "azure", "max_hp") == [("servants.hp", FULL), (charm, 20), (charm, -20)]


def test_a_rank_is_explained(war):
    war.give("azure", experience=1000)
    war.do("spend_experience", actor="azure", upgrade="skill_rank", target="bravery")
    bought = [("servants.skill_points", 2), ("upgrades.servant.skill_rank", 1)]  # D, and then C
    assert postings(war, "azure", "skills", "bravery") == bought
    assert war.sheet("azure")["skills"]["bravery"] == "C"


def test_the_sheet_is_not_adjusted(war):
    adjustment = {"character": "azure", "account": "max_hp", "amount": 1, "reason": "a test"}
    assert war.refused("adjust", **adjustment).code == "unknown_choice"


@pytest.mark.parametrize(("character", "account"), [("seoyeon", "stats"), ("azure", "max_combat")])
def test_what_is_not_on_a_sheet_is_not_explained(war, character, account):
    with pytest.raises(NotFoundError) as caught:
        ask(war.journal.present, character, account)
    assert caught.value.refusals[0].code == "wrong_role"


@pytest.mark.parametrize(("subject", "label"), [("strength", "근력"), ("evade", "회피")])
def test_a_stat_of_either_game_has_its_term(subject, label):
    assert labels.subject_name("stats", subject, Words("ko")) == label
