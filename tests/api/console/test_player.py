"""A player's own page, in Chromium."""

import yaml
from playwright.sync_api import expect

from tests.support import ordering
from tests.support.browsing import console
from tests.support.driver import master, side
from tests.support.full_war import NAMES, full_war
from tests.support.order_form import add, declare, status
from tests.support.ordering import adjust, after, order, scout, war
from tests.support.pages import assert_accessible, assert_fits, follow, settle
from tests.support.server import ROOT

LAKE = (ROOT / "api/demo/misty-lake.yaml").read_text(encoding="utf-8").replace("２０", "20")


def height(page):
    return page.evaluate("document.documentElement.scrollHeight")


def test_a_full_war_fits_a_phone_and_the_usual_order_takes_three_taps(server, sign_in):
    gm = server.create(full_war())
    gm.act("disclose", to=["seoyeon"], text="까마귀 한 마리가 당신을 지켜봅니다.")
    gm.put("/scenes/20/deadline", {"deadline": after(hours=5)})
    gm.act("publish")
    page = sign_in(gm.seat("seoyeon").token, width=375, locale="ko-KR")
    assert height(page) <= 2_500
    assert_fits(page)
    assert_accessible(page)
    expect(page.locator("#task-orders")).to_be_in_viewport()
    expect(page.get_by_text("까마귀 한 마리")).to_be_in_viewport()

    page.get_by_role("radio", name="정찰", exact=True).check()
    page.locator(".asks:visible select").first.select_option(label="후유키 대교")
    declare(page, "지시 제출")
    expect(status(page, "seoyeon")).to_contain_text("정찰 · 후유키 대교")
    assert height(page) <= 2_100

    # One who plays both has both in the form.
    page.goto(f"{server.url}/join#{gm.seat('minjun', 'crimson').token}")
    expect(page.locator(".order-part > legend")).to_have_text([NAMES["minjun"], NAMES["crimson"]])
    page.get_by_text("지시 작성").click()
    assert height(page) <= 2_100
    assert_fits(page)


def test_what_is_new_comes_first_and_earlier_scenes_stay_within_reach(server, sign_in):
    crimson = {"appearance": "A red cloak", "dossier": {"encounter": ["Tall", "Left-handed"]}}
    known = adjust("seoyeon", "intel", 3, subject="crimson", track="encounter")
    rumors = adjust("seoyeon", "intel", 1, subject="crimson", track="rumor")
    gm = server.create(war(known, rumors, crimson=crimson))
    gm.act("disclose", to=["seoyeon"], text="A <b>crow</b> watches.")
    gm.act("publish")
    seat = gm.seat("seoyeon")
    order(seat, "seoyeon", scout("temple"))
    line = ordering.line_of(ordering.draft(gm), "seoyeon")["id"]
    ordering.finish(gm, edits=[{"line": line, "reject": "The temple is sealed."}])
    claim = seat.post("/disputes", {"claim": "Why?", "character": "seoyeon", "account": "merit"})
    mended = gm.post("/actions", adjust("seoyeon", "merit", 4))["seq"]
    gm.post(f"/disputes/{claim['id']}/close", {"ruling": "Owed.", "corrections": [mended]}, 200)
    page = sign_in(seat.token, width=375)

    news = page.locator("#news")
    expect(news).to_contain_text("A <b>crow</b> watches.")
    expect(news.locator(".refuse_order")).to_contain_text("The temple is sealed.")
    expect(news).to_contain_text("azure rests.")
    expect(news).not_to_contain_text("Owed.")  # not before its number
    figures = page.locator("#member-seoyeon .figures")
    expect(figures.locator(".luck dd")).to_have_text("3/3")
    expect(figures.locator(".conviction dd")).to_have_text("3/3")

    # Intel of 3 and 1 is grade 3.
    dossier = page.locator("#dossier-crimson")
    expect(dossier.locator(".grade")).to_have_text("Grade 3")
    expect(dossier.locator("dd").nth(0)).to_contain_text("A red cloak")
    expect(dossier.locator("dd").nth(1)).to_contain_text("Left-handed")
    expect(page.locator("main")).not_to_contain_text("Jumong")

    gm.act("reveal_name", actor="crimson", to="azure")
    gm.act("publish")
    gm.post("/battles", {"region": "bridge", "sides": [side("azure / seoyeon"), side("violet")]})
    sheet = seat.post("/submissions", master("twin"))
    gm.post(f"/submissions/{sheet['id']}/return", {"version": 1, "reason": "One is enough."}, 200)
    settle(page)
    expect(dossier.locator("summary")).to_contain_text("True Name: Jumong")
    expect(news).to_contain_text("Owed.")
    expect(news).to_contain_text("0 → 4")
    expect(page.locator("#tasks")).to_contain_text("sent your sheet back: One is enough.")
    expect(page.locator("#tasks").get_by_role("link", name="To the battle")).to_be_visible()

    ordering.finish(gm, despite_battles=True)
    settle(page)
    expect(news).not_to_contain_text("crow")
    follow(page, "The story so far →")
    expect(page.locator("#messages")).to_contain_text("A <b>crow</b> watches.")
    follow(page, "1")
    expect(page.locator("#story")).to_contain_text("The temple is sealed.")
    expect(page.locator("#orders")).to_contain_text("Scout · temple")
    assert_accessible(page)
    follow(page, "Raise a dispute")
    expect(page.locator("textarea")).to_be_visible()


