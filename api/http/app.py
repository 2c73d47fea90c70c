"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from litestar import Litestar

from api.http import openapi, problems
from api.http.routes import TOPICS
from api.service.ledger import Ledger
from api.service.settings import Settings


def create_app(settings: Settings) -> Litestar:
    """The service, for any ASGI server. It opens the database as it starts."""

    @asynccontextmanager
    async def running(app: Litestar) -> AsyncIterator[None]:
        app.state.openapi = openapi.document(TOPICS)
        app.state.ledger = ledger = Ledger(settings)
        try:
            yield
        finally:
            ledger.close()

    return Litestar(
        [route.for_litestar() for topic in TOPICS for route in topic.routes],
        lifespan=[running],
        exception_handlers={Exception: problems.respond, 500: problems.respond},
        openapi_config=None,
        logging_config=None,
    )
