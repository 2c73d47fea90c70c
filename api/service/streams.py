"""Events as they happen, and how many may be following them."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from api.service import clock, feeds
from api.service.access import Access
from api.service.errors import BusyError, ForbiddenError
from api.service.feeds import Place
from api.texts.reports import Layout
from domain.answers import Answer
from domain.refusals import LedgerError
from projections.views.answers import EventView
from replays.journal.entries import now

T = TypeVar("T")
Renew = Callable[[], Awaitable[Access]]

# In one process: of a campaign, of a GM's token, and of any other.
MAX_STREAMS, GM_STREAMS, OWN_STREAMS = 500, 250, 20
_SOONEST = 0.01  # seconds until the clock is read again


class ViewChanged(Answer):
    """On a stream: the player has been given other characters."""

    history_changed: bool


Frame = tuple[int | str, EventView | ViewChanged]


def check_room(access: Access) -> None:
    streams, share = access.campaign.streams, GM_STREAMS if access.holder.is_gm else OWN_STREAMS
    if streams[access.holder.id] >= share:
        raise BusyError.of("too_many_own_streams", limit=share, retry_after=30)
    if streams.total() >= MAX_STREAMS:
        raise BusyError.of("too_many_streams", limit=MAX_STREAMS, retry_after=30)


def _tenure(access: Access) -> tuple[object, object] | None:
    """Of a bot's player. It changes when the seat may have changed hands."""
    administration, player = access.administration, access.caller.id or ""
    if access.caller.via is None or player not in administration.players:
        return None
    link = administration.tokens.get(player)
    return administration.players[player].external_id, link and link.seq


def follow(
    access: Access, place: Place, renew: Renew, layout: Layout | None = None
) -> AsyncIterator[Frame | None]:
    """Each event with its cursor, and None as a heartbeat, for as long as `renew` allows."""
    characters, tenure = access.characters, _tenure(access)

    async def look(access: Access) -> tuple[list[Frame], float]:
        nonlocal place, characters
        if _tenure(access) != tenure:
            raise ForbiddenError.of("not_your_player")
        news: list[Frame] = []
        if access.characters != characters:
            characters = access.characters
            news.append((feeds.cursor_at(access, place), ViewChanged(True)))
        found, has_more = await feeds.following(access, place, feeds.CHUNK - 1, layout)
        news += ((feeds.cursor_at(access, at), event) for at, event in found)
        place = found[-1][0] if found else place
        if has_more:
            return news, 0
        alarm = None if place.table is None else await clock.next_alarm(access)
        return news, max(_SOONEST, (alarm - now()).total_seconds()) if alarm else math.inf

    return watching(access, renew, look)


async def watching(
    access: Access, renew: Renew, look: Callable[[Access], Awaitable[tuple[list[T], float]]]
) -> AsyncIterator[T | None]:
    """A stream. At each change `look` gives what is new, and how many seconds may pass."""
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
            found, patience = await look(await renew())
            for each in found:
                yield each
            # The beat keeps its own time, so that it does not tell when something hidden happened.
            if loop.time() >= next_beat:
                next_beat = loop.time() + ledger.settings.heartbeat_seconds
                yield None
            if patience > 0:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(min(next_beat, loop.time() + patience)):
                        await news.wait()
    except LedgerError:
        return  # the token was revoked, or the database failed; asking again will say which
    finally:
        campaign.streams[token] -= 1
