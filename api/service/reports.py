"""Text to paste: a scene's posts and messages, the chronicle and the ending."""

from collections.abc import Iterable
from datetime import datetime

from msgspec.structs import replace

from api.service import queries, scheduling
from api.service.access import Access
from api.service.queries import Narrowing
from api.texts import arithmetic, briefing, reports
from api.texts.briefing import Briefing
from api.texts.markup import Line
from api.texts.reports import Chronicle, Layout, Passage, Report, Reporter
from domain.refusals import NotFoundError
from projections.views.answers import EventView
from projections.views.viewers import Viewer
from replays.journal.replay import Replay


def _reporter(access: Access, known: Replay, layout: Layout) -> Reporter:
    def deadline(scene: int) -> datetime | None:
        orders = scheduling.orders_of(access, known, scene)
        return None if orders.file.closed and orders.is_current else orders.deadline

    return Reporter(
        access.journal, scheduling.narrator(access, known), layout, deadline, access.name
    )


async def scene(access: Access, number: int, layout: Layout, *, preview: bool = False) -> Report:
    """A GM gets every player's message, and with `preview` what the next publication will show."""
    if preview:
        access.as_gm()
    published = access.journal.present if preview else await access.campaign.published()
    readers: list[reports.Reader] = (
        [(access.caller.name, access.characters)] if access.characters else []
    )
    if access.caller.is_gm:
        readers = [
            (player.name, player.characters) for player in access.administration.players.values()
        ]
        readers += reports.unplayed(published, readers)
    report = await access.work(lambda: _reporter(access, published, layout).scene(number, readers))
    unpublished = access.journal.publications[-1] < access.journal.present.seq
    return replace(report, unpublished=unpublished) if access.caller.is_gm else report


async def messages(access: Access, events: Iterable[tuple[int, EventView]]) -> list[list[Line]]:
    """Each event by itself, as a chat gets it."""
    known, viewer = await access.known(), Viewer(frozenset(access.characters))
    reporter = _reporter(access, known, Layout())
    eyes = None if access.caller.is_gm else replace(viewer, revealed=known.state.revealed)
    return await access.work(lambda: [reporter.message(*each, eyes) for each in events])


async def stories(access: Access, numbers: Iterable[int]) -> dict[int, list[Passage]]:
    """Those scenes as the caller knows them. A reveal leaves each as it was told."""
    known, viewer = await access.known(), Viewer(frozenset(access.characters))

    def tell() -> dict[int, list[Passage]]:
        reporter = _reporter(access, known, Layout())
        return {number: list(reporter.passages(number, viewer)) for number in numbers}

    return await access.work(tell)


async def brief(access: Access, layout: Layout) -> Briefing:
    seen = await access.perspective()
    return await access.work(lambda: briefing.of(seen, layout))


async def account(
    access: Access, character: str, name: str, asked: Narrowing, layout: Layout
) -> Chronicle:
    found = await queries.account(access, character, name, asked.subject, asked.track, asked)
    lines = arithmetic.page(found, (await access.known()).speaking(access.words))
    return Chronicle(layout.format, await access.work(lambda: layout.parts(lines)))


async def chronicle(access: Access, layout: Layout) -> Chronicle:
    await access.ledger.refresh()
    known = await access.known()
    viewer = Viewer(frozenset(access.characters), access.caller.is_gm or known.state.revealed)
    return await access.work(lambda: _reporter(access, known, layout).chronicle(viewer))


async def ending(access: Access, layout: Layout) -> Chronicle:
    """A GM may read it beforehand."""
    await access.ledger.refresh()
    known = await access.known()
    if not (access.caller.is_gm or known.state.revealed):
        raise NotFoundError.of("not_revealed")
    return await access.work(lambda: _reporter(access, known, layout).ending())
