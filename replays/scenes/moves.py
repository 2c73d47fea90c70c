"""Making a move: it is judged at the open table, and recorded with the steps that follow."""

from typing import Any

from msgspec.structs import replace

from domain.actions import Action, Publish
from domain.moves import Move
from domain.refusals import ConflictError, LedgerError, RefusedError
from projections.engine.live import LivePlay
from replays.journal.decoding import one_of
from replays.journal.drafts import Draft
from replays.scenes.open_table import MOVE, OpenTable, is_move

MAX_SHEET_CHANGES = 100  # by one character's player in one scene


def move_type(live: LivePlay) -> Any:
    return one_of([*live.moves, *live.rulings])


def make(table: OpenTable, draft: Draft, move: Move | Action, *, by_gm: bool) -> None:
    """Adds it to the draft and to the table. Once its dice are rolled, a player's move stands."""
    if by_gm:
        _make_as_gm(table, draft, move)
    else:
        action = _judged(table, move)
        _check_room(table, action)
        if not _record(table, draft, action):
            raise ConflictError.of("waits_for_gm")
    if by_gm or _is_played(table, draft.last.action):
        while (due := table.due()) and not _objected_to(table, due) and _record(table, draft, due):
            pass


def publish(table: OpenTable, draft: Draft) -> None:
    """Feeds and webhooks tell only what is published, and a publication takes everything along."""
    if table.live.publishes(table.state) and not table.has_unpublished:
        draft.add(Publish())


def _is_played(table: OpenTable, action: Action) -> bool:
    return isinstance(action, table.live.played)


def _objected_to(table: OpenTable, step: Action) -> bool:
    return bool(table.refusals(step, step.actors[0]))


def _judged(table: OpenTable, move: Move | Action) -> Action:
    action = table.live.action_for(table, move) if isinstance(move, Move) else move
    if isinstance(move, Move) and action == table.due() and _objected_to(table, action):
        # A step may be another's, or about several, so its refusals are for the GM alone.
        raise ConflictError.of("waits_for_gm")
    if refusals := table.refusals(action, action.actors[0]):
        raise RefusedError(*refusals)
    return action


def _check_room(table: OpenTable, action: Action) -> None:
    if _is_played(table, action):
        return
    own = (o.action for o in table.outcomes if o.action.actors == action.actors)
    if sum(is_move(each) and not _is_played(table, each) for each in own) >= MAX_SHEET_CHANGES:
        raise RefusedError.of("too_many_changes", limit=MAX_SHEET_CHANGES)


def _record(table: OpenTable, draft: Draft, action: Action) -> bool:
    """Whether it could be. A rule that it breaks only by something hidden is waived."""
    if _is_played(table, action) and not table.agrees_with(draft.fold):
        return False
    refusals = draft.fold.check(action)
    if not all(refusal.waivable for refusal in refusals):
        return False
    broken = tuple(dict.fromkeys(refusal.rule for refusal in refusals if refusal.rule))
    table.play(draft.add(replace(action, declaration=MOVE, waive=broken)).record)
    return True


def _make_as_gm(table: OpenTable, draft: Draft, move: Move | Action) -> None:
    """Nothing is hidden from the GM, who is told where the table lags behind the journal."""
    lags = ConflictError.of("publish_first")
    try:
        action = _judged(table, move)
    except LedgerError:
        if table.has_unpublished:
            _judged(OpenTable(draft.start), move)  # raises, unless a publication would help
            raise lags from None
        raise
    is_played = _is_played(table, action)
    if is_played and not table.agrees_with(draft.fold):
        raise lags
    table.play(draft.add(replace(action, declaration=MOVE)).record)
    if is_played and not table.agrees_with(draft.fold):
        raise lags
