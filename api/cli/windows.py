"""An event loop for Windows that goes on listening after a client has aborted.

The usual loop closes the listening socket then (CPython issue 93821), and the selector loop fails
beyond about 512 sockets.
"""

import asyncio
import sys
from typing import Any

_AT_ONCE, _PAUSE = 100, 0.01  # so many failures in a row are ours, and then it waits between them

if sys.platform == "win32":

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: Any) -> Any:
            return asyncio.ensure_future(self._accept(listener), loop=self._loop)

        async def _accept(self, listener: Any) -> Any:
            failures = 0
            while True:
                try:
                    return await super().accept(listener)
                except OSError:  # its code differs from one Windows to the next
                    if listener.fileno() == -1:
                        raise
                failures += 1
                await asyncio.sleep(0 if failures < _AT_ONCE else _PAUSE)

    def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """A failed accept also fails a task of asyncio's own, which nobody waits for."""
        if "accept_coro" not in repr(context.get("future")):
            loop.default_exception_handler(context)

    def new_loop() -> asyncio.AbstractEventLoop:
        loop = asyncio.ProactorEventLoop(_Proactor())
        loop.set_exception_handler(_report)
        return loop
