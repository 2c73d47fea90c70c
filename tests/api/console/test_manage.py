"""Manage and the list of campaigns: seating, links, names, tokens and webhooks."""

import re

import pytest
import segno
from playwright.sync_api import expect

from api.texts.plain_words import PlainWords
from domain.refusals import Refusal
from tests.support import scenarios
from tests.support.browsing import console, forms_of
from tests.support.full_war import MASTERS, NAMES, SERVANTS, full_war
from tests.support.pages import (
    assert_accessible,
    assert_fits,
    assert_in_view,
    enter,
    press,
    said,
)
from tests.support.receiver import Receiver
from tests.support.server import Server, grail


def card(page, name):
    return page.locator("article", has=page.get_by_role("heading", name=name, exact=True))


def unfold(within, summary):
    within.locator("summary", has_text=summary).click()


def link_in(within):
    return within.locator("pre", has_text="/join#").text_content()


def seats(gm):
    return {player["name"]: player["characters"] for player in gm.get("/players")["players"]}


def status_of(gm, link):
    return gm.using(link.partition("#")[2]).send("GET", "/state").status_code


def asked(page, name, within):
    """The question that a button puts, which is then declined."""
    within.get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#sure")).to_be_visible()
    question = page.locator("#sure p").text_content()
    page.locator('#sure [value="no"]').click()
    return question


def test_a_full_table_is_seated_at_once(server, visit):
    page = visit(gm := server.create(full_war()), "/manage", width=375)
    cast = [key for team in zip(MASTERS, SERVANTS, strict=True) for key in team]
    press(page, "Seat them and make their links")
    expect(page.get_by_role("alert")).to_have_text(
        PlainWords().refusal(Refusal("nobody_named", {}))
    )
    expect(page.locator(".roster label")).to_have_text([NAMES[key] for key in cast])
    page.locator(".roster input").first.focus()
    for number in range(14):
        page.keyboard.insert_text(f"P{max(number, 1)}")
        page.keyboard.press("Tab")
    page.locator("#others").fill("Late\n\n")
    press(page, "Seat them and make their links")
    wanted = {f"P{n}": [key] for n, key in enumerate(cast) if n} | {"P1": cast[:2], "Late": []}
    assert seats(gm) == wanted
    assert_in_view(card(page, "P1"))
    expect(page.get_by_role("img", name="QR code")).to_have_count(14)
    token = link_in(card(page, "P13")).partition("#")[2]
    assert server.operator.using(token).get("/me")["characters"] == [cast[13]]
    assert_fits(page)
    assert_accessible(page)
    press(page, "Undo")
    assert seats(gm) == {}


@pytest.mark.both_databases
def test_a_link_outlives_a_reload_and_ends_only_when_asked(server, gm, visit):
    page, requested = visit(gm, "/manage"), []
    page.on("request", lambda request: requested.append(request.url))
    page.locator('[name="seat/seoyeon"]').fill("Mina")
    press(page, "Seat them and make their links")
    first = link_in(mina := card(page, "Mina"))
    page.reload()
    assert (link_in(mina), status_of(gm, first), seats(gm)) == (first, 200, {"Mina": ["seoyeon"]})

    unfold(mina, "Link and QR code")
    assert "Mina is signed out everywhere" in asked(page, "Make a new link", mina)
    assert status_of(gm, first) == 200
    press(page, "Make a new link", mina, sure=True)
    second = link_in(mina)
    page.reload()
    assert (status_of(gm, first), status_of(gm, second)) == (401, 200)
    assert not [text for text in (*requested, server.output) if second[-48:] in text]
    with console(server, gm.token) as elsewhere:
        assert second[-48:] not in elsewhere.get(page.url).text

    unfold(mina, "Edit")
    assert "Remove Mina?" in asked(page, "Remove", mina)
    press(page, "Remove", mina, sure=True)
    expect(said(page)).to_contain_text("Mina has been removed")
    assert status_of(gm, second) == 401


def test_a_post_that_is_sent_twice_keeps_its_link(server, gm):
    path, player = f"/c/{gm.id}/manage", gm.seat("seoyeon").player
    with console(server, gm.token) as client:
        forms = forms_of(client.get(path).text)
        for form in (forms["roster"] | {"seat/minjun": "Jun"}, forms["rotate"]):
            shown = []
            for _ in range(2):
                assert client.post(path, data=form).status_code == 303
                shown.append(re.findall(r"/join#\w+", client.get(path).text))
            assert shown[0] == shown[1] != []
        gm.delete(f"/players/{player}")
        assert client.post(path, data=forms[f"change {player}"]).status_code == 404
    assert seats(gm) == {"Jun": ["minjun"]}


def test_a_risky_seat_is_warned_of_before_and_after(gm, visit):
    gm.seat("seoyeon", name="Mina")
    jun = gm.seat("minjun", name="Jun").player
    page = visit(gm, "/manage", width=375)
    unfold(row := card(page, "Jun"), "Edit")
    offered = [box.get_attribute("value") for box in row.get_by_role("checkbox").all()]
    assert offered.index("azure") < offered.index("seoyeon")
    row.get_by_label("played by Mina").check()
    press(page, "Save", row)
    assert_in_view(warning := row.locator(".preview"))
    expect(warning).to_contain_text("several players (Mina, Jun)")
    expect(warning).to_contain_text("Jun holds rivals")
    enter(page, {"name": "June"}, f"change-{jun}")
    press(page, "Save as it is", row)
    expect(warning).to_contain_text("June holds rivals")
    assert seats(gm)["Jun"] == ["minjun"]

    press(page, "Save as it is", row)
    assert seats(gm)["June"] == ["minjun", "seoyeon"]
    expect(card(page, "Mina").locator(".note")).to_contain_text("several players")
    expect(card(page, "June")).to_contain_text("June holds rivals")
    press(page, "Undo")
    assert seats(gm) == {"Mina": ["seoyeon"], "Jun": ["minjun"]}


