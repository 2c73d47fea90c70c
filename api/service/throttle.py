"""A rate limit for each token, in this process."""

import math
import time

from api.service.callers import Caller
from api.service.errors import BusyError

BURST_SECONDS = 5
_MOST_REMEMBERED = 100_000


class Throttle:
    """A token may use `rate` requests a second, and save up for a few seconds."""

    def __init__(self, rate: float) -> None:
        self._interval = 1 / rate if rate else 0.0
        self._paid_until: dict[tuple[str | None, str | None], float] = {}

    def admit(self, caller: Caller) -> None:
        if not self._interval:
            return
        now, key = time.monotonic(), (caller.campaign, caller.id)
        due = max(now, self._paid_until.get(key, now))
        if (wait := due - now - BURST_SECONDS) > 0:
            raise BusyError.of("rate_limited", retry_after=math.ceil(wait))
        if len(self._paid_until) > _MOST_REMEMBERED:
            self._paid_until = {k: until for k, until in self._paid_until.items() if until > now}
        self._paid_until[key] = due + self._interval
