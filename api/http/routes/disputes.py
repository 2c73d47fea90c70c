"""Disputes."""

from typing import Annotated

from litestar.response.base import ASGIResponse

from api.http.replies import Media, text_reply
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import disputes
from api.service.access import Access, GmAccess
from api.service.dispute_views import DisputeView
from api.service.disputes import Audience, Claim, Disputes, Ruling
from api.texts import dispute_page

route = Routes("Disputes")
DISPUTE = CAMPAIGN + "/disputes/{dispute}"


@route("GET", CAMPAIGN + "/disputes")
async def list_disputes(access: Access) -> Disputes:
    """List the disputes."""
    return Disputes(disputes.listing(access))


@route("POST", CAMPAIGN + "/disputes", 201, headers=KEY)
async def open_dispute(access: Access, body: Claim) -> DisputeView:
    """Open a dispute on an account or an action."""
    return await disputes.open_dispute(access, body)


@route("GET", DISPUTE)
async def get_dispute(access: Access, dispute: str) -> DisputeView:
    """A dispute, with the arithmetic before and after."""
    return await disputes.case(access, dispute)


@route("POST", DISPUTE + "/close", headers=KEY)
async def close_dispute(access: GmAccess, dispute: str, body: Ruling) -> DisputeView:
    """Close a dispute with a ruling, which cites any corrections."""
    return await disputes.close_dispute(access, dispute, body)


@route("GET", DISPUTE + "/page")
async def get_dispute_page(
    access: Access, dispute: str, query: Audience
) -> Annotated[ASGIResponse, Media("text/markdown")]:
    """A dispute as one Markdown page.

    It is the caller's own, and holds secrets, unless `for` is `public` or (from a GM) a player.
    """
    case = await disputes.case(access, dispute, query.audience)
    page = dispute_page.markdown(case, (await access.known()).speaking(access.words))
    return text_reply(page.encode(), "text/markdown")
