"""Sign-in. A cookie is a claim signed with its token's stored hash, and so dies with the token."""

import hmac
import time

from api.service.callers import OPERATOR, Caller, token_hash
from api.service.ledger import Ledger

SESSION_SECONDS = 60 * 24 * 3600  # a war runs for weeks
TICKET_SECONDS = 120


def cookie_name(campaign: str | None) -> str:
    return f"grail_{campaign or 'operator'}"


def _mac(key: str, text: str) -> str:
    return hmac.new(key.encode(), text.encode(errors="replace"), "sha256").hexdigest()


def csrf_token(cookie: str) -> str:
    return _mac(cookie, "csrf")


async def _holder(ledger: Ledger, campaign: str, token_id: str) -> tuple[Caller, str] | None:
    """The caller with that token, and the token's hash."""
    if not campaign:
        await ledger.refresh()
        chosen = ledger.settings.admin_token
        digest = token_hash(chosen) if chosen else ledger.directory.operator_hash
        return (OPERATOR, digest) if digest else None
    table = await ledger.administration(campaign)
    record = table and table.tokens.get(token_id)
    caller = record and await ledger.holder(campaign, record.action.hash)
    return (caller, record.action.hash) if record and caller else None


async def sign(ledger: Ledger, caller: Caller, seconds: int = SESSION_SECONDS) -> str:
    holder = await _holder(ledger, caller.campaign or "", caller.id or "")
    claim = f"{caller.campaign or ''}.{caller.id or ''}.{int(time.time()) + seconds}"
    return f"{claim}.{_mac(holder[1], claim)}" if holder else ""


async def check(ledger: Ledger, signed: str) -> Caller | None:
    claim, _, mac = signed.rpartition(".")
    if len(parts := claim.split(".")) != 3 or not (parts[2].isdecimal() and len(parts[2]) < 20):
        return None
    holder = await _holder(ledger, parts[0], parts[1]) if int(parts[2]) > time.time() else None
    valid = holder and hmac.compare_digest(
        mac.encode(errors="replace"), _mac(holder[1], claim).encode()
    )
    return holder[0] if holder and valid else None
