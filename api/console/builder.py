"""Building a sheet or a deck beside its running bill, and keeping what was built."""

from collections.abc import Collection
from itertools import islice
from typing import Any

import msgspec
from litestar.response.base import ASGIResponse
from msgspec import Struct
from msgspec.structs import replace

from api.console import recording
from api.console.filling import Table
from api.console.forms import Form
from api.console.page import Page
from api.console.toasts import Undo
from api.service import submissions
from api.service.access import Access
from api.service.submissions import SubmissionView
from domain.input.patches import plain
from domain.input.reading import Loose
from domain.refusals import MalformedError, NotFoundError
from domain.values import Json, pointer_to
from replays.files import yaml_text
from replays.journal.replay import Replay
from replays.queries import sheets
from replays.queries.sheets import BillView, Budget

_GMS = ("ref", "note", "public_note", "waive", "npc", "max_hp", "max_mana", "max_sp")


class _Running(Struct):
    bill: BillView | None
    slips: list[str]
    """What is wrong with the form, rather than with the sheet that it comes to."""
    is_whole: bool = True


async def build(page: Page, access: Access, known: Replay, seldom: Collection[str]) -> ASGIResponse:
    """With `replace`, it starts from that submission, and is sent as a new version of it."""
    tag, reader = page.path["type"], known.game.sheet_reader
    waiting = [each for each in await _own(access) if each.status != "approved"]
    replaced = next((each for each in waiting if each.id == page.params.get("replace")), None)
    if "replace" in page.params and (replaced is None or _tag(replaced) != tag):
        raise NotFoundError.of("not_found", thing="submission")
    _offer_waiting(page, known, [each for each in waiting if _tag(each) != tag])
    gms = () if access.caller.is_gm else (*_GMS, *(reader.gm_decides if reader else ()))
    # One that was pasted without a name is asked for one, and does not go by its made id.
    initial = {"name": ""} | (replaced.check.sheet or {}) if replaced else None
    kind = known.game.action_types[tag]
    derived = [] if "phantasm" in (initial or {}).get("stats", ()) else ["/stats/phantasm"]
    form = page.form("action", kind, initial, omit=[*gms, *derived], seldom=seldom)
    running = _bill(page, form, known)
    if form.button == "bill":
        return page.render("running_bill.html", running=running)
    held = None
    if form.submitted:
        with form.catching():
            answer = await _keep(page, access, known, form, replaced)
            if isinstance(answer, ASGIResponse):
                return answer
            held = answer if answer and answer.preview.questions else None
    return page.render("builder.html", form=form, running=running, replaced=replaced, held=held)


async def _own(access: Access) -> list[SubmissionView]:
    return [] if access.caller.is_gm else await submissions.listing(access)


def _tag(submission: SubmissionView) -> str:
    return str((submission.check.sheet or {})["type"])


def _offer_waiting(page: Page, known: Replay, others: list[SubmissionView]) -> None:
    """A player's Servant may name a Master whose sheet the GM has not approved yet."""
    if written := [each.check.sheet for each in others if each.check.sheet]:
        waiting = [(sheet["id"], str(sheet.get("name", sheet["id"]))) for sheet in written]
        page.choices.fixed["master"] = waiting + page.choices.ids("master")


async def _keep(
    page: Page, access: Access, known: Replay, form: Form, replaced: SubmissionView | None
) -> ASGIResponse | recording.Held | None:
    sheet = sheets.read_sheet(data := Loose(form.data, type=page.path["type"]), known.rules)
    if form.button == "download":
        saved = {"Content-Disposition": 'attachment; filename="sheet.yaml"'}
        return page.respond(yaml_text.write(plain(sheet)).encode(), 200, saved, "application/yaml")
    if access.caller.is_gm:
        return await recording.attempt(page, access.as_gm(), form, sheet)
    return await hand_in(page, access, data, replaced) if form.button == "send" else None


async def hand_in(
    page: Page,
    access: Access,
    body: object,
    replaced: SubmissionView | None,
    patch: Json | None = None,
) -> ASGIResponse:
    if replaced:
        await submissions.resubmit(access, replaced.id, body, patch)
        return page.done(page.url("sheets"), page.say("sheet_pages.sent_again"))
    sent = await submissions.submit(access, body, patch)
    undo = Undo("withdraw", sent.id)
    return page.done(page.url("sheets"), page.say("sheet_pages.sent"), undo=undo)


def _bill(page: Page, form: Form, known: Replay) -> _Running:
    """Who it is does not change the price, so the bill runs before that is filled in."""
    example = next(each for each in known.game.examples if each["type"] == page.path["type"])
    required = (field.encode_name for field in msgspec.structs.fields(form.kind) if field.required)
    sheet = {key: example[key] for key in required if isinstance(example[key], str)} | form.data
    sheet["type"] = example["type"]
    repeated = [
        page.say("sheet_pages.repeated", field=key)
        for key, held in sheet.items()
        if isinstance(held, Table) and sum(bool(row) for row, _ in held.rows) > len({*held} - {""})
    ]
    try:
        return _Running(sheets.check(Loose(sheet), known.rules, page.words), repeated)
    except MalformedError as error:
        # That a field is still blank is plain to see.
        typed = (each for each in error.refusals if each.code != "missing_field")
        said = [page.words.refusal(refusal) for refusal in islice(typed, 3)]
        unfinished = {refusal.pointer for refusal in error.refusals}
    return _Running(_so_far(page, known, sheet, example, unfinished), repeated + said, False)


def _so_far(
    page: Page, known: Replay, sheet: Json, example: Json, unfinished: set[str]
) -> BillView | None:
    """The price of the finished parts. The example's stats stand in, and are not counted."""

    def finished(part: Any, at: str) -> Any:
        def counts(key: object) -> bool:
            return not any(f"{p}/".startswith(f"{at}{pointer_to(str(key))}/") for p in unfinished)

        if isinstance(part, dict):
            return {key: held for key, held in part.items() if counts(key)}
        return [row for n, row in enumerate(part) if counts(n)] if isinstance(part, list) else part

    parts = {key: finished(part, pointer_to(key)) for key, part in sheet.items()}
    stats = parts.get("stats", {})
    parts["stats"] = example.get("stats", {}) | stats
    try:
        bill = sheets.check(Loose(parts), known.rules, page.words)
    except MalformedError:
        return None
    lines = [line for line in bill.bill if line.budget != "stats" or line.what in stats]
    budgets = {
        key: Budget(sum(line.points for line in lines if line.budget == key), budget.limit)
        for key, budget in bill.budgets.items()
    }
    return replace(bill, bill=lines, budgets=budgets, faults=[], warnings=[])
