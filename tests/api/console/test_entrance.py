"""Getting in and out: links, tabs, cookies and the pages of someone who is signed out."""

import hashlib
import hmac
import time
from html import unescape

import httpx
import pytest
from playwright.sync_api import expect

from api.texts.plain_words import PlainWords
from domain.refusals import Refusal
from tests.support.browsing import console, forms_of
from tests.support.pages import assert_accessible, assert_fits, follow, press
from tests.support.server import Server, http_client


def status_with(server, cookies, path):
    with http_client(server.url, cookies=cookies) as client:
        return client.get(path).status_code


def open_link(page, server, token):
    page.goto(f"{server.url}/join#{token}", wait_until="commit")
    page.wait_for_url(lambda url: "/join" not in url)
    return page


def write_orders(client, path, text):
    form = next(f for name, f in forms_of(client.get(path).text).items() if "orders" in name)
    written = next(name for name in form if name.endswith("text"))
    return form | {written: text}


@pytest.mark.both_databases
@pytest.mark.parametrize("who", ["gm", "operator"])
def test_a_gm_who_opens_a_players_link_is_each_in_its_own_tab(server, gm, sign_in, who):
    player = gm.seat("seoyeon", name="Mina")
    gms_tab = sign_in(gm.token if who == "gm" else server.admin)
    tab = open_link(gms_tab.context.new_page(), server, player.token)
    expect(tab.locator("main")).to_contain_text("signed in by the link of Mina")
    follow(tab, "Rules")
    follow(tab, "My page")
    expect(tab.get_by_role("link", name="Manage")).to_have_count(0)
    tab.locator("main form textarea").first.fill("Watch the bridge")
    press(tab, "Declare")
    (declared,) = gm.get("/scenes/current/declarations")["declarations"]
    assert (declared["text"], declared["by"]) == ("Watch the bridge", "Mina")

    gms_tab.goto(f"{server.url}/c/{gm.id}/manage")
    press(gms_tab, "Put on the shelf")
    assert gm.get("")["shelved"]


def test_looking_through_a_players_eyes_sends_nothing(server, gm):
    path = f"/c/{gm.id}?as={gm.seat('seoyeon').player}"
    with console(server, gm.token) as client:
        assert "You see what seoyeon sees" in client.get(path).text
        answer = client.post(path, data=write_orders(client, path, "Not mine to give"))
    assert answer.status_code == 403
    assert PlainWords().refusal(Refusal("only_looking", {})) in unescape(answer.text)
    assert gm.get("/scenes/current/declarations")["declarations"] == []


def test_a_second_players_link_ends_the_first_ones_session_on_a_shared_machine(server, gm):
    first, second, home = gm.seat("seoyeon"), gm.seat("minjun"), f"/c/{gm.id}"
    with console(server, first.token) as client:
        cookies = dict(client.cookies)
        assert client.post("/join", data={"token": first.token}).headers["location"] == home
        assert dict(client.cookies) == cookies  # so the forms of open tabs stay good
        assert client.post("/join", data={"token": second.token}).headers["location"] == home
        assert client.get(home, params={"as": first.player}).status_code == 403
    assert status_with(server, cookies, home) == 401


def test_a_new_link_works_in_the_tab_that_refused_the_old_one(server, gm, sign_in):
    player = gm.seat("seoyeon")
    page, token = sign_in(player.token, 375), player.token

    def replace():
        return gm.post(f"/players/{player.player}/token")["token"]

    new = replace()
    page.goto(f"{server.url}/join#{token}", wait_until="commit")
    expect(page.get_by_role("alert")).to_contain_text("has been replaced")
    page.evaluate("token => location.hash = token", new)
    page.wait_for_url(f"{server.url}/c/{gm.id}")

    new = replace()
    page.goto(f"{server.url}/c/{gm.id}#messages")
    expect(page.get_by_role("alert")).to_contain_text("You are not signed in")
    for words in ("ask your GM", "grail serve --open", "grail token reset", "another GM"):
        expect(page.locator("main")).to_contain_text(words)
    assert page.url.endswith("#messages")
    assert_fits(page)
    assert_accessible(page)
    page.get_by_label("Link or token").fill(f" https://old.example.org/join#{new} ")
    press(page, "Sign in")
    expect(page.get_by_role("link", name="My page")).to_be_visible()

    page.goto(f"{server.url}/c/{gm.id}/manage")
    expect(page.locator("main .error")).to_have_text("Only a GM can do this.")
    assert page.goto(f"{server.url}/c/{gm.id}/jour").status == 404
    expect(page.locator("main")).to_contain_text("The address may be mistyped")


def test_two_servers_on_one_host_keep_their_sessions_apart(server, sign_in, tmp_path):
    with Server(tmp_path / "grail.db", admin="another-operator") as other:
        page = open_link(sign_in(server.admin), other, other.admin)
        first = page.context.new_page()
        first.goto(server.url)
        expect(first.locator("h1")).to_have_text("Campaigns")
        cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
        assert status_with(other, cookies, "/backup") == 200

        press(page, "Sign out")
        expect(page.locator("main")).to_contain_text("You are signed out")
        first.reload()
        expect(first.locator("h1")).to_have_text("Campaigns")
        other.restart()
        assert status_with(other, cookies, "/backup") == 401


@pytest.mark.both_databases
def test_signing_out_ends_that_cookie_and_nothing_else(server, gm):
    player, home = gm.seat("seoyeon"), f"/c/{gm.id}"
    with console(server, player.token) as phone, console(server, player.token) as laptop:
        copied = dict(phone.cookies)
        assert phone.post("/join", data={"token": [*copied.values()]}).status_code == 401
        assert phone.post("/leave").status_code == 303 and not phone.cookies
        # Each is a new connection, which any worker may take.
        assert {status_with(server, copied, home) for _ in range(6)} == {401}
        assert laptop.get(home).status_code == 200
    with console(server, player.token) as again:
        assert again.get(home).status_code == 200


def test_a_cookie_of_the_first_release_signs_in_and_out(server, gm):
    claim, key = f"{gm.id}.gm.{int(time.time()) + 600}", hashlib.sha256(gm.token.encode())
    mac = hmac.new(key.hexdigest().encode(), claim.encode(), "sha256").hexdigest()
    cookies, manage = {f"grail_{gm.id}": f"{claim}.{mac}"}, f"/c/{gm.id}/manage"
    assert status_with(server, cookies, manage) == 200
    foreign = {"grail_operator": "..9999999999.of-another-server"}
    left = httpx.post(f"{server.url}/leave", cookies=cookies | foreign, trust_env=False)
    assert [line.partition("=")[0] for line in left.headers.get_list("set-cookie")] == [*cookies]
    assert status_with(server, cookies, manage) == 401
