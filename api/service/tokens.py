"""Named tokens, for co-GMs and bots."""

from typing import Annotated, Any, Literal

from msgspec.structs import replace

from api.service.callers import new_id, new_token, token_hash
from api.service.shelf import Change
from api.service.visit import Visit
from domain.refusals import NotFoundError, RefusedError
from domain.spelling import nearest
from domain.values import FEW, Json, Name, Value, as_id
from replays.entries import Record
from replays.table.events import TokenIssued, TokenRevoked

MAX_TOKENS = 500


class NewToken(Value, frozen=True):
    """The name goes into `by`. A relay, which naming `players` implies, declares for them."""

    name: Name
    role: Literal["gm", "relay"] | None = None
    players: Annotated[tuple[Name, ...], FEW] = ()


def _described(record: Record[TokenIssued]) -> Json:
    issued = record.action
    described = {"id": issued.id, "name": issued.name, "role": issued.role}
    return described | {"players": issued.players, "issued_at": record.recorded_at}


def listing(visit: Visit) -> list[Json]:
    visit.require_gm()
    return [_described(r) for r in visit.table.tokens.values() if r.action.role != "player"]


def player_id(visit: Visit, wanted: str, pointer: str) -> str:
    if player := visit.table.player(as_id(wanted)):
        return player.id
    names = [player.name for player in visit.table.players.values()]
    raise RefusedError.of("not_found", pointer, thing="player", nearest=nearest(wanted, names))


def check_room(visit: Visit) -> None:
    if len(visit.table.tokens) >= MAX_TOKENS:
        raise RefusedError.of("too_many", limit=MAX_TOKENS)


async def issue(visit: Visit, wanted: NewToken) -> Json:
    visit.require_gm()
    token = new_token(visit.campaign.id)

    def plan(change: Change) -> Record[TokenIssued]:
        check_room(visit)
        role = wanted.role or ("relay" if wanted.players else "gm")
        if role == "gm" and wanted.players:
            raise RefusedError.of("players_for_relay", "/players")
        players = tuple(player_id(visit, p, f"/players/{n}") for n, p in enumerate(wanted.players))
        return visit.note(
            change, TokenIssued(new_id(), wanted.name, role, token_hash(token), players)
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

    await visit.change(plan)
