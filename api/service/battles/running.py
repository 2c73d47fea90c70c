"""What a GM does to run a battle: opens it, brings fighters in, and ends it."""

from functools import partial
from hashlib import sha256
from typing import Any

from msgspec import json
from msgspec.structs import replace

from api.service.access import Access, GmAccess
from api.service.battles.answers import PlayedBattleView
from api.service.battles.reading import find_running, show
from api.service.battles.turns import same_battle, take_step
from api.service.callers import new_id
from api.service.errors import StaleError
from api.service.storage.writer import Change
from domain.actions import Action, Retire, ReviseSheet
from domain.input.reading import read
from domain.refusals import ConflictError, RefusedError
from domain.values import Value, as_id
from replays.journal.drafts import receipts
from replays.journal.entries import Record, Stamp
from replays.journal.receipts import ReceiptView
from replays.journal.replay import Replay
from replays.scenes import battle_events as events
from replays.scenes import hands, late_battles
from replays.scenes.auto_play import missing
from replays.scenes.battles import PlayedBattle

MAX_RUNNING = 50


class BattleSettings(Value, frozen=True):
    """How a running battle goes on."""

    auto_play: bool


def _running(access: GmAccess, but: str = "") -> dict[str, PlayedBattle]:
    return {
        key: battle.played(access.journal)
        for key, battle in access.administration.battles.items()
        if not battle.ended and key != but
    }


def count_running(access: Access) -> int:
    return sum(not battle.ended for battle in access.administration.battles.values())


def check_not_fighting(access: Access, action: Action) -> None:
    """A battle is fought by the sheets that it began with, and charged by those at its end."""
    if isinstance(action, Retire | ReviseSheet):
        for key, battle in access.administration.battles.items():
            if not battle.ended and battle.involves(access.journal, {action.character}):
                about = {"character": action.character, "battle": key}
                raise ConflictError.of("still_fighting", "/character", **about)


def _check_sealed(played: PlayedBattle, auto_play: bool | None) -> None:
    if auto_play and not played.system.sealed:
        raise RefusedError.of("no_hands_to_wait_for", "/auto_play")


def open_in(
    access: GmAccess, change: Change, present: Replay, opening: object, *, auto_play: bool = True
) -> str:
    """Opens a battle as part of a write, and returns its id.

    `present` may be the replay of a draft in the same change. `auto_play` holds for a battle of
    sealed cards whose opening does not say.
    """
    played = PlayedBattle.open(present, opening)
    wanted: Any = read(opening, played.system.opening_type)
    _check_sealed(played, wanted.auto_play)
    running = _running(access)
    for record in change.noted(access.administration):
        if isinstance(new := record.action, events.BattleOpened):
            running[new.id] = PlayedBattle(present.rules, new.lineup, new.seq)
    if len(running) >= MAX_RUNNING:
        raise RefusedError.of("too_many", limit=MAX_RUNNING)
    hands.check_unengaged(played, running, "/sides")
    chosen = auto_play and played.system.sealed if wanted.auto_play is None else wanted.auto_play
    opened = events.BattleOpened(new_id(), played.opened_at, played.lineup, chosen)
    return access.note(change, opened).action.id


async def open_battle(
    access: GmAccess, opening: object, *, auto_play: bool = False
) -> PlayedBattleView:
    """A client that does not ask for `auto_play` may be one that plays each turn itself."""

    def plan(change: Change) -> str:
        return open_in(access, change, access.journal.present, opening, auto_play=auto_play)

    return await show(access, await access.write(plan, same_battle, slow=True))


async def change_settings(
    access: GmAccess, battle_id: str, settings: BattleSettings
) -> PlayedBattleView:
    def plan(change: Change) -> None:
        battle, played = find_running(access, battle_id)
        _check_sealed(played, settings.auto_play)
        if settings.auto_play != battle.auto_play:
            step = events.AutoPlaySet(battle_id, settings.auto_play)
            take_step(access, change, battle, step, played)

    await access.write(plan, slow=True)
    return await show(access, battle_id)


