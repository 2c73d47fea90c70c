"""What a page says after a redirect. It rides in a cookie, so any worker can show it, once."""

import base64
import hmac

import msgspec
from msgspec import Struct

from domain.values import Json

COOKIE = "grail-toast"
SECONDS = 60
_LONGEST = 500  # letters; a cookie holds 4 KB


class Undo(Struct, frozen=True, omit_defaults=True):
    """The form that takes a step back. It is posted `at` the page that shows it, unless told."""

    form: str
    id: str | None = None
    number: int | None = None
    at: str | None = None


class Toast(Struct, frozen=True, omit_defaults=True):
    text: str
    undo: Undo | None = None
    carried: Json = {}


def _mac(session: str, body: str) -> str:
    return hmac.new(
        session.encode(), f"toast {body}".encode(errors="replace"), "sha256"
    ).hexdigest()


def seal(toast: Toast, session: str) -> str:
    text = toast.text if len(toast.text) <= _LONGEST else toast.text[:_LONGEST] + "…"
    data = msgspec.json.encode(msgspec.structs.replace(toast, text=text))
    body = base64.urlsafe_b64encode(data).decode().rstrip("=")
    return f"{body}.{_mac(session, body)}"


def unseal(cookie: str, session: str) -> Toast | None:
    """Only for the session that it was said to."""
    body, _, mac = cookie.partition(".")
    if not (
        session and hmac.compare_digest(mac.encode(errors="replace"), _mac(session, body).encode())
    ):
        return None
    return msgspec.json.decode(base64.urlsafe_b64decode(body + "=="), type=Toast)
