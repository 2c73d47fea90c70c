"""Trying a scene's lines out in the rules' order, with nothing stored."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from domain.actions import Action, Disclose
from domain.refusals import ConflictError, LedgerError, Refusal
from projections.engine.mechanics import one_by_one
from projections.engine.state import State
from projections.views.viewers import Viewer
from replays.scenes import lines
from replays.scenes.battles import PlayedBattle
from replays.scenes.declaring import as_far_as_known
from replays.scenes.lines import Line
from replays.scenes.orders import Orders


class SceneDraft:
    """What a scene's orders come to. While an action is tried, its `ref` names its line."""

    def __init__(self, orders: Orders, leading: Container[str] = ()) -> None:
        self._present, self._fold = orders.present, orders.present.resume()
        self._all = {line.id: line for line in lines.collect(orders)}
        self._tried: dict[str, Line] = {}
        self._after_battles = False
        self.rules = orders.present.rules
        self.posted: Sequence[Action] = list(orders.posted().values())
        self.declared = {key: r.action for key, r in lines.orders_in_force(orders).items()}
        self.stances: Mapping[str, str] = {
            k: d.stance for k, d in self.declared.items() if d.stance
        }
        self.rows: Mapping[str, str] = {k: d.row for k, d in self.declared.items() if d.row}
        first, rest, idle = list[Action](), list[Action](), list[Action]()
        for line in sorted(self._all.values(), key=lambda line: line.id not in leading):
            if line.action and line.status == "joined":
                is_idle = line.source == "no_orders" and not line.edit
                (idle if is_idle else first if self._sets_up(line) else rest).append(_labeled(line))
        self.orders: Sequence[Action] = rest
        self.idle: Sequence[Action] = idle
        one_by_one(self, first)
        self.findings = orders.present.game.resolve(self)
        if not self._after_battles:
            self.play_battles()

    @classmethod
    def of(cls, orders: Orders) -> "SceneDraft":
        if not orders.is_current:
            raise ConflictError.of("scene_over", scene=orders.number)
        orders.failed_overriders = set()
        draft, overrider = cls(orders), orders.present.game.overrider
        # A Servant keeps its own orders if the spell that was to rewrite them is not cast.
        ordered = {overrider(line.order) for line in draft.lines if line.order}
        orders.failed_overriders = ordered - {
            None,
            *map(overrider, [*draft.posted, *draft.actions]),
        }
        # Of two orders for one outing, the one that the GM has edited counts.
        leading = {line.id for line in draft.lines if line.edit and line.status == "joined"}
        return cls(orders, leading) if orders.failed_overriders or leading else draft

    def _sets_up(self, line: Line) -> bool:
        """What the GM adds to the cast or to a balance comes first, so that orders can use it."""
        action = line.action
        outside = action is not None and self._fold.game.procedures[type(action)].outside_scenes
        return outside and not isinstance(action, Disclose)

    @property
    def lines(self) -> list[Line]:
        """In the order of recording. One who has no orders and cannot rest has no line."""
        others = (line for line in self._all.values() if line.id not in self._tried)
        shown = (line for line in others if line.source != "no_orders" or line.status != "joined")
        return [*self._tried.values(), *shown]

    @property
    def actions(self) -> list[Action]:
        return [line.action for line in self.lines if line.action and line.status == "ready"]

    @property
    def version(self) -> str:
        """It changes with any order, and with whatever else would change what is recorded."""
        waiting = [line for line in self.lines if line.status != "recorded"]
        return lines.digest(
            self._present.scene_start(self._present.state.scene).seq,
            [declared.id for declared in self.declared.values()],
            [(line.id, line.status, line.action, line.edit) for line in waiting],
        )

    # What a game's mechanics may ask of it.

    @property
    def state(self) -> State[Any]:
        return self._fold.state

    def passes(self, action: Action) -> bool:
        return not self._fold.check(self._pinned(action))

    def attempt(self, action: Action) -> None:
        line = self._try(action)
        assert line.action
        line.outcome = self._fold.play(0, line.action, lambda seq, refusals: False)
        line.status, line.refusals = (
            "refused" if line.outcome.skipped else "ready",
            line.outcome.refusals,
        )
        if line.outcome.skipped and line.character and line.order:
            viewer = Viewer(frozenset([line.character]))
            line.causes = as_far_as_known(self.state, self.rules, viewer)(line.order)

    def set_aside(self, action: Action, *refusals: Refusal) -> None:
        is_gms = self._all[action.ref or ""].source == "gm"
        if is_gms or all(refusal.rule in action.waive for refusal in refusals):
            self.attempt(action)
        else:
            line = self._try(action)
            line.status, line.refusals, line.causes = "refused", refusals, refusals

    def play_battles(self) -> None:
        self._after_battles = True
        for line in self._all.values():
            if line.status == "to_play" and line.edit:
                self._tried[line.id] = line
                try:
                    PlayedBattle.open(replace(self._present, state=self.state), line.edit.opening)
                except LedgerError as error:
                    line.status, line.refusals = "refused", error.refusals

    def _pinned(self, action: Action) -> Action:
        line = self._all[action.ref or ""]
        fields = ("ref", *(line.edit.pinned if line.edit else ()))
        return replace(action, **{field: getattr(line.action, field) for field in fields})

    def _try(self, action: Action) -> Line:
        line = self._tried[action.ref or ""] = self._all[action.ref or ""]
        line.action, line.follows_battles = self._pinned(action), self._after_battles
        return line


def _labeled(line: Line) -> Action:
    assert line.action
    cited = line.declared.id if line.declared else line.id if line.edit else None
    return replace(line.action, ref=line.id, declaration=cited)
