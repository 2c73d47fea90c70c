"""Which actions a campaign takes, and reading them from what a client sent."""

import operator
from collections.abc import Iterable
from functools import cache, reduce
from typing import Any

from domain.actions import Action
from domain.corrections import AdoptRules, Amend, Insert, Void
from domain.reading import read
from domain.refusals import RefusedError, located
from projections.game import AnyGame
from projections.games import GAMES


def one_of(kinds: Iterable[Any]) -> Any:
    return reduce(operator.or_, kinds)


@cache
def action_type(game: AnyGame) -> Any:
    """All that may be recorded in a campaign of that game."""
    played = game_action_type(game)
    amend: Any = Amend
    insert: Any = Insert
    return one_of([*game.plays, Void, amend[played], insert[played], AdoptRules])


@cache
def game_action_type(game: AnyGame) -> Any:
    return one_of(game.plays)


@cache
def _foreign_tags(game: AnyGame) -> set[object]:
    own, every = (
        {kind.__struct_config__.tag for each in games for kind in each.plays}
        for games in ([game], GAMES.values())
    )
    return set(every - own)


def read_action(data: object, game: AnyGame, *, lenient: bool = False) -> Action:
    tag = data.get("type") if isinstance(data, dict) else None
    if isinstance(tag, str) and tag in _foreign_tags(game):
        raise RefusedError.of("other_game_action", "/type", type=tag, rules=game.usual_rules)
    action: Action = read(data, action_type(game), lenient=lenient)
    return action


def read_actions(
    items: Iterable[object], game: AnyGame, field: str = "actions", *, lenient: bool = False
) -> list[Action]:
    actions = []
    for index, item in enumerate(items):
        with located(f"/{field}/{index}", index):
            actions.append(read_action(item, game, lenient=lenient))
    return actions
