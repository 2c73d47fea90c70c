"""What happens at the table, beside the journal, as far as a caller may know it.

Each event says no more than a route would have answered that caller at the time.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from api.service.access import Access
from api.service.battles import reading
from api.service.storage import events
from api.service.storage.happenings import Happening, OfBattle, OfDispute, OfScene
from projections.views.answers import TableEvent
from replays.journal.entries import Record
from replays.journal.replay import Replay
from replays.scenes import battle_events
from replays.scenes import events as scenes
from replays.scenes.hands import RunningBattle

_PLACES = 2  # of one entry: a turn is played, and then cards are awaited
_OF_A_TURN = (battle_events.CardsSealed, battle_events.TurnPlayed, battle_events.TurnTakenBack)

Moment = tuple[str, int]
"""When an event could first be seen, and its rank among those of the same write."""


def moment(record: Record[Any]) -> Moment:
    """A battle is opened and ended after what the journal gets with it, and all else before."""
    return record.recorded_at, 1 if isinstance(record.action, OfBattle) else -1


def place_at(access: Access, when: Moment) -> int:
    """The place after all that had happened by then."""
    happenings = access.administration.happenings
    count = bisect_left(happenings, when, key=lambda each: moment(each.record))
    return _last_place(happenings[count - 1]) if count else 0


def last_place(access: Access) -> int:
    return max(map(_last_place, access.administration.happenings[-1:]), default=0)


def _last_place(happening: Happening) -> int:
    return (happening.record.seq + 1) * _PLACES - 1


def since(access: Access, place: int) -> Sequence[Happening]:
    happenings = access.administration.happenings
    return happenings[bisect_left(happenings, place + 1, key=_last_place) :]


class _Sight(NamedTuple):
    turns: range
    awaited: list[str]


class Onlooker:
    def __init__(self, access: Access, known: Replay) -> None:
        self._access, self._known = access, known
        self._is_gm, self._own = access.caller.is_gm, set(access.characters)
        self._involved: dict[tuple[str, int], bool] = {}
        self._sights: dict[int, _Sight] = {}
        self._fled_in: dict[str, int] = {}  # the team's last turn, by battle

    def events(
        self, happenings: Sequence[Happening], after: int
    ) -> Iterator[tuple[int, Record[Any], TableEvent]]:
        """Each with its place, which is for nobody's eyes."""
        for happening in happenings:
            first = happening.record.seq * _PLACES
            for place, event in enumerate(self._of(happening), first):
                if event and place > after:
                    yield place, happening.record, event

    def _of(self, happening: Happening) -> Sequence[TableEvent | None]:
        event = happening.record.action
        if isinstance(event, OfScene):
            if (start := self._known.outcome(event.scene)) is None:
                return []  # that scene is void, or is not published
            told = self._of_orders(event), _opening_or_closing(happening)
            return [each and replace(each, scene=start.scene) for each in told]
        if isinstance(event, OfBattle):
            return self._of_battle(happening)
        if isinstance(event, OfDispute):
            return [self._of_dispute(event)]
        return [TableEvent("paused" if event.paused else "resumed")]

    def _of_orders(self, event: OfScene) -> TableEvent | None:
        match event:
            case scenes.Declared() if self._is_gm or self._own & event.readers:
                kind: Any = "order_withdrawn" if event.withdrawn else "order_handed_in"
                return TableEvent(kind, character=event.character)
            case scenes.DeadlineSet() | scenes.DeadlineAmended():
                return TableEvent("deadline_moved", deadline=event.deadline)
            case scenes.DeadlineNear():
                own = (key for key in event.not_in if key in self._own)
                missing = list(event.missing if self._is_gm else own)
                return TableEvent("deadline_near", deadline=event.deadline, missing=missing)
        return None

    def _of_dispute(self, event: OfDispute) -> TableEvent | None:
        dispute, caller = self._access.administration.disputes[event.id], self._access.caller
        if not (self._is_gm or dispute.is_for(caller.id)):
            return None
        if isinstance(event, events.DisputeOpened):
            return TableEvent("dispute_opened", dispute=event.id)
        assert dispute.closed
        comes_later = dispute.closed.action.hold and not self._is_gm
        if comes_later != isinstance(event, events.RulingReleased):
            return None
        return TableEvent("dispute_ruled", dispute=event.id, ruling=dispute.closed.action.ruling)

    def _of_battle(self, happening: Happening) -> Sequence[TableEvent | None]:
        before, after = happening.before.battle, happening.after.battle
        if after is None or self._goes_on_without(happening.record.action, after):
            return []
        about = {"battle": after.opened.id, "region": after.opened.lineup["region"]}
        if before and not self._is_in(before):
            before = None
        if not self._is_in(after):  # or no longer, since its joining was taken back
            return [replace(TableEvent("battle_ended"), **about)] if before else []
        (turns, awaited), already = self._sight(after), list[str]()
        self._fled_in[after.opened.id] = 0 if after.next_turn in turns else turns.stop - 1
        if before and before.next_turn == after.next_turn:
            already = self._sight(before).awaited
        waiting = TableEvent("cards_awaited", turn=after.next_turn, awaited=awaited)
        told = (
            self._step(happening.record.action, before, after),
            waiting if set(awaited).difference(already) else None,
        )
        return [each and replace(each, **about) for each in told]

    def _goes_on_without(self, step: OfBattle, after: RunningBattle) -> bool:
        """Playing those turns again would be slow, and so tell how many there are."""
        is_a_turn = isinstance(step, _OF_A_TURN)
        return is_a_turn and 0 < self._fled_in.get(after.opened.id, 0) <= len(after.turns)

    def _step(
        self, step: OfBattle, before: RunningBattle | None, after: RunningBattle
    ) -> TableEvent | None:
        """A team that has fled hears of no later turn."""
        if before is None:
            return TableEvent("battle_opened")
        match step:
            case battle_events.TurnPlayed() if len(after.turns) in self._sight(after).turns:
                return TableEvent("turn_played", turn=len(after.turns))
            case battle_events.TurnTakenBack() if len(before.turns) in self._sight(before).turns:
                return TableEvent("turn_taken_back", turn=len(before.turns))
            case battle_events.BattleEnded():
                return TableEvent("battle_ended")
        return None

    def _is_in(self, battle: RunningBattle) -> bool:
        if self._is_gm or not self._own:
            return self._is_gm
        key = battle.opened.id, id(battle.arrivals)
        if key not in self._involved:
            self._involved[key] = battle.involves(self._access.journal, self._own)
        return self._involved[key]

    def _sight(self, battle: RunningBattle) -> _Sight:
        """One step's `after` is the next one's `before`, and each plays the battle again."""
        if id(battle) not in self._sights:
            access, played = self._access, battle.played(self._access.journal)
            turns = reading.turns_seen(access, battle, played)
            self._sights[id(battle)] = _Sight(
                turns, reading.waiting(access, battle, played).awaited
            )
        return self._sights[id(battle)]


def _opening_or_closing(happening: Happening) -> TableEvent | None:
    """A scene that its deadline has closed is not closed again by being finished."""
    event = happening.record.action
    if happening.before.is_shut == happening.after.is_shut:
        return None
    if happening.before.is_shut:
        return TableEvent("scene_reopened")
    if isinstance(event, scenes.SceneClosed):
        return TableEvent("scene_closed", closed_by="all_in" if event.all_in else "gm")
    return TableEvent("scene_closed", closed_by="deadline")
