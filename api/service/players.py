"""Players: whose eyes each has, and their tokens."""

import hmac
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import astuple, replace

from api.service import seating, tokens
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
ExternalId = Annotated[str, Meta(max_length=200)]


class NewPlayer(Value, frozen=True):
    """A seat at the table, with the characters that it plays."""

    name: Name
    characters: Characters = ()
    external_id: ExternalId | None = None


class PlayerChange(Value, frozen=True):
    """`characters` replaces the whole list."""

    name: Name | None = None
    characters: Characters | None = None
    external_id: ExternalId | None = None


class Player(Answer):
    """A seat at the table. Its token is shown only when it is made."""

    id: str
    name: str
    characters: Sequence[str]
    token: str | None = None
    warnings: list[str] | None = None
    external_id: str | None = None


class Players(Answer):
    """All the players."""

    players: list[Player]


def seats(access: Access, *changed: PlayerSeated) -> seating.Seats:
    """As they are, or as they would be with those changes."""
    players = access.administration.players | {player.id: player for player in changed}
    return {player.name: player.characters for player in players.values()}


def _cautions(access: Access, table: seating.Seats, name: str) -> list[str]:
    present = access.journal.present
    words = present.speaking(access.words)
    return [words.warning(caution) for caution in seating.cautions(present.state, table, name)]


def plainly(player: PlayerSeated) -> Player:
    """Without the warnings, which are for a GM."""
    return Player(player.id, player.name, player.characters, external_id=player.external_id)


def _described(access: Access, player: PlayerSeated) -> Player:
    warnings = _cautions(access, seats(access, player), player.name)
    return replace(plainly(player), warnings=warnings or None)


def listing(access: GmAccess) -> list[Player]:
    return [_described(access, player) for player in access.administration.players.values()]


def foresee(access: GmAccess, wanted: Mapping[str, NewPlayer]) -> list[str]:
    """The warnings that seating them would add. They are given by id, which a new one lacks."""
    changed = (PlayerSeated(key, as_id(p.name), p.characters) for key, p in wanted.items())
    before, after = (
        dict.fromkeys(line for name in table for line in _cautions(access, table, name))
        for table in (seats(access), seats(access, *changed))
    )
    return [line for line in after if line not in before]


def find(access: Access, player_id: str) -> PlayerSeated:
    if player_id not in access.administration.players:
        raise NotFoundError.of("not_found", thing="player")
    return access.administration.players[player_id]


def _external_id(access: Access, player_id: str, wanted: str | None) -> str | None:
    """None leaves it as it is, and a blank takes it away. A bot finds one player by it."""
    players = access.administration.players
    if wanted is None:
        return players[player_id].external_id if player_id in players else None
    for other in (p for p in players.values() if p.external_id == wanted and p.id != player_id):
        raise RefusedError.of("external_id_taken", "/external_id", name=other.name)
    return wanted or None


def _seat(
    access: Access,
    change: Change,
    player_id: str,
    name: str,
    characters: Characters,
    external_id: str | None = None,
) -> Player:
    """A name is unique, since `?as=` and a webhook's audience may choose a player by it."""
    state, name = access.journal.present.state, as_id(name)
    other = access.administration.player(name)
    if not name or name in ("gm", "public") or (other and other.id != player_id):
        raise RefusedError.of("name_taken", "/name", name=name)
    for n, character in enumerate(characters):
        if character not in state.characters:
            raise RefusedError(unknown_id(state, character, "character", f"/characters/{n}"))
    external_id = _external_id(access, player_id, external_id)
    player = PlayerSeated(player_id, name, tuple(dict.fromkeys(characters)), external_id)
    return _described(access, access.note(change, player).action)


def _derived(access: Access, player_id: str, maker: str, after: Record[Any]) -> str:
    """From the maker's secret and the hash of the entry before, which is salted and never shown."""
    secret = hmac.digest(maker.encode(), f"{player_id}/{after.hash}".encode(), "sha256")
    return new_token(access.campaign.id, secret)


