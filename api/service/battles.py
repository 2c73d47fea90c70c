"""Played battles: opened and ended by the GM, with cards that players hand in sealed."""

from random import SystemRandom
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from api.service.access import Access
from api.service.callers import new_id
from api.service.errors import ForbiddenError
from api.service.orders import speaks_for
from api.service.storage import events
from api.service.storage.administration import Battle
from api.service.storage.writer import Change
from domain.input.patches import plain
from domain.input.reading import read, reread
from domain.refusals import ConflictError, NotFoundError, RefusedError, located
from domain.values import Json, Seq, Value, as_id
from replays.journal.drafts import receipts
from replays.journal.entries import Record
from replays.scenes import battles
from replays.scenes.battles import PlayedBattle

MAX_RUNNING = 50


class Hand(Value, frozen=True):
    """A character's plays, one a turn from the next on. `turn` guards against a late retry."""

    plays: Annotated[tuple[dict[str, Any], ...], Meta(max_length=100)]
    turn: Seq | None = None


def _played(access: Access, battle: Battle) -> PlayedBattle:
    opened = battle.opened
    return PlayedBattle(
        access.journal.rules_at(opened.seq), opened.lineup, opened.seq, battle.turns
    )


def _find(access: Access, battle_id: str) -> tuple[Battle, PlayedBattle]:
    """To anyone whose team is not in it, a battle does not exist."""
    if battle := access.administration.battles.get(battle_id):
        played = _played(access, battle)
        if access.caller.is_gm or played.calculator.involves(set(access.characters)):
            return battle, played
    raise NotFoundError.of("not_found", thing="battle")


def _running(access: Access, battle_id: str) -> tuple[Battle, PlayedBattle]:
    battle, played = _find(access, battle_id)
    if battle.ended:
        raise ConflictError.of("battle_over")
    return battle, played


def _same_battle(change: Change, earlier: list[Record[Any]]) -> str:
    return str(earlier[0].action.id)


async def open_battle(access: Access, opening: object, *, lenient: bool = False) -> Json:
    access.require_gm()

    def plan(change: Change) -> str:
        played = PlayedBattle.open(access.journal.present, opening, lenient=lenient)
        running = [battle for battle in access.administration.battles.values() if not battle.ended]
        if len(running) >= MAX_RUNNING:
            raise RefusedError.of("too_many", limit=MAX_RUNNING)
        # Each would start from the same HP and mana, and spend them twice.
        fighters = {
            key
            for key, held in played.calculator.document(access.words)["fighters"].items()
            if held["row"]
        }
        for other in running:
            theirs = _played(access, other).calculator.document(access.words)["fighters"]
            if busy := [key for key in fighters if theirs.get(key, {}).get("row")]:
                raise ConflictError.of(
                    "in_another_battle", "/sides", character=busy[0], battle=other.opened.id
                )
        return access.note(
            change, events.BattleOpened(new_id(), played.opened_at, played.lineup)
        ).action.id

    return await show(access, await access.write(plan, _same_battle, slow=True))


def listing(access: Access) -> list[Json]:
    eyes = set(access.characters)
    return [
        {"id": key, "status": battle.status, "turns": len(battle.turns)}
        for key, battle in access.administration.battles.items()
        if access.caller.is_gm
        or battles.battle_system_of(rules := access.journal.rules_at(battle.opened.seq))
        .calculator(battle.opened.lineup, rules)
        .involves(eyes)
    ]


async def show(access: Access, battle_id: str) -> Json:
    perspective = None if access.caller.is_gm else await access.perspective()

    def work_out() -> Json:
        battle, played = _find(access, battle_id)
        if battle.ended and battle.ended.seq is not None:
            played = battles.from_evidence(access.journal, battle.ended.seq)
        hands = {key: plays for key in battle.hands if (plays := battle.waiting(key))}
        summary = {
            "id": battle_id,
            "status": battle.status,
            "sealed": played.system.sealed,
            "turns": len(battle.turns),
        }
        if perspective is None:
            log = played.calculator.document(access.journal.present.speaking(access.words))
            return summary | log | {"hands": hands, "seq": battle.ended and battle.ended.seq}
        own = perspective.viewer.characters
        known = {key: perspective.character(key) for key in perspective.replay.state.characters}
        log = played.calculator.document(
            perspective.words, None if perspective.viewer.revealed else own, known
        )
        return summary | log | {"hands": {key: plays for key, plays in hands.items() if key in own}}

    return await access.work(work_out)


