"""Text to paste: a scene's posts and messages, and the chronicle."""

from api.service.visit import Visit
from api.texts import reports
from api.texts.reports import Layout
from domain.values import Json
from projections.views import Viewer


async def scene(visit: Visit, number: int, layout: Layout, *, preview: bool = False) -> Json:
    """A GM gets every player's message, and with `preview` what the next publication will show."""
    if preview:
        visit.require_gm()
    replay = visit.journal.present if preview else (await visit.campaign.published()).replay
    readers: list[reports.Reader] = (
        [(visit.caller.name, visit.characters)] if visit.characters else []
    )
    if visit.caller.is_gm:
        readers = [(player.name, player.characters) for player in visit.table.players.values()]
        readers += reports.unplayed(replay, readers)
    document = await visit.work(lambda: reports.scene(replay, number, readers, layout, visit.words))
    if visit.caller.is_gm:
        document["unpublished"] = visit.journal.publications[-1] < visit.journal.present.seq
    return document


async def chronicle(visit: Visit, layout: Layout) -> Json:
    known = await visit.known()
    viewer = Viewer(frozenset(visit.characters), visit.caller.is_gm or known.state.revealed)
    name = visit.journal.created.name
    return await visit.work(lambda: reports.chronicle(known, name, viewer, layout, visit.words))
