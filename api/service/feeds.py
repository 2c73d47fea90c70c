"""The events that a caller may see: the journal's, and among them the table's if it asks."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from api.service import clock, reports, scheduling, table_events
from api.service.access import Access
from api.service.battles.reading import words_in_battle
from api.service.storage.happenings import Happening
from api.service.table_events import Moment, Onlooker
from api.texts.narration import Narrator
from api.texts.reports import Layout
from domain.answers import Answer
from domain.refusals import MalformedError
from projections.views.answers import EventView
from replays.queries import feeds

CHUNK = 200
MOST_POSTINGS = 50_000  # of a page, which house rules could otherwise make hundreds of megabytes


class Events(Answer):
    """A page of events."""

    events: list[EventView]
    next: int | str
    has_more: bool


class Place(NamedTuple):
    """How far a reader has come in the journal, and if it reads them, in the table's events."""

    seq: int
    table: int | None = None
    since: int | None = None  # the seq that `table` was worked out from, until an event moves it


def position(access: Access, cursor: str | None, *, table: bool = False) -> Place:
    """A cursor of the journal alone stands for the table as it was at that event."""
    if table and cursor and (both := access.administration.cursors.reveal(cursor, 2)):
        seq, (number, is_seq) = both[0] - 1, divmod(both[1], 2)
        return _as_of(access, seq, number) if is_seq else Place(seq, number)
    seq = _seq(access, cursor)
    return _as_of(access, seq, seq) if table else Place(seq)


def _as_of(access: Access, seq: int, since: int) -> Place:
    since = max(0, min(since, _head(access)))
    return Place(seq, table_events.place_at(access, _moment(access, since)) if since else 0, since)


def _head(access: Access) -> int:
    return access.journal.present.seq if access.caller.is_gm else access.journal.publications[-1]


def _seq(access: Access, cursor: str | None) -> int:
    """A GM's cursor is a seq, and anyone else's an event's id."""
    if not access.caller.is_gm:
        return 0 if cursor is None else access.administration.cursors.position(cursor)
    if cursor is not None and not (cursor.removeprefix("-").isdecimal() and len(cursor) < 12):
        raise MalformedError.of("bad_cursor", "/after")
    return -1 if cursor is None else max(-1, int(cursor))


def cursor_at(access: Access, place: Place) -> int | str:
    """A place that was worked out counts hidden events too, so two cursors would tell of them."""
    if place.table is not None:
        table = 2 * place.table if place.since is None else 2 * place.since + 1
        return access.administration.cursors.hide(place.seq + 1, table)
    return place.seq if access.caller.is_gm else access.administration.cursors.hide(place.seq)


def _moment(access: Access, seq: int) -> Moment:
    """To anyone but a GM, an entry happens when it is published."""
    publications = access.journal.publications
    shown = seq if access.caller.is_gm else publications[bisect_left(publications, seq)]
    return access.journal.records[shown].recorded_at, 0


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
    if present.seq - seq <= CHUNK and not present.rules.has_mechanics:
        return take() if access.caller.is_gm else await access.glance(take)
    return await access.work(take)


def _size(event: EventView) -> int:
    """In postings, each of which is about as long as 100 letters of a notice."""
    return len(event.postings) + sum(1 + len(notice.message) // 100 for notice in event.notices)


def _is_cut(found: Sequence[tuple[object, EventView]]) -> bool:
    return sum(_size(event) for _, event in found[:-1]) > MOST_POSTINGS


async def _of_table(
    access: Access, happenings: Sequence[Happening], place: int, limit: int
) -> list[tuple[Moment, int, EventView]]:
    if not happenings:
        return []
    known, seen = await access.known(), None if access.caller.is_gm else await access.perspective()
    narrator = scheduling.narrator(access, known)
    narrator.words = words_in_battle(access, seen)

    def take() -> Iterator[tuple[Moment, int, EventView]]:
        for at, record, event in islice(Onlooker(access, known).events(happenings, place), limit):
            view = EventView(postings=[], notices=[], table=event, text=narrator.of_table(event))
            if access.caller.is_gm:
                view = replace(view, by=record.by, recorded_at=record.recorded_at)
            yield table_events.moment(record), at, view

    return await access.work(lambda: list(take()))


async def _with_table(access: Access, start: Place, limit: int) -> list[tuple[Place, EventView]]:
    """In the order in which one who had been following would have got them."""
    await clock.catch_up(access)
    # Both as of one moment, or a write between the two readings would be out of order.
    head, happenings = _head(access), table_events.since(access, start.table or 0)
    journal = [each for each in await after(access, start.seq, limit) if each[0] <= head]
    table = await _of_table(access, happenings, start.table or 0, limit)
    timed = ((_moment(access, seq), seq, event) for seq, event in journal)
    found, place = [], start
    for _, at, event in islice(merge(timed, table, key=itemgetter(0)), limit):
        place = Place(place.seq, at) if event.table else place._replace(seq=at)
        cursor = str(cursor_at(access, place))
        found.append((place, replace(event, id=cursor) if event.table else event))
        if journal and place.seq == journal[-1][0] and _is_cut(journal):
            break
    return found


async def following(
    access: Access, start: Place, limit: int, layout: Layout | None = None
) -> tuple[list[tuple[Place, EventView]], bool]:
    """The next events, and whether there are more.

    A place moves only with what is shown, or it would betray what is not.
    """
    if start.table is None:
        found = [(Place(seq), event) for seq, event in await after(access, start.seq, limit + 1)]
    else:
        found = await _with_table(access, start, limit + 1)
    shown = found[:-1] if _is_cut(found) else found[:limit]
    if layout and shown:
        told = await reports.messages(access, [(at.seq, event) for at, event in shown])
        both = zip(shown, told, strict=True)
        shown = [(at, replace(event, parts=layout.parts(lines))) for (at, event), lines in both]
    return shown, len(found) > len(shown)


async def page(access: Access, start: Place, limit: int, layout: Layout | None = None) -> Events:
    shown, has_more = await following(access, start, limit, layout)
    cursor = cursor_at(access, shown[-1][0] if shown else start)
    return Events([event for _, event in shown], cursor, has_more)


async def latest(access: Access, count: int) -> list[EventView]:
    """The last events that the caller may see, however many hidden ones lie between them."""
    if access.caller.is_gm:
        found = await after(access, max(0, access.journal.present.seq - count), count)
        return [event for _, event in found]
    seen = await access.perspective()
    narrator = scheduling.narrator(access, seen.replay)
    return await access.work(lambda: [_finished(access, narrator, *e) for e in seen.latest(count)])
