"""Named tokens."""

from api.http import shapes
from api.http.request import ApiRequest
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import tokens
from domain.values import Json

route = Routes("Tokens")


@route("GET", CAMPAIGN + "/tokens", {200: shapes.Tokens})
async def list_tokens(call: ApiRequest) -> Json:
    """List the standing tokens, without their secrets."""
    return {"tokens": tokens.listing(await call.access())}


@route(
    "POST",
    CAMPAIGN + "/tokens",
    {201: shapes.IssuedToken},
    body=tokens.NewToken,
    headers=KEY,
)
async def issue_token(call: ApiRequest) -> Json:
    """Issue a named token. Its secret is shown this once."""
    return await tokens.issue(await call.gm_access(), await call.read(tokens.NewToken))


@route("DELETE", CAMPAIGN + "/tokens/{token}", {204: None})
async def revoke_token(call: ApiRequest) -> None:
    """Revoke a token, by its id."""
    await tokens.revoke(await call.access(), call.path["token"])