async def join(access: GmAccess, battle_id: str, joining: object) -> PlayedBattleView:
    """They are in it from the next turn on."""

    def plan(change: Change) -> str:
        battle, played = find_running(access, battle_id)
        lineup = played.join(late_battles.its_scene(access.journal, battle.opened.seq), joining)
        hands.check_unengaged(played, _running(access, but=battle_id), "")
        take_step(access, change, battle, events.FightersJoined(battle_id, lineup), played)
        return battle_id

    return await show(access, await access.write(plan, same_battle, slow=True))


async def take_joining_back(access: GmAccess, battle_id: str, character: str) -> None:
    """Only the last, before any turn, and named by one of them, so that a retry does no harm."""

    def plan(change: Change) -> None:
        battle, played = find_running(access, battle_id)
        before = battle.after(step := events.JoiningTakenBack(battle_id))
        is_fresh = battle.arrivals and battle.arrivals[-1].after == len(battle.turns)
        earlier = (before.played(access.journal) if is_fresh else played).calculator.present()
        if as_id(character) not in set(played.calculator.present()).difference(earlier):
            raise ConflictError.of("not_last_to_join", character=character)
        take_step(access, change, battle, step)

    await access.write(plan, slow=True)


def version(access: GmAccess, battle_id: str) -> str:
    """It changes with all that the battle's end rests on."""
    battle = access.administration.battles[battle_id]
    basis = access.journal.present.seq, battle.turns, battle.arrivals, [*battle.hands.items()]
    return sha256(json.encode(basis)).hexdigest()


async def end(
    access: GmAccess,
    battle_id: str,
    closing: object,
    *,
    dry_run: bool = False,
    previewed: str | None = None,
) -> ReceiptView:
    """Posts the battle's one action, in the same transaction that ends it.

    `previewed` is the `version` that it must still be at.
    """
    words = access.journal.present.speaking(access.words)

    def plan(change: Change) -> ReceiptView:
        battle, played = find_running(access, battle_id)
        if previewed not in (None, version(access, battle_id)):
            raise StaleError.of("battle_went_on")
        wanted: Any = read(closing, played.system.closing_type)
        cautions = [words.say(key, **params) for key, params in played.calculator.vet(wanted)]
        if (
            played.system.sealed
            and played.calculator.decided
            and (masters := missing(battle, played))
        ):
            cautions.append(words.warning(("may_still_retreat", {"masters": masters})))
        battle.hear_last_words(played)
        scene = late_battles.scene_number(access.journal, battle.opened.seq)
        reason = words.say("battle.ended_late", scene=scene)
        draft, action = access.draft(change), played.close(closing)
        receipt = late_battles.record(
            access.journal, draft, scene, action, reason, wanted.on_conflict
        )
        access.note(change, events.BattleEnded(battle_id, receipt.record.seq))
        view = receipt.view(words)
        return replace(view, warnings=view.warnings + cautions)

    def again(change: Change, earlier: list[Record[Any]]) -> ReceiptView:
        return receipts(access.journal, earlier[:1])[0].view(words)

    if dry_run:
        view = await access.work(partial(plan, Change(Stamp(access.caller.name))))
        return replace(view, hash=None, dry_run=True)
    return await access.write(plan, again, slow=True)


async def as_it_would_end(access: GmAccess, battle_id: str, closing: object) -> Action:
    def close() -> Action:
        battle, played = find_running(access, battle_id)
        battle.hear_last_words(played)
        return played.close(closing)

    return await access.work(close)


async def abandon(access: GmAccess, battle_id: str) -> None:
    def plan(change: Change) -> None:
        find_running(access, battle_id)
        access.note(change, events.BattleEnded(battle_id))

    await access.write(plan, slow=True)
