"""Declared actions: what a player may ask for, and trying a scene's out for the GM."""

from collections.abc import Sequence
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from domain.actions import Action
from domain.input.reading import read
from domain.refusals import Refusal, RefusedError
from domain.values import Json
from domain.wording import Words
from projections.engine.fold import Fold
from projections.engine.state import State
from projections.views import documents
from projections.views.viewers import Viewer
from replays.journal.decoding import game_action_type, read_actions
from replays.journal.replay import Replay


def read_orders(
    items: Sequence[object], known: Replay, character: str, *, lenient: bool = False
) -> tuple[list[Action], list[Refusal]]:
    """A character's declared actions without the fields that are the GM's, and a list of those."""
    game, orders, dropped = known.game, [], []
    for index, action in enumerate(read_actions(items, game, lenient=lenient)):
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


def check_orders(orders: Sequence[Action], known: Replay, viewer: Viewer) -> list[Refusal]:
    """Checks orders against what the viewer knows. Returns the doubts about the later ones.

    None is played: what a guess earned would show in the check of the next. So a later order that
    fails alone may pass after the earlier ones, and only the first is refused for a broken rule.
    """
    team = viewer.team(known.state.partners)
    fold, doubts = Fold(known.rules, known.game.as_known(known.state, team)), []
    for index, order in enumerate(orders):
        refusals = [replace(r, pointer=f"/actions/{index}{r.pointer}") for r in fold.check(order)]
        unknown = [refusal for refusal in refusals if refusal.code == "unknown_id"]
        if not viewer.characters:  # a relay, which knows only the ids
            refusals = unknown
        if unknown or (refusals and index == 0):
            raise RefusedError(*refusals)
        doubts += refusals
    return doubts


class SceneDraft:
    """The draft of a scene."""

    def __init__(self, present: Replay, orders: Sequence[Action], words: Words) -> None:
        self._fold, self.orders, self.words = present.resume(), orders, words
        self.rules = present.rules
        self.actions: list[Json] = []
        self.refused: list[Json] = []

    @property
    def state(self) -> State[Any]:
        return self._fold.state

    def passes(self, action: Action) -> bool:
        return not self._fold.check(action)

    def attempt(self, action: Action) -> None:
        outcome = self._fold.play(0, action, lambda seq, refusals: False)
        if outcome.skipped:
            self.set_aside(action, *outcome.refusals)
        else:
            self.actions.append(to_builtins(action))

    def set_aside(self, action: Action, *refusals: Refusal) -> None:
        errors = [documents.refusal(refusal, self.words) for refusal in refusals]
        self.refused.append({"action": to_builtins(action), "errors": errors})
