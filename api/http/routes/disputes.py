"""Disputes."""

from litestar.response.base import ASGIResponse

from api.http import shapes
from api.http.request import ApiRequest
from api.http.routing import CAMPAIGN, KEY, Routes, text_reply
from api.service import disputes
from api.texts import dispute_page
from domain.values import Json, Name, Value

route = Routes("Disputes")
DISPUTE = CAMPAIGN + "/disputes/{dispute}"


class Audience(Value, frozen=True, rename={"audience": "for"}):
    audience: Name | None = None


@route("GET", CAMPAIGN + "/disputes", {200: shapes.Disputes})
async def list_disputes(call: ApiRequest) -> Json:
    """List the disputes."""
    return {"disputes": disputes.listing(await call.access())}


@route("POST", CAMPAIGN + "/disputes", {201: shapes.Dispute}, body=disputes.Claim, headers=KEY)
async def open_dispute(call: ApiRequest) -> Json:
    """Open a dispute on an account or an action."""
    return await disputes.open_dispute(await call.access(), await call.read(disputes.Claim))


@route("GET", DISPUTE, {200: shapes.Dispute})
async def get_dispute(call: ApiRequest) -> Json:
    """A dispute, with the arithmetic before and after."""
    return await disputes.case(await call.access(), call.path["dispute"])


@route("POST", DISPUTE + "/close", {200: shapes.Dispute}, body=disputes.Ruling, headers=KEY)
async def close_dispute(call: ApiRequest) -> Json:
    """Close a dispute with a ruling, which cites any corrections."""
    access = await call.gm_access()
    return await disputes.close_dispute(
        access, call.path["dispute"], await call.read(disputes.Ruling)
    )


@route("GET", DISPUTE + "/page", {200: ("text/markdown",)}, query=Audience)
async def get_dispute_page(call: ApiRequest) -> ASGIResponse:
    """A dispute as one Markdown page.

    It is the caller's own, and holds secrets, unless `for` is `public` or (from a GM) a player.
    """
    access = await call.access()
    case = await disputes.case(access, call.path["dispute"], call.query(Audience).audience)
    page = dispute_page.markdown(case, (await access.known()).speaking(access.words))
    return text_reply(page.encode(), "text/markdown")
