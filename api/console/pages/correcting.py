"""Amending and voiding an entry of the journal."""

from functools import partial
from typing import Any

from litestar.response.base import ASGIResponse

from api.console.page import CAMPAIGN, Page, page
from api.console.recording import DETAILS, DRAFTED, entry_at, first_shown_at, record
from api.console.revising import revise
from api.texts import labels
from domain.actions import ReviseSheet
from domain.corrections import Amend, Void
from domain.input.patches import patch_between, plain
from domain.refusals import NotFoundError
from domain.values import Json


@page(CAMPAIGN + "/journal/{seq}/amend")
async def amend(page: Page) -> ASGIResponse:
    """Sends only what was changed in the form, so that it undoes nobody else's amendment."""
    access, known = await page.enter_as_gm()
    seq, shown_at = page.number("seq"), first_shown_at(page, known)
    entry = entry_at(access, seq)
    if seq > shown_at or (standing := access.journal.history(shown_at).version(seq)) is None:
        raise NotFoundError.of("amends_correction", seq=seq)
    what = labels.action_title(plain(standing), page.words)
    context: Json = {
        "title": page.say("recording.amend_title", seq=seq, what=what),
        "lines": [page.say("recording.amend_help")],
        "entry": entry,
        "shown_at": shown_at,
    }
    if isinstance(standing, ReviseSheet):
        then = await access.work(lambda: access.journal.corrected(seq, shown_at))
        if (holder := then.state.characters.get(standing.character)) is None:
            raise NotFoundError.of("not_found", thing="character")
        return await revise(page, access, holder.sheet, partial(_amending, seq), **context)
    generic: Any = Amend
    initial = {"target": seq, "action": plain(standing)}
    omit = ["/patch", "ref", "/waive", "/note", *DRAFTED]
    form = page.form(
        "action", generic[type(standing)], initial, hidden=["/target"], omit=omit, seldom=DETAILS
    )
    form.moved = {"/patch": "/action"}
    action = {key: typed for key, typed in form.data.items() if key != "action"}
    if form.submitted:
        action["patch"] = patch_between(form.untouched()["action"], form.data.get("action", {}))
    return await record(page, access, form, correction=True, action=action, **context)


def _amending(seq: int, revision: Json) -> Json:
    return {"type": "amend", "target": seq, "patch": {"patch": revision["patch"]}}


@page(CAMPAIGN + "/journal/{seq}/void")
async def void(page: Page) -> ASGIResponse:
    access, _ = await page.enter_as_gm()
    entry = entry_at(access, seq := page.number("seq"))
    form = page.form("action", Void, {"target": seq}, hidden=["target"], omit=["waive"])
    what = labels.action_title(plain(access.journal.records[seq].action), page.words)
    title = page.say("recording.void_title", seq=seq, what=what)
    lines = [page.say("recording.void_help")]
    return await record(page, access, form, correction=True, title=title, lines=lines, entry=entry)
