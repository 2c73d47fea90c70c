"""A played battle's log as one viewer may read it, while it runs or from the journal."""

from contextlib import suppress
from weakref import WeakKeyDictionary

from domain.actions import Action
from domain.input.patches import plain
from domain.refusals import LedgerError
from domain.values import Json
from domain.wording import Words
from projections.engine.battle_log import BattleLog
from projections.views import viewers
from projections.views.viewers import Viewer
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.scenes.battles import PlayedBattle, fought_again

_MOST_KEPT = 32
# A scene's report asks for the same few battles once for each reader. An entry never changes.
_fought = WeakKeyDictionary[Journal, dict[int, tuple[PlayedBattle, Json] | None]]()


def seen_log(played: PlayedBattle, known: Replay, viewer: Viewer, words: Words) -> BattleLog:
    """`known` is the campaign as far as the viewer knows of it."""
    state, calculator = known.state, played.calculator
    sheets = {
        key: viewers.character(state, known.rules, viewer, key)
        for key in state.characters
        if calculator.involves({key})
    }
    return calculator.log(words, None if viewer.revealed else viewer.characters, sheets)


def recorded_log(
    journal: Journal, known: Replay, seq: int, viewer: Viewer, words: Words
) -> BattleLog | None:
    """The log of the battle that was played under that seq, for a viewer who was in it.

    None without sound evidence, or where the action no longer says what its evidence comes to.
    """
    outcome = known.outcome(seq)
    if outcome is None or outcome.skipped or (fought := _from_journal(journal, seq)) is None:
        return None
    played, facts = fought
    if facts != _facts(outcome.action) or not played.calculator.involves(viewer.characters):
        return None
    return seen_log(played, known, viewer, known.speaking(words))


def _from_journal(journal: Journal, seq: int) -> tuple[PlayedBattle, Json] | None:
    kept = _fought.setdefault(journal, {})
    with suppress(KeyError):
        return kept[seq]
    try:
        played, action = fought_again(journal, seq)
        fought = (played, _facts(action))
    except LedgerError:
        fought = None
    if len(kept) >= _MOST_KEPT:
        kept.clear()
    kept[seq] = fought
    return fought


def _facts(action: Action) -> Json:
    labels = (*Action.__struct_fields__, "evidence")
    return {field: value for field, value in plain(action).items() if field not in labels}
