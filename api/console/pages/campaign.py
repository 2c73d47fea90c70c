"""A campaign's first page, and taking back what was just recorded."""

from typing import Annotated

from litestar.response.base import ASGIResponse
from msgspec import Meta

from api.console.page import CAMPAIGN, Page, page
from api.console.pages import player, scene
from api.service import posting
from api.service.queries import Moment
from domain.corrections import Void
from domain.input.reading import Loose, Typed, read
from domain.values import Value


class _Batch(Value, frozen=True):
    count: Annotated[int, Meta(ge=1, le=posting.MAX_CORRECTIONS)] = 1


@page(CAMPAIGN)
async def first_page(page: Page) -> ASGIResponse:
    """The scene for a GM, and a player's own. A link into the past is the table's."""
    access, known = await page.enter()
    if not access.caller.is_gm:
        return await player.own_page(page, access, known)
    if not page.params.keys().isdisjoint(Moment.__struct_fields__):
        return page.redirect(f"{page.url('table')}?{page.raw.url.query}")
    return await scene.scene(page)


@page(CAMPAIGN + "/undo")
async def undo(page: Page) -> ASGIResponse:
    access, _ = await page.enter_as_gm()
    if page.field("_form") != "undo":
        return page.redirect(page.url())
    first, count = page.shown_number(), read(Loose(count=Typed(page.field("id"))), _Batch).count
    seqs, reason = reversed(range(first, first + count)), page.say("undone_reason")
    await posting.post_all(access, [Void(seq, reason=reason) for seq in seqs])
    return page.done(page.back(), page.say("undone"))
