"""Text to paste: a scene's posts and messages, and the chronicle."""

from msgspec.structs import replace

from api.service.access import Access
from api.texts import reports
from api.texts.reports import Chronicle, Layout, Report
from projections.views.viewers import Viewer
from replays.journal.replay import Replay


async def scene(access: Access, number: int, layout: Layout, *, preview: bool = False) -> Report:
    """A GM gets every player's message, and with `preview` what the next publication will show."""
    if preview:
        access.as_gm()
    published = await _published(access, whole=preview)
    readers: list[reports.Reader] = (
        [(access.caller.name, access.characters)] if access.characters else []
    )
    if access.caller.is_gm:
        readers = [
            (player.name, player.characters) for player in access.administration.players.values()
        ]
        readers += reports.unplayed(published, readers)
    report = await access.work(
        lambda: reports.scene(access.journal, published, number, readers, layout, access.words)
    )
    unpublished = access.journal.publications[-1] < access.journal.present.seq
    return replace(report, unpublished=unpublished) if access.caller.is_gm else report


async def chronicle(access: Access, layout: Layout) -> Chronicle:
    published = await _published(access, whole=access.caller.is_gm)
    viewer = Viewer(frozenset(access.characters), access.caller.is_gm or published.state.revealed)
    return await access.work(
        lambda: reports.chronicle(access.journal, published, viewer, layout, access.words)
    )


async def _published(access: Access, *, whole: bool) -> Replay:
    return access.journal.present if whole else await access.campaign.published()
