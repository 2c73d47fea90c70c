"""Writing house rules without programming, and playing by them, in Chromium."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support import scenarios
from tests.support.pages import answered, enter, field, follow, press

HOUSE_WAR = scenarios.load("house-mechanics.yaml")
PLAIN_WAR = HOUSE_WAR | {
    "rules": "grail-cards",
    "actions": [action for action in HOUSE_WAR["actions"] if action["type"] != "perform"],
}

pytestmark = pytest.mark.parametrize("server", ["sqlite"], indirect=True)


def on_rules(sign_in, gm, *links):
    page = sign_in(gm.token)
    for link in ("Rules", *links):
        follow(page, link)
    return page


@contextmanager
def redrawn(page):
    with page.expect_response(lambda response: response.request.method == "POST"):
        yield
    answered(page)


def choose(page, pointer, label):
    """From a menu after which the form is drawn anew."""
    with redrawn(page):
        field(page, f"/{pointer}").select_option(label=label)


def add_row(page, label):
    with redrawn(page):
        page.get_by_role("button", name=f"Add: {label}").click()


def adopt(page, **values):
    enter(page, values)
    press(page, "See the difference")
    press(page, "Confirm")


def balances(gm, account):
    return {key: standing[account] for key, standing in gm.state()["characters"].items()}


def test_a_ready_made_rule_is_foreseen_adopted_renumbered_and_switched_off(server, sign_in):
    gm = server.create(PLAIN_WAR)
    gm.act("adjust", character="taeo", account="mana", amount=-25, reason="r")
    gm.act("start_scene", phase="night")
    page = on_rules(sign_in, gm, "Add a house rule", "Masters recover")
    enter(page, {"n_divisor": 5})
    press(page, "See the difference")
    expect(page.locator("main")).to_contain_text("regains 1/5")
    expect(page.locator("#so-far")).to_contain_text("takes effect: 3")  # the three scenes
    expect(page.locator("#so-far tr", has_text="태오")).to_contain_text("511")  # 5, and 30 / 5 more
    enter(page, {"scope": "retroactive"})
    press(page, "Confirm")
    expect(page.get_by_role("alert")).to_contain_text("nothing was stored")
    adopt(page, scope="from_now")
    gm.act("start_scene", phase="day")
    assert balances(gm, "mana")["taeo"] == 5 + 6

    page = on_rules(sign_in, gm, "Change its numbers")
    expect(field(page, "/n_divisor")).to_have_value("5")
    adopt(page, n_divisor=3)
    gm.act("start_scene", phase="night")
    assert balances(gm, "mana")["taeo"] == 11 + 10

    adopt(on_rules(sign_in, gm, "Switch off"))
    gm.act("start_scene", phase="day")
    assert balances(gm, "mana")["taeo"] == 21
    adopt(on_rules(sign_in, gm, "Switch on"))
    gm.act("start_scene", phase="night")
    assert balances(gm, "mana")["taeo"] == 30
    adopt(on_rules(sign_in, gm, "Remove"))
    assert gm.get("/rules")["house"] == {}


def test_rules_are_built_from_menus(server, sign_in):
    gm = server.create(PLAIN_WAR)
    page = on_rules(sign_in, gm, "Add a house rule", "A resource")
    adopt(page, name="오염도", who="servant", max=20)  # from now, until a rule takes it back

    page = on_rules(sign_in, gm, "Add a house rule", "A rule")
    enter(page, {"name": "Taint", "text": "Victims taint.", "scope": "retroactive"})
    choose(page, "on", "Feed")
    add_row(page, "If all of these hold")
    choose(page, "when/0/fact", "Class")
    enter(page, {"when/0/value": "berserker"})
    choose(page, "do/0/does", "Gain or lose")
    choose(page, "do/0/account", "오염도")
    choose(page, "do/0/whose", "The action")
    page.reload()
    expect(field(page, "/when/0/value")).to_have_value("berserker")
    press(page, "See the difference")
    expect(page.locator('.field:has([name="/do/0/fact"])')).to_contain_text("still open")
    choose(page, "do/0/fact", "Victims")
    adopt(page, **{"do/0/number": 4, "do/0/plus": 1})
    assert balances(gm, "accounts")["beast"] == {"오염도": 3 * 4 + 1}

    page = on_rules(sign_in, gm, "Add a house rule", "A rule")
    choose(page, "do/0/does", "Alter the usual gain or loss")
    choose(page, "do/0/account", "secrecy")
    add_row(page, "If all of these hold")
    choose(page, "when/0/whose", "The scene and its place")
    choose(page, "when/0/fact", "Day or night")
    adopt(
        page,
        name="Dark",
        text="Nights are free.",
        scope="retroactive",
        **{"when/0/value": "night", "do/0/number": 0},
    )
    assert balances(gm, "secrecy")["beast"] == 200 - 46  # only the battle by day


def test_a_fault_in_an_expression_stands_at_its_row(server, sign_in):
    gm = server.create(HOUSE_WAR)
    page = on_rules(sign_in, gm)
    with page.expect_navigation():
        page.get_by_role("article", name="rest_at_base").get_by_role("link", name="Edit").click()
    enter(page, {"when/1/expression": "who.manna > 3"})
    press(page, "See the difference")
    expect(page.locator('.row:has([name="/when/1/expression"]) .error')).to_contain_text("who.mana")
    expect(field(page, "/when/1/expression")).to_have_value("who.manna > 3")


def test_rules_go_to_another_table_as_a_file(server, sign_in, tmp_path):
    page = on_rules(sign_in, source := server.create(HOUSE_WAR))
    with page.expect_download() as download:
        page.get_by_role("link", name="Export as a file").click()
    text = download.value.path().read_text(encoding="utf-8")

    page = on_rules(sign_in, gm := server.create(PLAIN_WAR), "Import a rules file")
    for content, encoding in (
        (text.replace("who.max_mana", "who.max_man"), "utf-8"),
        (text, "cp949"),
    ):
        (path := tmp_path / f"{encoding}.yaml").write_bytes(content.encode(encoding))
        page.get_by_label("File", exact=True).set_input_files(path)
        expect(page.locator("#file-name")).to_have_text(path.name)
        press(page, "See the difference")
        if content != text:
            line = text[: text.index("who.max_mana")].count("\n") + 1
            expect(page.get_by_role("alert")).to_contain_text(f"utf-8.yaml:{line}: ")
    press(page, "Confirm")
    tables = ("accounts", "marks", "activities", "house")
    assert [gm.get("/rules")[t] for t in tables] == [source.get("/rules")[t] for t in tables]


def test_a_player_declares_an_activity_and_sees_what_the_house_gives(server, sign_in):
    gm = server.create(HOUSE_WAR | {"auto_publish": True})
    page = sign_in(gm.seat("haram").token, width=390)
    expect(page.locator("#team")).to_contain_text("거점 (학교)")
    expect(page.locator("#team .figures", has_text="수배")).to_contain_text("오염도")
    page.get_by_label("Add a free action").select_option(label="마력 공급")
    expect(page.locator(".extra")).to_contain_text("A Master gives mana to its Servant.")
    amount = page.locator(".extra input:visible, .extra select:visible")
    amount.fill("22")
    press(page, "Declare")
    expect(page.get_by_role("alert")).to_contain_text("needs 22 mana, has 21")
    amount.fill("10")
    press(page, "Declare")

    table = sign_in(gm.token)
    follow(table, "Table")
    expect(table.locator("#charts")).to_contain_text("오염도")
    expect(table.locator(".timeline").last).to_contain_text("광전사")
    follow(table, "Scene")
    expect(table.locator("#draft .sentence").first).to_contain_text("마력 공급")
    press(table, "Record it, but stay in this scene", sure=True)
    assert balances(gm, "mana")["blade"] == 57 + 10
