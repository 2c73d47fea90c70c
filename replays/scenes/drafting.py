"""Declared actions: what a player may ask for, and trying a scene's out for the GM."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from domain.actions import Action
from domain.answers import Answer
from domain.input.reading import read
from domain.refusals import ConflictError, Refusal, RefusedError
from domain.values import Json
from domain.wording import Words
from projections.engine.answers import Encounter
from projections.engine.fold import Fold
from projections.engine.state import State
from projections.views import documents
from projections.views.answers import Fault
from projections.views.viewers import Viewer
from replays.journal.decoding import game_action_type, read_actions
from replays.journal.replay import Replay
from replays.scenes.orders import Orders, OrdersStatus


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


def check_orders(orders: Sequence[Action], known: Replay, viewer: Viewer) -> list[Refusal]:
    """Checks orders against what the viewer knows. Returns the doubts about the later ones.

    None is played: what a guess earned would show in the check of the next. So a later order that
    fails alone may pass after the earlier ones, and only the first is refused for a broken rule.
    """
    team = viewer.team(known.state.partners)
    fold, doubts = Fold(known.rules, known.game.as_known(known.state, team)), []
    for index, order in enumerate(orders):
        refusals = [
            replace(r, pointer=f"/actions/{index}{r.pointer}") for r in fold.check(order, team)
        ]
        unknown = [refusal for refusal in refusals if refusal.code == "unknown_id"]
        if not viewer.characters:  # a relay, which knows only the ids
            refusals = unknown
        if unknown or (refusals and index == 0):
            raise RefusedError(*refusals)
        doubts += refusals
    return doubts


class RefusedOrder(Answer):
    """An order that the rules would refuse."""

    action: Json
    errors: list[Fault]


class ProseOrder(Answer):
    """Orders that came without actions, for the GM to turn into some."""

    id: str
    character: str
    text: str


class SceneDraftView(OrdersStatus, kw_only=True):
    """What a scene's orders come to. It leaves out what is recorded already."""

    actions: list[Json]
    refused: list[RefusedOrder]
    prose_only: list[ProseOrder]
    missing: list[str]
    away: list[str] | None = None
    encounters: list[Encounter] | None = None


class SceneDraft:
    """The draft of a scene."""

    def __init__(self, present: Replay, orders: Orders, words: Words) -> None:
        self._fold, self.words = present.resume(), words
        self.orders: Sequence[Action] = _unrecorded(orders)
        self.stances: Mapping[str, str] = {
            key: record.action.stance
            for key, record in orders.standing().items()
            if record.action.stance
        }
        self.rules = present.rules
        self.actions: list[Json] = []
        self.refused: list[tuple[Action, Sequence[Refusal]]] = []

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
        self.refused.append((action, refusals))


def draft_scene(orders: Orders, present: Replay, words: Words) -> SceneDraftView:
    if not orders.is_current:
        raise ConflictError.of("scene_over", scene=orders.number)
    findings = present.game.resolve(draft := SceneDraft(present, orders, words))
    # A Servant keeps its own orders if the spell that was to rewrite them is refused.
    orders.failed_overriders = {present.game.overrider(a) for a, _ in draft.refused} - {None}
    if orders.failed_overriders:
        findings = present.game.resolve(draft := SceneDraft(present, orders, words))
    cited = {action.declaration for action in orders.posted()}
    standing = (record.action for record in orders.standing().values())
    return SceneDraftView(
        **asdict(orders.status()),
        actions=draft.actions,
        refused=[
            RefusedOrder(to_builtins(action), [documents.refusal(r, words) for r in refusals])
            for action, refusals in draft.refused
        ],
        prose_only=[
            ProseOrder(d.id, d.character, d.text)
            for d in standing
            if not d.actions and d.id not in cited
        ],
        missing=orders.missing(),
        away=findings.away,
        encounters=findings.encounters,
    )


def _unrecorded(orders: Orders) -> list[Action]:
    """The declared actions that the journal lacks, each citing its declaration."""
    posted = Counter((action.declaration, action.type) for action in orders.posted())
    declared = []
    for record in orders.standing().values():
        for action in orders.actions(record):
            posted[record.action.id, action.type] -= 1
            if posted[record.action.id, action.type] < 0:
                declared.append(replace(action, declaration=record.action.id))
    return declared
