"""Pasting a sheet, handing it in, and ruling on those that were."""

from contextlib import suppress
from hashlib import sha256

from litestar.response.base import ASGIResponse
from msgspec import Struct
from msgspec.structs import replace

from api.console import builder, gaps
from api.console.forms import Form
from api.console.gaps import Gaps
from api.console.page import CAMPAIGN, Page, page
from api.service import posting, sheets, submissions
from api.service.access import Access, GmAccess
from api.service.sheets import Pasted
from api.service.submissions import Approval, SendingBack, SubmissionView
from api.texts import sheets as texts
from domain.input.patches import merge_patch, plain
from domain.input.posts import lines_of
from domain.input.reading import read
from domain.refusals import ConflictError, MalformedError
from domain.values import Json, Name, Reason, Value, Words
from replays.journal.decoding import read_action
from replays.journal.replay import Replay
from replays.queries.sheets import BillView


class Paste(Pasted, frozen=True):
    """With what the text leaves open."""

    name: Name | None = None
    waive: Words = ()


class Verdict(Value, frozen=True, kw_only=True):
    """What an approval changes in a sheet, or the reason for sending it back."""

    name: Name | None = None
    waive: Words = ()
    reason: Reason | None = None


class _Reading(Struct, frozen=True):
    """A checked sheet as it is shown."""

    bill: BillView
    advice: list[str]
    lines: dict[int, str]  # of its text, by number

    @classmethod
    def of(cls, bill: BillView, advice: list[str], text: str | None) -> "_Reading":
        return cls(bill, advice, {line.number: line.raw for line in lines_of(text or "")})


class _HandedIn(Struct, frozen=True):
    submission: SubmissionView
    gaps: Gaps
    verdict: Form | None

    @property
    def reading(self) -> _Reading:
        each = self.submission
        if each.status == "approved":
            return _Reading.of(replace(each.check, inferred=[]), [], each.text)
        return _Reading.of(self.gaps.for_people(each.check), self.gaps.advice(), each.text)


@page(CAMPAIGN + "/sheets")
async def paste(page: Page) -> ASGIResponse:
    """With `replace`, the text is a new version of that submission."""
    access, known = await page.enter()
    if page.field("_form") == "withdraw":
        await submissions.withdraw(access, page.field("id"))
        return page.done(page.url("sheets"), page.say("sheet_pages.withdrawn"))
    page.words, listed = submissions.speaking(access, known), await submissions.listing(access)
    waiting = [each for each in listed if each.status != "approved"]
    handed_in = [_handed_in(page, access, known, each, waiting) for each in listed]
    for each in handed_in:
        if (verdict := each.verdict) and verdict.submitted:
            with verdict.catching("/patch"):
                if answer := await _rule(page, access.as_gm(), each, verdict, waiting):
                    return answer
    replaced = next((each for each in listed if each.id == page.params.get("replace")), None)
    initial = _as_pasted(replaced) if replaced else None
    form, reading = gaps.form_for(page, known, "paste", Paste, initial), None
    if replaced and not form.submitted:
        Gaps(page, known, replaced.check, waiting, is_gm=False).ask(form)
    if form.submitted:
        with form.catching():
            taken = await _take(page, access, known, form, replaced, waiting)
            if not isinstance(taken, _Reading):
                return taken
            reading = taken
    # What can be approved now comes first.
    handed_in.sort(key=lambda each: (each.submission not in waiting, bool(each.gaps.unlinked)))
    return page.render(
        "sheets.html",
        form=form,
        reading=reading,
        seen=_digest(form),
        replaced=replaced,
        handed_in=handed_in,
        players=access.administration.players,
        cast=list(known.state.characters) if access.caller.is_gm else [],
        texts=texts,
    )


def _handed_in(
    page: Page, access: Access, known: Replay, each: SubmissionView, waiting: list[SubmissionView]
) -> _HandedIn:
    found = Gaps(page, known, each.check, waiting, is_gm=access.caller.is_gm)
    if not access.caller.is_gm:
        return _HandedIn(each, found, None)
    verdict = gaps.form_for(page, known, f"verdict {each.id}", Verdict)
    verdict.omit.discard("name")  # a GM may give any sheet another
    verdict.widgets.seldom |= set() if found.is_unnamed else {"name"}
    verdict.widgets.hints["/reason"] = (page.say("sheet_pages.verdict_help"), "")
    found.ask(verdict)
    return _HandedIn(each, found, verdict)


def _as_pasted(submission: SubmissionView) -> Json:
    return {"text": submission.text, "name": (submission.check.sheet or {}).get("name")}


def _digest(form: Form) -> str:
    """Of the text alone: an answer to the preview's questions needs no second preview."""
    return sha256(form.data.get("text", "").encode()).hexdigest()


def _way_back(page: Page, *, is_done: bool = True) -> str:
    back = "setup" if page.params.get("back") == "setup" else None
    return page.url(back) if back and is_done else page.url("sheets", back=back)


async def _take(
    page: Page,
    access: Access,
    known: Replay,
    form: Form,
    replaced: SubmissionView | None,
    waiting: list[SubmissionView],
) -> ASGIResponse | _Reading:
    """Keeps the pasted sheet, if that is asked for and its preview has been seen."""
    typed = {key: held for key, held in form.data.items() if key == "text"}
    checked = await sheets.check(access, body := plain(read(typed, Pasted)))
    found = Gaps(page, known, checked, waiting, is_gm=access.caller.is_gm)
    found.ask(form)
    patch = found.patch(form)
    with suppress(MalformedError):  # which is among its faults already
        checked = await sheets.check_patched(access, checked, patch)
    if form.button == "record" and page.field("_seen") in ("", _digest(form)):
        with form.catching():
            if not access.caller.is_gm:
                return await builder.hand_in(page, access, body, replaced, patch)
            if found.settles(form, patch):
                sheet = read_action(merge_patch(checked.sheet or {}, patch), known.game)
                return page.recorded(await posting.post(access.as_gm(), sheet), _way_back(page))
    return _Reading.of(found.for_people(checked), found.advice(patch), body["text"])


async def _rule(
    page: Page, access: GmAccess, handed_in: _HandedIn, form: Form, waiting: list[SubmissionView]
) -> ASGIResponse | None:
    submission, version, verdict = handed_in.submission, page.shown_number(), form.read()
    pending = (each for each in waiting if each.status == "pending" and each is not submission)
    onward = _way_back(page, is_done=not any(pending))
    if form.button != "approve":
        reason = {"reason": verdict.reason} if verdict.reason else {}
        wanted = read({"version": version} | reason, SendingBack)
        await submissions.send_back(access, submission.id, wanted)
        return page.done(onward, page.say("sheet_pages.returned"))
    if submission in waiting:
        patch = handed_in.gaps.patch(form) | ({"name": verdict.name} if verdict.name else {})
        if version == submission.version and not handed_in.gaps.settles(form, patch):
            return None
        submission = await submissions.approve(access, submission.id, Approval(version, patch))
    name = access.journal.present.speaking(page.words).who(submission.character or "")
    if version != submission.version or verdict.name not in (None, name):  # no mere second click
        raise ConflictError.of("submission_approved")
    player = access.administration.players[submission.player].name
    return page.done(onward, page.say("sheet_pages.approved", name=name, player=player))
