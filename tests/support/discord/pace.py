"""The rate limit on a channel's messages."""

import math
import time

from tests.support.discord.refusals import RefusalError

LIMIT = 5


class Pace:
    def __init__(self, discord):
        self.discord, self.penalty, self._windows = discord, None, {}

    def spend(self, channel, headers):
        """Counts one message or refuses it, and says in the headers what is left."""
        now = time.monotonic()
        ends, left = self._windows.get(channel, (now, 0))
        if ends <= now:
            ends, left = now + self.discord.rate_window, LIMIT
        wait = self.penalty or (0 if left else ends - now)
        if not wait:
            left -= 1
            self._windows[channel] = ends, left
        headers |= {
            "X-RateLimit-Bucket": "messages",
            "X-RateLimit-Limit": str(LIMIT),
            "X-RateLimit-Remaining": str(left),
            "X-RateLimit-Reset": f"{time.time() + ends - now:.3f}",
            "X-RateLimit-Reset-After": str(math.ceil((ends - now) * 1000) / 1000),
        }
        if wait:
            self.penalty = None
            self.discord.throttled += 1
            headers |= {"Retry-After": str(math.ceil(wait)), "X-RateLimit-Scope": "user"}
            more = {"retry_after": wait, "global": False}
            raise RefusalError(429, 0, "You are being rate limited.", **more)
