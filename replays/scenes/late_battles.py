"""A battle belongs to the scene in which it was opened, however much later it is ended.

Its action is then inserted at that scene's end. So all that rests on the scene (daylight, spells,
whereabouts, upkeep, house rules) comes out as if it had been ended in time.
"""

from msgspec.structs import replace

from domain.actions import Action
from domain.corrections import Insert, OnConflict
from domain.refusals import LedgerError
from replays.journal.drafts import Draft
from replays.journal.journal import Journal
from replays.journal.receipts import Receipt
from replays.journal.replay import Replay


def scene_number(journal: Journal, opened_at: int, known: Replay | None = None) -> int:
    """As scenes are counted at present, or by a reader who knows less."""
    known = known or journal.present
    number, position = known.state.scene, journal.history(known.seq).position
    while number and position(known.scene_start(number).seq) > opened_at:
        number -= 1
    return number


def its_scene(journal: Journal, opened_at: int) -> Replay:
    """The campaign where the battle's action would go."""
    return journal.at_scene(scene_number(journal, opened_at), corrected=True)


def _last_of(journal: Journal, scene: int) -> int:
    """What is inserted goes after earlier inserts there, and one may be the next scene's start."""
    present = journal.present
    position = journal.history(present.seq).position
    end, seqs = position(present.scene_start(scene + 1).seq), [o.seq for o in present.scene(scene)]
    return next((seq for seq in reversed(seqs) if position(seq) < end), 0)


def record(
    journal: Journal,
    draft: Draft,
    scene: int,
    battle: Action,
    reason: str,
    on_conflict: OnConflict | None = None,
) -> Receipt:
    """By default, what has been played since stands as far as it can."""
    if scene == journal.present.state.scene:
        return draft.add(battle)
    after = _last_of(journal, scene)
    try:
        return draft.add(Insert(after, battle, reason=reason, on_conflict=on_conflict or "keep"))
    except LedgerError as error:
        error.refusals = tuple(
            replace(each, pointer=each.pointer.removeprefix("/action")) for each in error.refusals
        )
        raise
