"""The console as its users see it, in Chromium."""

import re
import time

import pytest
from playwright.sync_api import expect
from ruamel.yaml import YAML

from tests.support.pages import enter, field, follow, press
from tests.support.server import ROOT, Server

PHONE = 375
HTML = "<img src=x onerror=alert(1)><b>Mina</b>"
STATS = ("strength", "endurance", "agility", "mana", "luck")
SAMPLE_DUEL = ROOT / "api/demo/misty-lake.yaml"


def choose_action(page, kind):
    follow(page, "Record an action")
    with page.expect_navigation():
        page.locator(f'main a[href$="/actions/{kind}"]').click()


def record(page, kind, **values):
    choose_action(page, kind)
    enter(page, values)
    press(page, "Record")
    assert re.search(r"/journal/\d+$", page.url), page.locator(".error").all_inner_texts()


def balance(page, character, account):
    return page.locator(f'main a[href*="/characters/{character}/{account}"]')


def assert_fits_and_stays_text(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    expect(page.locator("img")).to_have_count(0)


def add_team(gm, master, name, servant):
    record(gm, "add_master", id=master, name=name)
    choose_action(gm, "add_servant")
    enter(gm, {f"stats/{stat}": "C" for stat in STATS} | {"stats/luck": "A"})
    expect(gm.locator("#bill")).to_contain_text(f"{4 * 3 + 5} / {5 * 3}")
    enter(gm, {"stats/luck": "C"})
    expect(gm.locator("#bill")).to_contain_text(f"{5 * 3} / {5 * 3}")
    enter(gm, {"id": servant, "class": "saber", "true_name": f"Sir {servant}", "master": master})
    press(gm, "Record")
    expect(gm).to_have_url(re.compile(r"/journal/\d+$"))


def invite(gm, name, characters):
    follow(gm, "Manage")
    for character in characters:
        gm.locator(f'[name="seat/{character}"]').fill(name)
    press(gm, "Seat them and make their links")
    return gm.locator("[data-show] pre").inner_text()


def test_a_war_from_its_creation_to_a_changed_rule(server, sign_in):
    gm = sign_in(server.admin)
    enter(gm, {"name": f"War of {HTML}", "rules": "grail-cards"}, "create")
    press(gm, "Create")
    record(gm, "add_region", id="bridge", name="The bridge")
    add_team(gm, "mina", HTML, "azure")
    add_team(gm, "jun", "Jun", "crimson")
    record(gm, "start_scene", phase="night")
    follow(gm, "Scene")
    press(gm, "Publish")

    mina = sign_in(invite(gm, HTML, ["mina", "azure"]), PHONE)
    jun = sign_in(invite(gm, "Jun", ["jun", "crimson"]), PHONE)
    expect(mina.get_by_role("heading", name=f"Orders for {HTML}")).to_be_visible()
    orders = mina.locator("#form-orders-mina")
    enter(mina, {"text": "I search the bridge."}, "orders-mina")
    field(mina, "/actions@type", "orders-mina").select_option("scout")
    orders.get_by_role("button", name="Add: Actions").click()
    enter(mina, {"actions/0/region": "bridge"}, "orders-mina")
    assert_fits_and_stays_text(mina)
    press(mina, "Declare", orders)
    enter(jun, {"text": f"I wait for {HTML}."}, "orders-jun")
    press(jun, "Declare", jun.locator("#form-orders-jun"))
    for player in (mina, jun):
        expect(player.get_by_text("Declared:")).to_be_visible()
        assert_fits_and_stays_text(player)

    follow(gm, "Scene")
    expect(gm.locator("#declared")).to_contain_text("I search the bridge.")
    expect(gm.locator("#declared")).to_contain_text(f"I wait for {HTML}.")
    press(gm, "Close the declarations")
    gm.locator('#form-draft [name="/actions/0/found"][value="jun"]').check()
    press(gm, "Preview")
    expect(gm.locator(".preview")).to_contain_text("+1")
    press(gm, "Record")
    experience = balance(mina, "mina", "exp")
    expect(experience).to_have_text("0")
    gm.locator("#public_note").fill("Fog lies on the river.")
    press(gm, "Publish")
    assert_fits_and_stays_text(gm)
    expect(mina.locator("#own")).to_contain_text("Fog lies on the river.")
    expect(experience).to_have_text("1")  # scouting that gains intel earns 1

    experience.click()
    follow(mina, "Raise a dispute")
    enter(mina, {"claim": "I found nobody."}, "claim")
    press(mina, "Raise a dispute")
    assert_fits_and_stays_text(mina)

    follow(gm, "Disputes")
    gm.locator("article h3 a").click()
    expect(gm.locator("blockquote")).to_have_text("I found nobody.")
    dispute = gm.url
    gm.locator('main a[href*="/journal/"]').first.click()
    gm.locator('a[href$="/amend"]').click()
    gm.locator('[name="/action/found"][value="jun"]').uncheck()
    enter(gm, {"reason": "Jun was not there"})
    expect(gm.get_by_role("button", name="Confirm")).to_have_count(0)
    press(gm, "See the difference")
    change = gm.locator(".preview tr", has_text=re.compile("exp", re.I))
    expect(change.locator("td")).to_have_text([HTML, re.compile("exp", re.I), "1", "0"])
    press(gm, "Confirm")
    gm.goto(dispute)
    enter(gm, {"ruling": "Upheld."}, "ruling")
    gm.get_by_label("Jun was not there").check()
    press(gm, "Close with this ruling")
    expect(gm.locator("blockquote").last).to_have_text("Upheld.")

    follow(gm, "Rules")
    rule = gm.get_by_role("link", name="servants.stat_points", include_hidden=True)
    gm.locator("details", has=rule).locator("summary").click()
    rule.click()
    expect(field(gm, "/value")).to_have_value("15")
    enter(gm, {"value": 17, "reason": "Stronger heroes"})
    press(gm, "See the difference")
    press(gm, "Confirm")
    choose_action(gm, "add_servant")
    enter(gm, {f"stats/{stat}": "C" for stat in STATS})
    expect(gm.locator("#bill")).to_contain_text(f"{5 * 3} / 17")

    follow(gm, "Scene")
    press(gm, "Publish")
    mina.reload()
    expect(mina.locator("blockquote").last).to_have_text("Upheld.")
    follow(mina, "My page")
    expect(experience).to_have_text("0")
    for tab in ("Table", "Journal", "Manage"):
        follow(gm, tab)
        expect(gm.locator("main")).to_contain_text(HTML)
        assert_fits_and_stays_text(gm)


def test_a_refusal_stands_beside_its_field_and_keeps_what_was_typed(gm, sign_in):
    page = sign_in(gm.token)
    choose_action(page, "add_region")
    enter(page, {"notes": "Two\nlines"})
    press(page, "Record")
    expect(field(page, "/name")).to_have_attribute("aria-invalid", "true")
    expect(field(page, "/name")).to_be_focused()
    expect(field(page, "/notes")).to_have_value("Two\nlines")
    enter(page, {"name": HTML})
    press(page, "Record")
    expect(page).to_have_url(re.compile(r"/journal/\d+$"))


def test_an_imported_duel_has_a_deck_builder(server, sign_in, tmp_path):
    page = sign_in(server.admin)
    (broken := tmp_path / "broken.yaml").write_text("name: [")
    page.locator("#file").set_input_files(broken)
    expect(page.locator("#toast")).to_contain_text("broken.yaml:1")
    with page.expect_navigation():
        page.locator("#file").set_input_files(SAMPLE_DUEL)
    expect(page.locator("header")).to_contain_text("霧の湖の決闘")

    choose_action(page, "add_duelist")
    enter(page, {"stats/hit": 9, "stats/evade": 8, "stats/fate": 6, "stats/spirit": 7})
    if not field(page, "/cards/0/name").count():
        page.locator('[value="add /cards"]').click()
    card = {"name": "Lantern", "type": "normal", "hit": 20, "evade": 8, "hp": 12, "beauty": 9}
    enter(page, {f"cards/0/{key}": value for key, value in card.items()})
    expect(page.locator("#bill")).to_contain_text(f"{3 * (20 + 8 + 12 + 9)} / 150")


def test_the_slider_moves_through_history(gm, sign_in):
    merit = gm.state()["characters"]["seoyeon"]["merit"]
    gm.act("adjust", character="seoyeon", account="merit", amount=3, reason="A gift")
    follow(page := sign_in(gm.token), "Table")
    expect(balance(page, "seoyeon", "merit")).to_have_text(str(merit + 3))
    page.get_by_role("slider").press("ArrowLeft")
    expect(balance(page, "seoyeon", "merit")).to_have_text(str(merit))
    follow(page, "Now")
    expect(balance(page, "seoyeon", "merit")).to_have_text(str(merit + 3))


def test_the_language_follows_the_browser_until_it_is_switched(gm, sign_in):
    page = sign_in(gm.token, locale="ko-KR")
    page.locator('header a[href$="/actions"]').click()
    expect(page.locator('a[href$="/actions/rest"]')).to_have_text("휴식")
    follow(page, "日本語")
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    follow(page, "English")
    follow(page, "Journal")
    expect(page.locator("html")).to_have_attribute("lang", "en")


def test_serve_open_signs_the_operator_in(database, sign_in, tmp_path):
    opener, link = tmp_path / "browser", tmp_path / "link"
    opener.write_text(f'#!/bin/sh\necho "$1" > "{link}.part" && mv "{link}.part" "{link}"\n')
    opener.chmod(0o755)
    with Server(database, "--open", BROWSER=str(opener)) as server:
        deadline = time.monotonic() + 30
        while not link.exists():
            assert time.monotonic() < deadline, server.output
            time.sleep(0.05)
        address = link.read_text().strip()
        assert address.startswith(f"{server.url}/join#") and server.admin not in address
        page = sign_in(address)
        press(page, "Open the demo")
        follow(page, "Table")
        expect(page.get_by_role("heading", name="Standings")).to_be_visible()
        page.close()


# Posts a page's form as it was shown, with only a reason added, and asks for the difference.
PREVIEW_UNTOUCHED = """async (address) => {
    const { parse } = await import("/static/dom.js");
    const load = async (options) => parse(await (await fetch(address, options)).text());
    const body = new URLSearchParams(new FormData((await load()).querySelector("#form-action")));
    body.set("/reason", "No change");
    body.set("_do", "preview");
    const answer = await load({ method: "POST", body });
    const found = answer.querySelectorAll(".error, .preview td, .preview .note");
    return [...found].map((element) => element.textContent);
}"""


@pytest.mark.parametrize("sample", ["fuyuki", "misty-lake"])
def test_an_untouched_correction_changes_nothing(server, sign_in, sample):
    text = (ROOT / f"api/demo/{sample}.yaml").read_text(encoding="utf-8").replace("２０", "20")
    gm = server.create(YAML(typ="safe", pure=True).load(text))
    page = sign_in(gm.token)
    standing = [e for e in gm.events() if not (e.get("history_changed") or e.get("voided_by"))]
    paths = [f"journal/{event['seq']}/amend" for event in standing if event["seq"]]
    paths += [f"rules/{r['id']}" for r in gm.get("/rules")["rules"] if r.get("value") is not None]
    found = {path: page.evaluate(PREVIEW_UNTOUCHED, f"/c/{gm.id}/{path}") for path in paths}
    assert {path: lines for path, lines in found.items() if lines} == {}
