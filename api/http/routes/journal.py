"""Posting to the journal."""

from litestar.response.base import ASGIResponse

from api.http import shapes
from api.http.openapi import ACTION
from api.http.request import MIB, ApiRequest
from api.http.routing import CAMPAIGN, Routes, reply
from api.service import posting
from domain.values import Value

route = Routes("Actions")
_HEADERS = ("Idempotency-Key", "If-Match")


class Trial(Value, frozen=True):
    dry_run: bool = False


@route(
    "POST",
    CAMPAIGN + "/actions",
    {201: shapes.Receipt, 200: shapes.Receipt},
    body=ACTION,
    query=Trial,
    headers=_HEADERS,
)
async def post_action(call: ApiRequest) -> ASGIResponse:
    """Record one action.

    It is on disk before the answer is sent. A dry run answers 200 and records nothing.
    """
    access, dry_run = await call.gm_access(), call.query(Trial).dry_run
    receipt = await posting.post(access, await call.json(), dry_run=dry_run)
    return reply(receipt) if dry_run else reply(receipt, 201, str(receipt["seq"]))


@route(
    "POST",
    CAMPAIGN + "/actions/batch",
    {201: shapes.Receipts, 200: shapes.Receipts},
    body=posting.Batch,
    query=Trial,
    headers=_HEADERS,
    max_body=8 * MIB,
)
async def post_batch(call: ApiRequest) -> ASGIResponse:
    """Record several actions, all or none."""
    access, dry_run = await call.gm_access(), call.query(Trial).dry_run
    results = await posting.post_batch(access, await call.json(), dry_run=dry_run)
    answer = {"results": results}
    return reply(answer) if dry_run else reply(answer, 201, str(results[-1]["seq"]))
