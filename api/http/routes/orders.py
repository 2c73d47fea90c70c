"""Sealed orders."""

from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import orders
from api.service.access import Access, GmAccess
from api.service.orders import Declaration, Declarations, DeclaredView
from replays.scenes.drafting import SceneDraftView

route = Routes("Orders")
SCENE = CAMPAIGN + "/scenes/{n}"


@route("GET", SCENE + "/declarations")
async def list_declarations(access: Access, n: int) -> Declarations:
    """The scene's declarations that the caller may read. A GM also sees who is missing."""
    return await orders.listing(access, n)


@route("PUT", SCENE + "/declarations/{character}")
async def declare(access: Access, body: Declaration, n: int, character: str) -> DeclaredView:
    """Declare or revise a character's orders, until the scene closes or its deadline passes."""
    return await orders.declare(access, n, character, body)


@route("DELETE", SCENE + "/declarations/{character}", 204)
async def withdraw(access: Access, n: int, character: str) -> None:
    """Withdraw a character's orders. The revisions are kept."""
    await orders.withdraw(access, n, character)


@route("POST", SCENE + "/close", headers=KEY)
async def close_scene(access: GmAccess, n: int) -> Declarations:
    """Take no more orders for the scene."""
    return await orders.close(access, n)


@route("GET", SCENE + "/draft")
async def draft_scene(access: GmAccess, n: int) -> SceneDraftView:
    """The actions that the declarations come to, to be edited and posted as a batch."""
    return await orders.draft(access, n)
