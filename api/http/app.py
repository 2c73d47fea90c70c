"""The ASGI application."""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

from litestar import Litestar

from api.console.pages import PAGES, entrance
from api.http import openapi, problems
from api.http.routes import TOPICS
from api.service.ledger import Ledger
from api.service.safekeeping import keep
from api.service.settings import Settings
from api.service.watch import watch


def create_app(settings: Settings) -> Litestar:
    """The service, for any ASGI server. It opens the database as it starts."""

    @asynccontextmanager
    async def running(app: Litestar) -> AsyncIterator[None]:
        app.state.openapi = openapi.document(TOPICS)
        app.state.ledger = ledger = Ledger(settings)
        duties = [asyncio.create_task(duty(ledger)) for duty in (watch, keep)]
        _before_exit(ledger.end_streams)
        try:
            yield
        finally:
            for duty in duties:
                duty.cancel()
            await asyncio.wait(duties)
            ledger.close()

    return Litestar(
        [*(route.for_litestar() for topic in TOPICS for route in topic.routes), *PAGES.values()],
        lifespan=[running],
        exception_handlers={
            Exception: problems.respond,
            404: entrance.no_page,
            500: problems.respond,
        },
        openapi_config=None,
        logging_config=None,
    )


def _before_exit(callback: Callable[[], None]) -> None:
    """The server waits for open streams before it tells the application to stop. So listen in."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()

    def relay(servers_own: Callable[..., object], *arguments: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(callback)
        servers_own(*arguments)

    for number in (signal.SIGINT, signal.SIGTERM):
        if callable(handler := signal.getsignal(number)):
            signal.signal(number, partial(relay, handler))
