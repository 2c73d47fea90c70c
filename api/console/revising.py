"""Revising a sheet: the whole of it is shown, and only what was changed in it is sent."""

from collections.abc import Callable
from typing import Any

from litestar.response.base import ASGIResponse

from api.console import forms
from api.console.page import Page
from api.console.recording import DETAILS, record
from api.service.access import GmAccess
from domain.actions import Action, ReviseSheet
from domain.corrections import Correction
from domain.input.patches import patch_between, plain
from domain.input.reading import shape_of
from domain.values import Json
from projections.engine.recasting import FIXED

_UNASKED = [f"/patch/{key}" for key in (*FIXED, "stats/phantasm") if key not in ("type", "id")]


async def revise(
    page: Page,
    access: GmAccess,
    sheet: Action,
    correcting: Callable[[Json], Json] | None = None,
    **context: Any,
) -> ASGIResponse:
    """`correcting` makes a correction of the revision, if that is for the past."""
    written = plain(sheet)
    character = written["id"]
    asked: Any = shape_of(Correction if correcting else ReviseSheet)
    fields = {f.name: f.type for f in asked.fields if f.name not in ("character", "patch")}
    initial = {"patch": {"name": page.words.who(character)} | written}
    kind = forms.record(patch=type(sheet), **fields)
    omit = [*_UNASKED, *(("/ref", "/waive", "/note") if correcting else ())]
    form = page.form("action", kind, initial, omit=omit, seldom=DETAILS)
    form.labels["/patch"] = page.say("sheet")
    form.moved = {"/action/patch": "/patch", "/patch/patch": "/patch"}
    action = {key: typed for key, typed in form.data.items() if key != "patch"}
    if form.submitted:
        patch = patch_between(form.untouched()["patch"], form.data["patch"])
        revision = {"type": "revise_sheet", "character": character, "patch": patch}
        action |= (
            correcting(revision | {"reason": action.get("reason")}) if correcting else revision
        )
    context = {"title": page.say("recording.revise_title", character=character)} | context
    return await record(page, access, form, correction=bool(correcting), action=action, **context)
