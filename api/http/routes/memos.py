"""Memos."""

from api.http.routing import CAMPAIGN, Routes
from api.service import memos
from api.service.access import Access
from api.service.memos import Memo, Memos
from domain.values import Value

route = Routes("Memos")
MEMO = CAMPAIGN + "/memos/{memo}"


class OwnMemo(Value, frozen=True):
    """No parameter, so that a GM's `as` is refused, and not passed over as in other writes."""


@route("GET", CAMPAIGN + "/memos")
async def list_memos(access: Access) -> Memos:
    """The caller's memos."""
    return Memos(memos.listing(access))


@route("PUT", MEMO, 204, max_body=memos.MAX_BYTES)
async def set_memo(access: Access, memo: str, query: OwnMemo, body: Memo) -> None:
    """Keep a memo, so that a bot needs no storage of its own."""
    await memos.put(access, memo, body.value)


@route("DELETE", MEMO, 204)
async def erase_memo(access: Access, memo: str, query: OwnMemo) -> None:
    """Erase a memo, if there is one."""
    await memos.put(access, memo, None)
