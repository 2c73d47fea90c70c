"""What Discord asks of those who post to its webhooks."""

import re
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version

import httpx
import msgspec
from msgspec import Struct

from api.service.storage.events import Fate, WebhookAdded, WebhookFailed
from api.texts import markup
from api.texts.markup import Line
from domain.values import Json
from replays.journal.entries import UNREADABLE

LENGTH = 2_000
RATES = ((5, 2.0), (30, 60.0))  # so many messages in so many seconds
# Discord wants an address here, and the project has none.
USER_AGENT = f"DiscordBot (https://grail-ledger.invalid, {version('grail-ledger')})"

_HOST = re.compile(r"(?:(?:www|ptb|canary)\.)?discord(?:app)?\.com\.?")
_PATH = re.compile(r"/api(?:/v\d+)?/webhooks/[^/]+/[^/]+/?")
_DEAD = (401, 403, 404)  # asking again gets the sender restricted
_PASSING = (408, 429)


class _Complaint(Struct):
    code: int | None = None
    message: str = ""


def is_address(url: httpx.URL) -> bool:
    return bool(_HOST.fullmatch(url.host) and _PATH.fullmatch(url.path))


def confirmed(url: httpx.URL) -> httpx.URL:
    """Without this, Discord answers that all is well before it has tried."""
    return url.copy_set_param("wait", "true")


def bodies(lines: Sequence[Line]) -> list[bytes]:
    parts = markup.split(lines, "markdown", LENGTH)
    quiet: Json = {"allowed_mentions": {"parse": []}}
    return [msgspec.json.encode({"content": part} | quiet) for part in parts if part.strip()]


def failure(webhook: WebhookAdded, status: int, answer: bytes) -> WebhookFailed:
    """What Discord has refused, it will always refuse."""
    if status not in range(400, 500) or status in _PASSING:
        return WebhookFailed(webhook.id, str(status))
    complaint = _Complaint()
    with suppress(*UNREADABLE):
        complaint = msgspec.json.decode(answer, type=_Complaint)
    hopeless = status in _DEAD or webhook.format != "discord"
    fate: Fate = "stopped" if hopeless else "skipped"
    return WebhookFailed(webhook.id, str(status), fate, complaint.code, complaint.message[:200])
