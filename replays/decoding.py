"""Which actions a campaign takes, and reading them from what a client sent."""

import operator
from collections.abc import Iterable
from functools import cache, reduce
from typing import Any

from domain.actions import Action
from domain.reading import read
from projections.game import AnyGame


def one_of(kinds: Iterable[Any]) -> Any:
    return reduce(operator.or_, kinds)


@cache
def action_type(game: AnyGame) -> Any:
    """All that may be recorded in a campaign of that game."""
    return one_of(game.plays)


def read_action(data: object, game: AnyGame, *, lenient: bool = False) -> Action:
    action: Action = read(data, action_type(game), lenient=lenient)
    return action
