"""A battle's turns: handing cards in, playing them, and taking a turn back."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from random import SystemRandom
from typing import Annotated, Any

from msgspec import Meta

from api.service.access import Access, GmAccess
from api.service.battles.answers import PlayedBattleView, SealedHand
from api.service.battles.reading import find, find_running, show
from api.service.errors import ForbiddenError
from api.service.storage.writer import Change
from domain.input.reading import Loose, read
from domain.refusals import ConflictError, located
from domain.values import Json, Seq, Value, as_id
from domain.wording import Words
from projections.engine.battle_log import Options
from projections.engine.offers import Repertoire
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


async def repertoires(access: Access, battle_id: str, words: Words) -> dict[str, Repertoire]:
    """Of everyone in the battle whom the caller plays, unless its team has fled."""

    def work_out() -> dict[str, Repertoire]:
        battle, played = find(access, battle_id)
        calculator, there = played.calculator, played.calculator.present()
        everyone = (key for each in there for key in (each, *calculator.team(each)))
        return {
            key: calculator.repertoire(key, words)
            for key in dict.fromkeys(() if battle.ended else everyone)
            if access.caller.is_gm or key in access.characters
            if not calculator.turns_seen({key})[1]
        }

    return await access.work(work_out)


def _read_hand(access: Access, battle_id: str, character: str, plays: Sequence[Json]) -> list[Any]:
    kind, hand = _own(access, battle_id, character)[1].system.play_type, []
    for n, play in enumerate(plays):
        with located(f"/plays/{n}"):
            hand.append(read(Loose.like(play, play | {"actor": character}), kind))
    return hand


async def hand_in(access: Access, battle_id: str, character: str, hand: Hand) -> SealedHand:
    """Replaces the waiting plays."""
    character = as_id(character)
    # Before the lock, which everyone else is waiting for.
    plays = await access.work(partial(_read_hand, access, battle_id, character, hand.plays))

    def plan(change: Change) -> SealedHand:
        battle, played = _own(access, battle_id, character)
        check_turn(hand.turn, battle.next_turn)
        sealed = battle.seal(played, character, plays)
        turns = take_step(access, change, battle, sealed, played) if battle.is_new(sealed) else 0
        if not access.caller.is_gm and (last := played.calculator.turns_seen({character})[1]):
            turns = min(turns, last - sealed.turn + 1)  # it has fled, and sees no more
        return SealedHand(sealed.turn, sealed.plays, turns)

    return await access.write(plan, slow=True)


async def hand_in_together(
    access: Access, battle_id: str, hands: Mapping[str, Hand], then: object = None
) -> None:
    """All or none, and no turn plays by itself between them. A refusal points into `hands`.

    `then` is a turn that the GM plays at once, which nobody may still be awaited for.
    """
    plays = {}
    for key, hand in hands.items():
        with located(f"/{key}"):
            plays[key] = await access.work(partial(_read_hand, access, battle_id, key, hand.plays))

    def plan(change: Change) -> None:
        battle, played = find_running(access, battle_id)
        for key, hand in hands.items():
            _own(access, battle_id, key)
            check_turn(hand.turn, battle.next_turn)
        steps: list[events.BattleStep] = [*battle.seal_together(played, plays)]
        if then is not None:
            access.as_gm()
            ready, turn = (
                reduce(RunningBattle.after, steps, battle),
                read(then, played.system.turn_type),
            )
            steps.append(auto_play.confirmed(ready, played, turn, SystemRandom()))
        for step in steps[:-1]:
            battle = battle.after(access.note(change, step).action)
        if steps:
            take_step(access, change, battle, steps[-1], played)

    await access.write(plan, lambda change, earlier: None, slow=True)


async def play_turn(access: GmAccess, battle_id: str, data: object) -> PlayedBattleView:
    """Plays the sealed cards, and the GM's own plays for anyone in their place."""

    def plan(change: Change) -> str:
        battle, played = find_running(access, battle_id)
        turn = battle.play(played, read(data, played.system.turn_type), SystemRandom())
        take_step(access, change, battle, turn, played)
        return battle_id

    return await show(access, await access.write(plan, same_battle, slow=True))


def taken_back(access: GmAccess, battle_id: str) -> dict[str, list[Json]]:
    """Each character's play in the next turn as it was played before, if it was."""
    battle = access.administration.battles[battle_id]
    then = battle.taken_back.get(battle.next_turn)
    return {key: [play] for key, play in then.shown.items()} if then else {}


async def take_back(access: GmAccess, battle_id: str, number: int) -> None:
    """Only the last turn, named by its number, so that a retry takes back no second one."""

    def plan(change: Change) -> None:
        battle, _ = find_running(access, battle_id)
        if not number or number != len(battle.turns):
            raise ConflictError.of("not_last_turn", turn=len(battle.turns))
        access.note(change, events.TurnTakenBack(battle_id))

    await access.write(plan, slow=True)
