"""A dispute from the player's claim to the published ruling."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import (
    assert_accessible,
    assert_fits,
    assert_in_view,
    enter,
    follow,
    press,
    said,
    settle,
)

CLAIM = {"claim": "It was at the temple", "character": "violet", "account": "secrecy"}
FIX = {"target": "noon", "patch": {"region": "temple"}, "reason": "Wrong region"}


def lose(gm, amount):
    gm.act("adjust", character="violet", account="secrecy", amount=-amount, reason="A fine")


@pytest.mark.both_databases
def test_the_gm_amends_rules_and_publishes_and_the_player_gets_both_at_once(gm, visit):
    player = visit(gm.seat("violet"), "/characters/violet/secrecy", width=375)
    follow(player, "Raise a dispute")
    enter(player, {"claim": CLAIM["claim"]}, "claim")
    press(player, "Raise a dispute", sure=True)
    gm.act("feed", actor="violet", region="market", victims=1)  # later play

    page = visit(gm, "/disputes")
    follow(page, "보랏빛 마녀 · secrecy")
    page.get_by_role("textbox", name="Ruling").fill("Upheld.")
    follow(page, "#46 Amend")
    enter(page, {"action/region": "temple", "reason": "Wrong region"})
    press(page, "See the difference")
    press(page, "Confirm")
    expect(page.locator("#proposal .outcome")).to_contain_text("96 → 161")
    expect(page.get_by_role("textbox", name="Ruling")).to_have_value("Upheld.")
    expect(page.locator("#verdict")).to_contain_text("also publishes other entries: 1")
    assert_accessible(page)
    press(page, "Rule now, publish later", sure=True)
    expect(said(page)).to_contain_text("with the next publication")

    settle(player)
    expect(player.locator("#ruling")).to_contain_text("will appear here")
    assert "Upheld" not in player.content()
    press(page, "Publish now", sure=True)
    expect(page.locator("#publish")).to_have_count(0)
    settle(player)
    expect(player.locator("#ruling blockquote")).to_have_text("Upheld.")
    expect(player.locator("#ruling .outcome")).to_contain_text("96 → 161")
    assert_in_view(player.locator("#ruling .outcome"))
    expect(player.locator("#after h3").last).to_contain_text("→ 161")
    assert_fits(player)
    assert_accessible(player)


def test_a_ruling_is_for_the_numbers_that_were_shown(gm, visit):
    player = gm.seat("violet")
    path = f"/disputes/{player.post('/disputes', CLAIM)['id']}"
    lose(gm, 6)
    page = visit(gm, path)
    outcome = page.locator("#proposal .outcome")
    expect(outcome).to_contain_text("96 → 90")
    page.get_by_role("textbox", name="Ruling").fill("Upheld.")
    page.get_by_label("This has nothing to do with the dispute").check()
    expect(outcome).to_contain_text("Nothing has been corrected")

    gm.act("amend", **FIX)
    press(page, "Give this ruling", sure=True)
    assert_in_view(page.get_by_role("alert"))
    expect(outcome).to_contain_text("96 → 161")
    assert gm.get(path)["status"] == "open"
    press(page, "Rule and publish", sure=True)
    expect(said(page)).to_contain_text("players can see it")
    assert [(c["before"], c["after"]) for c in player.get(path)["outcome"]] == [(96, 161)]


def test_the_list_tells_disputes_apart_and_holds_back_a_bots_ruling(gm, visit):
    player = gm.seat("violet", name="민지")
    events = [e for e in player.events() if (e.get("action") or {}).get("type") == "battle"]
    for event in events:
        player.post("/disputes", {"claim": "틀렸습니다", "target": event["id"]})
    path = f"/disputes/{player.post('/disputes', CLAIM | {'claim': '산사였습니다'})['id']}"
    gm.act("amend", **FIX | {"reason": "지역 착오"})
    gm.post(f"{path}/close", {"ruling": "인정합니다"}, 200)

    page = visit(player, "/disputes", width=375, locale="ko-KR")
    expect(page.locator("#disputes h3")).to_have_text(
        [
            "보랏빛 마녀 · 신비은닉도 판정 대기",
            "장면 6 · 전투 · 산사 판정 대기",
            "장면 5 · 전투 · 상점가 판정 대기",
        ]
    )
    assert "인정합니다" not in page.content()

    page = visit(gm, "/disputes", locale="ko-KR")
    expect(page.locator("#disputes h3").last).to_contain_text("판정함, 미공개")
    visit(gm, f"{path}?for=gm", locale="ko-KR")
    text = page.locator("main").text_content()
    assert "96 → 161" in page.locator("pre").inner_text()
    assert re.findall(r"\S*[a-z]{2}\S*|\d-\d\dT", text.replace("Élise Moreau", "")) == []