async def show_recorded(access: Access, seq: int) -> Json:
    """The log of the battle that an entry carries as evidence, even in an imported campaign."""
    access.require_gm()
    played = await access.work(lambda: battles.from_evidence(access.journal, seq))
    return played.calculator.document(access.journal.present.speaking(access.words))


def _partners_plays(battle: Battle, played: PlayedBattle, character: str) -> list[Any]:
    waiting = (battle.waiting(key) for key in played.calculator.team(character) - {character})
    return [reread(plays[0], played.system.play_type) for plays in waiting if plays]


def _own(access: Access, battle_id: str, character: str) -> tuple[Battle, PlayedBattle]:
    battle, played = _running(access, battle_id)
    if not (access.caller.is_gm or character in speaks_for(access)):
        raise ForbiddenError.of("not_your_character")
    if not played.system.sealed:
        raise ConflictError.of("gm_states_rolls")
    return battle, played


async def options(access: Access, battle_id: str, character: str) -> Json:
    def work_out() -> Json:
        battle, played = _own(access, battle_id, key := as_id(character))
        return {"turn": battle.next_turn} | played.calculator.options(
            key, _partners_plays(battle, played, key)
        )

    return await access.work(work_out)


async def hand_in(
    access: Access, battle_id: str, character: str, hand: Hand, *, lenient: bool = False
) -> Json:
    """Replaces the waiting plays. The first is checked now, and the others in their turn."""
    character = as_id(character)

    def read_plays() -> list[Any]:
        kind, plays = _own(access, battle_id, character)[1].system.play_type, []
        for n, play in enumerate(hand.plays):
            with located(f"/plays/{n}"):
                plays.append(read(play | {"actor": character}, kind, lenient=lenient))
        return plays

    plays = await access.work(read_plays)  # before the lock, which everyone else is waiting for

    def plan(change: Change) -> Json:
        battle, played = _own(access, battle_id, character)
        if hand.turn not in (None, battle.next_turn):
            raise ConflictError.of("turn_passed", "/turn", turn=battle.next_turn)
        played.calculator.check([*plays[:1], *_partners_plays(battle, played, character)])
        played.calculator.check_hand(plays)
        sealed = events.CardsSealed(battle_id, character, battle.next_turn, tuple(plain(plays)))
        if battle.after(sealed).hands[character] != battle.hands.get(character, {}):
            access.note(change, sealed)
        return {"turn": battle.next_turn, "plays": sealed.plays}

    return await access.change(plan, slow=True)


async def play_turn(access: Access, battle_id: str, data: object, *, lenient: bool = False) -> Json:
    """Plays the sealed cards, and the GM's own plays for anyone in their place."""
    access.require_gm()

    def plan(change: Change) -> str:
        battle, played = _running(access, battle_id)
        turn: Any = read(data, played.system.turn_type, lenient=lenient)
        stated = {play.actor for play in turn.plays}
        waiting = (battle.waiting(key) for key in battle.hands if key not in stated)
        sealed = [reread(plays[0], played.system.play_type) for plays in waiting if plays]
        turn = replace(
            turn, plays=(*turn.plays, *(p for p in sealed if played.calculator.may_play(p)))
        )
        return access.note(
            change, events.TurnPlayed(battle_id, played.play(turn, SystemRandom()))
        ).action.id

    return await show(access, await access.write(plan, _same_battle, slow=True))


async def take_back(access: Access, battle_id: str, number: int) -> None:
    """Only the last turn, named by its number, so that a retry takes back no second one."""
    access.require_gm()

    def plan(change: Change) -> None:
        battle, _ = _running(access, battle_id)
        if not number or number != len(battle.turns):
            raise ConflictError.of("not_last_turn", turn=len(battle.turns))
        access.note(change, events.TurnTakenBack(battle_id))

    await access.change(plan, slow=True)


async def end(access: Access, battle_id: str, closing: object, *, lenient: bool = False) -> Json:
    """Posts the battle's one action, in the same transaction that ends it."""
    access.require_gm()
    words = access.journal.present.speaking(access.words)

    def plan(change: Change) -> Json:
        _, played = _running(access, battle_id)
        receipt = access.draft(change).add(played.close(closing, lenient=lenient))
        access.note(change, events.BattleEnded(battle_id, receipt.record.seq))
        return receipt.document(words)

    def again(change: Change, earlier: list[Record[Any]]) -> Json:
        return receipts(access.journal, earlier[:1])[0].document(words)

    return await access.write(plan, again, slow=True)


async def abandon(access: Access, battle_id: str) -> None:
    access.require_gm()

    def plan(change: Change) -> None:
        _running(access, battle_id)
        access.note(change, events.BattleEnded(battle_id))

    await access.change(plan, slow=True)
