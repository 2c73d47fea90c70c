"""What a route answers with."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec
from litestar.response.base import ASGIResponse
from litestar.response.streaming import ASGIStreamingResponse

from domain.answers import Answer

T = TypeVar("T", bound=Answer)

JSON = "application/json"
PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


@dataclass(frozen=True, slots=True)
class Reply(Generic[T]):
    """An answer with an ETag, or with another status than its route's usual one."""

    answer: T
    status: int | None = None
    etag: str | None = None


class Media:
    """Marks a body or an answer that is no Struct, with its media types."""

    def __init__(self, *types: str) -> None:
        self.types = types


def json_reply(document: object, status: int = 200, etag: str | None = None) -> ASGIResponse:
    headers = PRIVATE | {"ETag": f'"{etag}"'} if etag else PRIVATE
    body = b"" if status in (204, 304) else msgspec.json.encode(document)
    return ASGIResponse(body=body, status_code=status, media_type=JSON, headers=headers)


def text_reply(body: bytes, media_type: str, save_as: str | None = None) -> ASGIResponse:
    """`save_as` is never users' text, which has no place in a header."""
    headers = PRIVATE | {"Content-Security-Policy": "sandbox; default-src 'none'"}
    if save_as:
        headers["Content-Disposition"] = f'attachment; filename="{save_as}"'
    return ASGIResponse(body=body, status_code=200, media_type=media_type, headers=headers)


def event_stream(frames: AsyncIterator[bytes]) -> ASGIResponse:
    headers = PRIVATE | {"X-Accel-Buffering": "no"}
    return ASGIStreamingResponse(
        iterator=frames, media_type="text/event-stream", headers=headers, status_code=200
    )
