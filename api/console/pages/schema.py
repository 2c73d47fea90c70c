"""The API's reference page."""

from litestar.response.base import ASGIResponse

from api.console import reference
from api.console.page import Page, page
from api.service.callers import PUBLIC


@page("/schema")
async def show(page: Page) -> ASGIResponse:
    """Anyone may ask for it and it is long, so it waits its turn in a thread."""
    document = page.raw.app.state.openapi
    return await page.ledger.work(
        PUBLIC, lambda: page.render("schema.html", document=document, reference=reference)
    )
