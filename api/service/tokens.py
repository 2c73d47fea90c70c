"""Named tokens, for co-GMs and bots."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec.structs import replace

from api.service.access import Access, GmAccess
from api.service.callers import new_id, new_token, token_hash
from api.service.storage.events import TokenIssued, TokenRevoked
from api.service.storage.writer import Change
from domain.answers import Answer
from domain.input.spelling import nearest
from domain.refusals import NotFoundError, RefusedError
from domain.values import FEW, Name, Value, as_id
from replays.journal.entries import Record

MAX_TOKENS = 500


class NewToken(Value, frozen=True):
    """The name goes into `by`. A relay, which naming `players` implies, declares for them.

    A bot acts as whichever of its players a request names in `as`.
    """

    name: Name
    role: Literal["gm", "relay", "bot"] | None = None
    players: Annotated[tuple[Name, ...], FEW] = ()
    all_players: bool = False


class Token(Answer):
    """A named token. Its secret is shown only when it is issued."""

    id: str
    name: str
    role: str
    players: Sequence[str]
    issued_at: str
    token: str | None = None
    all_players: bool = False


class Tokens(Answer):
    """The standing tokens of GMs, relays and bots."""

    tokens: list[Token]


def _described(record: Record[TokenIssued], secret: str | None = None) -> Token:
    issued = record.action
    facts = (issued.id, issued.name, issued.role, issued.players, record.recorded_at)
    return Token(*facts, secret, issued.all_players)


def listing(access: GmAccess) -> list[Token]:
    return [
        _described(r) for r in access.administration.tokens.values() if r.action.role != "player"
    ]


def player_id(access: Access, wanted: str, pointer: str) -> str:
    if player := access.administration.player(as_id(wanted)):
        return player.id
    names = [player.name for player in access.administration.players.values()]
    raise RefusedError.of("not_found", pointer, thing="player", nearest=nearest(wanted, names))


def check_room(access: Access, more: int = 1) -> None:
    if len(access.administration.tokens) + more > MAX_TOKENS:
        raise RefusedError.of("too_many", limit=MAX_TOKENS)


async def issue(access: GmAccess, wanted: NewToken) -> Token:
    token = new_token(access.campaign.id)

    def plan(change: Change) -> Record[TokenIssued]:
        check_room(access)
        role = wanted.role or ("relay" if wanted.players else "gm")
        if role == "gm" and wanted.players:
            raise RefusedError.of("players_for_relay", "/players")
        if role == "bot" and wanted.all_players == bool(wanted.players):
            raise RefusedError.of("players_for_bot", "/players")
        if role != "bot" and wanted.all_players:
            raise RefusedError.of("all_players_for_bot", "/all_players")
        players = tuple(player_id(access, p, f"/players/{n}") for n, p in enumerate(wanted.players))
        issued = TokenIssued(new_id(), wanted.name, role, token_hash(token), players)
        return access.note(change, replace(issued, all_players=wanted.all_players))

    def again(change: Change, earlier: list[Record[Any]]) -> Record[TokenIssued]:
        return renew(access, change, earlier[0].action.id, token)

    return _described(await access.write(plan, again), token)


def renew(access: Access, change: Change, token_id: str, token: str) -> Record[TokenIssued]:
    """Gives a standing token a new secret. A revoked one stays revoked."""
    if token_id not in access.administration.tokens:
        raise NotFoundError.of("not_found", thing="token")
    return access.note(
        change, replace(access.administration.tokens[token_id].action, hash=token_hash(token))
    )


async def revoke(access: GmAccess, token_id: str) -> None:

    def plan(change: Change) -> None:
        if token_id not in access.administration.tokens:
            raise NotFoundError.of("not_found", thing="token")
        access.note(change, TokenRevoked(token_id))

    await access.write(plan)
