"""Amending and changing rules in Chromium."""

import re

from playwright.sync_api import expect

from tests.support.hosting import WAR
from tests.support.pages import enter, field, follow, press


def confirm(page, **values):
    enter(page, {"reason": "r"} | values)
    press(page, "See the difference")
    press(page, "Confirm")


def test_two_gms_who_amend_different_fields_do_not_undo_each_other(gm, visit):
    second = gm.using(gm.post("/tokens", {"name": "second", "role": "gm"})["token"])
    one, other = (visit(each, "/journal/46/amend") for each in (gm, second))
    confirm(one, **{"action/region": "temple"})
    confirm(other, **{"action/turns": 20})
    events = gm.events()
    assert [event["action"]["patch"] for event in events[-2:]] == [
        {"region": "temple"},
        {"turns": 20},
    ]
    assert events[46]["amended_action"] == events[46]["action"] | {"region": "temple", "turns": 20}


def test_a_rule_is_changed_emptied_and_set_back(gm, visit):
    page = visit(gm, "/rules/contracts.upkeep")
    confirm(page, value=8, scope="from_now")
    expect(page.locator("main")).to_contain_text(": 5 → 8")
    page = visit(gm, "/rules/secrecy.recovery")
    enter(page, {"reason": "r", "value": 10})
    press(page, "See the difference")
    expect(page.locator(".preview tr:has(td + td)")).to_have_count(3)  # Crimson, the rule, a head
    press(page, "Confirm")
    confirm(visit(gm, "/rules/secrecy.recovery"), value=20)
    confirm(page := visit(gm, "/rules/daily_life.study"), **{"value/background": ""})
    assert gm.events()[-1]["action"]["changes"] == {"daily_life": {"study": {"background": None}}}
    confirm(visit(gm, "/rules/items.cat_claw"))
    basis = {rule["id"]: rule["basis"] for rule in gm.get("/rules")["rules"]}
    assert [basis[r] for r in ("secrecy.recovery", "items.cat_claw", "daily_life.study")] == [
        *("source", "source", "house")
    ]
    follow(page, "Rules")
    expect(page.locator("#changes")).to_contain_text(re.compile(r"20 secrecy.*: 10 → 20"))


def test_a_dossier_typed_only_at_high_grades_stays_there(server, visit):
    gm = server.create(WAR | {"auto_publish": True})
    page = visit(gm, "/actions/add_master")
    enter(page, {"name": "Hidden"})
    hidden = field(page, "/id").input_value()
    page.get_by_text("More", exact=True).click()
    page.get_by_role("button", name="Add: Dossier").click()
    enter(page, {"dossier/0/key": "encounter", "dossier/0/value": "\n\n\nfourth\nfifth\n"})
    press(page, "Check it")
    expect(field(page, "/dossier/0/value")).to_have_value("\n\n\nfourth\nfifth")
    press(page, "Record")
    player, shown = gm.seat("seoyeon"), []
    for _ in range(5):
        intel = {"account": "intel", "subject": hidden, "track": "encounter", "amount": 1}
        gm.act("adjust", character="seoyeon", reason="r", **intel)
        shown.append(player.get(f"/characters/{hidden}").get("dossier", {}).get("encounter"))
    assert shown == [None, None, None, ["", "", "", "fourth"], ["", "", "", "fourth", "fifth"]]


def test_a_waiver_without_effect_is_said_so_on_the_entry(gm, visit):
    seq = gm.act("publish", waive=["secrecy.exposed"])["seq"]
    page = visit(gm, f"/journal/{seq}")
    expect(page.locator("main")).to_contain_text(re.compile(r"Waiving “.*secrecy.*” had no effect"))
