"""The GM's home: what the scene needs, its draft, and finishing it."""

from litestar.response.base import ASGIResponse

from api.console import agenda, draft_forms, recording
from api.console.page import CAMPAIGN, Page, page
from api.console.pages import setup
from api.console.scene_forms import SceneForms
from api.console.toasts import Undo
from api.service import drafts, orders, posting, scheduling
from api.service.access import GmAccess
from api.texts.reports import Layout
from domain.actions import Publish
from replays.scenes.editing import LineEdit


@page(CAMPAIGN + "/scene")
async def scene(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    if not page.params.keys().isdisjoint(Layout.__struct_fields__):
        return page.redirect(f"{page.url('texts')}?{page.raw.url.query}")
    if answer := await _press(page, access):
        return answer
    if not (number := present.state.scene) and not present.state.ended:
        return await setup.guide(page)
    if present.state.ended:
        return page.render("scene.html", waiting=await agenda.waiting(access))
    draft = await drafts.show(access, number)
    forms = SceneForms(page, access, present, draft)
    if answer := await forms.take():
        return answer
    listed, warnings = (
        await orders.listing(access, number),
        present.game.before_next_scene(present.state),
    )
    return page.render(
        "scene.html",
        draft=draft,
        forms=forms,
        groups=agenda.by_region(draft, page.words),
        fought=agenda.fought(draft),
        idle=[line for line in draft.lines if agenda.is_idle(line)],
        declared={each.character: each for each in listed.declarations},
        waiting=await agenda.waiting(access),
        cautions=[page.words.warning(caution) for caution in warnings],
        paused=scheduling.show(access).paused,
    )


async def _press(page: Page, access: GmAccess) -> ASGIResponse | None:
    """The buttons that have no fields."""
    number, key, undo = page.shown_number(), page.field("id"), None
    match pressed := page.field("_form"):
        case "close":
            await scheduling.close(access, number)
            undo = Undo("reopen", number=number)
        case "reopen":
            await scheduling.reopen(access, number)
            undo = Undo("close", number=number)
        case "pause":
            await scheduling.pause(access)
            undo = Undo("resume")
        case "resume":
            await scheduling.resume(access)
            undo = Undo("pause")
        case "old_deadline":
            await scheduling.move_deadline(access, number, {"deadline": key or None})
        case "publish":
            recording.check_all_seen(access, number)
            await posting.post(access, Publish())
        case "revert":
            return await draft_forms.save(page, access, number, LineEdit(key, undo=True))
        case "take_back":
            await drafts.take_back(access, number, *key.partition(" ")[::2])
        case _:
            return None
    return page.done(page.url("scene"), page.say(f"pressed.{pressed}"), undo=undo)
