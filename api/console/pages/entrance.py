"""Signing in and out, and arriving where there is no page."""

from typing import Any

from litestar import Request, Response
from litestar.response.base import ASGIResponse

from api.console import sessions
from api.console.page import HEADERS, Page, page
from api.http import problems
from api.service.callers import Caller
from api.service.errors import UnauthorizedError


def _first_page(caller: Caller, *, is_second: bool) -> str:
    if caller.campaign is None:
        return "/"
    return f"/c/{caller.campaign}" + (f"?as={caller.id}" if is_second else "")


async def ways_in(page: Page, *, refused: bool = False) -> ASGIResponse:
    """Where this browser is signed in already, and how each kind of person gets in."""
    callers = [session.caller for session in await page.browser.all()]
    joined = []
    for caller in callers:
        gms = (gm for gm in callers if gm.is_gm and gm.campaign in (None, caller.campaign))
        address = _first_page(caller, is_second=not caller.is_gm and any(gms))
        name = page.ledger.directory.names.get(caller.campaign or "") or page.say("campaigns")
        joined.append(
            (address, name, page.words.term("role", "gm") if caller.is_gm else caller.name)
        )
    return page.render("join.html", 401 if refused else 200, joined=joined, refused=refused)


@page("/join")
async def join(page: Page) -> ASGIResponse:
    """A link carries its token after the `#`, which reaches no log. The script posts it."""
    if page.posted is None:
        return await ways_in(page)
    try:
        caller = await sessions.admit(page.ledger, page.field("token").rpartition("#")[2].strip())
    except UnauthorizedError:
        return await ways_in(page, refused=True)
    return page.redirect(_first_page(caller, is_second=await page.browser.sign_in(caller)))


@page("/leave")
async def leave(page: Page) -> ASGIResponse:
    if page.posted is None:
        return page.redirect("/join")
    await page.browser.sign_out()
    return page.redirect("/join?left")


def no_page(request: Request[Any, Any, Any], failure: Exception) -> Response[Any]:
    """A browser is told so by a page, and a program by a problem document."""
    if request.url.path.startswith("/v1") or "text/html" not in request.headers.get("accept", ""):
        return problems.respond(request, failure)
    drawn = Page(request, max_body=0).render("error.html", fault=404)
    return Response(drawn.body, status_code=404, media_type="text/html", headers=HEADERS)
