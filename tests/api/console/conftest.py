import os
import shutil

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


@pytest.fixture(scope="module")
def browser():
    """Per module: while Playwright runs, its event loop would be in the way of `asyncio.run`."""
    if not (chromium := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        stop = pytest.fail if os.environ.get("GRAIL_REQUIRE_ALL") == "1" else pytest.skip
        stop("The console's browser tests need `chromium` on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def sign_in(browser, server):
    """Opens a token's link, or a whole link, in a browser profile of its own."""
    contexts, faults = [], []

    def watch(page):
        def check_status(response):
            if response.status >= 500 and response.status not in page.expected_statuses:
                faults.append(f"{response.status} from {response.url}")

        page.expected_statuses = set()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("response", check_status)

    def open_page(token, width=1280, locale="en-US", timezone="UTC"):
        context = browser.new_context(
            viewport={"width": width, "height": 800}, locale=locale, timezone_id=timezone
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.expose_function("reportViolation", lambda violation: faults.append(violation))
        context.add_init_script(WATCH_POLICY)
        context.on("page", watch)
        page = context.new_page()
        page.goto(token if "/join#" in token else f"{server.url}/join#{token}", wait_until="commit")
        page.wait_for_url(lambda url: "/join" not in url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
