"""Notices what other processes write, for open streams and for webhooks.

It polls. `NOTIFY` would make every commit take one lock, and loses what is sent while a
connection is down.
"""

import asyncio
import logging

from api.service.ledger import Ledger
from api.service.storage.directory import administration_stream, journal_stream
from api.service.webhooks.courier import Courier
from domain.refusals import LedgerError
from domain.wording import Words

STREAM_SECONDS, WEBHOOK_SECONDS = 0.25, 1.0

log = logging.getLogger("grail")


async def watch(ledger: Ledger) -> None:
    """Runs until it is canceled."""
    await asyncio.gather(_feed_streams(ledger), _deliver_when_leading(ledger))


async def _feed_streams(ledger: Ledger) -> None:
    while True:
        await asyncio.sleep(STREAM_SECONDS)
        followed = [
            campaign.follow_database()
            for campaign in ledger.in_memory()
            if campaign.streams.total()
        ]
        # A failure leaves its campaign behind, and the stream's next look reports it.
        await asyncio.gather(*followed, return_exceptions=True)


async def _deliver_when_leading(ledger: Ledger) -> None:
    database = ledger.database
    while True:
        if await database.io(database.store.leads):
            async with Courier(ledger).on_duty() as courier:
                seen: dict[str, int] = {}
                while await database.io(database.store.leads):
                    try:
                        seen = await _look_for_news(ledger, courier, seen)
                        await courier.ring()
                    except LedgerError as error:
                        log.error(Words().refusal(error.refusals[0]))
                    await asyncio.sleep(WEBHOOK_SECONDS)
        await asyncio.sleep(WEBHOOK_SECONDS)


async def _look_for_news(ledger: Ledger, courier: Courier, seen: dict[str, int]) -> dict[str, int]:
    """Loads only the campaigns that have grown; the first time, that is all with webhooks."""
    await ledger.refresh()
    streams = {
        stream(campaign): campaign
        for campaign in ledger.directory.with_webhooks
        for stream in (journal_stream, administration_stream)
    }
    lengths = await ledger.database.lengths(streams)
    for campaign in {streams[s] for s in streams if lengths.get(s) != seen.get(s)}:
        await courier.look_at(campaign)
    return lengths
