"""A battle's turns: handing cards in, playing them, and taking a turn back."""

from random import SystemRandom
from typing import Annotated, Any

from msgspec import Meta

from api.service.access import Access, GmAccess
from api.service.battles.answers import PlayedBattleView, SealedHand
from api.service.battles.reading import find_running, show
from api.service.errors import ForbiddenError
from api.service.storage.writer import Change
from domain.input.reading import Loose, read
from domain.refusals import ConflictError, located
from domain.values import Seq, Value, as_id
from projections.engine.battle_log import Options
from replays.journal.entries import Record
from replays.scenes import auto_play
from replays.scenes import battle_events as events
from replays.scenes.battles import PlayedBattle, check_turn
from replays.scenes.hands import RunningBattle


class Hand(Value, frozen=True):
    """A character's plays, one a turn from the next on. `turn` guards against a late retry."""

    plays: Annotated[tuple[dict[str, Any], ...], Meta(max_length=100)]
    turn: Seq | None = None


def same_battle(change: Change, earlier: list[Record[Any]]) -> str:
    return str(earlier[0].action.id)


def take_step(
    access: Access,
    change: Change,
    battle: RunningBattle,
    step: events.BattleStep,
    played: PlayedBattle | None = None,
) -> int:
    """Stores a step, and then each turn that plays by itself. Returns how many those are.

    `played` is the battle after the step, where that is at hand.
    """
    access.note(change, step)
    if not (battle := battle.after(step)).auto_play:
        return 0
    turns = auto_play.turns(battle, played or battle.played(access.journal), SystemRandom())
    return len([access.note(change, turn) for turn in turns])


def _own(access: Access, battle_id: str, character: str) -> tuple[RunningBattle, PlayedBattle]:
    battle, played = find_running(access, battle_id)
    if not (access.caller.is_gm or character in access.speaks_for()):
        raise ForbiddenError.of("not_your_character")
    if not played.system.sealed:
        raise ConflictError.of("gm_states_rolls")
    eyes = {character} if played.calculator.involves({character}) else set(access.characters)
    if played.calculator.turns_seen(eyes)[1]:  # any other answer would tell how it goes on
        raise ConflictError.of("has_fled", character=character)
    return battle, played


async def options(access: Access, battle_id: str, character: str) -> Options:
    def work_out() -> Options:
        battle, played = _own(access, battle_id, key := as_id(character))
        return battle.options(played, key)

    return await access.work(work_out)


async def hand_in(access: Access, battle_id: str, character: str, hand: Hand) -> SealedHand:
    """Replaces the waiting plays."""
    character = as_id(character)

    def read_plays() -> list[Any]:
        kind, plays = _own(access, battle_id, character)[1].system.play_type, []
        for n, play in enumerate(hand.plays):
            with located(f"/plays/{n}"):
                plays.append(read(Loose.like(play, play | {"actor": character}), kind))
        return plays

    plays = await access.work(read_plays)  # before the lock, which everyone else is waiting for

    def plan(change: Change) -> SealedHand:
        battle, played = _own(access, battle_id, character)
        check_turn(hand.turn, battle.next_turn)
        sealed = battle.seal(played, character, plays)
        is_new = battle.after(sealed).hands[character] != battle.hands.get(character, {})
        turns = take_step(access, change, battle, sealed, played) if is_new else 0
        if not access.caller.is_gm and (last := played.calculator.turns_seen({character})[1]):
            turns = min(turns, last - sealed.turn + 1)  # it has fled, and sees no more
        return SealedHand(sealed.turn, sealed.plays, turns)

    return await access.write(plan, slow=True)


async def play_turn(access: GmAccess, battle_id: str, data: object) -> PlayedBattleView:
    """Plays the sealed cards, and the GM's own plays for anyone in their place."""

    def plan(change: Change) -> str:
        battle, played = find_running(access, battle_id)
        turn = battle.play(played, read(data, played.system.turn_type), SystemRandom())
        take_step(access, change, battle, turn, played)
        return battle_id

    return await show(access, await access.write(plan, same_battle, slow=True))


async def take_back(access: GmAccess, battle_id: str, number: int) -> None:
    """Only the last turn, named by its number, so that a retry takes back no second one."""

    def plan(change: Change) -> None:
        battle, _ = find_running(access, battle_id)
        if not number or number != len(battle.turns):
            raise ConflictError.of("not_last_turn", turn=len(battle.turns))
        access.note(change, events.TurnTakenBack(battle_id))

    await access.write(plan, slow=True)
