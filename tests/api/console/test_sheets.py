"""Building or pasting a sheet, handing it in, and ruling on it."""

import html
import json
import re

from msgspec import inspect as shapes
from playwright.sync_api import expect

from api.texts.plain_words import PlainWords
from domain.input.reading import shape_of, unwrap
from projections.games import GAMES
from tests.support import pages
from tests.support.browsing import console, forms_of
from tests.support.scenarios import SCENARIOS
from tests.support.server import grail

JA = (SCENARIOS / "sheets/sheet-ja.txt").read_text(encoding="utf-8")
KO = (SCENARIOS / "sheets/sheet-ko.txt").read_text(encoding="utf-8")  # a Saber of 윤하람's
STATS = ("strength", "endurance", "agility", "mana", "luck")
RANKS = {f"stats/{stat}": "C" for stat in STATS}
SERVANT = {"name": "검사", "class": "saber", "true_name": "척준경"} | RANKS


def press(client, shown, form, button, **typed):
    fields = forms_of(shown.text)[form] | {f"/{key}": value for key, value in typed.items()}
    return client.post(shown.url, data=fields | {"_do": button}, follow_redirects=True)


def text_of(shown):
    return html.unescape(shown.text)


def cast(gm):
    """Each name, with the partner's."""
    held = gm.state()["characters"]
    return {c["name"]: held.get(c.get("partner"), {}).get("name") for c in held.values()}


def test_a_player_hands_a_sheet_in_and_the_gm_rules_on_it(server):
    gm = server.create({"name": "w", "rules": "grail-cards"})
    path, seat = f"/c/{gm.id}/sheets", gm.seat(name="Mina")
    with console(server, seat.token) as player, console(server, gm.token) as desk:
        read = press(player, player.get(path), "paste", "read", text=f"\n{JA}よろしく<script>")
        assert "Line 9: よろしく&lt;script&gt;" in read.text and "15 / 15" in read.text
        press(player, read, "paste", "record", text=JA)  # changed since it was read
        assert gm.get("/submissions")["submissions"] == []
        press(player, read, "paste", "record")
        (key,) = (each["id"] for each in gm.get("/submissions")["submissions"])

        stale = press(desk, desk.get(path), f"verdict {key}", "return", reason="Add a name")
        editing = player.get(path, params={"replace": key})
        assert "Add a name" in editing.text
        read = press(player, editing, "paste", "read", text=JA + "名前：弓の人")
        press(player, read, "paste", "record")
        refused = press(desk, stale, f"verdict {key}", "approve")
        assert "now at version 2" in refused.text and "弓の人" in refused.text
        press(desk, refused, f"verdict {key}", "approve")
        (bowman,) = gm.get("/players")["players"][0]["characters"]
        assert gm.state()["characters"][bowman]["name"] == "弓の人"

        for is_namesake in (False, True):  # nobody is asked for another id
            read = press(desk, desk.get(path), "paste", "read", text="이름: 하람")
            assert ("of this name is in the campaign" in read.text) == is_namesake
            press(desk, read, "paste", "record")
        names = [each["name"] for each in gm.state()["characters"].values()]
        assert names == ["弓の人", "하람", "하람"]


def test_a_deck_is_built_saved_sent_changed_and_recorded(server, sign_in, tmp_path):
    gm = server.create({"name": "Lake", "rules": "gensou-engi"})
    page = sign_in(gm.seat(name="Mina").token, 375)
    pages.follow(page, "Sheets")
    pages.follow(page, "Build a duelist and a deck")
    page.locator('[value="add /cards"]').click()
    stats = {"stats/hit": 9, "stats/evade": 8, "stats/fate": 6, "stats/spirit": 7}
    card = {"name": "灯符「宵」", "type": "normal", "hit": 20, "evade": 8, "hp": 12, "beauty": 9}
    typed = {"name": "灯里"} | stats | {f"cards/0/{key}": value for key, value in card.items()}
    pages.enter(page, typed)
    price = f"{3 * (20 + 8 + 12 + 9)} / 150"
    expect(page.locator("#bill")).to_contain_text(price)

    pages.follow(page, "Rules")
    page.go_back()
    for pointer, value in typed.items():
        expect(pages.field(page, f"/{pointer}")).to_have_value(str(value))
    expect(page.locator("#bill")).to_contain_text(price)
    pages.assert_fits(page)
    pages.assert_accessible(page)

    with page.expect_download() as saving:
        page.get_by_role("button", name="Save as a file").click()
    saving.value.save_as(saved := tmp_path / saving.value.suggested_filename)
    checked = json.loads(grail("check", saved, "--json").stdout)
    assert (checked["ok"], checked["sheet"]["cards"]) == (True, [card])

    pages.press(page, "Submit to the GM")
    pages.follow(page, "Change it in the builder")
    pages.enter(page, {"cards/0/hp": 13})
    pages.press(page, "Submit to the GM", sure=True)
    (sent,) = gm.get("/submissions")["submissions"]
    key = checked["sheet"]["id"]
    assert (sent["version"], sent["check"]["sheet"]["id"]) == (2, key)

    pages.follow(desk := sign_in(gm.token), "Sheets")
    expect(desk.locator("#submissions")).to_contain_text("灯符「宵」")
    expect(desk.locator("main")).not_to_contain_text(key)
    pages.press(desk, "Approve", sure=True)
    assert gm.get(f"/characters/{key}")["cards"][0]["hp"] == 13
    assert gm.get("/players")["players"][0]["characters"] == [key]


