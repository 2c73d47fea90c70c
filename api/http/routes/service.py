"""The service itself."""

from datetime import date

from litestar.response.base import ASGIResponse
from litestar.response.streaming import ASGIStreamingResponse

from api.http import observing, shapes
from api.http.request import ApiRequest
from api.http.routing import PRIVATE, Routes, text_reply
from api.service import founding, keeping
from api.service.access import Access
from domain.values import Json

route = Routes("Service")
_SQLITE = "application/vnd.sqlite3"


@route("GET", "/health", {200: shapes.Health}, public=True)
async def health(call: ApiRequest) -> Json:
    """Whether the process answers."""
    return {"status": "ok"}


@route("GET", "/ready", {200: shapes.Health}, public=True)
async def ready(call: ApiRequest) -> Json:
    """Whether the database answers too."""
    await call.ledger.refresh()
    return {"status": "ready"}


@route("GET", "/metrics", {200: ("text/plain",)})
async def metrics(call: ApiRequest) -> ASGIResponse:
    """Prometheus metrics, for the operator."""
    founding.require_operator(await call.caller())
    return text_reply(observing.metrics(), "text/plain; version=0.0.4")


@route("GET", "/v1/backup", {200: (_SQLITE,)})
async def get_backup(call: ApiRequest) -> ASGIResponse:
    """The whole database as one SQLite file, for the operator.

    `Grail-Damaged-Streams` counts the streams in it that would not open.
    """
    chunks, report = await keeping.download(call.ledger, await call.caller())
    name = f"grail-{date.today()}{'-DAMAGED' if report['damaged'] else ''}.sqlite"
    headers = PRIVATE | {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str(report["bytes"]),
        "Grail-Damaged-Streams": str(len(report["damaged"])),
    }
    return ASGIStreamingResponse(
        iterator=chunks, media_type=_SQLITE, headers=headers, status_code=200
    )


@route("GET", "/schema/openapi.json", {200: ("application/json",)}, public=True)
async def openapi(call: ApiRequest) -> object:
    """This document."""
    return call.request.app.state.openapi


@route("GET", "/v1/me", {200: shapes.Me})
async def me(call: ApiRequest) -> Json:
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
            await Access.begin(call.ledger, caller, caller.campaign, call.words)
        ).characters
    return me
