"""The service itself."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated

from litestar.response.base import ASGIResponse
from litestar.response.streaming import ASGIStreamingResponse
from msgspec.structs import replace

from api.http import observing
from api.http.replies import JSON, PRIVATE, Media, text_reply
from api.http.request import ApiRequest
from api.http.routing import Routes
from api.service import players, safekeeping
from api.service.access import Access
from api.service.callers import Caller, Operator
from api.service.players import Player
from domain.answers import Answer

route = Routes("Service")
_SQLITE = "application/vnd.sqlite3"


class Health(Answer):
    """That all is well. Otherwise the answer is a problem."""

    status: str


class Me(Answer):
    """Who a token belongs to."""

    role: str
    name: str
    campaign: str | None
    id: str | None
    characters: Sequence[str] | None = None
    external_id: str | None = None
    via: str | None = None
    players: list[Player] | None = None


@route("GET", "/health", public=True)
async def health() -> Health:
    """Whether the process answers."""
    return Health("ok")


@route("GET", "/ready", public=True)
async def ready(request: ApiRequest) -> Health:
    """Whether the database answers too."""
    await request.ledger.refresh()
    return Health("ready")


@route("GET", "/metrics")
async def metrics(caller: Operator) -> Annotated[ASGIResponse, Media("text/plain")]:
    """Prometheus metrics, for the operator."""
    return text_reply(observing.metrics(), "text/plain; version=0.0.4")


@route("GET", "/v1/backup")
async def get_backup(
    caller: Operator, request: ApiRequest
) -> Annotated[ASGIResponse, Media(_SQLITE)]:
    """The whole database as one SQLite file, for the operator.

    `Grail-Damaged-Streams` counts the streams in it that would not open.
    """
    chunks, size, contents = await safekeeping.download(request.ledger, caller)
    name = f"grail-{date.today()}{'-DAMAGED' if contents.damaged else ''}.sqlite"
    headers = PRIVATE | {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str(size),
        "Grail-Damaged-Streams": str(len(contents.damaged)),
    }
    return ASGIStreamingResponse(
        iterator=chunks, media_type=_SQLITE, headers=headers, status_code=200
    )


@route("GET", "/schema/openapi.json", public=True)
async def openapi(request: ApiRequest) -> Annotated[object, Media(JSON)]:
    """This document."""
    return request.raw.app.state.openapi


@route("GET", "/v1/me")
async def me(caller: Caller, request: ApiRequest) -> Me:
    """Who the token belongs to, and for a relay or a bot its players."""
    me = Me(caller.role, caller.name, caller.campaign, caller.id, via=caller.via)
    if caller.is_gm or not (caller.campaign and caller.id):
        return me
    access = await Access.begin(request.ledger, caller, caller.campaign, request.words)
    if caller.role == "player":
        own = players.find(access, caller.id)
        return replace(me, characters=own.characters, external_id=own.external_id)
    token = access.administration.tokens.get(caller.id)
    listed = access.administration.players_of(token.action) if token else []
    cast = (await access.known()).state.characters
    published = (replace(p, characters=tuple(c for c in p.characters if c in cast)) for p in listed)
    return replace(me, players=[players.plainly(player) for player in published])
