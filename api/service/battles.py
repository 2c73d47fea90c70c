"""Played battles: opened and ended by the GM, with cards that players hand in sealed."""

from collections.abc import Sequence
from random import SystemRandom
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict

from api.service.access import Access, GmAccess
from api.service.callers import new_id
from api.service.errors import ForbiddenError
from api.service.storage.writer import Change
from domain.answers import Answer
from domain.input.reading import Loose, read
from domain.refusals import ConflictError, NotFoundError, RefusedError, located
from domain.values import Json, Seq, Value, as_id
from projections.engine.battle_log import BattleLog, Options
from replays.journal.drafts import receipts
from replays.journal.entries import Record
from replays.journal.receipts import ReceiptView
from replays.journal.replay import Replay
from replays.scenes import battle_events as events
from replays.scenes import hands
from replays.scenes.battles import PlayedBattle, from_evidence
from replays.scenes.hands import RunningBattle

MAX_RUNNING = 50


class Hand(Value, frozen=True):
    """A character's plays, one a turn from the next on. `turn` guards against a late retry."""

    plays: Annotated[tuple[dict[str, Any], ...], Meta(max_length=100)]
    turn: Seq | None = None


class BattleSummary(Answer):
    """A played battle."""

    id: str
    status: Literal["running", "ended", "abandoned"]
    turns: int


class Battles(Answer):
    """The played battles that the caller's team is in."""

    battles: list[BattleSummary]


class PlayedBattleView(BattleLog, kw_only=True):
    """A battle turn by turn, with the sealed plays that the reader may see."""

    id: str
    status: Literal["running", "ended", "abandoned"]
    turns: int
    sealed: bool
    hands: dict[str, list[Json]]
    seq: int | UnsetType | None = UNSET


class SealedHand(Answer):
    """A character's plays, from that turn on."""

    turn: int
    plays: Sequence[Json]


def _find(access: Access, battle_id: str) -> tuple[RunningBattle, PlayedBattle]:
    """To anyone whose team is not in it, a battle does not exist."""
    if battle := access.administration.battles.get(battle_id):
        played = battle.played(access.journal)
        if access.caller.is_gm or played.calculator.involves(set(access.characters)):
            return battle, played
    raise NotFoundError.of("not_found", thing="battle")


def _running(access: Access, battle_id: str) -> tuple[RunningBattle, PlayedBattle]:
    battle, played = _find(access, battle_id)
    if battle.ended:
        raise ConflictError.of("battle_over")
    return battle, played


def _same_battle(change: Change, earlier: list[Record[Any]]) -> str:
    return str(earlier[0].action.id)


def open_in(access: GmAccess, change: Change, present: Replay, opening: object) -> str:
    """Opens a battle that plays by itself, as part of a write, and returns its id.

    `present` may be the replay of a draft in the same change.
    """
    return _open(access, change, present, opening, auto_play=True)


def _open(
    access: GmAccess, change: Change, present: Replay, opening: object, *, auto_play: bool
) -> str:
    played = PlayedBattle.open(present, opening)
    running = {
        key: battle.played(access.journal)
        for key, battle in access.administration.battles.items()
        if not battle.ended
    }
    for record in change.noted(access.administration):
        if isinstance(new := record.action, events.BattleOpened):
            running[new.id] = PlayedBattle(present.rules, new.lineup, new.seq)
    if len(running) >= MAX_RUNNING:
        raise RefusedError.of("too_many", limit=MAX_RUNNING)
    hands.check_unengaged(played, running)
    opened = events.BattleOpened(new_id(), played.opened_at, played.lineup, auto_play)
    return access.note(change, opened).action.id


async def open_battle(access: GmAccess, opening: object) -> PlayedBattleView:

    def plan(change: Change) -> str:
        return _open(access, change, access.journal.present, opening, auto_play=False)

    return await show(access, await access.write(plan, _same_battle, slow=True))


