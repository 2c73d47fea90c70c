"""A route is its handler's signature. Who may call it, and its documentation, follow from that.

A parameter is a part of the path, the `query`, the `body`, the request itself, or who is calling.
They are filled in order, so a caller is turned away before its request is looked at.
"""

import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any, Literal, NewType, TypeVar, get_args, get_origin, get_type_hints

from litestar import Request
from litestar.handlers import HTTPRouteHandler
from litestar.response.base import ASGIResponse

from api.http import observing, problems
from api.http.replies import Reply, json_reply
from api.http.request import MIB, ApiRequest
from api.service.access import Access, GmAccess
from api.service.callers import Caller, Operator

CAMPAIGN = "/v1/campaigns/{id}"
SCENE = CAMPAIGN + "/scenes/{n}"
KEY = ("Idempotency-Key",)

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
SceneNumber = NewType("SceneNumber", int)
"""In a path, where `current` stands for the present scene as the caller knows it."""
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[object]])
Provider = Callable[[ApiRequest], Awaitable[object]]

_AUTHENTICATED: dict[object, Provider] = {
    Caller: ApiRequest.caller,
    Operator: ApiRequest.operator,
    Access: ApiRequest.access,
    GmAccess: ApiRequest.gm_access,
}


@dataclass(frozen=True)
class Route:
    """The first of its `statuses` is the usual one."""

    method: Method
    path: str
    handler: Callable[..., Awaitable[object]]
    statuses: tuple[int, ...]
    headers: tuple[str, ...]
    public: bool
    max_body: int

    @cached_property
    def types(self) -> dict[str, Any]:
        """Of its parameters, and under `return` of its answer."""
        return get_type_hints(self.handler, include_extras=True)

    def for_litestar(self) -> HTTPRouteHandler:
        parameters = {name: kind for name, kind in self.types.items() if name != "return"}
        if (next(iter(parameters.values()), None) in _AUTHENTICATED) == self.public:
            raise TypeError(f"{self.path} must be public, or first ask who is calling")
        providers = [_provider(name, kind) for name, kind in parameters.items()]

        async def serve(request: Request[Any, Any, Any]) -> ASGIResponse:
            started, asked = time.perf_counter(), ApiRequest(request, self.max_body)
            try:
                answer = await self.handler(*[await provide(asked) for provide in providers])
                response = self._response(answer)
                if asked.reads and _is_held(request, response):
                    response = json_reply(None, 304, response.headers.get("etag", "").strip('"'))
            except Exception as failure:
                problem = problems.respond(
                    request, failure, asked.admitted, asked.words_of_errors()
                )
                response = problem.to_asgi_response(None, request)
            response.is_head_response = request.method == "HEAD"
            observing.observe(
                request.method, self.path, response.status_code, started, asked.path.get("id")
            )
            return response

        path = re.sub(r"{(\w+)}", r"{\1:str}", self.path)
        methods: list[Any] = ["GET", "HEAD"] if self.method == "GET" else [self.method]
        return HTTPRouteHandler(
            path, http_method=methods, status_code=200, request_max_body_size=None
        )(serve)

    def _response(self, answer: object) -> ASGIResponse:
        if isinstance(answer, Reply):
            return json_reply(answer.answer, answer.status or self.statuses[0], answer.etag)
        return answer if isinstance(answer, ASGIResponse) else json_reply(answer, self.statuses[0])


def _provider(name: str, kind: Any) -> Provider:
    if kind in _AUTHENTICATED:
        return _AUTHENTICATED[kind]
    if name == "body" and get_origin(kind) is Annotated:
        return ApiRequest.body if get_args(kind)[0] is bytes else ApiRequest.json
    if name == "body":
        return partial(ApiRequest.read, kind=kind)

    async def at_hand(request: ApiRequest) -> object:
        if kind is ApiRequest:
            return request
        if name == "query":
            return request.query(kind)
        if kind is SceneNumber and request.path[name] == "current":
            return (await (await request.access()).known()).state.scene
        return request.number(name) if kind in (int, SceneNumber) else request.path[name]

    return at_hand


def _is_held(request: Request[Any, Any, Any], response: ASGIResponse) -> bool:
    """Whether If-None-Match says that the client has this answer."""
    held = request.headers.get("if-none-match", "").strip()
    return bool(held) and (
        held == "*" or response.headers.get("etag") in re.findall('"[^"]*"', held)
    )


class Routes:
    """The routes of one topic."""

    def __init__(self, topic: str) -> None:
        self.topic = topic
        self.routes: list[Route] = []

    def __call__(
        self,
        method: Method,
        path: str,
        *statuses: int,
        headers: tuple[str, ...] = (),
        public: bool = False,
        max_body: int = MIB,
    ) -> Callable[[Handler], Handler]:
        def declare(handler: Handler) -> Handler:
            self.routes.append(
                Route(method, path, handler, statuses or (200,), headers, public, max_body)
            )
            return handler

        return declare
