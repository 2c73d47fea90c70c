"""Events: in pages, as a stream, to webhooks, and as text to paste."""

from collections.abc import AsyncIterator
from typing import Annotated

import msgspec
from litestar.response.base import ASGIResponse
from litestar.response.streaming import ASGIStreamingResponse

from api.http import shapes
from api.http.request import ApiRequest
from api.http.routing import CAMPAIGN, KEY, PRIVATE, Routes
from api.service import feeds, reports
from api.service.webhooks import registry
from api.texts.reports import Layout
from domain.values import Json, Value, Word

route = Routes("Feeds")


class Resume(Value, frozen=True):
    after: Word | None = None


class Page(Resume, frozen=True):
    limit: Annotated[int, msgspec.Meta(ge=1, le=1_000)] = 100


class ReportLayout(Layout, frozen=True):
    preview: bool = False


@route("GET", CAMPAIGN + "/events", {200: shapes.Events}, query=Page)
async def get_events(call: ApiRequest) -> Json:
    """A page of the events that the caller may see.

    After one with `history_changed`, read the state and the earlier events again.
    """
    access, page = await call.access(), call.query(Page)
    return await feeds.page(access, page.after, page.limit)


@route(
    "GET",
    CAMPAIGN + "/stream",
    {200: ("text/event-stream",)},
    query=Resume,
    headers=("Last-Event-ID",),
)
async def stream_events(call: ApiRequest) -> ASGIResponse:
    """The same events as server-sent events, from the start or from a cursor."""
    access = await call.access()
    start = feeds.position(
        access, call.request.headers.get("last-event-id") or call.query(Resume).after
    )
    feeds.check_room(access)

    async def frames() -> AsyncIterator[bytes]:
        async for item in feeds.follow(access, start, call.access):
            if item is None:
                yield b": heartbeat\n\n"
            else:
                yield f"id: {item[0]}\ndata: ".encode() + msgspec.json.encode(item[1]) + b"\n\n"

    return event_stream(frames())


def event_stream(frames: AsyncIterator[bytes]) -> ASGIResponse:
    headers = PRIVATE | {"X-Accel-Buffering": "no"}
    return ASGIStreamingResponse(
        iterator=frames, media_type="text/event-stream", headers=headers, status_code=200
    )


@route("GET", CAMPAIGN + "/scenes/{n}/report", {200: shapes.Report}, query=ReportLayout)
async def get_report(call: ApiRequest) -> Json:
    """A scene's public post and private messages, as published.

    A GM gets every player's message, and with `preview` also what is not published yet.
    """
    access, layout = await call.access(), call.query(ReportLayout)
    return await reports.scene(access, call.number("n"), layout, preview=layout.preview)


@route("GET", CAMPAIGN + "/chronicle", {200: shapes.Chronicle}, query=Layout)
async def get_chronicle(call: ApiRequest) -> Json:
    """The story so far, as the caller knows it. For one that all may read, add `as=public`."""
    return await reports.chronicle(await call.access(), call.query(Layout))


@route("GET", CAMPAIGN + "/webhooks", {200: shapes.Webhooks})
async def list_webhooks(call: ApiRequest) -> Json:
    """List the webhooks, with how far each has come."""
    return {"webhooks": registry.listing(await call.access())}


@route("POST", CAMPAIGN + "/webhooks", {201: shapes.Webhook}, body=registry.NewWebhook, headers=KEY)
async def add_webhook(call: ApiRequest) -> Json:
    """Add a webhook. The answer has the secret that signs its deliveries."""
    return await registry.add(await call.gm_access(), await call.read(registry.NewWebhook))


@route("DELETE", CAMPAIGN + "/webhooks/{webhook}", {204: None})
async def remove_webhook(call: ApiRequest) -> None:
    """Remove a webhook."""
    await registry.remove(await call.access(), call.path["webhook"])
