"""Standard Webhooks' payload and signature, and the pace that a receiver asks for."""

import base64
import hmac
import time
from collections import deque
from collections.abc import Mapping

import msgspec

from domain.answers import Answer


def standard(campaign: str, kind: str, data: Answer, at: str) -> list[bytes]:
    payload = {"type": f"campaign.{kind}", "timestamp": at, "campaign": campaign, "data": data}
    return [msgspec.json.encode(payload)]


def signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": "v1," + base64.b64encode(signature).decode(),
    }


def asked_wait(headers: Mapping[str, str]) -> float:
    """The seconds that an answer asks to be left alone."""
    asked = [headers.get("retry-after")]
    if headers.get("x-ratelimit-remaining") == "0":
        asked.append(headers.get("x-ratelimit-reset-after"))
    seconds = (float(text) for text in asked if text and text.replace(".", "", 1).isdecimal())
    return min(max(seconds, default=0.0), 3_600.0)


class Pace:
    """When the next message to one webhook may go."""

    def __init__(self, rates: tuple[tuple[int, float], ...]) -> None:
        self._rates = rates
        self._sent: deque[float] = deque(maxlen=max((count for count, _ in rates), default=0))
        self._not_before = 0.0

    def wait(self, now: float) -> float:
        full = (
            self._sent[-count] + span for count, span in self._rates if len(self._sent) >= count
        )
        return max(now, self._not_before, *full) - now

    def sent(self, now: float, pause: float) -> None:
        self._sent.append(now)
        self._not_before = now + pause
