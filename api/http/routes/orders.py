"""Sealed orders."""

from api.http.routing import CAMPAIGN, SCENE, Routes, SceneNumber
from api.service import offers, orders, standing_orders
from api.service.access import Access
from api.service.offers import Offers, OrdersSoFar
from api.service.orders import Declaration, Declarations, DeclaredView, SceneStatus
from api.service.standing_orders import DefaultOrder, DefaultOrders

route = Routes("Orders")
STANDING = CAMPAIGN + "/standing-orders"


@route("GET", SCENE)
async def get_scene(access: Access, n: SceneNumber) -> SceneStatus:
    """A scene's deadline, whether it takes orders, and whose are missing. Try `scenes/current`."""
    return await orders.status(access, n)


@route("POST", CAMPAIGN + "/offers/{character}")
async def list_offers(access: Access, body: OrdersSoFar, character: str) -> Offers:
    """What a character can order now, beside those actions. It records nothing."""
    return await offers.listing(access, character, body)


@route("GET", SCENE + "/declarations")
async def list_declarations(access: Access, n: SceneNumber) -> Declarations:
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


@route("GET", STANDING)
async def list_standing_orders(access: Access) -> DefaultOrders:
    """What the caller's characters do in a scene for which they have no orders."""
    return standing_orders.listing(access)


@route("PUT", STANDING + "/{character}")
async def set_standing_order(access: Access, body: Declaration, character: str) -> DefaultOrder:
    """Set a character's standing order. It counts for this scene if that still takes orders."""
    return await standing_orders.put(access, character, body)


@route("DELETE", STANDING + "/{character}", 204)
async def withdraw_standing_order(access: Access, character: str) -> None:
    """Withdraw a character's standing order, so that it rests when it has no orders."""
    await standing_orders.withdraw(access, character)
