"""One request for a page: who asks, what was posted, and how it is answered."""

import hmac
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, urlencode, urlsplit
from zoneinfo import ZoneInfo

import jinja2
from litestar import Request
from litestar.datastructures import Cookie
from litestar.handlers import HTTPRouteHandler
from litestar.response.base import ASGIResponse

from api.console import sessions, toasts
from api.console.choices import Choices
from api.console.filling import Posted, check_size
from api.console.forms import Form
from api.console.toasts import Toast, Undo
from api.console.widgets import Widgets
from api.http import observing, problems
from api.http.replies import PRIVATE
from api.http.request import MIB, ApiRequest
from api.service import scheduling
from api.service.access import Access, GmAccess
from api.service.callers import Caller
from api.service.errors import ForbiddenError, UnauthorizedError
from api.texts import changes, differences, labels, records
from api.texts.journal import JournalReader
from api.texts.narration import Narrator
from api.texts.plain_words import PlainWords
from domain.actions import EndCampaign, Publish, StartScene
from domain.input import times
from domain.input.patches import plain
from domain.refusals import MalformedError
from domain.values import Json
from domain.wording import LANGUAGES
from replays.journal import entries
from replays.journal.receipts import ReceiptView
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
        self.session, self.is_gms_browser = "", False
        self.host = request.headers.get("host", "")
        self.browser = sessions.Browser(self.ledger, self.host, request.cookies, self.set_cookie)
        language = self.words.language
        if self.params.get("lang") in LANGUAGES:
            self.set_cookie("lang", self.params["lang"])
        elif request.cookies.get("lang") in LANGUAGES:
            language = request.cookies["lang"]
        self.words = words = PlainWords(language)
        words.time_zone = self.zone
        self.choices = Choices(self.words)

    @property
    def zone(self) -> ZoneInfo:
        """The browser's, which the script tells, or else the campaign's."""
        usual = self._entered and scheduling.schedule_of(self._entered).time_zone
        return times.zone_of(self.raw.cookies.get("zone")) or ZoneInfo(usual or "UTC")

    def local(self, moment: datetime | str) -> datetime:
        aware = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
        return aware.astimezone(self.zone)

    @property
    def toast(self) -> Toast | None:
        """A live update of another tab must not use it up."""
        if self.posted is not None or "x-live-update" in self.raw.headers:
            return None
        return toasts.unseal(self.raw.cookies.get(toasts.COOKIE, ""), self.session)

    @property
    def carried(self) -> Json:
        """What the post that led here handed on."""
        return toast.carried if (toast := self.toast) else {}

    def say(self, key: str, /, **params: Any) -> str:
        return self.words.say(f"console.{key}", **params)

    def set_cookie(self, name: str, value: str, seconds: int = sessions.SESSION_SECONDS) -> None:
        secure, age = self.raw.url.scheme == "https", seconds if value else 0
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
        """`?as=` chooses a link that this browser has opened. Without it, a GM only looks."""
        if not (held := await self.browser.at(self.path.get("id"))):
            raise UnauthorizedError.of("signed_out")
        wanted = self.params.get("as")
        own = next((s for s in held if not s.caller.is_gm and s.caller.id == wanted), None)
        chosen, self.is_gms_browser = own or held[0], held[0].caller.is_gm
        self.session, self.eyes = chosen.cookie, None if own else wanted
        if self.posted is not None:
            if self.eyes is not None:
                raise ForbiddenError.of("only_looking")
            expected = sessions.csrf_token(self.session).encode()
            if not hmac.compare_digest(self.field("_csrf").encode(), expected):
                raise ForbiddenError.of("bad_csrf")
        return chosen.caller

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
        known = await self.speak_plainly(access, self.zone)
        own = None if access.caller.is_gm else access.characters
        self.choices = Choices(self.words, known, own)
        scene = known.game.scene(known.state) if known.state.scene else None
        self.context = {
            "campaign": access.name,
            "viewer": access.caller,
            "game": known.game,
            "accounts": known.game.accounts_under(known.rules),
            "columns": known.game.columns_under(known.rules),
            "scene": scene,
            "ended": known.state.ended,
            "has_arena": known.game.battle_system(known.rules) is not None,
            "told": Narrator(known, self.words).as_written,
            "read_entry": JournalReader(access.journal, known, self.words).read,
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
        widgets = Widgets(choices or self.choices, self.zone, **options)
        check_size(
            self.posted or {}, GM_ROWS if self.admitted and self.admitted.is_gm else OWN_ROWS
        )
        self._forms.append(form := Form(name, kind, widgets, self.posted, initial))
        return form

    def url(self, *parts: object, **params: object) -> str:
        """Within the campaign, and still through the same player's eyes."""
        path = "/".join(quote(str(part), safe="") for part in ("c", self.path["id"], *parts))
        params = {"as": self.params.get("as")} | params
        query = urlencode({key: value for key, value in params.items() if value is not None})
        return f"/{path}?{query}" if query else f"/{path}"

    def render(self, template: str, status: int = 200, **context: Any) -> ASGIResponse:
        if toast := self.toast:
            self.set_cookie(toasts.COOKIE, "")
        html = _templates.get_template(template).render(
            page=self,
            url=self.url,
            words=self.words,
            toast=toast,
            labels=labels,
            t=self.say,
            csrf=sessions.csrf_token(self.session),
            new_key=partial(secrets.token_hex, 12),
            **self.context | context,
        )
        refused = any(form.errors for form in self._forms)
        return self.respond(html.encode(), 422 if refused else status, {}, "text/html")

    def done(
        self, location: str, message: str, *, undo: Undo | None = None, carry: Json | None = None
    ) -> ASGIResponse:
        """The answer to a post that has stored something."""
        sealed = toasts.seal(Toast(message, undo, carry or {}), self.session)
        self.set_cookie(toasts.COOKIE, sealed, toasts.SECONDS)
        return self.redirect(location)

    def recorded(self, receipt: ReceiptView, location: str) -> ASGIResponse:
        assert self._entered
        action = self._entered.journal.records[receipt.seq].action
        title = labels.action_title(plain(action), self.words)
        # What the end of a scene leaves behind was asked about beforehand, and is past mending.
        warnings = [] if isinstance(action, StartScene | EndCampaign) else receipt.warnings
        said = " ".join([self.say("recorded", title=title), *warnings])
        is_told = isinstance(action, Publish | StartScene) or getattr(action, "reveal", False)
        undo = None if is_told else self.voiding(receipt.seq, receipt.seq)
        return self.done(location, said, undo=undo)

    def voiding(self, first: int, last: int) -> Undo:
        return Undo("undo", str(last - first + 1), first, self.url("undo"))

    def back(self) -> str:
        """The campaign's page that a form was posted from."""
        with suppress(ValueError):
            came = urlsplit(self.raw.headers.get("referer", ""))
            if came.path.startswith(f"/c/{self.path['id']}/"):
                return f"{came.path}?{came.query}".removesuffix("?")
        return self.url()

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
        return asked.render("error.html", status, refusals=error.refusals, fault=status)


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
