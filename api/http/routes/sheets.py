"""Sheets: checking one, and handing it in."""

from functools import partial
from typing import Annotated

from api.http.bodies import SHEETS, OneOf
from api.http.request import ApiRequest
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import sheets, submissions
from api.service.access import Access, GmAccess
from api.service.callers import PUBLIC
from api.service.sheets import Pasted
from api.service.submissions import Approval, SendingBack, Submissions, SubmissionView
from domain.values import Name, Value
from replays.queries.sheets import BillView

route = Routes("Sheets and battles")
SUBMISSION = CAMPAIGN + "/submissions/{submission}"
MAX_SUBMISSION = 256 * 2**10

AnySheet = Annotated[object, OneOf([*SHEETS, Pasted])]


class RulesName(Value, frozen=True):
    rules: Name | None = None


@route("POST", "/v1/sheets/check", public=True)
async def check_sheet(request: ApiRequest, query: RulesName, body: AnySheet) -> BillView:
    """Price and check a sheet before joining, under a shipped rule set.

    The body is an `add_…` action, or `{"text"}` with a sheet as players post it.
    """
    job = partial(sheets.check_alone, body, query.rules, request.words)
    return await request.ledger.work(PUBLIC, job)


@route("POST", CAMPAIGN + "/sheets/check")
async def check_sheet_for_campaign(access: Access, body: AnySheet) -> BillView:
    """Price and check a sheet under this campaign's rules.

    In a pasted one, a Master's name becomes its id if the caller knows of that Master.
    """
    return await sheets.check(access, body)


@route("GET", CAMPAIGN + "/submissions")
async def list_submissions(access: Access) -> Submissions:
    """List the sheets that were handed in: for a player, its own."""
    return Submissions(await submissions.listing(access))


@route("POST", CAMPAIGN + "/submissions", 201, headers=KEY, max_body=MAX_SUBMISSION)
async def submit_sheet(access: Access, body: AnySheet) -> SubmissionView:
    """Hand in a sheet, as a player. What is the GM's to decide is left out, with a warning."""
    return await submissions.submit(access, body)


@route("GET", SUBMISSION)
async def get_submission(access: Access, submission: str) -> SubmissionView:
    """A sheet that was handed in, with its check."""
    return await submissions.one(access, submission)


@route("PUT", SUBMISSION, max_body=MAX_SUBMISSION)
async def replace_submission(access: Access, submission: str, body: AnySheet) -> SubmissionView:
    """Hand in a new version of one's own sheet, until it is approved."""
    return await submissions.resubmit(access, submission, body)


@route("DELETE", SUBMISSION, 204)
async def withdraw_submission(access: Access, submission: str) -> None:
    """Withdraw a sheet that has not been approved."""
    await submissions.withdraw(access, submission)


@route("POST", SUBMISSION + "/approve")
async def approve_submission(access: GmAccess, submission: str, body: Approval) -> SubmissionView:
    """Record the sheet and give its character to the player. Repeating this records nothing."""
    return await submissions.approve(access, submission, body)


@route("POST", SUBMISSION + "/return")
async def return_submission(access: GmAccess, submission: str, body: SendingBack) -> SubmissionView:
    """Send a sheet back, with a reason that its player gets."""
    return await submissions.send_back(access, submission, body)
