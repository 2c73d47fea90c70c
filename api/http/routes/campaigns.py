"""Creating and listing campaigns."""

from api.http import shapes
from api.http.request import MIB, ApiRequest
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import founding, queries
from domain.values import Json
from replays.files.campaigns import CampaignFile

route = Routes("Campaigns")


@route(
    "POST",
    "/v1/campaigns",
    {201: shapes.Founded},
    body=CampaignFile,
    headers=KEY,
    max_body=32 * MIB,
)
async def create_campaign(call: ApiRequest) -> Json:
    """Create a campaign, with all of its actions or not at all.

    For the operator. The GM's token is shown this once.
    """
    caller = await call.caller()
    founding.require_operator(caller)
    return await founding.create(call.ledger, caller, await call.json(), await call.idempotency())


@route("GET", "/v1/campaigns", {200: shapes.Campaigns})
async def list_campaigns(call: ApiRequest) -> Json:
    """List the campaigns, for the operator."""
    return {"campaigns": await founding.listing(call.ledger, await call.caller())}


@route("GET", CAMPAIGN, {200: shapes.About})
async def get_campaign(call: ApiRequest) -> Json:
    """A campaign's name, game and rule set."""
    return await queries.about(await call.access())
