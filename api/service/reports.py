"""Text to paste: a scene's posts and messages, and the chronicle."""

from api.service.visit import Visit
from api.texts import reports
from api.texts.reports import Layout
from domain.values import Json
from projections.views import Viewer
from replays.replay import Replay


async def scene(visit: Visit, number: int, layout: Layout, *, preview: bool = False) -> Json:
    """A GM gets every player's message, and with `preview` what the next publication will show."""
    if preview:
        visit.require_gm()
    published = await _published(visit, whole=preview)
    readers: list[reports.Reader] = (
        [(visit.caller.name, visit.characters)] if visit.characters else []
    )
    if visit.caller.is_gm:
        readers = [(player.name, player.characters) for player in visit.table.players.values()]
        readers += reports.unplayed(published, readers)
    document = await visit.work(
        lambda: reports.scene(visit.journal, published, number, readers, layout, visit.words)
    )
    if visit.caller.is_gm:
        document["unpublished"] = visit.journal.publications[-1] < visit.journal.present.seq
    return document


async def chronicle(visit: Visit, layout: Layout) -> Json:
    published = await _published(visit, whole=visit.caller.is_gm)
    viewer = Viewer(frozenset(visit.characters), visit.caller.is_gm or published.state.revealed)
    return await visit.work(
        lambda: reports.chronicle(visit.journal, published, viewer, layout, visit.words)
    )


async def _published(visit: Visit, *, whole: bool) -> Replay:
    return visit.journal.present if whole else await visit.campaign.published()