def test_a_built_servant_names_a_master_who_is_not_approved_yet(server):
    gm = server.create({"name": "w", "rules": "grail-cards"})
    builder = f"/c/{gm.id}/actions/add_"
    with console(server, gm.seat(name="Mina").token) as player:
        press(player, player.get(builder + "master"), "action", "send", name="하람")
        master = gm.get("/submissions")["submissions"][0]["check"]["sheet"]["id"]
        shown = player.get(builder + "servant")
        assert f'<option value="{master}" >하람<' in shown.text
        listed = press(player, shown, "action", "send", master=master, **SERVANT)
        assert "Master: 하람" in listed.text and master not in listed.text
        assert "The GM approves the sheet of “하람” first" in listed.text
    first, second = (f"verdict {each['id']}" for each in gm.get("/submissions")["submissions"])
    with console(server, gm.token) as desk:
        shown = desk.get(f"/c/{gm.id}/sheets?back=setup")
        assert "Approve that one first" in shown.text and 'class="error"' not in shown.text
        assert press(desk, shown, second, "approve").status_code == 422
        shown = press(desk, shown, first, "approve")
        assert shown.url.path.endswith("/sheets") and "Approve that one" not in shown.text
        assert press(desk, shown, second, "approve").url.path.endswith("/setup")
    assert cast(gm) == {"하람": "검사", "검사": "하람"}


def test_a_pasted_servant_is_asked_for_a_name_and_for_a_master_who_is_not_there(server):
    gm = server.create({"name": "w", "rules": "grail-cards"})
    gm.act("add_master", id="yuna", name="서유나")
    path, good = f"/c/{gm.id}/sheets", PlainWords().say("sheet.ok")
    with console(server, gm.token) as desk:
        read = press(desk, desk.get(path + "?back=setup"), "paste", "read", text=KO)
        assert "“윤하람” is not in the campaign yet" in read.text and good not in read.text
        assert "servant-" not in read.text
        assert "Choose one, or add “윤하람” first" in press(desk, read, "paste", "record").text
        told = press(desk, read, "paste", "record", master="yuna", name="척준경")
        assert pages.worded("public_true_name", field="name") in text_of(told)
        assert cast(gm) == {"서유나": None}
        assert good in press(desk, read, "paste", "read", master="yuna").text
        assert press(desk, read, "paste", "record", master="yuna").url.path.endswith("/setup")

        read = press(desk, desk.get(path), "paste", "read", text=KO)
        assert 'value="yuna"' not in read.text  # who has a Servant now
        assert press(desk, read, "paste", "record", master="/").url.path == path
        built = desk.get(re.search(r'href="([^"]+/add_master[^"]*)"', read.text)[1])
        assert press(desk, built, "action", "record", name="윤하람").url.path == path
        read = press(desk, desk.get(path), "paste", "read", text=KO)
        assert "/master" not in forms_of(read.text)["paste"]
        press(desk, read, "paste", "record", name="검사")
    # The class is for intel to tell, so no name is made from it.
    teams = {"서유나": "Servant 1", "윤하람": "검사"}
    assert cast(gm) == teams | {v: k for k, v in teams.items()} | {"Servant 2": None}


def test_a_player_names_a_pasted_servant_or_leaves_that_to_the_gm(server):
    gm = server.create({"name": "w", "rules": "grail-cards"})
    path, seat = f"/c/{gm.id}/sheets", gm.seat(name="Mina")
    with console(server, seat.token) as player, console(server, gm.token) as desk:
        for name in ("弓の人", ""):
            read = press(player, player.get(path), "paste", "read", text=JA)
            listed = press(player, read, "paste", "record", name=name)
        assert "No public name yet" in listed.text and "servant-" not in listed.text
        named, unnamed = (each["id"] for each in gm.get("/submissions")["submissions"])
        again = player.get(path, params={"replace": named})
        assert forms_of(again.text)["paste"]["/name"] == ["弓の人"]
        built = player.get(f"/c/{gm.id}/actions/add_servant", params={"replace": unnamed})
        assert forms_of(built.text)["action"]["/name"] == [""]
        for key in (named, unnamed):
            shown = desk.get(path)
            for _ in range(2):  # a second click
                assert press(desk, shown, f"verdict {key}", "approve").status_code == 200
    assert list(cast(gm)) == ["弓の人", "Servant 1"]


