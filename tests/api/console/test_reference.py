"""The API's reference page, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import follow
from tests.support.server import ADMIN, Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("reference") / "grail.db") as running:
        yield running


def test_anyone_can_read_the_whole_api_on_a_phone(browser, server):
    document = server.http.get("/schema/openapi.json").json()
    requested, complaints = [], []
    with browser.new_context(viewport={"width": 360, "height": 740}, locale="en-US") as context:
        page = context.new_page()
        page.on("request", lambda request: requested.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))  # what the CSP blocks
        assert page.goto(f"{server.url}/schema").status == 200

        routes = {f"{m.upper()} {path}" for path, each in document["paths"].items() for m in each}
        headings = page.locator("article h3 code").all_inner_texts()
        assert sorted(headings) == sorted([*routes, *document["components"]["schemas"]])

        links = page.eval_on_selector_all("a[href^='#']", "all => all.map(a => a.hash.slice(1))")
        ids = page.eval_on_selector_all("[id]", "all => all.map(each => each.id)")
        assert set(links) <= set(ids) and len(ids) == len(set(ids))

        posting = page.locator("#post_action")
        expect(posting.locator("h3 .tag")).to_have_text("GM")
        posting.locator("summary").click()
        expect(posting.get_by_text("Idempotency-Key")).to_be_visible()
        posting.get_by_role("link", name="Action", exact=True).click()
        page.locator(":target").get_by_role("link", name="Scout", exact=True).click()
        scout = page.locator(":target")
        expect(scout.locator("dt", has_text="region")).to_have_text("region required")
        for text in ('default "direct"', "The ids of those whom it finds.", '{"type": "scout"'):
            expect(scout).to_contain_text(text)
        expect(scout.locator("> p code")).to_have_text(["found", "sensed"])

        page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert f"{server.url}/static/console.css" in requested
    assert [url for url in requested if not url.startswith(f"{server.url}/")] == []
    assert complaints == []


def test_the_operator_is_led_to_it(sign_in, server):
    assert f"{server.url}/schema\n" in server.output
    page = sign_in(ADMIN)
    page.get_by_text("HTTP API", exact=True).click()
    follow(page, "Open the API reference")
    document = page.get_by_role("link", name="openapi.json", exact=True)
    expect(document).to_have_attribute("href", "/schema/openapi.json")
