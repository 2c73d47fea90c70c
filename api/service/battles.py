"""Played battles: opened and ended by the GM, with cards that players hand in sealed."""

from random import SystemRandom
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from api.service.callers import new_id
from api.service.declarations import speaks_for
from api.service.errors import ForbiddenError
from api.service.shelf import Change
from api.service.visit import Visit
from domain.patches import plain
from domain.reading import read, reread
from domain.refusals import ConflictError, NotFoundError, RefusedError, located
from domain.values import Json, Seq, Value, as_id
from replays import bouts
from replays.bouts import Contest
from replays.drafts import receipts
from replays.entries import Record
from replays.table import events
from replays.table.table import Battle

MAX_RUNNING = 50


class Hand(Value, frozen=True):
    """A character's plays, one a turn from the next on. `turn` guards against a late retry."""

    plays: Annotated[tuple[dict[str, Any], ...], Meta(max_length=100)]
    turn: Seq | None = None


def _contest(visit: Visit, battle: Battle) -> Contest:
    opened = battle.opened
    return Contest(visit.journal.rules_at(opened.seq), opened.lineup, opened.seq, battle.turns)


def _find(visit: Visit, battle_id: str) -> tuple[Battle, Contest]:
    """To anyone whose team is not in it, a battle does not exist."""
    if battle := visit.table.battles.get(battle_id):
        contest = _contest(visit, battle)
        if visit.caller.is_gm or contest.bout.involves(set(visit.characters)):
            return battle, contest
    raise NotFoundError.of("not_found", thing="battle")


def _running(visit: Visit, battle_id: str) -> tuple[Battle, Contest]:
    battle, contest = _find(visit, battle_id)
    if battle.ended:
        raise ConflictError.of("battle_over")
    return battle, contest


def _same_battle(change: Change, earlier: list[Record[Any]]) -> str:
    return str(earlier[0].action.id)


async def open_battle(visit: Visit, opening: object, *, lenient: bool = False) -> Json:
    visit.require_gm()

    def plan(change: Change) -> str:
        contest = Contest.open(visit.journal.present, opening, lenient=lenient)
        running = [battle for battle in visit.table.battles.values() if not battle.ended]
        if len(running) >= MAX_RUNNING:
            raise RefusedError.of("too_many", limit=MAX_RUNNING)
        # Each would start from the same HP and mana, and spend them twice.
        fighters = {
            key
            for key, held in contest.bout.document(visit.words)["fighters"].items()
            if held["row"]
        }
        for other in running:
            theirs = _contest(visit, other).bout.document(visit.words)["fighters"]
            if busy := [key for key in fighters if theirs.get(key, {}).get("row")]:
                raise ConflictError.of(
                    "in_another_battle", "/sides", character=busy[0], battle=other.opened.id
                )
        return visit.note(
            change, events.BattleOpened(new_id(), contest.opened_at, contest.lineup)
        ).action.id

    return await show(visit, await visit.write(plan, _same_battle, slow=True))


def listing(visit: Visit) -> list[Json]:
    eyes = set(visit.characters)
    return [
        {"id": key, "status": battle.status, "turns": len(battle.turns)}
        for key, battle in visit.table.battles.items()
        if visit.caller.is_gm
        or bouts.arena_of(rules := visit.journal.rules_at(battle.opened.seq))
        .bout(battle.opened.lineup, rules)
        .involves(eyes)
    ]


async def show(visit: Visit, battle_id: str) -> Json:
    sight = None if visit.caller.is_gm else await visit.sight()

    def work_out() -> Json:
        battle, contest = _find(visit, battle_id)
        if battle.ended and battle.ended.seq is not None:
            contest = bouts.from_evidence(visit.journal, battle.ended.seq)
        hands = {key: plays for key in battle.hands if (plays := battle.waiting(key))}
        summary = {
            "id": battle_id,
            "status": battle.status,
            "sealed": contest.arena.sealed,
            "turns": len(battle.turns),
        }
        if sight is None:
            log = contest.bout.document(visit.journal.present.speaking(visit.words))
            return summary | log | {"hands": hands, "seq": battle.ended and battle.ended.seq}
        own = sight.viewer.characters
        known = {key: sight.character(key) for key in sight.replay.state.characters}
        log = contest.bout.document(sight.words, None if sight.viewer.revealed else own, known)
        return summary | log | {"hands": {key: plays for key, plays in hands.items() if key in own}}

    return await visit.work(work_out)


async def show_recorded(visit: Visit, seq: int) -> Json:
    """The log of the battle that an entry carries as evidence, even in an imported campaign."""
    visit.require_gm()
    contest = await visit.work(lambda: bouts.from_evidence(visit.journal, seq))
    return contest.bout.document(visit.journal.present.speaking(visit.words))