def test_a_masters_stats_state_this_tables_rules_and_go_by_one_term(server):
    gm = server.create({"name": "w", "rules": "grail-cards"})
    gm.act("change_rules", changes={"masters": {"stat": 4}}, scope="from_now", reason="r")
    gm.act("publish")
    with console(server, gm.seat(name="Mina").token) as player:
        shown = player.get(f"/c/{gm.id}/actions/add_master?lang=ko")
        assert shown.text.count('placeholder="4"') == 4 and "신념은 4점입니다" in shown.text
        assert ">마력 능력치</label>" in shown.text
        refused = press(player, shown, "action", "send", name="하람", **{"stats/magic": "C"})
        assert "“마력 능력치” 항목에는 소수점 없는 숫자를 적어 주세요." in refused.text
        listed = press(player, shown, "action", "send", name="하람", **{"stats/magic": "5"})
        assert "능력치: 마력 능력치 5" in listed.text


def test_a_phantasm_asks_for_what_its_form_uses_and_drops_nothing(server):
    gm = server.create({"name": "w", "rules": "grail-cards"})
    built = {"hp_damage", "mana_damage", "hp_blocked", "mana_blocked", "kind", "amount"}

    def asked(shown, at="/phantasms/0/"):
        return built & {name.removeprefix(at) for name in forms_of(shown.text)["action"]}

    def typed(**fields):
        return {f"phantasms/0/{key}": value for key, value in fields.items()}

    with console(server, gm.token) as desk:
        shown = desk.get(f"/c/{gm.id}/actions/add_servant")
        shown = press(desk, shown, "action", "add /phantasms", **SERVANT)
        assert asked(shown) == set()
        named = typed(title="검", true_name="곡산", rank="E", form="attack")
        shown = press(desk, shown, "action", "reshape", **named)
        assert asked(shown) == {"hp_damage", "mana_damage"}
        shown = press(desk, shown, "action", "reshape", **typed(hp_damage=2, form="passive_attack"))
        assert asked(shown) == {"hp_damage", "kind", "amount"}
        shown = press(desk, shown, "action", "record", **typed(kind="magic", amount=1))
        assert pages.worded("not_of_form", field="hp_damage", form="passive_attack") in text_of(
            shown
        )
        entry = press(desk, shown, "action", "record", waive="builds.fits_form")

        amending = desk.get(f"{entry.url.path}/amend")
        assert asked(amending, "/action/phantasms/0/") == {"hp_damage", "kind", "amount"}
        untouched = press(desk, amending, "action", "preview", reason="r")
        (key,) = gm.state()["characters"]
        before = gm.get(f"/characters/{key}")["phantasms"]
        assert "Nothing changes." in untouched.text and before[0]["hp_damage"] == 2
        press(desk, untouched, "action", "record")
        assert gm.get(f"/characters/{key}")["phantasms"] == before


def test_the_totals_stay_in_view_on_a_phone_and_run_from_the_first_stat(server, sign_in):
    gm = server.create({"name": "w", "rules": "grail-cards"})
    page = sign_in(gm.seat(name="Mina").token, 375)
    page.goto(f"{server.url}/c/{gm.id}/actions/add_servant")
    totals = page.locator(".totals")
    pages.enter(page, {"stats/strength": "A", "stats/luck": "D"})
    expect(totals).to_contain_text(f"{5 + 2}/15")
    tops = {pages.field(page, f"/stats/{stat}").bounding_box()["y"] for stat in STATS}
    assert len(tops) == 1

    for rows in ("skills", "skills", "phantasms"):
        page.locator(f'[value="add /{rows}"]').click()
        pages.answered(page)
    for n in (0, 1):
        page.get_by_label("Skill", exact=True).nth(n).select_option("instinct")
        pages.enter(page, {f"skills/{n}/value": "C"})
    expect(totals).to_contain_text("To mend: 1")
    expect(page.locator("#bill")).to_contain_text("has the same row twice")
    pages.enter(page, {"phantasms/0/form": "defense"})
    pages.field(page, "/phantasms/0/hp_blocked").focus()
    pages.assert_in_view(totals)
    pages.assert_fits(page)


def test_the_cells_of_every_table_in_a_form_say_what_they_hold():
    def tables(annotated, field):
        shape = unwrap(annotated)[0]
        if isinstance(shape, shapes.DictType) and not isinstance(shape.value_type, shapes.AnyType):
            yield field
        for each in getattr(shape, "fields", ()):
            yield from tables(each.type, each.encode_name)
        for inner in (
            *getattr(shape, "types", ()),
            *filter(None, [getattr(shape, "item_type", 0)]),
        ):
            yield from tables(inner, field)

    kinds = [kind for game in GAMES.values() for kind in game.procedures]
    found = {field for kind in kinds for field in tables(shape_of(kind), "")}
    unlabelled = {f for f in found for cell in ("key", "value") if not PlainWords().part(f, cell)}
    assert "skills" in found and not unlabelled
