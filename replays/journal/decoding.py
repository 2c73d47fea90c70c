"""Which actions a campaign takes, and reading them from what a client sent."""

import operator
from collections.abc import Iterable
from functools import cache, reduce
from typing import Any

from domain.actions import Action
from domain.corrections import AdoptRules, Amend, ChangeRules, Insert, Void
from domain.input.reading import read, tag_of
from domain.refusals import RefusedError, located
from projections.engine.game import AnyGame
from projections.games import GAMES


def one_of(kinds: Iterable[Any]) -> Any:
    return reduce(operator.or_, kinds)


@cache
def action_type(game: AnyGame) -> Any:
    """All that may be recorded in a campaign of that game."""
    played = game_action_type(game)
    amend: Any = Amend
    insert: Any = Insert
    return one_of([*game.procedures, Void, amend[played], insert[played], AdoptRules, ChangeRules])


@cache
def game_action_type(game: AnyGame) -> Any:
    return one_of(game.procedures)


@cache
def _foreign_tags(game: AnyGame) -> set[str]:
    return {tag for each in GAMES.values() for tag in each.action_types} - set(game.action_types)


def read_action(data: object, game: AnyGame) -> Action:
    if (tag := tag_of(data)) in _foreign_tags(game):
        raise RefusedError.of("other_game_action", "/type", type=tag, rules=game.usual_rules)
    # msgspec takes a union apart anew at each conversion, so a plain tag goes straight to its type.
    kind = game.action_types.get(tag or "")
    action: Action = read(data, kind or action_type(game))
    return action


def read_actions(items: Iterable[object], game: AnyGame, field: str = "actions") -> list[Action]:
    actions = []
    for index, item in enumerate(items):
        with located(f"/{field}/{index}", index):
            actions.append(read_action(item, game))
    return actions
