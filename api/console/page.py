"""One request for a page: who asks, what was posted, and how it is answered."""

import hmac
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, urlencode

import jinja2
from litestar import Request
from litestar.datastructures import Cookie
from litestar.handlers import HTTPRouteHandler
from litestar.response.base import ASGIResponse

from api.console import sessions
from api.console.choices import Choices
from api.console.filling import Posted, check_size
from api.console.forms import Form
from api.http import observing, problems
from api.http.replies import PRIVATE
from api.http.request import MIB, ApiRequest
from api.service.access import Access, GmAccess
from api.service.callers import Caller
from api.service.errors import ForbiddenError, UnauthorizedError
from api.texts import changes, differences, labels, records
from api.texts.narration import Narrator
from domain.refusals import MalformedError
from domain.values import Json
from domain.wording import LANGUAGES, Words
from replays.journal import entries
from replays.journal.replay import Replay

CAMPAIGN = "/c/{id}"
GM_ROWS, OWN_ROWS = 1_500, 120
HEADERS = PRIVATE | {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; "
    "base-uri 'none'",
    "Referrer-Policy": "same-origin",
}
_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["section"] = lambda rule: rule.partition(".")[0]


class Page(ApiRequest):
    def __init__(self, request: Request[Any, Any, Any], max_body: int) -> None:
        super().__init__(request, max_body)
        self.params = request.query_params
        self.posted: Posted | None = None
        self.cookies: list[Cookie] = []
        self.context: Json = {}
        self._forms: list[Form] = []
        self._session = ""
        self.choices = Choices(self.words)
        if self.params.get("lang") in LANGUAGES:
            self.set_cookie("lang", self.params["lang"])
        elif request.cookies.get("lang") in LANGUAGES:
            self.choices.words = self.words = Words(request.cookies["lang"])

    def set_cookie(self, name: str, value: str) -> None:
        secure, age = self.raw.url.scheme == "https", sessions.SESSION_SECONDS if value else 0
        self.cookies.append(Cookie(name, value=value, max_age=age, httponly=True, secure=secure))

    async def read_post(self) -> None:
        """A post from another site is turned away even where no session is at stake yet."""
        headers = self.raw.headers
        origin = headers.get("origin", "//" + headers.get("host", "")).partition("//")[2]
        site = headers.get("sec-fetch-site") or (
            "same-origin" if origin == headers.get("host") else ""
        )
        if site not in ("same-origin", "none"):
            raise ForbiddenError.of("bad_csrf")
        if headers.get("content-type", "").startswith("application/octet-stream"):
            self.posted = {"_csrf": [headers.get("x-csrf-token", "")]}  # a file, sent by the script
            return
        try:
            self.posted = parse_qs((await self.body()).decode(), True, max_num_fields=20_000)
        except ValueError as error:
            raise MalformedError.of("bad_request", cause=str(error)) from None

    def field(self, name: str) -> str:
        return next(iter((self.posted or {}).get(name, ())), "")

    def shown_number(self) -> int:
        """The scene, turn or seq that the posted form was shown for, which may have passed."""
        number = self.field("_number")
        return int(number) if number.isdecimal() and len(number) < 10 else 0

    async def identify(self) -> Caller:
        for campaign in dict.fromkeys([self.path.get("id"), None]):
            cookie = self.raw.cookies.get(sessions.cookie_name(campaign), "")
            if cookie and (caller := await sessions.check(self.ledger, cookie)):
                self._session, sent = cookie, self.field("_csrf").encode()
                if self.posted is not None and not hmac.compare_digest(
                    sent, sessions.csrf_token(cookie).encode()
                ):
                    raise ForbiddenError.of("bad_csrf")
                return caller
        raise UnauthorizedError.of("signed_out")

    async def idempotency(self) -> entries.Request | None:
        """Each form carries a key, so that a second click or a reload records nothing more."""
        key = self.field("_key")[:64]
        return (
            entries.Request(f"console:{key}", sha256(await self.body()).hexdigest())
            if key
            else None
        )

    async def enter_as_gm(self) -> tuple[GmAccess, Replay]:
        access, present = await self.enter()
        return access.as_gm(), present

    async def enter(self) -> tuple[Access, Replay]:
        """The access, and the campaign as far as its caller may know it."""
        access = await self.access()
        known = await access.known()
        self.words = access.words = known.speaking(self.words)
        self.choices = Choices(
            self.words, known, None if access.caller.is_gm else access.characters
        )
        scene = known.game.scene(known.state) if known.state.scene else None
        self.context = {
            "campaign": access.journal.created.name,
            "caller": access.caller,
            "game": known.game,
            "accounts": known.game.accounts_under(known.rules),
            "columns": known.game.columns_under(known.rules),
            "scene": scene,
            "ended": known.state.ended,
            "has_arena": known.game.battle_system(known.rules) is not None,
            "told": Narrator(known, self.words).as_written,
            "sheet_lines": partial(records.sheet, game=known.game, words=self.words),
            "rule_line": partial(differences.rule_line, words=self.words),
            "rule_title": partial(differences.rule_title, words=self.words),
            "other_rows": partial(differences.other_rows, words=self.words),
            "moves": partial(changes.moves, rules=known.rules, words=self.words),
        }
        return access, known

    def form(
        self,
        name: str,
        kind: Any,
        initial: Json | None = None,
        choices: Choices | None = None,
        **options: Any,
    ) -> Form:
        choices = choices or self.choices
        check_size(
            self.posted or {}, GM_ROWS if self.admitted and self.admitted.is_gm else OWN_ROWS
        )
        self._forms.append(form := Form(name, kind, choices, self.posted, initial, **options))
        return form

    def url(self, *parts: object, **params: object) -> str:
        """Within the campaign, and still through the same player's eyes."""
        path = "/".join(quote(str(part), safe="") for part in ("c", self.path["id"], *parts))
        params = {"as": self.params.get("as")} | params
        query = urlencode({key: value for key, value in params.items() if value is not None})
        return f"/{path}?{query}" if query else f"/{path}"

    def render(self, template: str, status: int = 200, **context: Any) -> ASGIResponse:
        words = self.words
        html = _templates.get_template(template).render(
            page=self,
            url=self.url,
            words=words,
            labels=labels,
            t=lambda key, **params: words.say(f"console.{key}", **params),
            csrf=sessions.csrf_token(self._session),
            new_key=partial(secrets.token_hex, 12),
            **self.context | context,
        )
        refused = any(form.errors for form in self._forms)
        return self.respond(html.encode(), 422 if refused else status, {}, "text/html")

    def redirect(self, location: str) -> ASGIResponse:
        return self.respond(b"", 303, {"Location": location})

    def respond(
        self, body: bytes, status: int, headers: dict[str, str], media_type: str = "text/plain"
    ) -> ASGIResponse:
        return ASGIResponse(
            body=body,
            status_code=status,
            media_type=media_type,
            headers=HEADERS | headers,
            cookies=self.cookies,
        )


