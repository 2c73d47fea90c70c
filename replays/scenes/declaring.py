"""Declared actions: what a player may ask for, and what it may be told of their chances."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from domain.actions import Action
from domain.input.reading import read
from domain.refusals import Refusal, RefusedError
from domain.rules.rule_set import RuleSet
from projections.engine.fold import Fold
from projections.engine.state import State
from projections.games import game_of
from projections.views.viewers import Viewer
from replays.journal.decoding import game_action_type, read_actions
from replays.journal.replay import Replay


def read_orders(
    items: Sequence[object], known: Replay, character: str
) -> tuple[list[Action], list[Refusal]]:
    """A character's declared actions without the fields that are the GM's, and a list of those."""
    game, orders, dropped = known.game, [], []
    for index, action in enumerate(read_actions(items, game)):
        pointer = f"/actions/{index}"
        if type(action) not in game.declarable:
            choices = [kind.__struct_config__.tag for kind in game.declarable]
            raise RefusedError.of("not_declarable", f"{pointer}/type", choices=choices)
        if character not in action.actors:
            raise RefusedError.of("not_own_order", f"{pointer}/actor", character=character)
        data = to_builtins(action)
        for field in (*Action.__struct_fields__, *game.declarable[type(action)]):
            if data.pop(field, None) is not None:
                dropped.append(Refusal("gm_decides", {"field": field}, f"{pointer}/{field}"))
        orders.append(read(data, game_action_type(game)))
    return orders, dropped


def as_far_as_known(
    state: State[Any], rules: RuleSet, viewer: Viewer
) -> Callable[[Action], list[Refusal]]:
    """A check of orders that reads nothing that is hidden from the viewer's team."""
    team = viewer.team(state.partners)
    return partial(Fold(rules, game_of(rules).as_known(state, team)).check, team=team)


def check_orders(
    orders: Sequence[Action], known: Replay, viewer: Viewer, *, for_now: bool = True
) -> list[Refusal]:
    """Checks orders against what the viewer knows. Returns the doubts about the later ones.

    None is played: what a guess earned would show in the check of the next. So a later order that
    fails alone may pass after the earlier ones, and only the first is refused for a broken rule,
    and that only if it is `for_now`.
    """
    refusals_of, doubts = as_far_as_known(known.state, known.rules, viewer), []
    for index, order in enumerate(orders):
        refusals = [replace(r, pointer=f"/actions/{index}{r.pointer}") for r in refusals_of(order)]
        unknown = [refusal for refusal in refusals if refusal.code == "unknown_id"]
        if not viewer.characters:  # a relay, which knows only the ids
            refusals = unknown
        if unknown or (refusals and index == 0 and for_now):
            raise RefusedError(*refusals)
        doubts += refusals
    return doubts
