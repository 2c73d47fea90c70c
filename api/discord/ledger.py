"""The ledger's HTTP API, as one token calls it."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from api.discord.replies import MOST_LETTERS
from api.discord.troubles import RefusalError, TroubleError
from domain.values import Json

T = TypeVar("T")

IN_PARTS: Json = {"format": "markdown", "max_length": MOST_LETTERS}
_SILENCE = 50  # seconds. A stream has a heartbeat every 15, so the laptop has slept.


def connect(url: str) -> httpx.AsyncClient:
    """Each feed that is followed holds a connection, so there is no limit to them."""
    limits = httpx.Limits(max_connections=None, keepalive_expiry=2)
    timeout = httpx.Timeout(120, connect=10)
    return httpx.AsyncClient(base_url=url, limits=limits, timeout=timeout, trust_env=False)


def at(*segments: object) -> str:
    return "".join(f"/{quote(str(segment), safe='')}" for segment in segments)


@dataclass(frozen=True)
class Ledger:
    http: httpx.AsyncClient
    token: str = field(repr=False)
    if_revoked: str = "ledger_token"  # the trouble that a 401 means
    base: str = "/v1"
    language: str = "en"
    player: str | None = None

    async def get(self, path: str, **query: Any) -> Json:
        return await self.send("GET", path, **query)

    async def me(self) -> Json:
        return await self._answer(self._request("GET", "/v1/me"))

    async def send(
        self, method: str, path: str, body: object = None, key: str | None = None, **query: Any
    ) -> Json:
        """With a `key`, the ledger does it once however often it is asked."""
        request = self._request(method, self.base + path, body, **query)
        if key:
            request.headers["Idempotency-Key"] = key
        return await self._answer(request)

    async def names(self) -> dict[str, str]:
        """Of the characters that this caller knows."""
        return {key: each["name"] for key, each in (await self.get("/state"))["characters"].items()}

    async def running_battles(self) -> list[Json]:
        return [b for b in (await self.get("/battles"))["battles"] if b["status"] == "running"]

    async def recall(self, memo: str, kind: type[T]) -> T | None:
        """A player can write its own memos, so one that makes no sense counts as none."""
        with suppress(msgspec.ValidationError):
            return msgspec.convert((await self.get("/memos"))["memos"].get(memo), kind)
        return None

    async def keep(self, memo: str, value: msgspec.Struct) -> None:
        await self.send("PUT", at("memos", memo), {"value": msgspec.to_builtins(value)})

    async def forget(self, memo: str) -> None:
        await self.send("DELETE", at("memos", memo))

    async def latest(self) -> str:
        """The cursor after all that has happened so far."""
        page: Json = {"next": None, "has_more": True}
        while page["has_more"]:
            page = await self.get("/events", after=page["next"], table=True, limit=1000)
        return str(page["next"])

    async def follow(self, after: str, longest: int) -> AsyncIterator[tuple[str, Json]]:
        """Each event with its cursor, until the ledger ends the stream."""
        query = {"after": after, "table": True, "parts": "markdown", "max_length": longest}
        request = self._request("GET", f"{self.base}/stream", **query)
        request.extensions["timeout"] = httpx.Timeout(_SILENCE).as_dict()
        with self._reaching():
            response = await self.http.send(request, stream=True)
            try:
                if not response.is_success:
                    await response.aread()
                    raise self._trouble(response)
                rest = b""
                # Not by lines of text, which would also end at a U+2028 that someone typed.
                async for chunk in response.aiter_bytes():
                    *frames, rest = (rest + chunk).split(b"\n\n")
                    for frame in frames:
                        fields = dict(line.partition(b": ")[::2] for line in frame.split(b"\n"))
                        if b"data" in fields:
                            yield fields[b"id"].decode(), json.loads(fields[b"data"])
            finally:
                await response.aclose()

    def _request(self, method: str, url: str, body: object = None, **query: Any) -> httpx.Request:
        query |= {"as": self.player, "lang": self.language, "wording": "plain"}
        return self.http.build_request(
            method,
            url,
            json=body,
            params={name: value for name, value in query.items() if value is not None},
            headers={"Authorization": f"Bearer {self.token}"},
        )

    async def _answer(self, request: httpx.Request) -> Json:
        with self._reaching():
            response = await self.http.send(request)
            if not response.is_success:
                raise self._trouble(response)
            answer: Json = response.json() if response.content else {}
            return answer

    def _trouble(self, response: httpx.Response) -> TroubleError:
        if response.headers.get("content-type") != "application/problem+json":
            return TroubleError("unreachable")  # a proxy answered, or another program
        if response.status_code == 401:
            return TroubleError(self.if_revoked)
        problem = response.json()
        return RefusalError(problem["code"], detail=problem["detail"])

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (httpx.RequestError, json.JSONDecodeError, UnicodeDecodeError):
            raise TroubleError("unreachable") from None
