"""Manage: the campaign's name and address, its exports, and the parts that others draw."""

from litestar.response.base import ASGIResponse

from api.console.forms import Form, record
from api.console.links import Links
from api.console.page import CAMPAIGN, Page, page
from api.console.pages.connections import Connections
from api.console.pages.seats import Seats
from api.console.toasts import Undo
from api.http.replies import text_reply
from api.service import addresses, archiving, founding
from api.service.access import GmAccess
from api.service.founding import CampaignChange
from api.texts import spreadsheets
from domain.input.reading import read
from domain.refusals import NotFoundError
from domain.values import Name
from replays.files import archives


async def _rename(page: Page, access: GmAccess, name: str) -> ASGIResponse:
    undo = Undo("restore name", access.name)
    await founding.update(access, read({"name": name}, CampaignChange))
    return page.done(page.url("manage"), page.say("shelf.renamed", name=access.name), undo=undo)


async def _shelve(page: Page, access: GmAccess, *, shelved: bool) -> ASGIResponse:
    await founding.update(access, CampaignChange(shelved=shelved))
    said = page.say("shelf.was_shelved" if shelved else "shelf.was_unshelved", name=access.name)
    return page.done(page.url("manage"), said, undo=Undo("unshelve" if shelved else "shelve"))


async def _move(page: Page, access: GmAccess, address: str) -> ASGIResponse:
    undo = Undo("restore address", access.administration.address)
    await addresses.choose(access, address)
    said = page.say("address.saved", address=Links(page, access).address)
    return page.done(page.url("manage"), said, undo=undo)


async def _take(page: Page, access: GmAccess, name: Form, address: Form) -> ASGIResponse | None:
    match page.field("_form"):
        case "rename":
            with name.catching():
                return await _rename(page, access, page.field("/name"))
        case "address":
            with address.catching():
                return await _move(page, access, page.field("/address"))
        case "restore name":
            return await _rename(page, access, page.field("id"))
        case "restore address":
            return await _move(page, access, page.field("id"))
        case "shelve" | "unshelve" as step:
            return await _shelve(page, access, shelved=step == "shelve")
    return None


@page(CAMPAIGN + "/manage")
async def manage(page: Page) -> ASGIResponse:
    access, _ = await page.enter_as_gm()
    seats, connections = Seats(page, access), Connections(page, access)
    name = page.form("rename", record(name=Name), {"name": access.name})
    address = page.form("address", record(address=str), {"address": access.administration.address})
    address.labels["/address"] = page.say("address.label")
    if done := (
        await seats.take() or await connections.take() or await _take(page, access, name, address)
    ):
        return done
    links = Links(page, access)
    return page.render(
        "manage.html",
        seats=seats,
        players=await access.work(lambda: seats.rows(links)),
        connections=connections,
        links=links,
        naming=name,
        addressing=address,
        shelved=access.is_shelved,
    )


@page(CAMPAIGN + "/export/{file}")
async def export(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    if (name := page.path["file"]) == "archive":
        return text_reply(
            await archiving.export(access), archives.MEDIA_TYPE, f"{access.campaign.id}.jsonl"
        )
    if name not in spreadsheets.SHEETS:
        raise NotFoundError.of("no_route")
    data = await access.work(lambda: spreadsheets.export(name, present, page.words))
    return text_reply(data, spreadsheets.MEDIA_TYPE, f"{name}.csv")
