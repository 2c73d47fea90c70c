"""The events that a caller may see: in pages, and as they happen."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from api.service.errors import BusyError
from api.service.visit import Visit
from domain.refusals import LedgerError, MalformedError
from domain.values import Json
from replays import feeds

# In one process: of a campaign, of a GM's token, and of any other.
MAX_STREAMS, GM_STREAMS, OWN_STREAMS = 500, 250, 20
_CHUNK = 200


def position(visit: Visit, cursor: str | None) -> int:
    """A GM's cursor is a seq, and anyone else's an event's id."""
    if not visit.caller.is_gm:
        return 0 if cursor is None else visit.table.cursors.position(cursor)
    if cursor is not None and not (cursor.removeprefix("-").isdecimal() and len(cursor) < 12):
        raise MalformedError.of("bad_cursor", "/after")
    return -1 if cursor is None else max(-1, int(cursor))


def cursor_at(visit: Visit, seq: int) -> int | str:
    return seq if visit.caller.is_gm else visit.table.cursors.hide(seq)


async def after(visit: Visit, seq: int, limit: int) -> list[tuple[int, Json]]:
    """The next events, each with its seq, which is not for every caller's eyes."""
    events: Iterator[tuple[int, Json]]
    if visit.caller.is_gm:
        present = visit.journal.present
        words, records = present.speaking(visit.words), visit.journal.records
        seqs = range(seq + 1, present.seq + 1)
        events = ((n, feeds.event(visit.journal, present, records[n], words)) for n in seqs)
    else:
        seen = (await visit.sight()).events(seq)
        events = ((n, {"id": cursor_at(visit, n)} | event) for n, event in seen)

    def take() -> list[tuple[int, Json]]:
        return list(islice(events, limit))

    if visit.journal.present.seq - seq <= _CHUNK:
        return take() if visit.caller.is_gm else await visit.glance(take)
    return await visit.work(take)


async def page(visit: Visit, cursor: str | None, limit: int) -> Json:
    """`next` moves only with what is shown, or it would betray what is not."""
    start = position(visit, cursor)
    found = await after(visit, start, limit + 1)
    shown = found[:limit]
    return {
        "events": [event for _, event in shown],
        "next": cursor_at(visit, shown[-1][0] if shown else start),
        "has_more": len(found) > limit,
    }


async def latest(visit: Visit, count: int) -> list[Json]:
    """The last events that the caller may see, however many hidden ones lie between them."""
    if visit.caller.is_gm:
        found = await after(visit, max(0, visit.journal.present.seq - count), count)
        return [event for _, event in found]
    found = await visit.work(partial((await visit.sight()).latest, count))
    return [{"id": cursor_at(visit, seq)} | event for seq, event in found]


def check_room(visit: Visit) -> None:
    streams, share = visit.campaign.streams, GM_STREAMS if visit.holder.is_gm else OWN_STREAMS
    if streams[visit.holder.id] >= share:
        raise BusyError.of("too_many_own_streams", limit=share, retry_after=30)
    if streams.total() >= MAX_STREAMS:
        raise BusyError.of("too_many_streams", limit=MAX_STREAMS, retry_after=30)


async def follow(
    visit: Visit, seq: int, revisit: Callable[[], Awaitable[Visit]]
) -> AsyncIterator[tuple[int | str, Json] | None]:
    """Each event with its cursor, and None as a heartbeat, for as long as `revisit` allows."""
    loop, campaign, ledger = asyncio.get_running_loop(), visit.campaign, visit.ledger
    try:
        check_room(visit)  # again, since many may have been let in at once
    except BusyError:
        return
    campaign.streams[token := visit.holder.id] += 1
    next_beat, characters = loop.time(), visit.characters
    try:
        while not ledger.closing:
            news = campaign.news()
            visit = await revisit()
            if visit.characters != characters:
                characters = visit.characters
                yield cursor_at(visit, seq), {"history_changed": True}
            found = await after(visit, seq, _CHUNK)
            for seq, event in found:
                yield cursor_at(visit, seq), event
            # The beat keeps its own time, so that it does not tell when something hidden happened.
            if loop.time() >= next_beat:
                next_beat = loop.time() + ledger.settings.heartbeat_seconds
                yield None
            if len(found) < _CHUNK:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(next_beat):
                        await news.wait()
    except LedgerError:
        return  # the token was revoked, or the database failed; asking again will say which
    finally:
        campaign.streams[token] -= 1
