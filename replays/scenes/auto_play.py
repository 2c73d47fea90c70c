"""What a battle of sealed cards waits for, and the turns that it plays when nothing is missing."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from msgspec import Struct

from domain.refusals import ConflictError, Refusal, RefusedError
from projections.engine.calculator import blame
from replays.journal.journal import Journal
from replays.scenes import battle_events as events
from replays.scenes.battles import PlayedBattle, check_turn
from replays.scenes.hands import RunningBattle


class Stall(Struct, frozen=True):
    """Why sealed plays cannot be played, and whose it is about, if anyone's."""

    character: str | None
    refusal: Refusal


def missing(battle: RunningBattle, played: PlayedBattle) -> list[str]:
    """Those who are due and have handed nothing in."""
    calculator = played.calculator
    due = calculator.due(battle.next_plays(played, battle.hands))
    return [key for key in due if not battle.waiting(key)]


def team_stalls(
    battle: RunningBattle, played: PlayedBattle, characters: Iterable[str]
) -> list[Stall]:
    """Each team's plays are tried without any other's, so a team may be told of its own."""
    calculator = played.calculator
    teams = (tuple(sorted(calculator.team(k))) for k in characters if calculator.involves({k}))
    sealed = (battle.next_plays(played, team) for team in dict.fromkeys(teams))
    return [Stall(*found) for plays in sealed if plays and (found := calculator.obstacle(plays))]


def clash_of_teams(battle: RunningBattle, journal: Journal) -> Stall | None:
    """Why hands that are sound one by one fail together. It rests on them all: for a GM only."""
    played = battle.played(journal)
    plays = battle.next_plays(played, battle.hands)
    try:
        battle.play(played, played.system.turn_type(), Random(0))
    except RefusedError as error:
        return Stall(*blame(error.refusals[0], plays))
    return None


def confirmed(
    battle: RunningBattle, played: PlayedBattle, turn: Any, random: Random
) -> events.TurnPlayed:
    """A turn of the sealed cards, in which nobody stands idle for want of one."""
    check_turn(turn.turn, battle.next_turn)
    if awaited := missing(battle, played):
        raise ConflictError.of("hands_missing", characters=awaited)
    return battle.play(played, turn, random)


def turns(
    battle: RunningBattle, played: PlayedBattle, random: Random
) -> Iterator[events.TurnPlayed]:
    """Each turn that is ready. One that is refused is left, with its hands, for others to mend."""
    while battle.auto_play and not (
        battle.on_hold or played.calculator.decided or missing(battle, played)
    ):
        try:
            turn = battle.play(played, played.system.turn_type(), random)
        except RefusedError:
            return
        yield turn
        battle = battle.after(turn)
