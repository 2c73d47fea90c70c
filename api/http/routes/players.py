"""Players."""

from api.http import shapes
from api.http.call import Call
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import players
from domain.values import Json

route = Routes("Players")
PLAYER = CAMPAIGN + "/players/{player}"


@route("GET", CAMPAIGN + "/players", {200: shapes.Players})
async def list_players(call: Call) -> Json:
    """List the players."""
    return {"players": players.listing(await call.visit())}


@route("POST", CAMPAIGN + "/players", {201: shapes.Player}, body=players.NewPlayer, headers=KEY)
async def add_player(call: Call) -> Json:
    """Add a player. Its token is shown this once."""
    return await players.add(await call.gm_visit(), await call.read(players.NewPlayer))


@route("PATCH", PLAYER, {200: shapes.Player}, body=players.PlayerChange)
async def change_player(call: Call) -> Json:
    """Rename a player, or give it other characters."""
    visit = await call.gm_visit()
    return await players.update(visit, call.path["player"], await call.read(players.PlayerChange))


@route("DELETE", PLAYER, {204: None})
async def remove_player(call: Call) -> None:
    """Remove a player, with its token, its open streams and its webhooks."""
    await players.remove(await call.visit(), call.path["player"])


@route("POST", PLAYER + "/token", {201: shapes.Player}, headers=KEY)
async def rotate_player_token(call: Call) -> Json:
    """Give a player a new token. The old one stops working, and so do the player's webhooks."""
    return await players.rotate(await call.visit(), call.path["player"])
