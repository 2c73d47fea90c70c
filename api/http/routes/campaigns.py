"""Creating, listing, renaming and shelving campaigns."""

from api.http.bodies import AnyCampaign
from api.http.request import MIB, ApiRequest
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import founding, queries
from api.service.access import Access, GmAccess
from api.service.callers import Operator
from api.service.founding import CampaignChange, Campaigns, Founded
from api.service.queries import About

route = Routes("Campaigns")


@route("POST", "/v1/campaigns", 201, headers=KEY, max_body=32 * MIB)
async def create_campaign(caller: Operator, request: ApiRequest, body: AnyCampaign) -> Founded:
    """Create a campaign, with all of its actions or not at all.

    For the operator. The GM's token is shown this once.
    """
    return await founding.create(request.ledger, caller, body, await request.idempotency())


@route("GET", "/v1/campaigns")
async def list_campaigns(caller: Operator, request: ApiRequest) -> Campaigns:
    """List the campaigns, for the operator."""
    return Campaigns(await founding.listing(request.ledger, caller))


@route("GET", CAMPAIGN)
async def get_campaign(access: Access) -> About:
    """A campaign's name, game and rule set."""
    return await queries.about(access)


@route("PATCH", CAMPAIGN)
async def change_campaign(access: GmAccess, body: CampaignChange) -> About:
    """Rename a campaign, shelve it, or take it off the shelf."""
    await founding.update(access, body)
    return await queries.about(access)
