"""Sealed orders."""

from api.http import shapes
from api.http.call import Call
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import declarations
from domain.values import Json

route = Routes("Orders")
SCENE = CAMPAIGN + "/scenes/{n}"


@route("GET", SCENE + "/declarations", {200: shapes.Declarations})
async def list_declarations(call: Call) -> Json:
    """The scene's declarations that the caller may read. A GM also sees who is missing."""
    return await declarations.listing(await call.visit(), call.number("n"))


@route(
    "PUT",
    SCENE + "/declarations/{character}",
    {200: shapes.Declared},
    body=declarations.Declaration,
)
async def declare(call: Call) -> Json:
    """Declare or revise a character's orders, until the scene closes or its deadline passes."""
    visit, wanted = await call.visit(), await call.read(declarations.Declaration)
    return await declarations.declare(visit, call.number("n"), call.path["character"], wanted)


@route("DELETE", SCENE + "/declarations/{character}", {204: None})
async def withdraw(call: Call) -> None:
    """Withdraw a character's orders. The revisions are kept."""
    await declarations.withdraw(await call.visit(), call.number("n"), call.path["character"])


@route("POST", SCENE + "/close", {200: shapes.Declarations}, headers=KEY)
async def close_scene(call: Call) -> Json:
    """Take no more orders for the scene."""
    return await declarations.close(await call.gm_visit(), call.number("n"))


@route("GET", SCENE + "/draft", {200: shapes.SceneDraft})
async def draft_scene(call: Call) -> Json:
    """The actions that the declarations come to, to be edited and posted as a batch."""
    return declarations.draft(await call.gm_visit(), call.number("n"))
