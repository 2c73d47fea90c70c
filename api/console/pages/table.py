"""The GM's table: standings, who knows whom, the map and charts."""

from litestar.response.base import ASGIResponse

from api.console import drawings
from api.console.page import CAMPAIGN, Page, page
from api.service.queries import Moment
from domain.values import Json


@page(CAMPAIGN + "/table")
async def table(page: Page) -> ASGIResponse:
    access, _ = await page.enter_as_gm()
    when = page.query(Moment)

    def draw() -> Json:
        replay = access.journal.travel(when.at, when.scene, corrected=when.corrected)
        replay = replay.named_as(access.journal.present)
        game, state = replay.game, replay.view(page.words)
        regions = game.regions(replay.state, secrets=True)
        return {
            "state": state,
            "warnings": game.warnings(replay.state, replay.rules, page.words),
            "map": drawings.region_map(regions, state.characters) if regions else None,
            "accounts": game.accounts_under(replay.rules),
            "columns": game.columns_under(replay.rules),
            "charts": drawings.charts(replay),
            "timelines": drawings.timelines(replay),
        }

    return page.render(
        "table.html", last=access.journal.present.seq, when=when, **await access.work(draw)
    )
