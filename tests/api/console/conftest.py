import asyncio
import os
import shutil
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
WATCH_POLICY = """addEventListener("securitypolicyviolation", (event) =>
    reportViolation(`${event.violatedDirective}: ${event.blockedURI}`))"""
PATIENCE_MS = 15_000


@pytest.fixture(scope="session")
def chromium():
    if not (program := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        stop = pytest.fail if os.environ.get("GRAIL_REQUIRE_ALL") == "1" else pytest.skip
        stop("The console's browser tests need `chromium` on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=FLAGS)
        loop = asyncio.get_running_loop()
        yield launched, loop
        launched.close()


@pytest.fixture
def browser(chromium):
    """Playwright leaves its event loop marked as running, which is in the way of `asyncio.run`."""
    launched, loop = chromium
    asyncio._set_running_loop(loop)
    yield launched
    asyncio._set_running_loop(None)


@pytest.fixture
def new_profile(browser):
    """Opens a tab in a browser profile of its own. Any fault on its pages fails the test."""
    contexts, faults = [], []

    def watch(page):
        def check_status(response):
            if response.status >= 500 and response.status not in page.expected_statuses:
                faults.append(f"{response.status} from {response.url}")

        page.expected_statuses = set()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("response", check_status)

    def open_tab(width=1280, locale="en-US", timezone="UTC"):
        context = browser.new_context(
            viewport={"width": width, "height": 800}, locale=locale, timezone_id=timezone
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.expose_function("reportViolation", lambda violation: faults.append(violation))
        context.add_init_script(WATCH_POLICY)
        context.on("page", watch)
        return context.new_page()

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def sign_in(new_profile, server):
    """Opens a token's link, or a whole link, in a new profile."""

    def open_link(token, *arguments, **options):
        page = new_profile(*arguments, **options)
        page.goto(token if "/join#" in token else f"{server.url}/join#{token}", wait_until="commit")
        page.wait_for_url(lambda url: "/join" not in url)
        return page

    return open_link


@pytest.fixture
def visit(new_profile):
    """Goes straight to a page of a client's campaign. The same token and options keep their tab."""

    @cache
    def tab(url, token, **options):
        page = new_profile(**options)
        joined = page.request.post(f"{url}/join", form={"token": token}, max_redirects=0)
        assert joined.status == 303
        return page

    def go(client, path, **options):
        page = tab(client.server.url, client.token, **options)
        page.goto(f"{client.server.url}/c/{client.id}{path}")
        return page

    return go
