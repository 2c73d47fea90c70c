"""Players."""

from api.http import shapes
from api.http.request import ApiRequest
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import players
from domain.values import Json

route = Routes("Players")
PLAYER = CAMPAIGN + "/players/{player}"


@route("GET", CAMPAIGN + "/players", {200: shapes.Players})
async def list_players(call: ApiRequest) -> Json:
    """List the players."""
    return {"players": players.listing(await call.access())}


@route("POST", CAMPAIGN + "/players", {201: shapes.Player}, body=players.NewPlayer, headers=KEY)
async def add_player(call: ApiRequest) -> Json:
    """Add a player. Its token is shown this once."""
    return await players.add(await call.gm_access(), await call.read(players.NewPlayer))


@route("PATCH", PLAYER, {200: shapes.Player}, body=players.PlayerChange)
async def change_player(call: ApiRequest) -> Json:
    """Rename a player, or give it other characters."""
    access = await call.gm_access()
    return await players.update(access, call.path["player"], await call.read(players.PlayerChange))


@route("DELETE", PLAYER, {204: None})
async def remove_player(call: ApiRequest) -> None:
    """Remove a player, with its token, its open streams and its webhooks."""
    await players.remove(await call.access(), call.path["player"])


@route("POST", PLAYER + "/token", {201: shapes.Player}, headers=KEY)
async def rotate_player_token(call: ApiRequest) -> Json:
    """Give a player a new token. The old one stops working, and so do the player's webhooks."""
    return await players.rotate(await call.access(), call.path["player"])
