"""Players."""

from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import players
from api.service.access import GmAccess
from api.service.players import NewPlayer, Player, PlayerChange, Players

route = Routes("Players")
PLAYER = CAMPAIGN + "/players/{player}"


@route("GET", CAMPAIGN + "/players")
async def list_players(access: GmAccess) -> Players:
    """List the players."""
    return Players(players.listing(access))


@route("POST", CAMPAIGN + "/players", 201, headers=KEY)
async def add_player(access: GmAccess, body: NewPlayer) -> Player:
    """Add a player. Its token is shown this once."""
    return await players.add(access, body)


@route("PATCH", PLAYER)
async def change_player(access: GmAccess, player: str, body: PlayerChange) -> Player:
    """Rename a player, or give it other characters or another `external_id`."""
    return await players.update(access, player, body)


@route("DELETE", PLAYER, 204)
async def remove_player(access: GmAccess, player: str) -> None:
    """Remove a player, with its token, its open streams and its webhooks."""
    await players.remove(access, player)


@route("POST", PLAYER + "/token", 201, headers=KEY)
async def rotate_player_token(access: GmAccess, player: str) -> Player:
    """Give a player a new token. The old one ends, with the webhooks and the `external_id`."""
    return await players.rotate(access, player)
