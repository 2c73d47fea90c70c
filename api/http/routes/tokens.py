"""Named tokens."""

from api.http import shapes
from api.http.call import Call
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import tokens
from domain.values import Json

route = Routes("Tokens")


@route("GET", CAMPAIGN + "/tokens", {200: shapes.Tokens})
async def list_tokens(call: Call) -> Json:
    """List the standing tokens, without their secrets."""
    return {"tokens": tokens.listing(await call.visit())}


@route(
    "POST",
    CAMPAIGN + "/tokens",
    {201: shapes.IssuedToken},
    body=tokens.NewToken,
    headers=KEY,
)
async def issue_token(call: Call) -> Json:
    """Issue a named token. Its secret is shown this once."""
    return await tokens.issue(await call.gm_visit(), await call.read(tokens.NewToken))


@route("DELETE", CAMPAIGN + "/tokens/{token}", {204: None})
async def revoke_token(call: Call) -> None:
    """Revoke a token, by its id."""
    await tokens.revoke(await call.visit(), call.path["token"])
