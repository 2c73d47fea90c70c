"""Events: in pages, as a stream, to webhooks, and as text to paste."""

from collections.abc import AsyncIterator
from typing import Annotated

import msgspec
from litestar.response.base import ASGIResponse

from api.http.replies import Media, event_stream
from api.http.request import ApiRequest
from api.http.routing import CAMPAIGN, KEY, SCENE, Routes, SceneNumber
from api.service import feeds, reports, streams
from api.service.access import Access, GmAccess
from api.service.feeds import Events
from api.service.webhooks import registry
from api.service.webhooks.registry import NewWebhook, Webhooks, WebhookView
from api.texts.markup import Format
from api.texts.reports import Chronicle, Layout, MaxLength, Report
from domain.values import Value, Word

route = Routes("Feeds")


class Resume(Value, frozen=True):
    after: Word | None = None
    table: bool = False
    parts: Format | None = None
    max_length: MaxLength | None = None

    @property
    def layout(self) -> Layout | None:
        return Layout(self.parts, self.max_length) if self.parts else None


class Page(Resume, frozen=True):
    limit: Annotated[int, msgspec.Meta(ge=1, le=1_000)] = 100


class ReportLayout(Layout, frozen=True):
    preview: bool = False


@route("GET", CAMPAIGN + "/events")
async def get_events(access: Access, query: Page) -> Events:
    """A page of the events that the caller may see.

    After one with `history_changed`, read the state and the earlier events again.
    """
    start = feeds.position(access, query.after, table=query.table)
    return await feeds.page(access, start, query.limit, query.layout)


@route("GET", CAMPAIGN + "/stream", headers=("Last-Event-ID",))
async def stream_events(
    access: Access, request: ApiRequest, query: Resume
) -> Annotated[ASGIResponse, Media("text/event-stream")]:
    """The same events as server-sent events, from the start or from a cursor."""
    cursor = request.raw.headers.get("last-event-id") or query.after
    start = feeds.position(access, cursor, table=query.table)
    streams.check_room(access)

    async def frames() -> AsyncIterator[bytes]:
        async for item in streams.follow(access, start, request.access, query.layout):
            if item is None:
                yield b": heartbeat\n\n"
            else:
                yield f"id: {item[0]}\ndata: ".encode() + msgspec.json.encode(item[1]) + b"\n\n"

    return event_stream(frames())


@route("GET", SCENE + "/report")
async def get_report(access: Access, query: ReportLayout, n: SceneNumber) -> Report:
    """A scene's public post and private messages, as published.

    A GM gets every player's message, and with `preview` also what is not published yet.
    """
    return await reports.scene(access, n, query, preview=query.preview)


@route("GET", CAMPAIGN + "/chronicle")
async def get_chronicle(access: Access, query: Layout) -> Chronicle:
    """The story so far, as the caller knows it. For one that all may read, add `as=public`."""
    return await reports.chronicle(access, query)


@route("GET", CAMPAIGN + "/ending")
async def get_ending(access: Access, query: Layout) -> Chronicle:
    """Everyone unmasked, who felled whom, the guesses, and the story day by day.

    It holds every secret, so until the reveal it is the GM's alone.
    """
    return await reports.ending(access, query)


@route("GET", CAMPAIGN + "/webhooks")
async def list_webhooks(access: GmAccess) -> Webhooks:
    """List the webhooks, with how far each has come."""
    return Webhooks(registry.listing(access))


@route("POST", CAMPAIGN + "/webhooks", 201, headers=KEY)
async def add_webhook(access: GmAccess, body: NewWebhook) -> WebhookView:
    """Add a webhook. The answer has the secret that signs its deliveries."""
    return await registry.add(access, body)


@route("DELETE", CAMPAIGN + "/webhooks/{webhook}", 204)
async def remove_webhook(access: GmAccess, webhook: str) -> None:
    """Remove a webhook."""
    await registry.remove(access, webhook)
