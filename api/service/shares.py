"""Each token's share of what it could use up in this process: requests, threads and the disk."""

import asyncio
import math
import time
from weakref import WeakValueDictionary

from api.service.callers import Caller
from api.service.errors import BusyError

BURST_SECONDS = 5
DAILY_BYTES = 4 * 2**20  # that may be stored for one player
_DAY = 24 * 3600
_MOST_REMEMBERED = 100_000

Key = tuple[str | None, str | None]


class Allowance:
    """So much a second for each token, of which it may save up so many seconds' worth."""

    def __init__(self, rate: float, saved_seconds: float, code: str) -> None:
        self._rate, self._saved, self._code = rate, saved_seconds, code
        self._paid_until: dict[Key, float] = {}

    def spend(self, caller: Caller, amount: float = 1) -> None:
        """A rate of 0 is no limit."""
        if not self._rate:
            return
        now, key = time.monotonic(), (caller.campaign, caller.id)
        due = max(now, self._paid_until.get(key, now))
        if (wait := due - now - self._saved) > 0:
            raise BusyError.of(self._code, retry_after=math.ceil(wait))
        if len(self._paid_until) > _MOST_REMEMBERED:
            kept = list(self._paid_until.items())
            self._paid_until = {each: until for each, until in kept if until > now}
        self._paid_until[key] = due + amount / self._rate


class Shares:
    def __init__(self, rate_limit: float) -> None:
        self.requests = Allowance(rate_limit, BURST_SECONDS, "rate_limited")
        self.storage = Allowance(DAILY_BYTES / _DAY, _DAY, "storage_share")
        self._lanes: WeakValueDictionary[Key, asyncio.Lock] = WeakValueDictionary()

    def lane(self, caller: Caller, campaign: str | None = None) -> asyncio.Lock:
        """Held during slow work, so that a token's requests wait for each other, not for others."""
        key = (campaign or caller.campaign, caller.id or caller.role)
        if (lane := self._lanes.get(key)) is None:
            lane = self._lanes[key] = asyncio.Lock()
        return lane
