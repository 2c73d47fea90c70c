"""Disputes."""

from litestar.response.base import ASGIResponse

from api.http import shapes
from api.http.call import Call
from api.http.routing import CAMPAIGN, KEY, Routes, text_reply
from api.service import disputes
from api.texts import dispute_page
from domain.values import Json, Name, Value

route = Routes("Disputes")
DISPUTE = CAMPAIGN + "/disputes/{dispute}"


class Audience(Value, frozen=True, rename={"audience": "for"}):
    audience: Name | None = None


@route("GET", CAMPAIGN + "/disputes", {200: shapes.Disputes})
async def list_disputes(call: Call) -> Json:
    """List the disputes."""
    return {"disputes": disputes.listing(await call.visit())}


@route("POST", CAMPAIGN + "/disputes", {201: shapes.Dispute}, body=disputes.Claim, headers=KEY)
async def open_dispute(call: Call) -> Json:
    """Open a dispute on an account or an action."""
    return await disputes.open_dispute(await call.visit(), await call.read(disputes.Claim))


@route("GET", DISPUTE, {200: shapes.Dispute})
async def get_dispute(call: Call) -> Json:
    """A dispute, with the arithmetic before and after."""
    return await disputes.case(await call.visit(), call.path["dispute"])


@route("POST", DISPUTE + "/close", {200: shapes.Dispute}, body=disputes.Ruling, headers=KEY)
async def close_dispute(call: Call) -> Json:
    """Close a dispute with a ruling, which cites any corrections."""
    visit = await call.gm_visit()
    return await disputes.close_dispute(
        visit, call.path["dispute"], await call.read(disputes.Ruling)
    )


@route("GET", DISPUTE + "/page", {200: ("text/markdown",)}, query=Audience)
async def get_dispute_page(call: Call) -> ASGIResponse:
    """A dispute as one Markdown page.

    It is the caller's own, and holds secrets, unless `for` is `public` or (from a GM) a player.
    """
    visit = await call.visit()
    case = await disputes.case(visit, call.path["dispute"], call.query(Audience).audience)
    page = dispute_page.markdown(case, (await visit.known()).speaking(visit.words))
    return text_reply(page.encode(), "text/markdown")
