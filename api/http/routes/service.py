"""The service itself."""

from api.http import shapes
from api.http.call import Call
from api.http.routing import Routes
from api.service.visit import Visit
from domain.values import Json

route = Routes("Service")


@route("GET", "/health", {200: shapes.Health}, public=True)
async def health(call: Call) -> Json:
    """Whether the process answers."""
    return {"status": "ok"}


@route("GET", "/schema/openapi.json", {200: ("application/json",)}, public=True)
async def openapi(call: Call) -> object:
    """This document."""
    return call.request.app.state.openapi


@route("GET", "/v1/me", {200: shapes.Me})
async def me(call: Call) -> Json:
    """Who the token belongs to."""
    caller = await call.caller()
    me: Json = {
        "role": caller.role,
        "name": caller.name,
        "campaign": caller.campaign,
        "id": caller.id,
    }
    if caller.role == "player" and caller.campaign:
        me["characters"] = (
            await Visit.begin(call.ledger, caller, caller.campaign, call.words)
        ).characters
    return me
