"""An open page stays true, whatever the network does, and leaves what is being typed alone."""

import pytest
from playwright.sync_api import expect

from tests.support.order_form import choose, part
from tests.support.pages import assert_in_view, field, press, settle

POLL_MS = 5_000


def hand_in(gm, character, text):
    gm.put(f"/scenes/8/declarations/{character}", {"text": text})


def with_clock(page):
    page.clock.install()
    page.reload()
    return page


@pytest.mark.parametrize(("half", "whole"), [("하", "한"), ("せいは", "聖杯")])
def test_an_update_does_not_break_a_composition(gm, sign_in, half, whole):
    page = sign_in(gm.token)
    note = field(page, "/public_note", "finish")
    note.click()
    note.evaluate("e => e.addEventListener('compositionend', () => e.ended = true)")
    keyboard = page.context.new_cdp_session(page)
    caret = {"selectionStart": len(half), "selectionEnd": len(half)}
    keyboard.send("Input.imeSetComposition", {"text": half} | caret)
    hand_in(gm, "seoyeon", "I wait.")
    gm.act("adjust", character="azure", account="merit", amount=1, reason="A gift")
    expect(page.locator("#draft")).to_contain_text("I wait.")
    expect(page.locator("#publish")).to_be_attached()
    assert not note.evaluate("e => e.ended")
    keyboard.send("Input.insertText", {"text": whole})
    expect(note).to_have_value(whole)
    press(page, "Finish the scene", sure=True)  # with the version that it has followed
    assert gm.state()["scene"]["number"] == 9


def test_a_page_says_when_it_is_cut_off_and_catches_up(gm, sign_in):
    page = with_clock(sign_in(gm.token, 375))
    field(page, "/public_note", "finish").fill("Rain.")
    page.context.set_offline(True)
    assert_in_view(page.locator("#offline"))
    hand_in(gm, "seoyeon", "While offline.")
    page.context.set_offline(False)
    expect(page.locator("#draft")).to_contain_text("While offline.")
    expect(page.locator("#offline")).to_be_hidden()

    # A browser gives a stream up for good at a 502.
    page.expected_statuses.add(502)
    page.route("**/live", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    with page.expect_response("**/live"):
        page.reload()
    page.route("**/c/*", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    settle(page)
    assert_in_view(page.locator("#offline"))
    page.unroute_all()
    with page.expect_response(lambda response: response.ok and response.url.endswith("/live")):
        page.clock.fast_forward(POLL_MS)
    expect(page.locator("#offline")).to_be_hidden()
    expect(field(page, "/public_note", "finish")).to_have_value("Rain.")


def test_a_page_follows_where_a_tunnel_holds_streams_back(gm, sign_in):
    page = sign_in(gm.token)
    page.route(
        "**/live",
        lambda route: route.fulfill(content_type="text/event-stream", body="retry: 600000\n\n"),
    )
    with_clock(page)
    hand_in(gm, "seoyeon", "By polling.")
    page.clock.fast_forward(POLL_MS)
    expect(page.locator("#draft")).to_contain_text("By polling.", timeout=POLL_MS - 1_000)


@pytest.mark.both_databases
def test_a_revoked_link_shows_nothing_more_but_what_was_typed(gm, sign_in):
    player = gm.seat("seoyeon")
    page = sign_in(player.token, 375)
    page.locator("main textarea").first.fill("My long plan")
    expect(page.locator("main")).to_contain_text("한서연")
    renewed = gm.post(f"/players/{player.player}/token")["token"]
    settle(page)
    expect(page.locator("h1")).to_have_text("Sign in")
    expect(page.locator("main textarea").first).to_have_value("My long plan")
    page.goto(f"{gm.server.url}/join#{renewed}", wait_until="commit")
    expect(page.locator("h1")).to_contain_text("Scene 8")
    expect(page.locator("main textarea").first).to_have_value("My long plan")


def test_what_one_player_typed_is_not_left_for_the_next_on_that_phone(gm, sign_in):
    first, second = gm.seat("seoyeon"), gm.seat("minjun")
    page = sign_in(first.token, 375)
    page.locator("main textarea").first.fill("My secret plan")
    other = page.context.new_page()
    other.goto(f"{gm.server.url}/join#{second.token}", wait_until="commit")
    expect(other.locator("#team")).to_contain_text("강민준")
    settle(page)
    expect(page.locator("#team")).to_contain_text("강민준")
    expect(page.locator("main textarea").first).to_have_value("")
    expect(page.locator("#part-seoyeon")).to_have_count(0)

    page.locator("main textarea").first.fill("Another plan")
    press(other, "Sign out")
    expect(page.locator("h1")).to_have_text("Sign in")
    assert page.evaluate("sessionStorage.length") == 0


def test_what_is_chosen_while_a_form_is_on_its_way_stays(gm, sign_in):
    page, held = sign_in(gm.seat("seoyeon").token, 375), []
    choose(page, "seoyeon", "Rest")
    page.route("**/c/*", lambda r: held.append(r) if r.request.method == "POST" else r.fallback())
    with page.expect_request(lambda request: request.method == "POST"):
        page.get_by_role("button", name="Declare").click()
    choose(page, "seoyeon", "Scout")
    with page.expect_navigation(wait_until="commit"):
        held[0].continue_()
    scout = part(page, "seoyeon").get_by_role("radio", name="Scout", exact=True)
    expect(scout).to_be_checked()
    page.unroute_all()
    page.reload()
    expect(scout).to_be_checked()