def test_links_take_a_public_address_and_warn_without_one(gm, visit):
    page = visit(gm, "/manage")
    expect(page.locator("#address .note")).to_contain_text("only on this computer")
    page.locator("#others").fill("Mina")
    press(page, "Seat them and make their links")
    token = link_in(mina := card(page, "Mina")).partition("#")[2]
    expect(mina).to_contain_text("Nobody else can open this link")
    enter(page, {"address": "my tunnel"}, "address")
    press(page, "Save", page.locator("#address"))
    expect(page.locator("#address .error")).to_contain_text("Give only the start of an address")
    enter(page, {"address": "war.example.org/"}, "address")
    press(page, "Save", page.locator("#address"))
    assert link_in(mina) == (link := f"https://war.example.org/join#{token}")
    expect(page.locator("main .note")).to_have_count(0)
    drawn = mina.locator(".qr path[stroke]").get_attribute("d")
    assert f'd="{drawn}"' in segno.make_qr(link, error="m", mask=2).svg_inline()
    press(page, "Undo")
    assert link_in(mina).startswith("http://127.0.0.1:")


def test_the_operator_gives_every_campaign_a_public_address(tmp_path):
    refused = grail("serve", "--db", database := tmp_path / "grail.db", "--public-url", "a.org/b")
    assert refused.returncode == 1 and "only the start of an address" in refused.stderr
    with Server(database, GRAIL_PUBLIC_URL="https://wars.example.org/") as server:
        gm = server.create({"name": "w", "rules": "grail-cards"})
        with console(server, gm.token) as client:
            form = forms_of(client.get(path := f"/c/{gm.id}/manage").text)["roster"]
            made = client.post(path, data=form | {"others": "Mina"}, follow_redirects=True)
    assert "https://wars.example.org/join#grail_" in made.text


def test_tokens_and_webhooks_are_told_apart_and_named_when_they_end(visit, tmp_path):
    with Server(tmp_path / "grail.db", "--allow-private-webhooks") as server, Receiver() as inbox:
        gm = server.create(scenarios.load("fuyuki.yaml"))
        gm.post("/tokens", {"name": "bot", "players": [gm.seat("seoyeon", name="Mina").player]})
        gm.post("/webhooks", {"url": f"{inbox.url}/secret-aaaa", "audience": "public"})
        page = visit(gm, "/manage", width=375)
        unfold(page, "Co-GMs and bots")
        enter(page, {"name": "bot"}, "token")
        press(page, "Issue a token")
        first, relay, made = page.locator("#tokens article").all()
        assert_in_view(made)
        link = link_in(made)
        page.reload()
        assert status_of(gm, link) == 200
        unfold(page, "Co-GMs and bots")
        expect(relay).to_contain_text("for Mina")
        assert "signed in with it yourself" in asked(page, "Revoke", first)
        press(page, "Revoke", made, sure=True)
        assert status_of(gm, link) == 401

        unfold(page, "other webhooks")
        enter(page, {"url": f"{inbox.url}/secret-bbbb"}, "webhook")
        press(page, "Add a webhook")
        hooks = page.locator("#webhooks article")
        expect(hooks).to_contain_text(["ends in aaaa", "ends in bbbb"])
        expect(hooks.last).to_contain_text("whsec_")
        assert "secret-" not in page.content()
        assert "Webhook 1 for everyone" in asked(page, "Remove", hooks.first)
        press(page, "Remove", hooks.first, sure=True)
        expect(hooks).to_contain_text(["Webhook 2 for everyone"])
        assert len(gm.get("/webhooks")["webhooks"]) == 1


def test_a_war_is_made_renamed_shelved_and_imported(server, sign_in):
    page = sign_in(server.admin)
    page.wait_for_function("() => document.cookie.includes('zone=')")
    page.context.add_cookies([seoul := {"name": "zone", "value": "Asia/Seoul", "url": server.url}])
    enter(page, {"name": "Spring war"}, "create")
    press(page, "Create")
    key = page.url.rpartition("/c/")[2]
    war = server.operator.using(server.admin)
    war.base += f"/campaigns/{key}"
    assert war.get("/schedule")["time_zone"] == "Asia/Seoul"

    page.goto(f"{page.url}/manage")
    for name in ("Summer war", "Wrong war"):
        enter(page, {"name": name}, "rename")
        press(page, "Rename")
    press(page, "Undo")
    expect(page.get_by_role("banner")).to_contain_text("Summer war")
    expect(page).to_have_title("Manage · Summer war")
    press(page, "Put on the shelf")
    press(page, "Undo")
    assert "shelved" not in war.get("")
    press(page, "Put on the shelf")

    page.context.add_cookies([seoul])
    page.goto(server.url)
    expect(tile := page.locator(f'[href="/c/{key}"]')).to_be_hidden()
    unfold(page, "On the shelf")
    expect(tile).to_contain_text("Summer war")
    expect(tile).to_contain_text("KST")
    rows = page.locator(".wars .tile").all_text_contents()
    assert len(set(rows)) == len(rows)
    assert_accessible(page)

    unfold(page, "Import")
    file = {"name": "war.yaml", "mimeType": "text/yaml", "buffer": b"name: x\nrules: none"}
    page.get_by_label("File").set_input_files(file)
    expect(said(page)).to_contain_text("war.yaml:2")
    archive = {"name": "war.jsonl", "buffer": war.send("GET", "/archive").content}
    page.get_by_label("File").set_input_files(file | archive)
    expect(said(page)).to_contain_text("has been imported")
    assert re.search(r"/c/\w+$", page.url) and key not in page.url
