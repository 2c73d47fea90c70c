"""Named tokens, for co-GMs and bots."""

from typing import Annotated, Any, Literal

from msgspec.structs import replace

from api.service.access import Access
from api.service.callers import new_id, new_token, token_hash
from api.service.storage.events import TokenIssued, TokenRevoked
from api.service.storage.writer import Change
from domain.input.spelling import nearest
from domain.refusals import NotFoundError, RefusedError
from domain.values import FEW, Json, Name, Value, as_id
from replays.journal.entries import Record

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


def listing(access: Access) -> list[Json]:
    access.require_gm()
    return [
        _described(r) for r in access.administration.tokens.values() if r.action.role != "player"
    ]


def player_id(access: Access, wanted: str, pointer: str) -> str:
    if player := access.administration.player(as_id(wanted)):
        return player.id
    names = [player.name for player in access.administration.players.values()]
    raise RefusedError.of("not_found", pointer, thing="player", nearest=nearest(wanted, names))


def check_room(access: Access) -> None:
    if len(access.administration.tokens) >= MAX_TOKENS:
        raise RefusedError.of("too_many", limit=MAX_TOKENS)


async def issue(access: Access, wanted: NewToken) -> Json:
    access.require_gm()
    token = new_token(access.campaign.id)

    def plan(change: Change) -> Record[TokenIssued]:
        check_room(access)
        role = wanted.role or ("relay" if wanted.players else "gm")
        if role == "gm" and wanted.players:
            raise RefusedError.of("players_for_relay", "/players")
        players = tuple(player_id(access, p, f"/players/{n}") for n, p in enumerate(wanted.players))
        return access.note(
            change, TokenIssued(new_id(), wanted.name, role, token_hash(token), players)
        )

    def again(change: Change, earlier: list[Record[Any]]) -> Record[TokenIssued]:
        return renew(access, change, earlier[0].action.id, token)

    return _described(await access.write(plan, again)) | {"token": token}


def renew(access: Access, change: Change, token_id: str, token: str) -> Record[TokenIssued]:
    """Gives a standing token a new secret. A revoked one stays revoked."""
    if token_id not in access.administration.tokens:
        raise NotFoundError.of("not_found", thing="token")
    return access.note(
        change, replace(access.administration.tokens[token_id].action, hash=token_hash(token))
    )


async def revoke(access: Access, token_id: str) -> None:
    access.require_gm()

    def plan(change: Change) -> None:
        if token_id not in access.administration.tokens:
            raise NotFoundError.of("not_found", thing="token")
        access.note(change, TokenRevoked(token_id))

    await access.change(plan)
