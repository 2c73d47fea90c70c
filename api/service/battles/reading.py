"""A played battle as each caller may see it."""

from typing import NamedTuple

from msgspec.structs import asdict, replace

from api.service.access import Access, GmAccess
from api.service.battles.answers import (
    BattleSummary,
    BattleText,
    ChangedPlay,
    PlayedBattleView,
    StallView,
)
from api.texts import battles as texts
from api.texts.reports import Layout
from domain.refusals import ConflictError, NotFoundError
from domain.values import Seq
from domain.wording import Words
from projections.engine.battle_log import BattleLog
from projections.views import documents
from replays.queries.perspective import Perspective
from replays.scenes import auto_play, late_battles
from replays.scenes.battle_logs import seen_log
from replays.scenes.battles import PlayedBattle, from_evidence
from replays.scenes.hands import RunningBattle


def find(access: Access, battle_id: str) -> tuple[RunningBattle, PlayedBattle]:
    """To anyone whose team is not in it, a battle does not exist."""
    if battle := access.administration.battles.get(battle_id):
        played = battle.played(access.journal)
        if access.caller.is_gm or played.calculator.involves(set(access.characters)):
            return battle, played
    raise NotFoundError.of("not_found", thing="battle")


def find_running(access: Access, battle_id: str) -> tuple[RunningBattle, PlayedBattle]:
    battle, played = find(access, battle_id)
    if battle.ended:
        raise ConflictError.of("battle_over")
    return battle, played


def turns_seen(access: Access, battle: RunningBattle, played: PlayedBattle) -> range:
    """With the next one, unless the caller's team has fled."""
    if access.caller.is_gm:
        return range(1, battle.next_turn + 1)
    first, last = played.calculator.turns_seen(set(access.characters))
    return range(first, (last or battle.next_turn) + 1)


def _turns(battle: RunningBattle, seen: range) -> int:
    return min(len(battle.turns), seen.stop - 1)


class Waiting(NamedTuple):
    awaited: list[str]
    stalls: list[auto_play.Stall]


def waiting(access: Access, battle: RunningBattle, played: PlayedBattle) -> Waiting:
    """A player is told only of its own team: that another has handed in is sealed too."""
    calculator, is_gm = played.calculator, access.caller.is_gm
    here = battle.next_turn in turns_seen(access, battle, played)
    if battle.ended or not (played.system.sealed and here):
        return Waiting([], [])
    own = [key for key in access.characters if calculator.involves({key})]
    team = {member for key in own for member in calculator.team(key)}
    stalls = auto_play.team_stalls(battle, played, battle.hands if is_gm else own)
    stalled = (stall.character for stall in stalls if stall.character)
    everyone = dict.fromkeys([*auto_play.missing(battle, played), *stalled])
    if is_gm and not (everyone or calculator.decided):
        stalls += filter(None, [auto_play.clash_of_teams(battle, access.journal)])
    return Waiting([key for key in everyone if is_gm or key in team], stalls)


def _own(access: Access) -> list[tuple[str, RunningBattle]]:
    return [
        (key, battle)
        for key, battle in list(access.administration.battles.items())
        if access.caller.is_gm or battle.involves(access.journal, set(access.characters))
    ]


async def listing(access: Access) -> list[BattleSummary]:
    def summary(key: str, battle: RunningBattle) -> BattleSummary:
        if battle.ended and access.caller.is_gm:  # which spares playing it again
            return BattleSummary(key, battle.status, len(battle.turns), [])
        played = battle.played(access.journal)
        turns = _turns(battle, turns_seen(access, battle, played))
        return BattleSummary(key, battle.status, turns, waiting(access, battle, played).awaited)

    return await access.work(lambda: [summary(key, battle) for key, battle in _own(access)])


def words_in_battle(access: Access, seen: Perspective | None) -> Words:
    """Whoever stands in a battle is called by its name, though its sheet is not published yet."""
    now = access.journal.present.speaking(access.words)
    if seen is None:
        return now
    return now.knowing({**now.names, **seen.words.names}, {**now.terms, **seen.words.terms})


def _view(access: Access, battle_id: str, seen: Perspective | None) -> PlayedBattleView:
    (battle, played), words = find(access, battle_id), words_in_battle(access, seen)
    turns, (awaited, stalls) = turns_seen(access, battle, played), waiting(access, battle, played)
    if battle.ended and battle.ended.seq is not None:
        played = from_evidence(access.journal, battle.ended.seq)
    log = (
        seen_log(played, seen.replay, seen.viewer, words) if seen else played.calculator.log(words)
    )
    readable = (key for key in battle.hands if seen is None or key in seen.viewer.characters)
    here = battle.next_turn in turns
    view = PlayedBattleView(
        **asdict(log),
        id=battle_id,
        status=battle.status,
        turns=_turns(battle, turns),
        sealed=played.system.sealed,
        hands={key: plays for key in readable if here and (plays := battle.waiting(key))},
        auto_play=battle.auto_play,
        on_hold=battle.on_hold and here,
        awaited=awaited,
        stalls=[StallView(s.character, documents.refusal(s.refusal, words)) for s in stalls],
    )
    if seen:
        return replace(view, taken_back=sorted(filter(turns.__contains__, battle.taken_back)))
    changed = [ChangedPlay(*change) for change in battle.changed_plays()]
    return replace(view, changed_plays=changed, seq=battle.ended.seq if battle.ended else None)


async def _perspective(access: Access) -> Perspective | None:
    return None if access.caller.is_gm else await access.perspective()


async def show(access: Access, battle_id: str) -> PlayedBattleView:
    seen = await _perspective(access)
    return await access.work(lambda: _view(access, battle_id, seen))


class Told(NamedTuple):
    """A battle with what its reader needs to name it and everyone in it."""

    view: PlayedBattleView
    scene: int
    words: Words


def _told(access: Access, battle_id: str, seen: Perspective | None) -> Told:
    view, opened = _view(access, battle_id, seen), access.administration.battles[battle_id].opened
    scene = late_battles.scene_number(access.journal, opened.seq, seen.replay if seen else None)
    return Told(view, scene, words_in_battle(access, seen))


async def told(access: Access, battle_id: str) -> Told:
    seen = await _perspective(access)
    return await access.work(lambda: _told(access, battle_id, seen))


async def all_told(access: Access, *, running: bool) -> list[Told]:
    """Those that are running, or those that are over."""
    seen = await _perspective(access)
    return await access.work(
        lambda: [_told(access, key, seen) for key, b in _own(access) if running != bool(b.ended)]
    )


class Turns(Layout, frozen=True):
    from_turn: Seq = 0


async def text(access: Access, battle_id: str, layout: Turns) -> BattleText:
    seen = await _perspective(access)

    def work_out() -> BattleText:
        view, words = _view(access, battle_id, seen), words_in_battle(access, seen)
        view = replace(view, log=[turn for turn in view.log if turn.turn >= layout.from_turn])
        lines = texts.page(view, view.taken_back or (), words)
        return BattleText(layout.format, layout.parts(lines))

    return await access.work(work_out)


async def show_recorded(access: GmAccess, seq: int) -> BattleLog:
    """The log of the battle that an entry carries as evidence, even in an imported campaign."""
    played = await access.work(lambda: from_evidence(access.journal, seq))
    return played.calculator.log(access.journal.present.speaking(access.words))
