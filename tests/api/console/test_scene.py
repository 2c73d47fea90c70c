"""The GM's scene page in Chromium: what is booked is what was seen."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import ordering
from tests.support.driver import cast
from tests.support.pages import (
    answered,
    assert_accessible,
    assert_fits,
    assert_in_view,
    enter,
    field,
    follow,
    press,
    said,
    settle,
    worded,
)

GUARD = {"type": "command_spell", "kind": "guard"}
FINISH = "Finish the scene"


def scout(region):
    return {"type": "scout", "region": region}


@pytest.fixture
def war(server):
    actions = [*cast(azure={}, crimson={}), {"type": "start_scene", "phase": "night"}]
    return server.create({"name": "War", "rules": "grail-cards", "actions": actions})


def master_of(war, servant):
    return war.state()["characters"][servant]["partner"]


def order(war, character, *actions, scene=1, **more):
    body = {"actions": [action | {"actor": character} for action in actions]} | more
    war.put(f"/scenes/{scene}/declarations/{character}", body)


def recorded(war, kind):
    return [e["action"] for e in war.events() if e["action"]["type"] == kind]


def freeze(page):
    """As a tab is that has not heard of the latest change."""
    page.route(
        "**/c/**", lambda r: r.abort() if "x-live-update" in r.request.headers else r.fallback()
    )


def open_line(page, text):
    line = page.locator(".draft-line", has=page.locator("summary", has_text=text)).first
    line.locator("summary").first.click()
    return page.locator(f"#{line.get_attribute('id')}")


@pytest.mark.both_databases
def test_a_stale_tab_books_nothing_and_the_present_orders_are_booked_once(war, sign_in):
    master = master_of(war, "azure")
    order(war, master, GUARD)
    order(war, "crimson", scout("bridge"))
    page = sign_in(war.token)
    second = page.context.new_page()
    second.goto(page.url)
    freeze(page), freeze(second)

    war.delete("/scenes/1/declarations/crimson")
    enter(page, {"public_note": "Fog."}, "finish")
    press(page, FINISH, sure=True)
    assert_in_view(page.locator("#form-finish .error"))
    assert war.state()["scene"]["number"] == 1
    expect(page.locator("#draft h3", has_text=re.compile("bridge", re.I))).to_have_count(0)
    expect(field(page, "/public_note", "finish")).to_have_value("Fog.")

    press(page, FINISH, sure=True)
    expect(page.locator("h1")).to_contain_text("Scene 2")
    expect(field(page, "/public_note", "finish")).to_have_value("")
    order(war, "crimson", scout("bridge"), scene=2)
    press(second, FINISH, sure=True)
    expect(second.locator("#form-finish .error")).to_contain_text("Scene 1")
    page.reload()
    assert war.state()["scene"]["number"] == 2
    assert war.state()["characters"][master]["command_spells"] == 3 - 1
    assert recorded(war, "scout") == []

    follow(page, "Texts of scene 1")
    expect(page.locator("#public")).to_contain_text("Fog.")
    page.goto(f"{war.server.url}/c/{war.id}/scene?format=bbcode&max_length=100")
    expect(page.locator("#private")).to_contain_text(re.compile(r"\(2/\d+\)"))
    follow(page, "Scene")
    follow(page, "Earlier scenes' texts")
    expect(page.locator("#public pre").first).to_contain_text("[b]")
    assert_accessible(page)


def test_a_reported_battle_follows_the_spell_that_prepares_it(war, sign_in):
    war.act("adjust", character="azure", account="hp", amount=-10, reason="A wound")
    whole = war.get("/characters/azure")["max_hp"]
    order(war, master_of(war, "azure"), GUARD)
    order(war, "azure", scout("bridge"), stance="fight")
    order(war, "crimson", scout("bridge"))
    page = sign_in(war.token, 375)
    encounter = page.locator("#encounter-bridge")
    encounter.get_by_text("Report a battle").click()
    encounter.get_by_role("button", name="Add: Blows").click()
    blow = {"from": "crimson", "to": "azure", "exchanges": 3, "hp_damage": 38}
    enter(page, {f"action/blows/0/{k}": v for k, v in blow.items()}, "battle-bridge")
    enter(page, {"action/turns": 3}, "battle-bridge")
    assert_fits(page), assert_accessible(page)
    press(page, "Add to the draft", encounter)
    assert_in_view(said(page))
    expect(encounter).to_have_count(0)
    press(page, FINISH, sure=True)
    assert war.state()["characters"]["azure"]["hp"] == whole + 20 - 38  # guarded, then hit


def test_edits_outlast_every_other_step_and_can_be_undone(war, sign_in):
    order(war, "azure", scout("bridge"))
    order(war, "crimson", scout("bridge"))
    order(war, master := master_of(war, "crimson"), text="I sleep in.")
    war.act("adjust", character="azure", account="merit", amount=1, reason="A gift")
    page = sign_in(war.token)
    line = open_line(page, re.compile(r"^\s*azure scout", re.I))
    found = line.locator('[name="/action/found"][value="crimson"]')
    found.uncheck()

    press(page, "Close now")
    expect(found).not_to_be_checked()
    press(page, "Undo", said(page))
    expect(page.locator("#clock")).to_contain_text("Taking orders")
    page.get_by_role("button", name="Publish now").click()
    expect(page.locator("#sure")).to_contain_text("The draft is not recorded by this")
    page.get_by_role("button", name="Cancel").click()
    assert recorded(war, "publish") == []
    press(page, "Publish now", sure=True)
    follow(page, "Rules")
    follow(page, "Scene")
    expect(found).not_to_be_checked()
    page.get_by_role("button", name=FINISH).click()
    assert_in_view(line.get_by_text("This has not been saved"))

    press(page, "Save", line)
    expect(line.locator("summary").first).to_contain_text("Edited")
    press(page, "Undo", said(page))
    expect(line.locator("summary").first).not_to_contain_text("Edited")
    line.locator("summary").first.click()
    found.uncheck()
    press(page, "Save", line)
    later = {"line": line.get_attribute("id").removeprefix("line-"), "patch": {"note": "Co-GM"}}
    war.post("/scenes/1/draft/edits", {"edits": [later]}, expect=200)
    said(page).get_by_role("button", name="Undo").click()
    expect(said(page)).to_contain_text(worded("stale_draft"))
    settle(page)

    prose = open_line(page, "I sleep in.")
    prose.get_by_label("Action", exact=True).select_option("rest")
    answered(page)
    press(page, "Save", prose)
    refused = open_line(page, re.compile(r"^\s*crimson scout", re.I))
    refused.get_by_text("Turn this order down").click()
    refused.get_by_label("Reason").fill("The bridge is closed to you.")
    press(page, "Turn it down", refused)
    press(page, FINISH, sure=True)
    assert [(a["actor"], a.get("found")) for a in recorded(war, "scout")] == [("azure", None)]
    assert any(a["actor"] == master and "declaration" in a for a in recorded(war, "rest"))
    assert [a["text"] for a in recorded(war, "refuse_order")] == ["The bridge is closed to you."]


def test_a_field_that_was_left_alone_keeps_following_the_orders(war, sign_in):
    order(war, "azure", scout("bridge"))
    page = sign_in(war.token)
    line = open_line(page, re.compile("scout", re.I))
    line.get_by_text("More", exact=True).click()
    line.locator('[name="/action/note"]').fill("Slowly")
    order(war, "crimson", scout("bridge"))
    expect(page.locator("#encounter-bridge")).to_be_visible()
    press(page, "Save", line)
    (edited,) = (each for each in war.get("/scenes/1/draft")["lines"] if each.get("edited"))
    assert (edited["action"]["note"], edited["action"]["found"]) == ("Slowly", ["crimson"])

    line.locator("summary").first.click()
    line.locator('[name="/action/note"]').fill("Quickly")
    war.delete("/scenes/1/declarations/azure")
    settle(page)
    expect(page.locator('[data-notice="form_gone"]')).to_be_visible()
    expect(page.locator('form:has([data-notice]) [name="/action/note"]')).to_have_value("Quickly")
    expect(page.locator("#agenda")).to_contain_text("this edit will not be recorded")
    page.get_by_role("button", name="Discard what I typed").click()
    expect(page.locator("[data-husk]")).to_have_count(0)


def test_a_clash_is_played_by_its_players_and_a_deadline_is_picked(war, sign_in):
    order(war, "azure", scout("bridge"), stance="fight")
    order(war, "crimson", scout("bridge"))
    war.put("/schedule", {"time_zone": "Asia/Seoul"})
    page = sign_in(war.token, timezone="Asia/Seoul")
    page.get_by_text("Move the deadline").click()
    enter(page, {"deadline": "2099-03-01T21:00"}, "deadline")
    press(page, "Save", page.locator("#deadline"))
    expect(page.locator("#clock time")).to_have_text("Sun 1 Mar 2099, 21:00 (KST)")
    assert war.get("/scenes/1/declarations")["deadline"] == "2099-03-01T21:00:00+09:00"
    press(page, "Undo", said(page))
    assert war.get("/scenes/1/declarations")["deadline"] is None

    war.act("adjust", character="azure", account="merit", amount=1, reason="Seen")
    expect(page.locator("#publish")).to_be_visible()
    freeze(page)
    war.act("adjust", character="azure", account="merit", amount=1, reason="Not seen")
    page.get_by_role("button", name="Publish now").click()
    page.locator('#sure [value="yes"]').click()
    expect(said(page)).to_contain_text(worded("more_to_publish"))
    page.unroute("**/c/**")

    press(page, "Let them play it")
    expect(page.locator("#agenda")).to_contain_text("The battle is in the draft")
    press(page, "Record and open the battles", sure=True)
    expect(page.locator(".recorded .sentence").first).to_contain_text(re.compile("crimson", re.I))
    expect(page.get_by_role("link", name="Go to the battle")).to_be_visible()
    press(page, FINISH, sure=True)
    assert_in_view(page.locator("#form-finish .error"))
    page.get_by_label("Go on, although").check()
    press(page, FINISH, sure=True)
    expect(page.locator("h1")).to_contain_text("Scene 2")


@pytest.mark.parametrize("is_proposed", [True, False])
@pytest.mark.parametrize("rules", ["grail-cards", "grail-dice"])
def test_a_drafted_battle_plays_by_itself_if_it_has_cards(server, visit, rules, is_proposed):
    gm = server.create(ordering.war(rules=rules))
    for key in ("azure", "crimson"):
        ordering.order(gm, key, ordering.scout("bridge"), stance="fight")
    if is_proposed:
        press(page := visit(gm, "/scene"), "Let them play it")
    else:
        page = visit(gm, "/battles?region=bridge")
        for side, servant in enumerate(("azure", "crimson"), 1):
            page.get_by_label(f"Side of {servant}").select_option(index=side)
        press(page, "Open a battle")
        press(page, "Add to the draft")
    press(page, "Record and open the battles", sure=True)
    expect(page.get_by_role("link", name="Go to the battle")).to_be_visible()
    [battle] = gm.get("/battles")["battles"]
    assert gm.get(f"/battles/{battle['id']}")["auto_play"] == (rules == "grail-cards")


def test_a_new_war_is_guided_to_its_first_scene(server, sign_in):
    war = server.create({"name": "New", "rules": "grail-complete"})
    page = sign_in(war.token, 375, "ko-KR", timezone="Asia/Seoul")
    assert_fits(page), assert_accessible(page)
    press(page, "준비된 지도 쓰기")
    press(page, "되돌리기", said(page))
    assert war.get("")["regions"] == []
    (stale := page.context.new_page()).goto(page.url)
    freeze(stale)
    press(page, "준비된 지도 쓰기")
    stale.get_by_role("button", name="준비된 지도 쓰기").click()
    expect(said(stale)).to_contain_text(worded("has_map", "ko"))
    regions = {region["name"]: region for region in war.get("")["regions"]}
    assert len(regions) == 12 and regions["상점가"]["id"] in regions["대교"]["adjacent"]

    enter(page, {"length_minutes": "1440", "time_of_day": "21:00"}, "habits")
    page.get_by_role("button", name="첫 장면 시작").click()
    assert_in_view(page.locator('#habits [data-notice="unsent"]'))
    press(page, "저장", page.locator("#habits"))
    for tab in (page, stale):
        press(tab, "첫 장면 시작", sure=True)
    assert war.state()["scene"] == {"number": 1, "day": 1, "phase": "day"}
    expect(page.locator("#clock time")).to_contain_text("21:00 (KST)")

    page.goto(f"{page.url}?as={war.post('/players', {'name': '민지'})['id']}".replace("/scene", ""))
    follow(page, "지도")
    expect(page.locator(".place")).to_have_count(12)
    assert_fits(page), assert_accessible(page)


def test_a_battle_that_is_recorded_by_hand_is_offered_its_place_in_the_draft(war, sign_in):
    whole = war.get("/characters/azure")["max_hp"]
    order(war, master_of(war, "azure"), GUARD)
    page = sign_in(war.token)
    page.goto(f"{page.url}/actions/battle?region=bridge")
    for n, servant in enumerate(("azure", "crimson")):
        page.locator(f'[name="/sides/{n}/front"][value="{servant}"]').check()
    page.get_by_role("button", name="Add: Blows").click()
    blow = {"from": "crimson", "to": "azure", "exchanges": 3, "hp_damage": 38}
    enter(page, {f"blows/0/{key}": value for key, value in blow.items()} | {"turns": 3})
    press(page, "Record")
    expect(page.locator(".preview")).to_contain_text("comes before the orders")
    press(page, "Add to the draft")
    press(page, FINISH, sure=True)
    assert war.state()["characters"]["azure"]["hp"] == whole + 20 - 38


def test_a_double_click_presses_once_and_a_late_undo_abandons_no_battle(war, sign_in):
    page = sign_in(war.token)
    enter(page, {"public_note": "Fog."}, "finish")
    close = page.get_by_role("button", name="Close now")
    close.scroll_into_view_if_needed()
    close.dblclick(delay=120)
    expect(page.get_by_role("button", name="Reopen")).to_be_visible()
    answered(page)
    assert not war.get("/scenes/1/declarations")["open"]
    expect(field(page, "/public_note", "finish")).to_have_value("Fog.")

    war.post("/scenes/1/reopen", expect=200)
    order(war, master_of(war, "azure"), GUARD)
    page.goto(f"{war.server.url}/c/{war.id}/battles?region=bridge")
    for side, servant in enumerate(("azure", "crimson"), 1):
        page.get_by_label(f"Side of {servant}").select_option(index=side)
    press(page, "Open a battle")
    assert_in_view(page.get_by_text("fought without them"))
    press(page, "Open it now anyway")
    (battle,) = war.get("/battles")["battles"]
    war.put(f"/battles/{battle['id']}/cards/azure", {"plays": [{"card": "normal"}]})
    said(page).get_by_role("button", name="Undo").click()
    expect(said(page)).to_contain_text(worded("battle_begun"))


def test_a_form_that_was_opened_in_the_scene_before_is_not_booked_unseen(war, sign_in):
    page = sign_in(war.token)
    page.goto(f"{page.url}/actions/rest?actor=azure")
    war.act("start_scene", phase="day")
    press(page, "Record")
    expect(page.get_by_role("alert")).to_contain_text("Another scene has begun")
    assert recorded(war, "rest") == []
    press(page, "Record")
    assert len(recorded(war, "rest")) == 1
