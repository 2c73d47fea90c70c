"""Named tokens, for co-GMs and bots."""

from typing import Any, Literal

from msgspec.structs import replace

from api.service.callers import new_id, new_token, token_hash
from api.service.shelf import Change
from api.service.visit import Visit
from domain.refusals import NotFoundError, RefusedError
from domain.values import Json, Name, Value
from replays.entries import Record
from replays.table.events import TokenIssued, TokenRevoked

MAX_TOKENS = 500


class NewToken(Value, frozen=True):
    """The name goes into `by` of whatever the token records."""

    name: Name
    role: Literal["gm"] = "gm"


def _described(record: Record[TokenIssued]) -> Json:
    issued = record.action
    return {
        "id": issued.id,
        "name": issued.name,
        "role": issued.role,
        "issued_at": record.recorded_at,
    }


def listing(visit: Visit) -> list[Json]:
    visit.require_gm()
    return [_described(record) for record in visit.table.tokens.values()]


async def issue(visit: Visit, wanted: NewToken) -> Json:
    visit.require_gm()
    token = new_token(visit.campaign.id)

    def plan(change: Change) -> Record[TokenIssued]:
        if len(visit.table.tokens) >= MAX_TOKENS:
            raise RefusedError.of("too_many", limit=MAX_TOKENS)
        return visit.note(
            change, TokenIssued(new_id(), wanted.name, wanted.role, token_hash(token))
        )

    def again(change: Change, earlier: list[Record[Any]]) -> Record[TokenIssued]:
        return renew(visit, change, earlier[0].action.id, token)

    return _described(await visit.write(plan, again)) | {"token": token}


def renew(visit: Visit, change: Change, token_id: str, token: str) -> Record[TokenIssued]:
    """Gives a standing token a new secret. A revoked one stays revoked."""
    if token_id not in visit.table.tokens:
        raise NotFoundError.of("not_found", thing="token")
    return visit.note(change, replace(visit.table.tokens[token_id].action, hash=token_hash(token)))


async def revoke(visit: Visit, token_id: str) -> None:
    visit.require_gm()

    def plan(change: Change) -> None:
        if token_id not in visit.table.tokens:
            raise NotFoundError.of("not_found", thing="token")
        visit.note(change, TokenRevoked(token_id))

    await visit.write(plan, lambda change, earlier: None)
