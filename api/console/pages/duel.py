"""A duel, which is played in the open."""

from litestar.response.base import ASGIResponse

from api.console.page import CAMPAIGN, Page, page
from api.service import feeds, queries

RECENT_EVENTS = 40


@page(CAMPAIGN + "/duel")
async def duel(page: Page) -> ASGIResponse:
    access, _ = await page.enter()
    events = await feeds.latest(access, RECENT_EVENTS)
    return page.render("duel.html", state=(await queries.state(access))[0], events=events[::-1])
