"""Posting to the journal."""

from api.http.bodies import AnyAction, AnyBatch
from api.http.replies import Reply
from api.http.request import MIB
from api.http.routing import CAMPAIGN, Routes
from api.service import posting
from api.service.access import GmAccess
from api.service.posting import Receipts
from domain.values import Value
from replays.journal.decoding import read_action
from replays.journal.receipts import ReceiptView

route = Routes("Actions")
_HEADERS = ("Idempotency-Key", "If-Match")


class Trial(Value, frozen=True):
    dry_run: bool = False


@route("POST", CAMPAIGN + "/actions", 201, 200, headers=_HEADERS)
async def post_action(access: GmAccess, query: Trial, body: AnyAction) -> Reply[ReceiptView]:
    """Record one action.

    It is on disk before the answer is sent. A dry run answers 200 and records nothing.
    """
    action = read_action(body, access.journal.game)
    receipt = await posting.post(access, action, dry_run=query.dry_run)
    return Reply(receipt, 200) if query.dry_run else Reply(receipt, etag=str(receipt.seq))


@route("POST", CAMPAIGN + "/actions/batch", 201, 200, headers=_HEADERS, max_body=8 * MIB)
async def post_batch(access: GmAccess, query: Trial, body: AnyBatch) -> Reply[Receipts]:
    """Record several actions, all or none."""
    actions = await posting.read_batch(access, body)
    answer = Receipts(await posting.post_all(access, actions, dry_run=query.dry_run))
    return Reply(answer, 200) if query.dry_run else Reply(answer, etag=str(answer.results[-1].seq))
