"""A battle while it is played: its turns so far, and the cards that are handed in sealed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import count, takewhile
from random import Random
from typing import Any, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from domain.input.patches import plain
from domain.input.reading import reread
from domain.refusals import ConflictError, RefusedError, located
from domain.values import Json
from projections.engine.battle_log import Options
from replays.journal.journal import Journal
from replays.scenes import battle_events as events
from replays.scenes.battles import Arrival, PlayedBattle


class TakenBack(Struct, frozen=True):
    """A turn that was taken back: its plays and what was sealed for it, by character."""

    shown: dict[str, Json]
    sealed: dict[str, Json]


class RunningBattle(Struct, frozen=True):
    """What its events add up to, until it has ended and after."""

    opened: events.BattleOpened
    turns: tuple[Json, ...] = ()
    hands: dict[str, dict[int, Json]] = {}  # by character, and then by turn
    ended: events.BattleEnded | None = None
    arrivals: tuple[Arrival, ...] = ()
    taken_back: dict[int, TakenBack] = {}  # by turn
    last_setting: events.AutoPlaySet | None = None

    @property
    def status(self) -> Literal["running", "ended", "abandoned"]:
        return "running" if self.ended is None else "ended" if self.ended.seq else "abandoned"

    @property
    def next_turn(self) -> int:
        return len(self.turns) + 1

    @property
    def auto_play(self) -> bool:
        return (self.last_setting or self.opened).auto_play

    @property
    def on_hold(self) -> bool:
        """A turn that was taken back has all its hands in, and is the GM's to play again."""
        return self.auto_play and not self.ended and self.next_turn in self.taken_back

    def waiting(self, character: str) -> list[Json]:
        """A character's sealed plays from the next turn on, unless it has none for that."""
        hand = self.hands.get(character, {})
        return [hand[turn] for turn in takewhile(hand.__contains__, count(self.next_turn))]

    def after(self, event: events.BattleStep) -> Self:
        match event:
            case events.CardsSealed():
                earlier = self.hands.get(event.character, {}).items()
                hand = {turn: play for turn, play in earlier if turn < event.turn}
                hand |= dict(enumerate(event.plays, event.turn))
                return replace(self, hands=self.hands | {event.character: hand})
            case events.TurnPlayed():
                return replace(self, turns=(*self.turns, event.turn))
            case events.TurnTakenBack():
                return self._without_last_turn()
            case events.FightersJoined():
                arrival = Arrival(len(self.turns), event.lineup)
                return replace(self, arrivals=(*self.arrivals, arrival))
            case events.JoiningTakenBack():
                return replace(self, arrivals=self.arrivals[:-1])
            case events.AutoPlaySet():
                return replace(self, last_setting=event)
        return replace(self, ended=event)

    def _without_last_turn(self) -> Self:
        """Those who joined after it stay, and are in it when it is played again."""
        number = len(self.turns)
        shown = {play["actor"]: play for play in self.turns[-1].get("plays", ())}
        return replace(
            self,
            turns=self.turns[:-1],
            arrivals=tuple(replace(a, after=min(a.after, number - 1)) for a in self.arrivals),
            taken_back=self.taken_back | {number: TakenBack(shown, self._sealed_for(number))},
        )

    def _sealed_for(self, turn: int) -> dict[str, Json]:
        return {key: hand[turn] for key, hand in self.hands.items() if turn in hand}

    def changed_plays(self) -> Iterator[tuple[int, str, Json | None, Json | None]]:
        """What was sealed anew for a turn that had been seen: turn, character, before, after."""
        for turn, then in sorted(self.taken_back.items()):
            now = self._sealed_for(turn)
            for key in then.sealed | now:
                if now.get(key) != then.sealed.get(key) and now.get(key) != then.shown.get(key):
                    yield turn, key, then.shown.get(key), now.get(key)

    def played(self, journal: Journal) -> PlayedBattle:
        """Worked out anew, under the rules that it was opened with."""
        opened, rules = self.opened, journal.rules_at(self.opened.seq)
        return PlayedBattle(rules, opened.lineup, opened.seq, self.turns, self.arrivals)

    def involves(self, journal: Journal, characters: Set[str]) -> bool:
        arrivals = tuple(replace(arrival, after=0) for arrival in self.arrivals)
        unplayed = replace(self, turns=(), arrivals=arrivals).played(journal)
        return unplayed.calculator.involves(characters)

    def _hand(self, played: PlayedBattle, character: str, most: int | None = None) -> list[Any]:
        return [reread(play, played.system.play_type) for play in self.waiting(character)[:most]]

    def next_plays(self, played: PlayedBattle, characters: Iterable[str]) -> list[Any]:
        """As far as events have not overtaken them."""
        sealed = (play for key in characters for play in self._hand(played, key, 1))
        return [play for play in map(played.calculator.standing_part, sealed) if play]

    def _partners_plays(self, played: PlayedBattle, character: str) -> list[Any]:
        return self.next_plays(played, played.calculator.team(character) - {character})

    def options(self, played: PlayedBattle, character: str) -> Options:
        partners = self._partners_plays(played, character)
        beside = partners if _is_playable(played, partners) else []
        return played.calculator.options(character, beside, self.next_turn)

    def seal(
        self, played: PlayedBattle, character: str, plays: Sequence[Any]
    ) -> events.CardsSealed:
        """The first play is checked now, and the others in their turn."""
        partners = self._partners_plays(played, character)
        try:
            played.calculator.check([*plays[:1], *partners])
        except RefusedError:
            if _is_playable(played, partners):
                raise
            # The partner's fault is for the partner to mend, and holds up nobody's hand.
            played.calculator.check(plays[:1])
        played.calculator.check_hand(plays)
        return self._sealed(character, plays)

    def is_new(self, sealed: events.CardsSealed) -> bool:
        return self.after(sealed).hands[sealed.character] != self.hands.get(sealed.character, {})

    def seal_together(
        self, played: PlayedBattle, hands: Mapping[str, Sequence[Any]]
    ) -> Iterator[events.CardsSealed]:
        """Those that are new, each checked beside the others: a card may rest on a summons."""
        together = self
        for key, plays in hands.items():
            together = together.after(self._sealed(key, plays))
        for key, plays in hands.items():
            with located(f"/{key}"):
                sealed = together.seal(played, key, plays)
            if self.is_new(sealed):
                yield sealed

    def _sealed(self, character: str, plays: Sequence[Any]) -> events.CardsSealed:
        return events.CardsSealed(self.opened.id, character, self.next_turn, tuple(plain(plays)))

    def play(self, played: PlayedBattle, turn: Any, random: Random) -> events.TurnPlayed:
        """The sealed cards, and the turn's own plays for anyone in their place."""
        stated = {play.actor for play in turn.plays}
        sealed = self.next_plays(played, (key for key in self.hands if key not in stated))
        plays = (*turn.plays, *sealed)
        return events.TurnPlayed(self.opened.id, played.play(replace(turn, plays=plays), random))

    def hear_last_words(self, played: PlayedBattle) -> None:
        """As it is ended, since no turn will come to play them."""
        for key in self.hands:
            if last_word := played.calculator.last_word(self._hand(played, key)):
                played.hear(last_word)


def _is_playable(played: PlayedBattle, plays: Sequence[Any]) -> bool:
    return not plays or played.calculator.passes(*plays)


def check_unengaged(new: PlayedBattle, others: Mapping[str, PlayedBattle], pointer: str) -> None:
    """In two battles, a fighter would start from the same HP and mana, and spend them twice."""
    for battle_id, other in others.items():
        theirs = other.calculator.present()
        if busy := [key for key in new.calculator.present() if key in theirs]:
            raise ConflictError.of(
                "in_another_battle", pointer, character=busy[0], battle=battle_id
            )
