"""Pasting a sheet, handing it in, and ruling on those that were."""

from functools import partial

from litestar.response.base import ASGIResponse
from msgspec.structs import replace

from api.console import builder
from api.console.forms import Form
from api.console.page import CAMPAIGN, Page, page
from api.service import posting, sheets, submissions
from api.service.access import GmAccess
from api.service.callers import new_id
from api.service.sheets import Pasted
from api.service.submissions import Approval, SendingBack, SubmissionView
from api.texts import sheets as texts
from domain.input.patches import plain
from domain.input.reading import read
from domain.values import Json, Name, Reason, Value, Words
from replays.journal.decoding import read_action
from replays.journal.replay import Replay
from replays.queries.sheets import BillView


class Verdict(Value, frozen=True):
    """The reason for sending a sheet back, or what an approval changes in it."""

    reason: Reason | None = None
    name: Name | None = None
    waive: Words = ()


@page(CAMPAIGN + "/sheets")
async def paste(page: Page) -> ASGIResponse:
    """With `replace`, the text is a new version of that submission."""
    access, known = await page.enter()
    if page.field("_form") == "withdraw":
        await submissions.withdraw(access, page.field("id"))
        return page.done(page.url("sheets"), page.say("sheet_pages.withdrawn"))
    page.words, handed_in = submissions.speaking(access, known), await submissions.listing(access)
    verdicts = {
        each.id: page.form(f"verdict {each.id}", Verdict, seldom=["name"])
        for each in handed_in
        if access.caller.is_gm
    }
    for each in handed_in:
        if (verdict := verdicts.get(each.id)) and verdict.submitted:
            with verdict.catching("/patch"):
                return await _rule(page, access.as_gm(), known, each, verdict)
    replaced = next((each for each in handed_in if each.id == page.params.get("replace")), None)
    form = page.form("paste", Pasted, {"text": replaced.text if replaced else None})
    checked: BillView | None = None
    if form.submitted:
        with form.catching():
            checked = await sheets.check(access, body := plain(form.read()))
            if form.is_confirmed and not access.caller.is_gm:
                return await builder.hand_in(page, access, body, replaced)
            if form.is_confirmed:
                sheet = (checked.sheet or {}) | _own_id(checked, known)
                receipt = await posting.post(access.as_gm(), read_action(sheet, known.game))
                return page.recorded(receipt, page.url("journal", receipt.seq))
    return page.render(
        "sheets.html",
        form=form,
        checked=checked,
        replaced=replaced,
        handed_in=sorted(handed_in, key=lambda each: each.status == "approved"),
        verdicts=verdicts,
        players=access.administration.players,
        texts=texts,
        for_people=partial(_for_people, page, known, is_gm=access.caller.is_gm),
    )


def _own_id(checked: BillView, known: Replay) -> Json:
    """A post's id may be its name, which someone else can bear too. Nobody is asked for another."""
    is_taken = (checked.sheet or {}).get("id") in known.state.characters
    return {"id": new_id()} if is_taken else {}


def _for_people(page: Page, known: Replay, checked: BillView, *, is_gm: bool) -> BillView:
    faults = [
        fault for fault in checked.faults if fault.pointer != "/id" or fault.code != "id_taken"
    ]
    namesake = [page.say("sheet_pages.namesake")] if is_gm and _own_id(checked, known) else []
    return replace(checked, faults=faults, warnings=checked.warnings + namesake)


async def _rule(
    page: Page, access: GmAccess, known: Replay, submission: SubmissionView, form: Form
) -> ASGIResponse:
    version, patch = page.shown_number(), plain(form.read())
    reason = patch.pop("reason", None)
    if form.button != "approve":
        wanted = read(
            {"version": version, "reason": reason} if reason else {"version": version}, SendingBack
        )
        await submissions.send_back(access, submission.id, wanted)
        return page.done(page.url("sheets"), page.say("sheet_pages.returned"))
    patch |= _own_id(submission.check, known) if submission.status != "approved" else {}
    approved = await submissions.approve(access, submission.id, Approval(version, patch))
    name = access.journal.present.speaking(page.words).who(approved.character or "")
    player = access.administration.players[submission.player].name
    return page.done(page.url("sheets"), page.say("sheet_pages.approved", name=name, player=player))
