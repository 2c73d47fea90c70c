"""Signing in, and the operator's page."""

from litestar.response.base import ASGIResponse

from api.console import sessions
from api.console.choices import Choices
from api.console.forms import record
from api.console.page import Page, page
from api.http.request import MIB
from api.http.routes.service import get_backup
from api.service import archiving, demo, founding
from api.service.errors import UnauthorizedError
from domain.refusals import LedgerError
from domain.rules.rule_set import shipped_names
from domain.values import Name

_OFFERED_FIRST = "grail-complete"


@page("/join")
async def join(page: Page) -> ASGIResponse:
    """A link carries its token after the `#`, which reaches no log. The script posts it."""
    if page.posted is None:
        return page.render("join.html")
    token = page.field("token").strip().rpartition("#")[2]
    caller = await sessions.check(page.ledger, token) or await page.ledger.authenticate(token)
    page.set_cookie(sessions.cookie_name(caller.campaign), await sessions.sign(page.ledger, caller))
    return page.redirect(f"/c/{caller.campaign}" if caller.campaign else "/")


@page("/leave")
async def leave(page: Page) -> ASGIResponse:
    for name in page.raw.cookies if page.posted is not None else ():
        if name.startswith("grail_") and name.isidentifier():
            page.set_cookie(name, "")
    return page.redirect("/join")


@page("/")
async def home(page: Page) -> ASGIResponse:
    try:
        caller = await page.operator()
    except UnauthorizedError:
        cookies = (value for name, value in page.raw.cookies.items() if name.startswith("grail_"))
        callers = [await sessions.check(page.ledger, cookie) for cookie in cookies]
        await page.ledger.refresh()
        listed = page.ledger.directory.campaigns
        joined = {
            key: listed[key].action.name if key in listed else key
            for key in (caller.campaign for caller in callers if caller and caller.campaign)
        }
        return page.render("join.html", joined=joined)
    if page.field("_form") == "demo":
        return page.redirect(f"/c/{next(iter((await demo.load(page.ledger)).values()))}")
    choices = Choices(page.words)
    choices.fixed["rules"] = choices.terms(
        "rule_set",
        sorted(
            shipped_names(), key=lambda name: (name != _OFFERED_FIRST, not name.startswith("grail"))
        ),
    )
    form = page.form(
        "create",
        record(name=Name, rules=Name, auto_publish=bool),
        {"rules": choices.fixed["rules"][0][0]},
        choices,
    )
    if form.submitted:
        with form.catching():
            founded = await founding.create(
                page.ledger, caller, form.data, await page.idempotency()
            )
            return page.redirect(f"/c/{founded.id}")
    return page.render(
        "home.html", form=form, campaigns=await founding.listing(page.ledger, caller)
    )


@page("/backup")
async def backup(page: Page) -> ASGIResponse:
    download: ASGIResponse = await get_backup(await page.operator(), page)
    return download


@page("/import", max_body=128 * MIB)
async def import_file(page: Page) -> ASGIResponse:
    """Answers the script in plain text: the new campaign's address, or what is wrong."""
    caller = await page.operator()
    if page.posted is None:
        return page.redirect("/")
    try:
        founded = await archiving.import_file(
            page.ledger, caller, page.params.get("name", "file"), await page.body()
        )
    except LedgerError as error:
        places = error.places or [""] * len(error.refusals)
        lines = (
            f"{place} {page.words.refusal(r)}"
            for place, r in zip(places, error.refusals, strict=True)
        )
        return page.respond("\n".join(lines).encode(), 422, {})
    return page.respond(f"/c/{founded.id}".encode(), 201, {})