Handler = Callable[[Page], Awaitable[ASGIResponse]]
PAGES: dict[str, HTTPRouteHandler] = {}


async def _answer(asked: Page, handler: Handler) -> ASGIResponse:
    try:
        if asked.raw.method == "POST":
            await asked.read_post()
        return await handler(asked)
    except Exception as failure:
        error, status, _ = problems.diagnose(failure, asked.admitted, asked.words)
        messages = [asked.words.refusal(refusal) for refusal in error.refusals]
        return asked.render("error.html", status, messages=messages, signed_out=status == 401)


def page(path: str, max_body: int = MIB) -> Callable[[Handler], Handler]:
    """Declares a page. One handler shows it and takes its forms."""

    def declare(handler: Handler) -> Handler:
        async def serve(request: Request[Any, Any, Any]) -> ASGIResponse:
            started, asked = time.perf_counter(), Page(request, max_body)
            response = await _answer(asked, handler)
            response.is_head_response = request.method == "HEAD"
            observing.observe(
                request.method, path, response.status_code, started, asked.path.get("id")
            )
            return response

        PAGES[path] = HTTPRouteHandler(
            re.sub(r"{(\w+)}", r"{\1:str}", path),
            http_method=["GET", "HEAD", "POST"],
            status_code=200,
            request_max_body_size=None,
        )(serve)
        return handler

    return declare
