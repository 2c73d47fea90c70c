"""One HTTP request, read strictly into what the service takes."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, tzinfo
from hashlib import sha256
from typing import Any, TypeVar

import msgspec
from litestar import Request

from api.http.language import words_for
from api.service import scheduling
from api.service.access import Access, GmAccess
from api.service.callers import PUBLIC, Caller, Operator
from api.service.errors import TooLargeError
from api.service.ledger import Ledger
from api.texts.plain_words import PlainWords
from domain.input.reading import MAX_DEPTH, Loose, Typed, read
from domain.refusals import MalformedError
from domain.values import Seq
from domain.wording import Words
from replays.journal import entries
from replays.journal.replay import Replay
from replays.queries.publications import at_hand

Q = TypeVar("Q", bound=msgspec.Struct)

T = TypeVar("T")

MIB = 2**20
QUICK_BODY = 8_000
MAX_KEY = 255
_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])*)"')  # a string of RFC 8941
_canonical = msgspec.json.Encoder(order="sorted").encode


class ApiRequest:
    def __init__(self, request: Request[Any, Any, Any], max_body: int = MIB) -> None:
        self.raw = request
        self.ledger: Ledger = request.app.state.ledger
        self.words = words_for(request)
        self.path: dict[str, Any] = request.path_params
        self.reads = request.method in ("GET", "HEAD")
        self._max_body = max_body
        self.admitted: Caller | None = None
        self._entered: Access | None = None
        self._body: bytes | None = None
        params = request.query_params if request.scope["query_string"] else {}
        # Those of a player or of the public, through which a GM wants to read, or a bot to act.
        self.eyes: str | None = params.get("as")
        self._is_plain = params.get("wording") == "plain"

    def token(self) -> str | None:
        scheme, _, token = self.raw.headers.get("authorization", "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else None

    async def identify(self) -> Caller:
        caller = await self.ledger.authenticate(self.token())
        if caller.role == "bot" and self.eyes not in (None, "public"):
            return await self.ledger.acting_as(caller, self.eyes or "")
        return caller

    async def caller(self) -> Caller:
        """Asked anew at each call, so that a stream sees a revocation. Only the first counts."""
        caller = await self.identify()
        if not self.admitted:
            self.ledger.shares.requests.spend(caller)
            self.admitted = caller
        return caller

    async def access(self) -> Access:
        access = await Access.begin(self.ledger, await self.caller(), self.path["id"], self.words)
        self._entered = access
        if self.reads:
            if self.eyes is not None and not access.caller.is_bot:
                access.look_as(self.eyes)
        elif self.raw.method == "POST":
            access.request = await self.idempotency()
            if (tags := self.raw.headers.get("if-match", "*").strip()) != "*":
                access.expected_seqs = re.findall(r'[^\s,"]+', tags.replace("W/", ""))
        if self._is_plain:
            await self.speak_plainly(access, scheduling.zone_of(access) or UTC)
        return access

    async def speak_plainly(self, access: Access, zone: tzinfo) -> Replay:
        """Returns the campaign as far as the caller may know it."""
        known, own = await access.known(), None if access.caller.is_gm else access.characters
        self.words = access.words = PlainWords.within(known, self.words.language, zone, own)
        return known

    def words_of_errors(self) -> Words:
        """A player knows the cast by its published names. A GM is shown the ids that it sent."""
        access = self._entered
        known = access and not access.caller.is_gm and at_hand(access.journal)
        return known.speaking(self.words) if known else self.words

    async def gm_access(self) -> GmAccess:
        return (await self.access()).as_gm()

    async def operator(self) -> Operator:
        return (await self.caller()).as_operator()

    def number(self, name: str) -> int:
        """A number in the path."""
        number: int = read(Loose({name: Typed(self.path[name])}), dict[str, Seq])[name]
        return number

    async def body(self) -> bytes:
        if self._body is None:
            chunks, size = [], 0
            async for chunk in self.raw.stream():
                # What is over the limit is dropped but read, or the client could miss the answer.
                if (size := size + len(chunk)) <= self._max_body:
                    chunks.append(chunk)
                elif size > self._max_body + 128 * MIB:
                    break
            if size > self._max_body:
                raise TooLargeError.of("too_large", limit=self._max_body)
            self._body = b"".join(chunks)
            if self.admitted:
                await self.identify()  # a body can be held back until its token is revoked
        return self._body

    async def json(self) -> Any:
        try:
            return msgspec.json.decode((await self.body()).removeprefix(b"\xef\xbb\xbf"))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise MalformedError.of("bad_json", cause=str(error)) from None
        except RecursionError:
            raise MalformedError.of("too_deep", limit=MAX_DEPTH) from None

    async def read(self, kind: type[Q]) -> Q:
        data = await self.json()
        return await self.digest(lambda: read(data, kind))

    async def digest(self, job: Callable[[], T]) -> T:
        """Works on the body: in a thread, if it is long enough to hold others up."""
        if len(await self.body()) <= QUICK_BODY:
            return job()
        return await self.ledger.work(self.admitted or PUBLIC, job)

    def query(self, kind: type[Q]) -> Q:
        """A misspelled parameter is an error where it matters: `dryrun` must not post for real."""
        if not self.raw.scope["query_string"]:
            return kind()
        known = kind.__struct_encode_fields__
        is_bot = self.admitted and self.admitted.is_bot
        anywhere = ("lang", "wording", "as") if is_bot else ("lang", "wording")
        given = {
            key: Typed(value)
            for key, value in self.raw.query_params.items()
            if key in known or (not self.reads and key not in anywhere)
        }
        if given.get("dry_run") == "":
            raise MalformedError.of("empty", "/dry_run", field="dry_run")
        return read(Loose(given), kind)

    async def idempotency(self) -> entries.Request | None:
        """The key, with a digest that ignores the body's spacing and the order of its fields."""
        if (key := self.raw.headers.get("idempotency-key")) is None:
            return None
        if quoted := _QUOTED.fullmatch(key):
            key = re.sub(r"\\(.)", r"\1", quoted[1])
        if not 0 < len(key) <= MAX_KEY:
            raise MalformedError.of("bad_idempotency_key", limit=MAX_KEY)
        body = await self.body()
        # If it is not JSON, the route reads it or says what is wrong with it.
        with suppress(*entries.UNREADABLE):
            body = _canonical(msgspec.json.decode(body))
        return entries.Request(key, sha256(self.raw.scope["path"].encode() + body).hexdigest())
