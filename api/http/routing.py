"""Declares each route once, for Litestar and for the OpenAPI document alike."""

import re
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
from litestar import Request
from litestar.handlers import HTTPRouteHandler
from litestar.response.base import ASGIResponse

from api.http import observing, problems
from api.http.request import MIB, ApiRequest

CAMPAIGN = "/v1/campaigns/{id}"
JSON = "application/json"
KEY = ("Idempotency-Key",)
PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
Handler = Callable[[ApiRequest], Awaitable[Any]]


@dataclass(frozen=True)
class Route:
    """`answers` has the type of each success by its status, or for text its media types."""

    method: Method
    path: str
    handler: Handler
    answers: Mapping[int, Any]
    body: Any = None
    query: type[msgspec.Struct] | None = None
    headers: tuple[str, ...] = ()
    public: bool = False
    max_body: int = MIB

    def for_litestar(self) -> HTTPRouteHandler:
        usual = next(iter(self.answers))

        async def serve(request: Request[Any, Any, Any]) -> ASGIResponse:
            started, call = time.perf_counter(), ApiRequest(request, self.max_body)
            try:
                answer = await self.handler(call)
                response = answer if isinstance(answer, ASGIResponse) else reply(answer, usual)
                if call.reads and _is_held(request, response):
                    response = reply(None, 304, response.headers.get("etag", "").strip('"'))
            except Exception as failure:
                problem = problems.respond(request, failure, call.admitted)
                response = problem.to_asgi_response(None, request)
            response.is_head_response = request.method == "HEAD"
            observing.observe(
                request.method, self.path, response.status_code, started, call.path.get("id")
            )
            return response

        path = re.sub(r"{(\w+)}", r"{\1:str}", self.path)
        methods: list[Any] = ["GET", "HEAD"] if self.method == "GET" else [self.method]
        return HTTPRouteHandler(
            path, http_method=methods, status_code=200, request_max_body_size=None
        )(serve)


def _is_held(request: Request[Any, Any, Any], response: ASGIResponse) -> bool:
    """Whether If-None-Match says that the client has this answer."""
    held = request.headers.get("if-none-match", "").strip()
    return bool(held) and (
        held == "*" or response.headers.get("etag") in re.findall('"[^"]*"', held)
    )


@dataclass
class Routes:
    """The routes of one topic."""

    topic: str
    routes: list[Route] = field(default_factory=list)

    def __call__(
        self, method: Method, path: str, answers: Mapping[int, Any], **details: Any
    ) -> Callable[[Handler], Handler]:
        def declare(handler: Handler) -> Handler:
            self.routes.append(Route(method, path, handler, answers, **details))
            return handler

        return declare


def reply(document: object, status: int = 200, etag: str | None = None) -> ASGIResponse:
    headers = PRIVATE | {"ETag": f'"{etag}"'} if etag else PRIVATE
    body = b"" if status in (204, 304) else msgspec.json.encode(document)
    return ASGIResponse(body=body, status_code=status, media_type=JSON, headers=headers)


def text_reply(body: bytes, media_type: str, save_as: str | None = None) -> ASGIResponse:
    """`save_as` is never users' text, which has no place in a header."""
    headers = PRIVATE | {"Content-Security-Policy": "sandbox; default-src 'none'"}
    if save_as:
        headers["Content-Disposition"] = f'attachment; filename="{save_as}"'
    return ASGIResponse(body=body, status_code=200, media_type=media_type, headers=headers)
