"""Named tokens."""

from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import tokens
from api.service.access import GmAccess
from api.service.tokens import NewToken, Token, Tokens

route = Routes("Tokens")


@route("GET", CAMPAIGN + "/tokens")
async def list_tokens(access: GmAccess) -> Tokens:
    """List the standing tokens, without their secrets."""
    return Tokens(tokens.listing(access))


@route("POST", CAMPAIGN + "/tokens", 201, headers=KEY)
async def issue_token(access: GmAccess, body: NewToken) -> Token:
    """Issue a named token. Its secret is shown this once."""
    return await tokens.issue(access, body)


@route("DELETE", CAMPAIGN + "/tokens/{token}", 204)
async def revoke_token(access: GmAccess, token: str) -> None:
    """Revoke a token, by its id."""
    await tokens.revoke(access, token)