async def listing(access: Access) -> list[BattleSummary]:
    def work_out() -> list[BattleSummary]:
        return [
            BattleSummary(key, battle.status, len(battle.turns))
            for key, battle in list(access.administration.battles.items())
            if access.caller.is_gm or battle.involves(access.journal, set(access.characters))
        ]

    return await access.work(work_out)


async def show(access: Access, battle_id: str) -> PlayedBattleView:
    seen = None if access.caller.is_gm else await access.perspective()

    def work_out() -> PlayedBattleView:
        battle, played = _find(access, battle_id)
        if battle.ended and battle.ended.seq is not None:
            played = from_evidence(access.journal, battle.ended.seq)
        if seen is None:
            log = played.calculator.log(access.journal.present.speaking(access.words))
        else:
            known = {key: seen.character(key) for key in seen.replay.state.characters}
            eyes = None if seen.viewer.revealed else seen.viewer.characters
            log = played.calculator.log(seen.words, eyes, known)
        readable = (key for key in battle.hands if seen is None or key in seen.viewer.characters)
        return PlayedBattleView(
            **asdict(log),
            id=battle_id,
            status=battle.status,
            turns=len(battle.turns),
            sealed=played.system.sealed,
            hands={key: plays for key in readable if (plays := battle.waiting(key))},
            seq=UNSET if seen else battle.ended.seq if battle.ended else None,
        )

    return await access.work(work_out)


async def show_recorded(access: GmAccess, seq: int) -> BattleLog:
    """The log of the battle that an entry carries as evidence, even in an imported campaign."""
    played = await access.work(lambda: from_evidence(access.journal, seq))
    return played.calculator.log(access.journal.present.speaking(access.words))


def _own(access: Access, battle_id: str, character: str) -> tuple[RunningBattle, PlayedBattle]:
    battle, played = _running(access, battle_id)
    if not (access.caller.is_gm or character in access.speaks_for()):
        raise ForbiddenError.of("not_your_character")
    if not played.system.sealed:
        raise ConflictError.of("gm_states_rolls")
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
        if hand.turn not in (None, battle.next_turn):
            raise ConflictError.of("turn_passed", "/turn", turn=battle.next_turn)
        sealed = battle.seal(played, character, plays)
        if battle.after(sealed).hands[character] != battle.hands.get(character, {}):
            access.note(change, sealed)
        return SealedHand(sealed.turn, sealed.plays)

    return await access.write(plan, slow=True)


async def play_turn(access: GmAccess, battle_id: str, data: object) -> PlayedBattleView:
    """Plays the sealed cards, and the GM's own plays for anyone in their place."""

    def plan(change: Change) -> str:
        battle, played = _running(access, battle_id)
        turn = battle.play(played, read(data, played.system.turn_type), SystemRandom())
        return access.note(change, turn).action.id

    return await show(access, await access.write(plan, _same_battle, slow=True))


async def take_back(access: GmAccess, battle_id: str, number: int) -> None:
    """Only the last turn, named by its number, so that a retry takes back no second one."""

    def plan(change: Change) -> None:
        battle, _ = _running(access, battle_id)
        if not number or number != len(battle.turns):
            raise ConflictError.of("not_last_turn", turn=len(battle.turns))
        access.note(change, events.TurnTakenBack(battle_id))

    await access.write(plan, slow=True)


async def end(access: GmAccess, battle_id: str, closing: object) -> ReceiptView:
    """Posts the battle's one action, in the same transaction that ends it."""
    words = access.journal.present.speaking(access.words)

    def plan(change: Change) -> ReceiptView:
        _, played = _running(access, battle_id)
        receipt = access.draft(change).add(played.close(closing))
        access.note(change, events.BattleEnded(battle_id, receipt.record.seq))
        return receipt.view(words)

    def again(change: Change, earlier: list[Record[Any]]) -> ReceiptView:
        return receipts(access.journal, earlier[:1])[0].view(words)

    return await access.write(plan, again, slow=True)


async def abandon(access: GmAccess, battle_id: str) -> None:

    def plan(change: Change) -> None:
        _running(access, battle_id)
        access.note(change, events.BattleEnded(battle_id))

    await access.write(plan, slow=True)
