"""Putting a scene's draft into the journal, and telling players what was not carried out."""

from collections.abc import Iterator, Sequence

from domain.actions import Action
from domain.input.patches import plain
from domain.orders import Cause, RefuseOrder
from domain.refusals import Refusal, RefusedError, located
from domain.values import MAX_LIST
from replays.journal.drafts import Draft
from replays.journal.receipts import Receipt
from replays.journal.replay import Replay
from replays.scenes.drafting import SceneDraft
from replays.scenes.events import LineSettled
from replays.scenes.lines import Line
from replays.scenes.orders import Orders


class Recording:
    """While a battle is still to be played, the lines that follow battles wait for it."""

    def __init__(self, orders: Orders, draft: SceneDraft, journal: Draft) -> None:
        self._scene, self._journal = orders.start.seq, journal
        self._lines = list(enumerate(draft.lines))
        self.openings = [
            line.edit.opening for _, line in self._lines if line.status == "to_play" and line.edit
        ]
        self.receipts: list[Receipt] = []

    def add(self, action: Action) -> int:
        self.receipts.append(self._journal.add(action))
        return self.receipts[-1].record.seq

    def reached(self) -> Replay:
        return self._journal.replay()

    def record(self, *, holds: bool) -> Iterator[LineSettled]:
        """A scene that only `holds` may yet be reopened, for those who have no orders."""
        for n, line in self._lines:
            is_idle = line.source == "no_orders" and not line.edit
            waits = line.follows_battles if self.openings else holds and is_idle
            if not waits and line.status not in ("recorded", "prose"):
                with located(f"/lines/{n}", n):
                    yield self._settle(line)

    def _settle(self, line: Line) -> LineSettled:
        place = (self._scene, line.id, line.character)
        if line.status == "ready" and line.action:
            try:
                kind = (line.order or line.action).type
                return LineSettled(*place, kind, self.add(line.action))
            except RefusedError as error:  # after a draw, which no draft foresees
                line.status, line.refusals = "refused", error.refusals
        if line.status == "refused" and line.edit:
            raise RefusedError(*line.refusals)  # the GM's own work is never dropped
        if line.status in ("refused", "rejected") and line.character:
            return LineSettled(*place, seq=self.add(_refusal(line, line.character)), refused=True)
        return LineSettled(*place)


def _refusal(line: Line, character: str) -> RefuseOrder:
    return RefuseOrder(
        character=character,
        text=line.edit.rejection if line.edit else None,
        order=plain(line.order),
        author=line.declared.overridden_by if line.declared else None,
        causes=_causes(line.causes),
        declaration=line.declared.id if line.declared else None,
    )


def _causes(refusals: Sequence[Refusal]) -> tuple[Cause, ...]:
    return tuple(Cause(refusal.code, plain(refusal.params)) for refusal in refusals[:MAX_LIST])
