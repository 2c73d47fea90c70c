"""A player's own page, and the story so far."""

from litestar.response.base import ASGIResponse

from api.console import news, order_views, region_map
from api.console.order_form import OrderForm
from api.console.page import CAMPAIGN, Page, page
from api.console.pages import orders
from api.service import reports, scheduling, team_orders
from api.service.access import Access
from api.service.queries import Moment
from api.texts import teams
from domain.refusals import ConflictError
from domain.values import Json
from replays.journal.replay import Replay


async def own_page(page: Page, access: Access, known: Replay) -> ASGIResponse:
    state, seen, desk, form = known.state, await access.perspective(), None, None
    own = [key for key in access.characters if key in state.characters]
    playing = [key for key in own if not state.characters[key].fallen]
    if playing and state.scene and not state.ended:
        desk = await team_orders.scene_desk(access, state.scene)
        if not isinstance(taken := await orders.take(page, desk, playing, page.url()), OrderForm):
            return taken
        form = taken
    elif page.field("_form") in orders.FORMS:
        raise ConflictError.of("scene_closed", scene=page.shown_number())

    def look() -> Json:
        team = list(teams.members(seen))
        standing = [each.view.id for each in team if each.view.status != "fallen"]
        return {
            "team": team,
            "dossiers": teams.dossiers(seen),
            "rows": [order_views.row(desk, key, page.words) for key in standing] if desk else [],
            "head": seen.state().head,
        }

    return page.render(
        "player.html",
        orders.status_of(form),
        seated=bool(access.characters),
        own=own,
        playing=playing,
        desk=desk,
        form=form,
        news=await news.gather(access, known),
        **await access.work(look),
    )


@page(CAMPAIGN + "/story")
async def story(page: Page) -> ASGIResponse:
    """One scene as its reader was told it, by default the last that is over."""
    access, known = await page.enter()
    last, narrator = known.state.scene, scheduling.narrator(access, known)
    asked = page.query(Moment).scene
    number = max(0, last - (not known.state.ended)) if asked is None else min(asked, last)
    seen = await access.perspective()
    desk = await team_orders.scene_desk(access, number) if number else None

    def look() -> Json:
        ordered = dict(order_views.of_team(desk, page.words)) if desk else {}
        return {"messages": seen.messages()[::-1], "orders": ordered}

    return page.render(
        "story.html",
        number=number,
        titles=[narrator.title(each) for each in range(last + 1)],
        passages=(await reports.stories(access, [number]))[number],
        cursor=access.administration.cursors.hide,
        **await access.work(look),
    )


@page(CAMPAIGN + "/map")
async def atlas(page: Page) -> ASGIResponse:
    access, known = await page.enter()
    regions = known.game.regions(known.state, secrets=False)
    drawn = await access.work(lambda: region_map.laid_out(regions)) if regions else None
    return page.render("map.html", regions=regions, map=drawn)
