"""Filling in, pressing and looking at things on a page in Chromium."""

from functools import cache

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from api.texts.plain_words import PlainWords
from domain.refusals import Refusal

_REFRESH = """async () => {
    const done = new Promise((resolve) => document.addEventListener("refreshed", resolve));
    (await import("/static/live.js")).refresh();
    await done;
}"""


def field(page, pointer, form="action"):
    return page.locator(f'#form-{form} [name="{pointer}"]')


def enter(page, values, form="action"):
    for pointer, value in values.items():
        widget = field(page, f"/{pointer}", form)
        if widget.evaluate("element => element.tagName") == "SELECT":
            widget.select_option(value)
        else:
            widget.fill(str(value))


def press(page, name, within=None, *, sure=False):
    """Waits until the answer is shown. With `sure`, the button must ask first."""
    with page.expect_navigation(wait_until="commit"):
        (within or page).get_by_role("button", name=name, exact=True).click()
        if sure:
            page.locator('#sure [value="yes"]').click()
    answered(page)


def answered(page):
    """Waits until no form is being sent or drawn anew."""
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.click()


def settle(page):
    """One live update, now."""
    page.evaluate(_REFRESH)


def said(page):
    return page.locator("#toast")


def assert_in_view(locator):
    expect(locator).to_be_in_viewport()


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@cache
def _axe():
    return Axe()


def assert_accessible(page):
    found = _axe().run(page).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert {v["id"]: [node["html"] for node in v["nodes"][:3]] for v in serious} == {}, page.url


def worded(code, language="en", **params):
    """A refusal as a page has it."""
    return PlainWords(language).refusal(Refusal(code, params))
