"""The console as its users see it, in Chromium."""

import re
import time

import pytest
from playwright.sync_api import expect
from ruamel.yaml import YAML

from tests.support.order_form import choose, declare, prose
from tests.support.pages import assert_fits, enter, field, follow, press
from tests.support.server import ROOT, Server

PHONE = 375
HTML = "<img src=x onerror=alert(1)><b>Mina</b>"
STATS = ("strength", "endurance", "agility", "mana", "luck")
SAMPLE_DUEL = ROOT / "api/demo/misty-lake.yaml"


def choose_action(page, kind):
    follow(page, "Record an action")
    with page.expect_navigation():
        page.locator(f'main a[href$="/actions/{kind}"]').click()


def balance(page, character, account):
    return page.locator(f'main a[href*="/characters/{character}/{account}"]')


def assert_fits_and_stays_text(page):
    assert_fits(page)
    expect(page.locator("main img")).to_have_count(0)


def add_team(gm, master, servant):
    """Returns the ids that were made."""
    follow(gm, "Add Master")
    enter(gm, {"name": master})
    made = [field(gm, "/id").input_value()]
    press(gm, "Record")
    follow(gm, "Add Servant")
    enter(gm, {f"stats/{stat}": "C" for stat in STATS} | {"stats/luck": "A"})
    expect(gm.locator("#bill")).to_contain_text(f"{4 * 3 + 5} / {5 * 3}")
    enter(gm, {"stats/luck": "C", "name": servant, "class": "saber", "master": made[0]})
    enter(gm, {"true_name": f"Sir {servant}"})
    made.append(field(gm, "/id").input_value())
    press(gm, "Record")
    expect(gm.locator("#cast")).to_contain_text(f"{master} and {servant}")
    return made


def invite(gm, name, characters):
    follow(gm, "Manage")
    for character in characters:
        gm.locator(f'[name="seat/{character}"]').fill(name)
    press(gm, "Seat them and make their links")
    return gm.locator("[data-show] pre").inner_text()


@pytest.mark.both_databases
def test_three_people_play_a_war_from_its_creation_to_its_second_scene(server, sign_in):
    gm = sign_in(server.admin)
    enter(gm, {"name": f"War of {HTML}", "rules": "grail-cards"}, "create")
    press(gm, "Create")
    press(gm, "Use the ready map")
    teams = add_team(gm, HTML, "Azure"), add_team(gm, "Jun", "Crimson")
    press(gm, "Start the first scene", sure=True)
    mina, jun = (
        sign_in(invite(gm, n, t), PHONE) for n, t in zip((HTML, "Jun"), teams, strict=True)
    )
    follow(gm, "Scene")

    for player, (master, _) in zip((mina, jun), teams, strict=True):
        choose(player, master, "Scout", Region="Great bridge")
        prose(player, master).fill(f"I look for {HTML}.")
        declare(player)
        assert_fits_and_stays_text(player)
    expect(gm.locator("#draft q")).to_have_text([f"I look for {HTML}."] * 2)
    expect(gm.locator("#agenda")).to_contain_text("meet")
    experience = balance(mina, teams[0][0], "exp")
    expect(experience).to_have_text("0")
    enter(gm, {"public_note": "Fog lies on the river."}, "finish")
    press(gm, "Finish the scene", sure=True)
    for player in (mina, jun):
        expect(player.locator("#news")).to_contain_text("Fog lies on the river.")
    expect(experience).to_have_text("1")  # scouting that gains intel earns 1
    assert "Sir Crimson" not in mina.content()

    experience.click()
    follow(mina, "Raise a dispute")
    enter(mina, {"claim": HTML}, "claim")
    press(mina, "Raise a dispute", sure=True)
    expect(gm.get_by_role("link", name="Settle it")).to_be_visible()
    assert_fits_and_stays_text(gm)
    for tab in ("Table", "Journal", "Disputes", "Manage"):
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


def test_the_language_follows_the_browser_until_it_is_switched(gm, sign_in):
    page = sign_in(gm.token, locale="ko-KR")
    page.locator('header a[href$="/actions"]').click()
    expect(page.locator('a[href$="/actions/rest"]')).to_have_accessible_name("휴식")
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
    # One rule for each shape of value, since the form follows from that.
    rules = [rule for rule in gm.get("/rules")["rules"] if rule.get("value") is not None]
    by_shape = {re.sub(r"\d+", "0", repr(rule["value"])): rule["id"] for rule in rules}
    paths += [f"rules/{rule}" for rule in by_shape.values()]
    found = {path: page.evaluate(PREVIEW_UNTOUCHED, f"/c/{gm.id}/{path}") for path in paths}
    assert {path: lines for path, lines in found.items() if lines} == {}