def _partners_plays(battle: Battle, contest: Contest, character: str) -> list[Any]:
    waiting = (battle.waiting(key) for key in contest.bout.team(character) - {character})
    return [reread(plays[0], contest.arena.play_type) for plays in waiting if plays]


def _own(visit: Visit, battle_id: str, character: str) -> tuple[Battle, Contest]:
    battle, contest = _running(visit, battle_id)
    if not (visit.caller.is_gm or character in speaks_for(visit)):
        raise ForbiddenError.of("not_your_character")
    if not contest.arena.sealed:
        raise ConflictError.of("gm_states_rolls")
    return battle, contest


async def options(visit: Visit, battle_id: str, character: str) -> Json:
    def work_out() -> Json:
        battle, contest = _own(visit, battle_id, key := as_id(character))
        return {"turn": battle.next_turn} | contest.bout.options(
            key, _partners_plays(battle, contest, key)
        )

    return await visit.work(work_out)


async def hand_in(
    visit: Visit, battle_id: str, character: str, hand: Hand, *, lenient: bool = False
) -> Json:
    """Replaces the waiting plays. The first is checked now, and the others in their turn."""
    character = as_id(character)

    def read_plays() -> list[Any]:
        kind, plays = _own(visit, battle_id, character)[1].arena.play_type, []
        for n, play in enumerate(hand.plays):
            with located(f"/plays/{n}"):
                plays.append(read(play | {"actor": character}, kind, lenient=lenient))
        return plays

    plays = await visit.work(read_plays)  # before the lock, which everyone else is waiting for

    def plan(change: Change) -> Json:
        battle, contest = _own(visit, battle_id, character)
        if hand.turn not in (None, battle.next_turn):
            raise ConflictError.of("turn_passed", "/turn", turn=battle.next_turn)
        contest.bout.check([*plays[:1], *_partners_plays(battle, contest, character)])
        contest.bout.check_hand(plays)
        sealed = events.CardsSealed(battle_id, character, battle.next_turn, tuple(plain(plays)))
        if battle.after(sealed).hands[character] != battle.hands.get(character, {}):
            visit.note(change, sealed)
        return {"turn": battle.next_turn, "plays": sealed.plays}

    return await visit.change(plan, slow=True)


async def play_turn(visit: Visit, battle_id: str, data: object, *, lenient: bool = False) -> Json:
    """Plays the sealed cards, and the GM's own plays for anyone in their place."""
    visit.require_gm()

    def plan(change: Change) -> str:
        battle, contest = _running(visit, battle_id)
        turn: Any = read(data, contest.arena.turn_type, lenient=lenient)
        stated = {play.actor for play in turn.plays}
        waiting = (battle.waiting(key) for key in battle.hands if key not in stated)
        sealed = [reread(plays[0], contest.arena.play_type) for plays in waiting if plays]
        turn = replace(turn, plays=(*turn.plays, *(p for p in sealed if contest.bout.may_play(p))))
        return visit.note(
            change, events.TurnPlayed(battle_id, contest.play(turn, SystemRandom()))
        ).action.id

    return await show(visit, await visit.write(plan, _same_battle, slow=True))


async def take_back(visit: Visit, battle_id: str, number: int) -> None:
    """Only the last turn, named by its number, so that a retry takes back no second one."""
    visit.require_gm()

    def plan(change: Change) -> None:
        battle, _ = _running(visit, battle_id)
        if not number or number != len(battle.turns):
            raise ConflictError.of("not_last_turn", turn=len(battle.turns))
        visit.note(change, events.TurnTakenBack(battle_id))

    await visit.change(plan, slow=True)


async def end(visit: Visit, battle_id: str, closing: object, *, lenient: bool = False) -> Json:
    """Posts the battle's one action, in the same transaction that ends it."""
    visit.require_gm()
    words = visit.journal.present.speaking(visit.words)

    def plan(change: Change) -> Json:
        _, contest = _running(visit, battle_id)
        receipt = visit.draft(change).add(contest.close(closing, lenient=lenient))
        visit.note(change, events.BattleEnded(battle_id, receipt.record.seq))
        return receipt.document(words)

    def again(change: Change, earlier: list[Record[Any]]) -> Json:
        return receipts(visit.journal, earlier[:1])[0].document(words)

    return await visit.write(plan, again, slow=True)


async def abandon(visit: Visit, battle_id: str) -> None:
    visit.require_gm()

    def plan(change: Change) -> None:
        _running(visit, battle_id)
        visit.note(change, events.BattleEnded(battle_id))

    await visit.change(plan, slow=True)
