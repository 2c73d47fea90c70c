"""Tells an open page that there is something new. The script then fetches the page again."""

from collections.abc import AsyncIterator

from litestar.response.base import ASGIResponse

from api.console.page import CAMPAIGN, Page, page
from api.http.replies import event_stream
from api.service import feeds
from api.service.access import Access


@page(CAMPAIGN + "/live")
async def live(page: Page) -> ASGIResponse:
    """A player hears only of its own feed, since the moment of anything else would be a secret."""
    access, known = await page.enter()
    feeds.check_room(access)
    seen: tuple[int, int] | None = None

    async def any_change(access: Access) -> tuple[list[object], bool]:
        nonlocal seen
        before, seen = seen, (len(access.journal.records), len(access.administration.records))
        return [seen] * (before not in (None, seen)), False

    async def frames() -> AsyncIterator[bytes]:
        # A tunnel that holds streams back never passes this on, and the script keeps polling.
        yield b"data: all\n\n" if access.caller.is_gm else b"data: news\n\n"
        news = (
            feeds.watching(access, page.access, any_change)
            if access.caller.is_gm
            else feeds.follow(access, known.seq, page.access)
        )
        async for item in news:
            yield b": heartbeat\n\n" if item is None else b"data: news\n\n"

    return event_stream(frames())
