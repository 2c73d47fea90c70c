"""Any scene's post and messages, to paste into a forum."""

from typing import get_args

from litestar.response.base import ASGIResponse

from api.console.page import CAMPAIGN, Page, page
from api.service import reports, scheduling
from api.texts.markup import Format
from api.texts.reports import Layout
from domain.input.reading import Loose, Typed, read
from domain.refusals import MalformedError
from domain.values import Seq

_COOKIE = "layout"


class _Choice(Layout, frozen=True):
    scene: Seq | None = None


def _layout(page: Page) -> Layout:
    """A table posts to the same forum for weeks, so the last choice is remembered."""
    if "format" in page.params or "max_length" in page.params:
        chosen = page.query(Layout)
        page.set_cookie(_COOKIE, f"{chosen.format}.{chosen.max_length or ''}")
        return chosen
    style, _, length = page.raw.cookies.get(_COOKIE, "").partition(".")
    try:
        return read(Loose(format=Typed(style), max_length=Typed(length)), Layout)
    except MalformedError:
        return Layout()


@page(CAMPAIGN + "/texts")
async def texts(page: Page) -> ASGIResponse:
    """By default those of the scene that was last finished."""
    access, present = await page.enter_as_gm()
    last, layout, ended = present.state.scene, _layout(page), present.state.ended
    number = page.query(_Choice).scene or (last if ended else max(1, last - 1))
    narrator = scheduling.narrator(access, present)
    published = await access.campaign.published()
    return page.render(
        "texts.html",
        number=number,
        layout=layout,
        formats=get_args(Format),
        titles={n: narrator.title(n) for n in range(1, last + 1)},
        report=await reports.scene(access, number, layout) if published.state.scene else None,
        ending=await reports.ending(access, layout) if ended and number == last else None,
    )
