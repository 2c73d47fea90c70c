"""Sign-in. A cookie is a claim signed with its token's stored hash, and so dies with the token.

A browser has a cookie for each link that it has opened, and a tab chooses among them by `?as=`.
"""

import hmac
import re
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from msgspec import Struct

from api.service.callers import OPERATOR, Caller, token_hash
from api.service.errors import BusyError
from api.service.ledger import Ledger
from api.service.storage.events import SessionEnded
from replays.journal.entries import DamagedError

SESSION_SECONDS = 60 * 24 * 3600  # a war runs for weeks
_TICKET_SECONDS = 120
_TICKET = "ticket"  # in place of a nonce
_ENTRY_BYTES = 400  # about what signing out stores
# The cookies of version 0.1 have no nonce, and no port in their names.
_CLAIM = re.compile(r"(?P<campaign>\w*)\.(?P<id>\w*)\.(?P<until>\d{1,19})(\.(?P<nonce>\w+))?")
_OLD_NAME = re.compile(r"grail_[a-z0-9]+")


class Session(Struct, frozen=True):
    name: str
    cookie: str
    caller: Caller
    until: int


def _mac(key: str, text: str) -> str:
    return hmac.new(key.encode(), text.encode(errors="replace"), "sha256").hexdigest()


def csrf_token(cookie: str) -> str:
    return _mac(cookie, "csrf")


async def _holder(ledger: Ledger, campaign: str, token_id: str) -> tuple[Caller, str] | None:
    """The caller with that token, and the token's hash."""
    await ledger.refresh()
    if not campaign:
        chosen = ledger.settings.admin_token
        digest = token_hash(chosen) if chosen else ledger.directory.operator_hash
        return (OPERATOR, digest) if digest else None
    table = await ledger.administration(campaign)
    record = table and table.tokens.get(token_id)
    caller = record and await ledger.holder(campaign, record.action.hash)
    return (caller, record.action.hash) if record and caller else None


async def _sign(ledger: Ledger, caller: Caller, seconds: int, nonce: str) -> str:
    holder = await _holder(ledger, caller.campaign or "", caller.id or "")
    claim = f"{caller.campaign or ''}.{caller.id or ''}.{int(time.time()) + seconds}.{nonce}"
    return f"{claim}.{_mac(holder[1], claim)}" if holder else ""


async def _check(ledger: Ledger, name: str, signed: str, *, ticket: bool = False) -> Session | None:
    """A cookie is no ticket, or a copy of it could be traded for one that outlives signing out."""
    text, _, mac = signed.rpartition(".")
    claim = _CLAIM.fullmatch(text)
    if not claim or int(claim["until"]) <= time.time() or (claim["nonce"] == _TICKET) != ticket:
        return None
    holder = await _holder(ledger, claim["campaign"], claim["id"])
    if not holder or token_hash(signed) in ledger.directory.ended_sessions:
        return None
    is_ours = hmac.compare_digest(mac.encode(errors="replace"), _mac(holder[1], text).encode())
    return Session(name, signed, holder[0], int(claim["until"])) if is_ours else None


async def ticket(ledger: Ledger) -> str:
    """It signs the operator in for a short while, in place of a token that nobody has kept."""
    return await _sign(ledger, OPERATOR, _TICKET_SECONDS, _TICKET)


async def admit(ledger: Ledger, token: str) -> Caller:
    """Whose ticket or token it is."""
    ticketed = await _check(ledger, "", token, ticket=True)
    return ticketed.caller if ticketed else await ledger.authenticate(token)


class Browser:
    """The sessions that one browser has with this server."""

    def __init__(
        self,
        ledger: Ledger,
        host: str,
        cookies: Mapping[str, str],
        set_cookie: Callable[[str, str], None],
    ) -> None:
        # A browser sends a host's cookies to all of its ports, so ours are named by the port.
        port = re.search(r":(\d+)$", host)
        self._prefix = f"grail-{port[1] if port else 0}-"
        self._ledger, self._set_cookie = ledger, set_cookie
        self._cookies = {
            name: cookie
            for name, cookie in cookies.items()
            if re.fullmatch(rf"{self._prefix}[a-z0-9-]+", name) or _OLD_NAME.fullmatch(name)
        }

    async def _of(self, campaign: str) -> list[Session]:
        found = [
            await _check(self._ledger, name, cookie)
            for name, cookie in self._cookies.items()
            if cookie.startswith(f"{campaign}.")
        ]
        return [session for session in found if session]

    async def at(self, campaign: str | None) -> list[Session]:
        """Those that open a campaign: a GM's, the operator's, then the others; the newest first."""
        found = await self._of("") + (await self._of(campaign) if campaign else [])
        return sorted(found, key=lambda s: (not s.caller.is_gm, not s.caller.campaign, -s.until))

    async def all(self) -> list[Session]:
        found = []
        for campaign in dict.fromkeys(each.partition(".")[0] for each in self._cookies.values()):
            with suppress(DamagedError):  # one campaign must not shut the door on the others
                found += await self._of(campaign)
        return found

    async def sign_in(self, caller: Caller) -> bool:
        """Returns whether a tab has to ask for this session, because a GM's comes first."""
        held = await self.at(caller.campaign)
        is_second = not caller.is_gm and any(session.caller.is_gm for session in held)
        if not (caller.is_gm or is_second):  # two players may share a machine, but no secrets
            await self._end([session for session in held if session.caller != caller])
        # Opening a link again must not outdate the forms of the tabs that are open.
        lasting = (session for session in held if session.until > time.time() + SESSION_SECONDS / 2)
        if all(session.caller != caller for session in lasting):
            cookie = await _sign(self._ledger, caller, SESSION_SECONDS, secrets.token_hex(16))
            holder = "-".join(filter(None, (caller.campaign, caller.id))) or "operator"
            self._set_cookie(self._prefix + holder, cookie)
        return is_second

    async def sign_out(self) -> None:
        await self._end(await self.all())
        for name in self._cookies:
            if name.startswith(self._prefix):
                self._set_cookie(name, "")

    async def _end(self, sessions: list[Session]) -> None:
        for session in sessions:
            ended = SessionEnded(token_hash(session.cookie))
            self._set_cookie(session.name, "")
            with suppress(BusyError):  # one who has used up its share must still be able to leave
                if not session.caller.is_gm:
                    self._ledger.shares.storage.spend(session.caller, _ENTRY_BYTES)
                await self._ledger.note(session.caller.role, ended)
