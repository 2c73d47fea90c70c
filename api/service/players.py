"""Players: whose eyes each has, and their tokens."""

from typing import Annotated, Any

from api.service import tokens
from api.service.access import Access
from api.service.callers import new_id, new_token, token_hash
from api.service.storage.events import PlayerRemoved, PlayerSeated, TokenIssued, WebhookRemoved
from api.service.storage.writer import Change
from domain.refusals import NotFoundError, RefusedError
from domain.values import FEW, CharacterId, Json, Name, Value, as_id
from projections.engine.ids import unknown_id
from replays.journal.entries import Record

Characters = Annotated[tuple[CharacterId, ...], FEW]


class NewPlayer(Value, frozen=True):
    name: Name
    characters: Characters = ()


class PlayerChange(Value, frozen=True):
    """`characters` replaces the whole list."""

    name: Name | None = None
    characters: Characters | None = None


def _described(player: PlayerSeated) -> Json:
    return {"id": player.id, "name": player.name, "characters": player.characters}


def listing(access: Access) -> list[Json]:
    access.require_gm()
    return [_described(player) for player in access.administration.players.values()]


def _find(access: Access, player_id: str) -> PlayerSeated:
    if player_id not in access.administration.players:
        raise NotFoundError.of("not_found", thing="player")
    return access.administration.players[player_id]


def _seat(
    access: Access, change: Change, player_id: str, name: str, characters: Characters
) -> Json:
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


def _issue(access: Access, change: Change, player_id: str) -> Json:
    token = new_token(access.campaign.id)
    access.note(change, TokenIssued(player_id, "", "player", token_hash(token)))
    return {"token": token}


def _reissue(access: Access, change: Change, player_id: str) -> Json:
    return _described(_find(access, player_id)) | _issue(access, change, player_id)


async def add(access: Access, wanted: NewPlayer) -> Json:
    access.require_gm()

    def plan(change: Change) -> Json:
        tokens.check_room(access)
        player = _seat(access, change, new_id(), wanted.name, wanted.characters)
        return player | _issue(access, change, player["id"])

    def again(change: Change, earlier: list[Record[Any]]) -> Json:
        return _reissue(access, change, earlier[0].action.id)

    return await access.write(plan, again)


async def update(access: Access, player_id: str, wanted: PlayerChange) -> Json:
    access.require_gm()

    def plan(change: Change) -> Json:
        player = _find(access, player_id)
        characters = player.characters if wanted.characters is None else wanted.characters
        return _seat(access, change, player_id, wanted.name or player.name, characters)

    return await access.change(plan)


async def rotate(access: Access, player_id: str) -> Json:
    """Gives a player a new token. The old one stops working at once, as do the seat's webhooks."""
    access.require_gm()

    def plan(change: Change, *_: object) -> Json:
        return _reissue(access, change, player_id)

    return await access.write(plan, plan)


async def remove(access: Access, player_id: str) -> None:
    access.require_gm()

    def plan(change: Change) -> None:
        access.note(change, PlayerRemoved(_find(access, player_id).id))
        for webhook in access.administration.webhooks.values():
            if webhook.added.audience == player_id:
                access.note(change, WebhookRemoved(webhook.added.id))

    await access.change(plan)
