"""Pasting a sheet, handing it in, and ruling on those that were."""

from litestar.response.base import ASGIResponse

from api.console.forms import Form
from api.console.page import CAMPAIGN, Page, page
from api.service import posting, sheets, submissions
from api.service.access import Access
from api.service.sheets import Pasted
from api.service.submissions import Approval, SendingBack, SubmissionView
from api.texts import sheets as texts
from domain.input.patches import plain
from domain.input.reading import read
from domain.values import Id, Name, Reason, Value, Words
from replays.journal.decoding import read_action
from replays.queries.sheets import BillView


class Verdict(Value, frozen=True):
    """The reason for sending a sheet back, or what an approval changes in it."""

    reason: Reason | None = None
    name: Name | None = None
    id: Id | None = None
    waive: Words = ()


@page(CAMPAIGN + "/sheets")
async def paste(page: Page) -> ASGIResponse:
    """With `replace`, the text is a new version of that submission."""
    access, _ = await page.enter()
    if page.field("_form") == "withdraw":
        await submissions.withdraw(access, page.field("id"))
        return page.redirect(page.url("sheets"))
    handed_in = await submissions.listing(access)
    verdicts = {
        each.id: page.form(f"verdict {each.id}", Verdict, seldom=["name", "id"])
        for each in handed_in
        if access.caller.is_gm
    }
    for key, verdict in verdicts.items():
        if verdict.submitted:
            with verdict.catching("/patch"):
                await _rule(page, access, key, verdict)
                return page.redirect(page.url("sheets"))
    replaced = next((each for each in handed_in if each.id == page.params.get("replace")), None)
    form = page.form("paste", Pasted, {"text": replaced.text if replaced else None})
    checked: BillView | None = None
    if form.submitted:
        with form.catching():
            checked = await sheets.check(access, body := plain(form.read()))
            if form.is_confirmed:
                return page.redirect(await _keep(page, access, body, checked, replaced))
    return page.render(
        "sheets.html",
        form=form,
        checked=checked,
        seen=form.digest,
        handed_in=handed_in[::-1],
        verdicts=verdicts,
        players=access.administration.players,
        texts=texts,
    )


async def _keep(
    page: Page, access: Access, body: object, checked: BillView, replaced: SubmissionView | None
) -> str:
    """Returns where to go on."""
    if access.caller.is_gm:
        receipt = await posting.post(
            access.as_gm(), read_action(checked.sheet, access.journal.game)
        )
        return page.url("journal", receipt.seq)
    if replaced:
        await submissions.resubmit(access, replaced.id, body)
    else:
        await submissions.submit(access, body)
    return page.url("sheets")


async def _rule(page: Page, access: Access, submission_id: str, form: Form) -> None:
    gm, version, patch = access.as_gm(), page.shown_number(), plain(form.read())
    reason = patch.pop("reason", None)
    if form.button == "approve":
        await submissions.approve(gm, submission_id, Approval(version, patch))
    else:
        wanted = read({"version": version, "reason": reason}, SendingBack)
        await submissions.send_back(gm, submission_id, wanted)
