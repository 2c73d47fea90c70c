"""The events that a caller may see: in pages, and as they happen."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from msgspec.structs import replace

from api.service import scheduling
from api.service.access import Access
from api.service.errors import BusyError
from api.texts.narration import Narrator
from domain.answers import Answer
from domain.refusals import LedgerError, MalformedError
from projections.views.answers import EventView
from replays.queries import feeds

T = TypeVar("T")
Renew = Callable[[], Awaitable[Access]]

# In one process: of a campaign, of a GM's token, and of any other.
MAX_STREAMS, GM_STREAMS, OWN_STREAMS = 500, 250, 20
_CHUNK = 200
MOST_POSTINGS = 50_000  # of a page, which house rules could otherwise make hundreds of megabytes


class Events(Answer):
    """A page of events."""

    events: list[EventView]
    next: int | str
    has_more: bool


class ViewChanged(Answer):
    """On a stream: the player has been given other characters."""

    history_changed: bool


def position(access: Access, cursor: str | None) -> int:
    """A GM's cursor is a seq, and anyone else's an event's id."""
    if not access.caller.is_gm:
        return 0 if cursor is None else access.administration.cursors.position(cursor)
    if cursor is not None and not (cursor.removeprefix("-").isdecimal() and len(cursor) < 12):
        raise MalformedError.of("bad_cursor", "/after")
    return -1 if cursor is None else max(-1, int(cursor))


def cursor_at(access: Access, seq: int) -> int | str:
    return seq if access.caller.is_gm else access.administration.cursors.hide(seq)


def _finished(access: Access, narrator: Narrator, seq: int, event: EventView) -> EventView:
    return replace(event, id=access.administration.cursors.hide(seq), text=narrator.text(event))


async def after(access: Access, seq: int, limit: int) -> list[tuple[int, EventView]]:
    """The next events, each with its seq, which is not for every caller's eyes.

    Once they have `MOST_POSTINGS`, one more is given: that shows that there are more.
    """
    events: Iterator[tuple[int, EventView]]
    if access.caller.is_gm:
        present = access.journal.present
        words, records = present.speaking(access.words), access.journal.records
        seqs = range(seq + 1, present.seq + 1)
        events = ((n, feeds.event(access.journal, present, records[n], words)) for n in seqs)
    else:
        seen = await access.perspective()
        narrator = scheduling.narrator(access, seen.replay)
        events = ((n, _finished(access, narrator, n, event)) for n, event in seen.events(seq))

    def take() -> list[tuple[int, EventView]]:
        found, postings = [], 0
        for each in islice(events, limit):
            found.append(each)
            if postings > MOST_POSTINGS:
                break
            postings += _size(each[1])
        return found

    present = access.journal.present
    if present.seq - seq <= _CHUNK and not present.rules.has_mechanics:
        return take() if access.caller.is_gm else await access.glance(take)
    return await access.work(take)


def _size(event: EventView) -> int:
    """In postings, each of which is about as long as 100 letters of a notice."""
    return len(event.postings) + sum(1 + len(notice.message) // 100 for notice in event.notices)


def _is_cut(found: list[tuple[int, EventView]]) -> bool:
    return sum(_size(event) for _, event in found[:-1]) > MOST_POSTINGS


async def page(access: Access, cursor: str | None, limit: int) -> Events:
    """`next` moves only with what is shown, or it would betray what is not."""
    start = position(access, cursor)
    found = await after(access, start, limit + 1)
    shown = found[:-1] if _is_cut(found) else found[:limit]
    cursor_after = cursor_at(access, shown[-1][0] if shown else start)
    return Events([event for _, event in shown], cursor_after, len(found) > len(shown))


async def latest(access: Access, count: int) -> list[EventView]:
    """The last events that the caller may see, however many hidden ones lie between them."""
    if access.caller.is_gm:
        found = await after(access, max(0, access.journal.present.seq - count), count)
        return [event for _, event in found]
    seen = await access.perspective()
    narrator = scheduling.narrator(access, seen.replay)
    return await access.work(lambda: [_finished(access, narrator, *e) for e in seen.latest(count)])


def check_room(access: Access) -> None:
    streams, share = access.campaign.streams, GM_STREAMS if access.holder.is_gm else OWN_STREAMS
    if streams[access.holder.id] >= share:
        raise BusyError.of("too_many_own_streams", limit=share, retry_after=30)
    if streams.total() >= MAX_STREAMS:
        raise BusyError.of("too_many_streams", limit=MAX_STREAMS, retry_after=30)


def follow(
    access: Access, seq: int, renew: Renew
) -> AsyncIterator[tuple[int | str, EventView | ViewChanged] | None]:
    """Each event with its cursor, and None as a heartbeat, for as long as `renew` allows."""
    characters = access.characters

    async def look(access: Access) -> tuple[list[tuple[int | str, EventView | ViewChanged]], bool]:
        nonlocal seq, characters
        news: list[tuple[int | str, EventView | ViewChanged]] = []
        if access.characters != characters:
            characters = access.characters
            news.append((cursor_at(access, seq), ViewChanged(True)))
        found = await after(access, seq, _CHUNK)
        news += ((cursor_at(access, n), event) for n, event in found)
        seq = found[-1][0] if found else seq
        return news, len(found) == _CHUNK or _is_cut(found)

    return watching(access, renew, look)


async def watching(
    access: Access, renew: Renew, look: Callable[[Access], Awaitable[tuple[list[T], bool]]]
) -> AsyncIterator[T | None]:
    """A stream. At each change `look` gives what is new, and whether there is more at once."""
    loop, campaign, ledger = asyncio.get_running_loop(), access.campaign, access.ledger
    try:
        check_room(access)  # again, since many may have been let in at once
    except BusyError:
        return
    campaign.streams[token := access.holder.id] += 1
    next_beat = loop.time()
    try:
        while not ledger.closing:
            news = campaign.news()
            found, has_more = await look(await renew())
            for each in found:
                yield each
            # The beat keeps its own time, so that it does not tell when something hidden happened.
            if loop.time() >= next_beat:
                next_beat = loop.time() + ledger.settings.heartbeat_seconds
                yield None
            if not has_more:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(next_beat):
                        await news.wait()
    except LedgerError:
        return  # the token was revoked, or the database failed; asking again will say which
    finally:
        campaign.streams[token] -= 1
