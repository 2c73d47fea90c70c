"""A player's own page."""

from litestar.response.base import ASGIResponse

from api.console.page import Page
from api.console.pages.orders import declare, order_form
from api.service import battles, feeds, orders, queries
from api.service.access import Access
from replays.journal.replay import Replay

RECENT_EVENTS = 40


async def own_page(page: Page, access: Access, known: Replay) -> ASGIResponse:
    state, listed, forms = (await queries.state(access))[0], None, {}
    if number := known.state.scene:
        listed = await orders.listing(access, number)
        for character in orders.writable(access, known):
            form = forms[character] = order_form(page, known, character, listed, access.characters)
            if await declare(access, form, page.shown_number(), character):
                return page.redirect(page.url())
    return page.render(
        "player.html",
        state=state,
        own=access.characters,
        orders=listed,
        forms=forms,
        sheets={key: await queries.character(access, key) for key in state.characters},
        messages=(await access.work((await access.perspective()).messages))[::-1],
        events=(await feeds.latest(access, RECENT_EVENTS))[::-1],
        battles=[b for b in await battles.listing(access) if b.status == "running"],
    )
