"""The operator's page: the list of campaigns, and the ways to begin one."""

from litestar.response.base import ASGIResponse

from api.console.choices import Choices
from api.console.forms import Form, record
from api.console.page import Page, page
from api.console.pages import entrance
from api.http.request import MIB
from api.http.routes.service import get_backup
from api.service import archiving, demo, founding
from api.service.errors import UnauthorizedError
from api.service.founding import Founded
from api.service.storage.directory import journal_stream
from domain.refusals import LedgerError
from domain.rules.rule_set import shipped_names
from domain.values import Name

_OFFERED_FIRST = "grail-complete"


def _creation(page: Page) -> Form:
    choices = Choices(page.words)
    choices.fixed["rules"] = choices.terms(
        "rule_set",
        sorted(
            shipped_names(), key=lambda name: (name != _OFFERED_FIRST, not name.startswith("grail"))
        ),
    )
    fields = record(name=Name, rules=Name, auto_publish=bool)
    return page.form("create", fields, {"rules": _OFFERED_FIRST}, choices, seldom=["auto_publish"])


def _open(page: Page, founded: Founded, said: str) -> ASGIResponse:
    name = page.ledger.directory.names[founded.id]
    return page.done(f"/c/{founded.id}", page.say(said, name=name))


@page("/")
async def home(page: Page) -> ASGIResponse:
    try:
        caller, ledger = await page.operator(), page.ledger
    except UnauthorizedError:
        return await entrance.ways_in(page)
    if page.field("_form") == "demo":
        return page.redirect(f"/c/{next(iter((await demo.load(ledger)).values()))}")
    if (form := _creation(page)).submitted:
        with form.catching():
            form.data["time_zone"] = page.zone.key
            founded = await founding.create(ledger, caller, form.data, await page.idempotency())
            return _open(page, founded, "shelf.created")
    listed = await founding.listing(ledger, caller)
    lengths = await ledger.database.lengths([journal_stream(each.id) for each in listed])
    rows = [
        {
            "number": number,
            "entries": lengths.get(journal_stream(each.id), 0),
            "demo": ledger.directory.campaigns[each.id].action.demo,
            "shelved": False,
        }
        | each.as_json()
        for number, each in enumerate(listed, 1)
    ]
    return page.render("home.html", form=form, campaigns=rows[::-1])


@page("/backup")
async def backup(page: Page) -> ASGIResponse:
    download: ASGIResponse = await get_backup(await page.operator(), page)
    return download


@page("/import", max_body=128 * MIB)
async def import_file(page: Page) -> ASGIResponse:
    caller = await page.operator()
    if page.posted is None:
        return page.redirect("/")
    try:
        founded = await archiving.import_file(
            page.ledger, caller, page.params.get("name", "file"), await page.body()
        )
    except LedgerError as error:
        faults = {"refusals": error.refusals, "places": error.places}
        return page.render("error.html", 422, fault=422, **faults)
    return _open(page, founded, "shelf.imported")
