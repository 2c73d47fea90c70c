"""A battle while it is played: its turns so far, and the cards that are handed in sealed."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import count, takewhile
from random import Random
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from domain.input.patches import plain
from domain.input.reading import reread
from domain.refusals import ConflictError
from domain.values import Json
from projections.engine.battle_log import Options
from replays.journal.journal import Journal
from replays.scenes import battle_events as events
from replays.scenes.battles import PlayedBattle


class RunningBattle(Struct, frozen=True):
    """What its events add up to, until it has ended and after."""

    opened: events.BattleOpened
    turns: tuple[Json, ...] = ()
    hands: dict[str, dict[int, Json]] = {}  # by character, and then by turn
    ended: events.BattleEnded | None = None

    @property
    def status(self) -> Literal["running", "ended", "abandoned"]:
        return "running" if self.ended is None else "ended" if self.ended.seq else "abandoned"

    @property
    def next_turn(self) -> int:
        return len(self.turns) + 1

    def waiting(self, character: str) -> list[Json]:
        """A character's sealed plays from the next turn on, unless it has none for that."""
        hand = self.hands.get(character, {})
        return [hand[turn] for turn in takewhile(hand.__contains__, count(self.next_turn))]

    def after(self, event: events.BattleStep) -> "RunningBattle":
        match event:
            case events.CardsSealed():
                earlier = self.hands.get(event.character, {}).items()
                hand = {turn: play for turn, play in earlier if turn < event.turn}
                hand |= dict(enumerate(event.plays, event.turn))
                return replace(self, hands=self.hands | {event.character: hand})
            case events.TurnPlayed():
                return replace(self, turns=(*self.turns, event.turn))
            case events.TurnTakenBack():
                return replace(self, turns=self.turns[:-1])
        return replace(self, ended=event)

    def played(self, journal: Journal) -> PlayedBattle:
        """Worked out anew, under the rules that it was opened with."""
        opened = self.opened
        return PlayedBattle(journal.rules_at(opened.seq), opened.lineup, opened.seq, self.turns)

    def involves(self, journal: Journal, characters: Set[str]) -> bool:
        return replace(self, turns=()).played(journal).calculator.involves(characters)

    def _next_plays(self, played: PlayedBattle, characters: Iterable[str]) -> list[Any]:
        waiting = map(self.waiting, characters)
        return [reread(plays[0], played.system.play_type) for plays in waiting if plays]

    def _partners_plays(self, played: PlayedBattle, character: str) -> list[Any]:
        return self._next_plays(played, played.calculator.team(character) - {character})

    def options(self, played: PlayedBattle, character: str) -> Options:
        partners = self._partners_plays(played, character)
        return played.calculator.options(character, partners, self.next_turn)

    def seal(
        self, played: PlayedBattle, character: str, plays: Sequence[Any]
    ) -> events.CardsSealed:
        """The first play is checked now, and the others in their turn."""
        played.calculator.check([*plays[:1], *self._partners_plays(played, character)])
        played.calculator.check_hand(plays)
        return events.CardsSealed(self.opened.id, character, self.next_turn, tuple(plain(plays)))

    def play(self, played: PlayedBattle, turn: Any, random: Random) -> events.TurnPlayed:
        """The sealed cards, and the turn's own plays for anyone in their place."""
        stated = {play.actor for play in turn.plays}
        sealed = self._next_plays(played, (key for key in self.hands if key not in stated))
        plays = (*turn.plays, *filter(played.calculator.may_play, sealed))
        return events.TurnPlayed(self.opened.id, played.play(replace(turn, plays=plays), random))


def check_unengaged(new: PlayedBattle, others: Mapping[str, PlayedBattle]) -> None:
    """In two battles, a fighter would start from the same HP and mana, and spend them twice."""
    for battle_id, other in others.items():
        theirs = other.calculator.present()
        if busy := [key for key in new.calculator.present() if key in theirs]:
            raise ConflictError.of(
                "in_another_battle", "/sides", character=busy[0], battle=battle_id
            )
