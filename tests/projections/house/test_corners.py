"""Corners: a character that is only just coming in, several falls, and the reserve of work."""

import pytest

from projections.engine.house import book
from projections.games import resolve_rules
from tests.support.driver import War, master, overlay, servant, stats


def test_a_sheet_is_forbidden_by_the_character_that_it_would_make():
    ban = {"on": "add_servant", "when": 'who.class == "berserker" && who.hp > 0', "forbid": True}
    war = War.at("night", rules=overlay(house={"ban": ban}))
    assert war.refused(servant("beast", class_="berserker")).rule == "house.ban"
    war.do(servant("blade"))
    assert "blade" in war.state["characters"]


@pytest.mark.parametrize(
    ("sheet", "when"),
    [
        (servant("new", stats=stats(mana="B", luck="D")), "who.stats.mana == 4"),
        (master("new", stats={"luck": 7}), "who.stats.luck == 7"),
    ],
)
def test_an_opening_balance_is_altered_by_the_whole_sheet(sheet, when):
    rule = {"on": sheet["type"], "when": when, "change": {"account": "secrecy", "to": "amount - 5"}}
    war = War.at("night", rules=overlay(house={"known": rule}))
    war.do(sheet)
    assert (war["new"]["secrecy"], war["azure"]["secrecy"]) == (195, 200)


def test_a_rule_for_everyone_runs_for_each_fall():
    rule = {"on": "fall", "for": "everyone", "do": [{"post": "merit", "amount": 1}]}
    war = War.at("night", rules=overlay(house={"grail": rule}))
    war.fight(fallen=["azure", "crimson"])
    assert war["violet"]["merit"] == 2


def test_a_cost_after_a_draw_leaves_no_debt():
    tables = {"theft": {"rows": [{"do": [{"post": "funds", "amount": -2}]}]}}
    activities = {"trip": {"do": [{"draw": "theft"}, {"pay": "funds", "amount": 2}]}}
    war = War.at("night", rules=overlay(tables=tables, activities=activities))
    war.give("seoyeon", funds=2)
    war.do("perform", actor="seoyeon", activity="trip")
    assert war["seoyeon"]["funds"] == 0


def test_an_overlay_removes_a_house_entry_with_null():
    rules = resolve_rules({"extends": "grail-complete", "house": {"recovery": None}})
    assert "recovery" not in rules.house and "house.recovery" not in rules.basis


def test_work_beyond_the_reserve_is_skipped_until_quiet_actions_refill_it(monkeypatch):
    monkeypatch.setattr(book, "SHARE", 10)
    monkeypatch.setattr(book, "RESERVE", 50)
    rule = {"on": "publish", "do": [{"post": "funds", "amount": 1}] * 4}  # 6 x (1 + 4) steps
    war = War.at("night", rules=overlay(house={"alms": rule}))
    assert [len(war.do("publish").postings) for _ in range(4)] == [24, 24, 16, 8]
    for _ in range(3):
        war.give("azure", merit=1)
    assert not war.do("publish").told("house_exhausted")


def test_a_stated_default_is_no_other_entry():
    stated = resolve_rules(overlay(accounts={"fame": {"who": "ANYONE".lower()}}))
    assert stated.parameter("accounts.fame") == {}
