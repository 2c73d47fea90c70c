"""Players: whose eyes each has, and their tokens."""

from typing import Annotated, Any

from api.service import tokens
from api.service.callers import new_id, new_token, token_hash
from api.service.shelf import Change
from api.service.visit import Visit
from domain.refusals import NotFoundError, RefusedError
from domain.values import FEW, CharacterId, Json, Name, Value, as_id
from projections.accounts import unknown_id
from replays.entries import Record
from replays.table.events import PlayerRemoved, PlayerSeated, TokenIssued, WebhookRemoved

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


def listing(visit: Visit) -> list[Json]:
    visit.require_gm()
    return [_described(player) for player in visit.table.players.values()]


def _find(visit: Visit, player_id: str) -> PlayerSeated:
    if player_id not in visit.table.players:
        raise NotFoundError.of("not_found", thing="player")
    return visit.table.players[player_id]


def _seat(visit: Visit, change: Change, player_id: str, name: str, characters: Characters) -> Json:
    """A name is unique, since `?as=` and a webhook's audience may choose a player by it."""
    state, name = visit.journal.present.state, as_id(name)
    other = visit.table.player(name)
    if not name or name in ("gm", "public") or (other and other.id != player_id):
        raise RefusedError.of("name_taken", "/name", name=name)
    for n, character in enumerate(characters):
        if character not in state.characters:
            raise RefusedError(unknown_id(state, character, "character", f"/characters/{n}"))
    player = PlayerSeated(player_id, name, tuple(dict.fromkeys(characters)))
    return _described(visit.note(change, player).action)


def _issue(visit: Visit, change: Change, player_id: str) -> Json:
    token = new_token(visit.campaign.id)
    visit.note(change, TokenIssued(player_id, "", "player", token_hash(token)))
    return {"token": token}


def _reissue(visit: Visit, change: Change, player_id: str) -> Json:
    return _described(_find(visit, player_id)) | _issue(visit, change, player_id)


async def add(visit: Visit, wanted: NewPlayer) -> Json:
    visit.require_gm()

    def plan(change: Change) -> Json:
        tokens.check_room(visit)
        player = _seat(visit, change, new_id(), wanted.name, wanted.characters)
        return player | _issue(visit, change, player["id"])

    def again(change: Change, earlier: list[Record[Any]]) -> Json:
        return _reissue(visit, change, earlier[0].action.id)

    return await visit.write(plan, again)


async def update(visit: Visit, player_id: str, wanted: PlayerChange) -> Json:
    visit.require_gm()

    def plan(change: Change) -> Json:
        player = _find(visit, player_id)
        characters = player.characters if wanted.characters is None else wanted.characters
        return _seat(visit, change, player_id, wanted.name or player.name, characters)

    return await visit.change(plan)


async def rotate(visit: Visit, player_id: str) -> Json:
    """Gives a player a new token. The old one stops working at once, as do the seat's webhooks."""
    visit.require_gm()

    def plan(change: Change, *_: object) -> Json:
        return _reissue(visit, change, player_id)

    return await visit.write(plan, plan)


async def remove(visit: Visit, player_id: str) -> None:
    visit.require_gm()

    def plan(change: Change) -> None:
        visit.note(change, PlayerRemoved(_find(visit, player_id).id))
        for webhook in visit.table.webhooks.values():
            if webhook.added.audience == player_id:
                visit.note(change, WebhookRemoved(webhook.added.id))

    await visit.change(plan)
