"""Tells an open page that there is something new. The script then fetches the page again."""

import math
from collections.abc import AsyncIterator

from litestar.response.base import ASGIResponse

from api.console.page import CAMPAIGN, Page, page
from api.http.replies import event_stream
from api.service import streams
from api.service.access import Access
from api.service.feeds import Place


@page(CAMPAIGN + "/live")
async def live(page: Page) -> ASGIResponse:
    """A player hears only of its own feed, since the moment of anything else would be a secret."""
    access, known = await page.enter()
    streams.check_room(access)
    seen: tuple[int, int] | None = None

    async def any_change(access: Access) -> tuple[list[object], float]:
        nonlocal seen
        before, seen = seen, (len(access.journal.records), len(access.administration.records))
        return [seen] * (before not in (None, seen)), math.inf

    async def frames() -> AsyncIterator[bytes]:
        # A tunnel that holds streams back never passes this on, and the script keeps polling.
        yield b"data: all\n\n" if access.caller.is_gm else b"data: news\n\n"
        news = (
            streams.watching(access, page.access, any_change)
            if access.caller.is_gm
            else streams.follow(access, Place(known.seq), page.access)
        )
        async for item in news:
            yield b": heartbeat\n\n" if item is None else b"data: news\n\n"

    return event_stream(frames())
