"""Running a scene: its orders, the drafted actions, publishing, and the texts to paste."""

from litestar.response.base import ASGIResponse
from msgspec import inspect as shapes

from api.console.forms import record
from api.console.page import CAMPAIGN, Page, page
from api.service import drafts, orders, posting, reports, scheduling
from api.texts.reports import Layout
from domain.actions import Publish
from domain.input.reading import read, shape_of
from replays.journal.decoding import game_action_type


@page(CAMPAIGN + "/scene")
async def scene(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    if page.field("_form") == "publish":
        note = {"public_note": page.field("public_note") or None}
        await posting.post(access, read(note, Publish))
        return page.redirect(page.url("scene") + "#texts")
    if not (number := present.state.scene):
        return page.render("scene.html")
    if page.field("_form") == "close":
        await scheduling.close(access, page.shown_number())
        return page.redirect(page.url("scene") + "#draft")
    draft = None if present.state.ended else await drafts.show(access, number)
    actions = shapes.VarTupleType(shape_of(game_action_type(present.game)))
    form, preview = (
        page.form(
            "draft",
            record(actions=actions),
            {"actions": draft.actions if draft else []},
            seldom=["skill_uses"],
        ),
        None,
    )
    if form.submitted:
        with form.catching():
            batch = await posting.read_batch(access, form.data)
            preview = await posting.post_all(access, batch, dry_run=form.button != "record")
            if form.button == "record":
                return page.redirect(page.url("scene") + "#publish")
    layout = page.query(Layout)
    return page.render(
        "scene.html",
        orders=await orders.listing(access, number),
        draft=draft,
        form=form,
        preview=preview,
        layout=layout,
        report=await reports.scene(access, number, layout),
    )
