"""Play in the open."""

from collections.abc import AsyncIterator
from typing import Annotated

import msgspec
from litestar.response.base import ASGIResponse

from api.http.bodies import OneOf
from api.http.replies import Media, event_stream
from api.http.request import ApiRequest
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import play
from api.service.access import Access
from domain.values import Value, Word
from projections.games import GAMES
from replays.scenes.moves import move_type
from replays.scenes.play_views import LiveView

route = Routes("Live play")
PLAY = CAMPAIGN + "/play"

AnyMove = Annotated[object, OneOf(move_type(g.live_play) for g in GAMES.values() if g.live_play)]


class Guard(Value, frozen=True):
    version: Word | None = None


@route("GET", PLAY)
async def get_play(access: Access) -> LiveView:
    """Whose move is awaited, what the caller can do now, and what has happened.

    It has every move at once, and nothing else that is unpublished.
    """
    return await play.show(access)


@route("GET", PLAY + "/stream")
async def stream_play(
    access: Access, request: ApiRequest
) -> Annotated[ASGIResponse, Media("text/event-stream")]:
    """The same view as server-sent events: now, and whenever it changes for the caller."""
    play.check_followable(access)

    async def frames() -> AsyncIterator[bytes]:
        async for view in play.follow(access, request.access):
            yield b"data: %s\n\n" % msgspec.json.encode(view) if view else b": heartbeat\n\n"

    return event_stream(frames())


@route("POST", PLAY + "/moves", 201, headers=KEY)
async def make_move(access: Access, query: Guard, body: AnyMove) -> LiveView:
    """Make a move for one's own character, or as the GM for any.

    The service rolls the dice, and records the steps that follow without anyone's choice. The
    answer is the view as it is afterward; that of a repeated request, as it is by then.
    """
    return await play.move(access, body, query.version)
