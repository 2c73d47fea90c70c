"""Building or pasting a sheet, handing it in, and ruling on it."""

import json

from playwright.sync_api import expect

from tests.support import pages
from tests.support.browsing import console, forms_of
from tests.support.scenarios import SCENARIOS
from tests.support.server import grail

JA = (SCENARIOS / "sheets/sheet-ja.txt").read_text(encoding="utf-8")


def press(client, shown, form, button, **typed):
    fields = forms_of(shown.text)[form] | {f"/{key}": value for key, value in typed.items()}
    return client.post(shown.url, data=fields | {"_do": button}, follow_redirects=True)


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
    pages.press(page, "Submit to the GM")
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
        ranks = {f"stats/{s}": "C" for s in ("strength", "endurance", "agility", "mana", "luck")}
        typed = {"name": "검사", "class": "saber", "true_name": "척준경", "master": master} | ranks
        listed = press(player, shown, "action", "send", **typed)
        assert "Master: 하람" in listed.text and master not in listed.text
    for each in gm.get("/submissions")["submissions"]:
        servant = gm.post(f"/submissions/{each['id']}/approve", {"version": 1}, 200)["character"]
    assert gm.state()["characters"][servant]["partner"] == master
