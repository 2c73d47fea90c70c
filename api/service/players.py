"""Players: whose eyes each has, and their tokens."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec.structs import replace

from api.service import tokens
from api.service.access import Access, GmAccess
from api.service.callers import new_id, new_token, token_hash
from api.service.storage.events import PlayerRemoved, PlayerSeated, TokenIssued, WebhookRemoved
from api.service.storage.writer import Change
from domain.answers import Answer
from domain.refusals import NotFoundError, RefusedError
from domain.values import FEW, CharacterId, Name, Value, as_id
from projections.engine.ids import unknown_id
from replays.journal.entries import Record

Characters = Annotated[tuple[CharacterId, ...], FEW]


class NewPlayer(Value, frozen=True):
    """A seat at the table, with the characters that it plays."""

    name: Name
    characters: Characters = ()


class PlayerChange(Value, frozen=True):
    """`characters` replaces the whole list."""

    name: Name | None = None
    characters: Characters | None = None


class Player(Answer):
    """A seat at the table. Its token is shown only when it is made."""

    id: str
    name: str
    characters: Sequence[str]
    token: str | None = None


class Players(Answer):
    """All the players."""

    players: list[Player]


def _described(player: PlayerSeated) -> Player:
    return Player(player.id, player.name, player.characters)


def listing(access: GmAccess) -> list[Player]:
    return [_described(player) for player in access.administration.players.values()]


def _find(access: Access, player_id: str) -> PlayerSeated:
    if player_id not in access.administration.players:
        raise NotFoundError.of("not_found", thing="player")
    return access.administration.players[player_id]


def _seat(
    access: Access, change: Change, player_id: str, name: str, characters: Characters
) -> Player:
    """A name is unique, since `?as=` and a webhook's audience may choose a player by it."""
    state, name = access.journal.present.state, as_id(name)
    other = access.administration.player(name)
    if not name or name in ("gm", "public") or (other and other.id != player_id):
        raise RefusedError.of("name_taken", "/name", name=name)
    for n, character in enumerate(characters):
        if character not in state.characters:
            raise RefusedError(unknown_id(state, character, "character", f"/characters/{n}"))
    player = PlayerSeated(player_id, name, tuple(dict.fromkeys(characters)))
    return _described(access.note(change, player).action)


def _with_token(access: Access, change: Change, player: Player) -> Player:
    token = new_token(access.campaign.id)
    access.note(change, TokenIssued(player.id, "", "player", token_hash(token)))
    return replace(player, token=token)


def _reissue(access: Access, change: Change, player_id: str) -> Player:
    return _with_token(access, change, _described(_find(access, player_id)))


async def add(access: GmAccess, wanted: NewPlayer) -> Player:

    def plan(change: Change) -> Player:
        tokens.check_room(access)
        player = _seat(access, change, new_id(), wanted.name, wanted.characters)
        return _with_token(access, change, player)

    def again(change: Change, earlier: list[Record[Any]]) -> Player:
        return _reissue(access, change, earlier[0].action.id)

    return await access.write(plan, again)


async def update(access: GmAccess, player_id: str, wanted: PlayerChange) -> Player:

    def plan(change: Change) -> Player:
        player = _find(access, player_id)
        characters = player.characters if wanted.characters is None else wanted.characters
        return _seat(access, change, player_id, wanted.name or player.name, characters)

    return await access.write(plan)


async def rotate(access: GmAccess, player_id: str) -> Player:
    """Gives a player a new token. The old one stops working at once, as do the seat's webhooks."""

    def plan(change: Change, *_: object) -> Player:
        return _reissue(access, change, player_id)

    return await access.write(plan, plan)


async def remove(access: GmAccess, player_id: str) -> None:

    def plan(change: Change) -> None:
        access.note(change, PlayerRemoved(_find(access, player_id).id))
        for webhook in access.administration.webhooks.values():
            if webhook.added.audience == player_id:
                access.note(change, WebhookRemoved(webhook.added.id))

    await access.write(plan)