def test_the_page_says_where_a_player_stands_from_no_character_to_the_ending(server, sign_in):
    gm = server.create(war())
    gm.act("publish")
    seat = gm.seat(name="Mina")
    page = sign_in(seat.token, width=375)
    expect(page.locator("#tasks")).to_contain_text("You have no character yet")

    gm.patch(f"/players/{seat.player}", {"characters": ["elise"]})
    settle(page)
    expect(page.locator("#form-orders")).to_be_visible()

    gm.act("retire", character="elise", reason="r")
    gm.act("publish")
    settle(page)
    expect(page.locator("#situation")).to_contain_text("no orders to give")
    expect(page.locator("#form-orders, #tasks")).to_have_count(0)

    gm.act("end_campaign", winners=["seoyeon"], reveal=True)
    gm.act("publish")
    page.reload()
    expect(page.locator("#ending")).to_contain_text("Roland")
    expect(page.locator("#dossier-crimson summary")).to_contain_text("Jumong")
    assert_fits(page)
    assert_accessible(page)


def test_a_duelist_is_called_to_its_duel_and_grows_a_card(server, sign_in):
    lake = yaml.safe_load(LAKE)
    gm = server.create(lake | {"actions": lake["actions"][:3]})
    gm.act("publish")
    page = sign_in(gm.seat("akari").token, width=375)
    expect(page.locator("#tasks")).to_have_count(0)  # nobody has to give orders in this game

    add(page, "akari", "灯符「宵の提灯」", Beauty="10")
    declare(page)
    [declared] = gm.get("/scenes/1/declarations")["declarations"]
    card = {"name": "灯符「宵の提灯」", "type": "normal", "hit": 20, "evade": 8, "hp": 12}
    assert declared["actions"][0]["card"] == card | {"beauty": 10}

    gm.post("/actions", lake["actions"][3])
    gm.act("publish")
    settle(page)
    expect(page.locator("#task-duel")).to_contain_text("The duel waits for 提灯の灯里.")
    assert_fits(page)


def test_a_rule_change_is_news_once_it_is_published(gm):
    with console(gm.server, gm.seat("seoyeon").token) as client:
        gm.act("change_rules", changes={"contracts": {"upkeep": 4}}, scope="from_now", reason="r")
        assert "rules have been changed" not in client.get(f"/c/{gm.id}").text
        gm.act("publish")
        assert "rules have been changed" in client.get(f"/c/{gm.id}").text
