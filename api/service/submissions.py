"""Sheets that players hand in, for the GM to approve or send back."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Literal

from msgspec import to_builtins
from msgspec.structs import replace

from api.service import sheets as pasting
from api.service.access import Access, GmAccess
from api.service.callers import new_id
from api.service.errors import ForbiddenError
from api.service.storage.administration import Submission
from api.service.storage.events import SheetApproved, SheetReturned, SheetSubmitted, SheetWithdrawn
from api.service.storage.writer import Change
from domain.actions import Action
from domain.answers import Answer
from domain.input.patches import merge_patch, plain
from domain.input.reading import reread
from domain.refusals import ConflictError, NotFoundError, RefusedError, located
from domain.values import MAX_LIST, Json, Reason, Seq, Value
from domain.wording import Words
from projections.engine.posted import Transcript
from replays.journal.decoding import one_of
from replays.journal.entries import Record
from replays.journal.replay import Replay
from replays.queries import sheets
from replays.queries.sheets import BillView

MAX_OPEN = 10  # of one player


class Approval(Value, frozen=True):
    """Of the `version` that the GM has read. A `patch` may give it another id, or waive a rule."""

    version: Seq
    patch: dict[str, Any] = {}


class SendingBack(Value, frozen=True):
    """Of the `version` that the GM has read."""

    version: Seq
    reason: Reason


class SubmissionView(Answer):
    """A sheet that a player has handed in. Only that player and the GM see it."""

    id: str
    player: str
    version: int
    status: Literal["pending", "returned", "approved"]
    submitted_at: str
    check: BillView
    text: str | None = None
    reason: str | None = None
    character: str | None = None
    seq: int | None = None


class Submissions(Answer):
    """Those that the caller may see, oldest first."""

    submissions: list[SubmissionView]


def _visible(access: Access) -> dict[str, Submission]:
    caller = access.caller
    return {
        key: each
        for key, each in access.administration.submissions.items()
        if caller.is_gm or (caller.role == "player" and each.submitted.action.player == caller.id)
    }


def _find(access: Access, submission_id: str) -> Submission:
    if (submission := _visible(access).get(submission_id)) is None:
        raise NotFoundError.of("not_found", thing="submission")
    return submission


def _open(access: Access, submission_id: str, version: int | None = None) -> Submission:
    submission = _find(access, submission_id)
    if submission.status == "approved":
        raise ConflictError.of("submission_approved")
    if version not in (None, submission.version):
        raise ConflictError.of("submission_changed", "/version", version=submission.version)
    return submission


def _sheet(submission: Submission, known: Replay) -> Action:
    sheet: Action = reread(submission.submitted.action.read.sheet, one_of(known.game.sheets))
    return sheet


def speaking(access: Access, known: Replay) -> Words:
    """A sheet that waits is called by its name, also where another one names it."""
    waiting = (each for each in _visible(access).values() if each.status != "approved")
    written = (each.submitted.action.read.sheet for each in waiting)
    names = {sheet["id"]: sheet["name"] for sheet in written if "name" in sheet}
    words = known.speaking(access.words)
    return words.knowing({**names, **words.names}, words.terms)


def _view(access: Access, known: Replay, submission: Submission) -> SubmissionView:
    submitted, ruling = submission.submitted.action, submission.ruling
    words = speaking(access, known)
    sheet, links = sheets.linked(_sheet(submission, known), known.state)
    check = sheets.priced(sheet, known.rules, words)
    check = check.of_post(replace(submitted.read, inferred=submitted.read.inferred + links), words)
    check.warnings += (words.say("sheet.gm_decides", field=field) for field in submitted.left_out)
    if access.caller.is_gm and submission.status != "approved":
        check = pasting.in_campaign(check, sheet, known, words)
    approved = ruling if isinstance(ruling, SheetApproved) else None
    return SubmissionView(
        id=submitted.id,
        player=submitted.player,
        version=submission.version,
        status=submission.status,
        submitted_at=submission.submitted.recorded_at,
        check=check,
        text=submitted.text,
        reason=ruling.reason if isinstance(ruling, SheetReturned) else None,
        character=approved.character if approved else None,
        seq=approved.seq if approved and access.caller.is_gm else None,
    )


async def _views(access: Access, found: Iterable[Submission]) -> list[SubmissionView]:
    submissions, known = list(found), await access.known()
    return await access.work(lambda: [_view(access, known, each) for each in submissions])


async def listing(access: Access) -> list[SubmissionView]:
    return await _views(access, _visible(access).values())


async def one(access: Access, submission_id: str) -> SubmissionView:
    return (await _views(access, [_find(access, submission_id)]))[0]


def _read(
    access: Access, body: object, patch: Json | None, known: Replay, player: str, submission_id: str
) -> SheetSubmitted:
    """A sheet that breaks a rule is taken, since the GM may waive it. An incomplete one is not."""
    data, transcript = body, None
    if (text := pasting.pasted_in(body)) is not None:
        written = pasting.parse(text, access, known)
        data, transcript = written.source.data, written.transcript
    sheet = plain(sheets.read_sheet(data, known.rules))
    if patch:
        sheet = plain(sheets.read_sheet(merge_patch(sheet, patch), known.rules))
    own, left_out = sheets.as_a_players(sheet, known.game)
    read = replace(transcript or Transcript(), sheet=own, lines={})
    return SheetSubmitted(submission_id, player, read, text, tuple(left_out))


async def _handed_in(
    access: Access, body: object, patch: Json | None, submission_id: str
) -> SheetSubmitted:
    if access.caller.role != "player" or access.caller.id is None:
        raise ForbiddenError.of("not_seated")
    known = await access.known()
    return await access.work(
        partial(_read, access, body, patch, known, access.caller.id, submission_id)
    )


async def submit(access: Access, body: object, patch: Json | None = None) -> SubmissionView:
    """The `patch` adds what a pasted text leaves out."""
    submitted = await _handed_in(access, body, patch, new_id())

    def plan(change: Change) -> str:
        if sum(each.status != "approved" for each in _visible(access).values()) >= MAX_OPEN:
            raise RefusedError.of("too_many", limit=MAX_OPEN)
        return access.note(change, submitted).action.id

    def again(change: Change, earlier: list[Record[Any]]) -> str:
        return str(earlier[0].action.id)

    return await one(access, await access.write(plan, again))


async def resubmit(
    access: Access, submission_id: str, body: object, patch: Json | None = None
) -> SubmissionView:
    """The same sheet again is no new version, unless it was sent back."""
    submitted = await _handed_in(access, body, patch, submission_id)

    def plan(change: Change) -> None:
        standing = _open(access, submission_id)
        if standing.ruling or plain(standing.submitted.action) != plain(submitted):
            access.note(change, submitted)

    await access.write(plan)
    return await one(access, submission_id)


async def withdraw(access: Access, submission_id: str) -> None:
    def plan(change: Change) -> None:
        _open(access, submission_id)
        access.note(change, SheetWithdrawn(submission_id))

    await access.write(plan)


async def send_back(access: GmAccess, submission_id: str, wanted: SendingBack) -> SubmissionView:
    def plan(change: Change) -> None:
        returned = SheetReturned(submission_id, wanted.reason)
        if _open(access, submission_id, wanted.version).ruling != returned:
            access.note(change, returned)

    await access.write(plan)
    return await one(access, submission_id)


async def approve(access: GmAccess, submission_id: str, wanted: Approval) -> SubmissionView:
    """Records the sheet and gives its character to the player: both, or neither, and once."""

    def plan(change: Change) -> None:
        if _is_approved_so(_find(access, submission_id), wanted):
            return
        submission, present = _open(access, submission_id, wanted.version), access.journal.present
        access.require_expected_seq()
        sheet, _ = sheets.linked(_patched(submission, wanted.patch, present), present.state)
        player = access.administration.players[submission.submitted.action.player]
        character = to_builtins(sheet)["id"]
        if len(characters := tuple(dict.fromkeys((*player.characters, character)))) > MAX_LIST:
            raise RefusedError.of("too_many", limit=MAX_LIST)
        seq = access.draft(change).add(sheet).record.seq
        # Whoever still holds this new id had it for a sheet that has been voided since.
        for other in access.administration.players.values():
            if other is not player and character in other.characters:
                kept = tuple(key for key in other.characters if key != character)
                access.note(change, replace(other, characters=kept))
        access.note(change, replace(player, characters=characters))
        access.note(change, SheetApproved(submission_id, character, seq, wanted.patch))

    await access.write(plan, slow=True)
    return await one(access, submission_id)


def _is_approved_so(submission: Submission, wanted: Approval) -> bool:
    ruling = submission.ruling
    return (
        isinstance(ruling, SheetApproved) and Approval(submission.version, ruling.patch) == wanted
    )


def _patched(submission: Submission, patch: Json, present: Replay) -> Action:
    sheet = _sheet(submission, present)
    with located("/patch"):
        return (
            sheets.read_sheet(merge_patch(plain(sheet), patch), present.rules) if patch else sheet
        )