def recall(access: Access, player_id: str, maker: str) -> str | None:
    """A player's token, for whoever has the secret with which it was made. None is stored."""
    if (issued := access.administration.tokens.get(player_id)) is None:
        return None
    token = _derived(access, player_id, maker, access.administration.records[issued.seq - 1])
    return token if token_hash(token) == issued.action.hash else None


def _with_token(access: Access, change: Change, player: Player, maker: str | None) -> Player:
    last = (change.noted(access.administration) or access.administration.records)[-1]
    token = _derived(access, player.id, maker, last) if maker else new_token(access.campaign.id)
    access.note(change, TokenIssued(player.id, "", "player", token_hash(token)))
    return replace(player, token=token)


def _again(access: Access, change: Change, player_id: str, maker: str | None) -> Player:
    """Answers a repeated request. A token that cannot be told again has to be replaced."""
    player = _described(access, find(access, player_id))
    if token := maker and recall(access, player_id, maker):
        return replace(player, token=token)
    return _with_token(access, change, player, maker)


async def add(access: GmAccess, wanted: NewPlayer) -> Player:
    return (await seat_all(access, {new_id(): wanted}))[0]


async def seat_all(
    access: GmAccess, wanted: Mapping[str, NewPlayer], maker: str | None = None
) -> list[Player]:
    """All of them or none, by id. One that is new gets a token, which its `maker` can `recall`."""

    def plan(change: Change) -> list[Player]:
        newcomers = wanted.keys() - access.administration.players.keys()
        tokens.check_room(access, len(newcomers))
        seated = (_seat(access, change, key, *astuple(p)) for key, p in wanted.items())
        return [_with_token(access, change, p, maker) if p.id in newcomers else p for p in seated]

    def again(change: Change, earlier: list[Record[Any]]) -> list[Player]:
        issued = (record.action for record in earlier if isinstance(record.action, TokenIssued))
        return [_again(access, change, token.id, maker) for token in issued]

    return await access.write(plan, again)


async def update(access: GmAccess, player_id: str, wanted: PlayerChange) -> Player:

    def plan(change: Change) -> Player:
        player = find(access, player_id)
        characters = player.characters if wanted.characters is None else wanted.characters
        name = wanted.name or player.name
        return _seat(access, change, player_id, name, characters, wanted.external_id)

    return await access.write(plan)


async def rotate(access: GmAccess, player_id: str, maker: str | None = None) -> Player:
    """Gives a player a new token. The seat may have changed hands, so every other way in ends."""

    def plan(change: Change) -> Player:
        if (player := find(access, player_id)).external_id:
            player = access.note(change, replace(player, external_id=None)).action
        return _with_token(access, change, _described(access, player), maker)

    return await access.write(plan, lambda change, _: _again(access, change, player_id, maker))


def _unseat(access: Access, change: Change, player_id: str) -> None:
    access.note(change, PlayerRemoved(find(access, player_id).id))
    for webhook in access.administration.webhooks.values():
        if webhook.added.audience == player_id:
            access.note(change, WebhookRemoved(webhook.added.id))


async def remove(access: GmAccess, player_id: str) -> None:
    await access.write(lambda change: _unseat(access, change, player_id))


async def restore(access: GmAccess, player_ids: Iterable[str], seq: int) -> None:
    """Seats them as they were before that entry of the administration, or else not at all."""

    def plan(change: Change) -> None:
        events = (record.action for record in access.administration.records[:seq])
        earlier = {event.id: event for event in events if isinstance(event, PlayerSeated)}
        for player_id in dict.fromkeys(player_ids):
            if was := earlier.get(find(access, player_id).id):
                _seat(access, change, player_id, was.name, was.characters)
            else:
                _unseat(access, change, player_id)

    await access.write(plan)
