"""Sealed orders."""

from api.http import shapes
from api.http.request import ApiRequest
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import orders
from domain.values import Json

route = Routes("Orders")
SCENE = CAMPAIGN + "/scenes/{n}"


@route("GET", SCENE + "/declarations", {200: shapes.Declarations})
async def list_declarations(call: ApiRequest) -> Json:
    """The scene's declarations that the caller may read. A GM also sees who is missing."""
    return await orders.listing(await call.access(), call.number("n"))


@route(
    "PUT",
    SCENE + "/declarations/{character}",
    {200: shapes.Declared},
    body=orders.Declaration,
)
async def declare(call: ApiRequest) -> Json:
    """Declare or revise a character's orders, until the scene closes or its deadline passes."""
    access, wanted = await call.access(), await call.read(orders.Declaration)
    return await orders.declare(access, call.number("n"), call.path["character"], wanted)


@route("DELETE", SCENE + "/declarations/{character}", {204: None})
async def withdraw(call: ApiRequest) -> None:
    """Withdraw a character's orders. The revisions are kept."""
    await orders.withdraw(await call.access(), call.number("n"), call.path["character"])


@route("POST", SCENE + "/close", {200: shapes.Declarations}, headers=KEY)
async def close_scene(call: ApiRequest) -> Json:
    """Take no more orders for the scene."""
    return await orders.close(await call.gm_access(), call.number("n"))


@route("GET", SCENE + "/draft", {200: shapes.SceneDraft})
async def draft_scene(call: ApiRequest) -> Json:
    """The actions that the declarations come to, to be edited and posted as a batch."""
    return orders.draft(await call.gm_access(), call.number("n"))
