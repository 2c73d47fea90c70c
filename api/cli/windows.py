"""An event loop for Windows that goes on listening after a client has aborted.

The usual loop closes the listening socket then (CPython issue 93821), and the selector loop fails
beyond about 512 sockets.
"""

import asyncio
import sys
from typing import Any

# The network name is gone, the semaphore timed out, the connection was aborted or reset.
_CLIENT_LEFT = (64, 121, 1236, 10053, 10054)

if sys.platform == "win32":

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: Any) -> Any:
            return asyncio.ensure_future(self._accept(listener), loop=self._loop)

        async def _accept(self, listener: Any) -> Any:
            while True:
                try:
                    return await super().accept(listener)
                except OSError as error:
                    if error.winerror not in _CLIENT_LEFT:
                        raise

    def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if getattr(context.get("exception"), "winerror", None) not in _CLIENT_LEFT:
            loop.default_exception_handler(context)

    def new_loop() -> asyncio.AbstractEventLoop:
        loop = asyncio.ProactorEventLoop(_Proactor())
        loop.set_exception_handler(_report)
        return loop
