"""The journal as the players know it: as it stood at its last publication."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from domain.corrections import Insert
from domain.wording import Words
from projections.engine.outcome import Outcome
from projections.views import documents, viewers
from projections.views.viewers import Viewer
from replays.corrections.differences import pairs
from replays.journal.journal import Journal
from replays.journal.replay import Replay

EVERYONE = ""
"""Stands for the public, among the characters whose view changed."""

_FRAME = ("action", "scene", "partners", "skipped")


def at_hand(journal: Journal) -> Replay | None:
    """The last publication, if it can be had without a replay."""
    replay = journal.last_published
    return replay if replay.seq == journal.publications[-1] else None


def published(journal: Journal) -> Replay:
    with journal.working:
        if (replay := at_hand(journal)) is None:
            replay = journal.last_published = journal.at(journal.publications[-1])
        return replay


def is_settled(journal: Journal) -> bool:
    """Whether `rewritten` can answer for every publication without a replay."""
    return len(journal.rewritten) == len(journal.correcting)


def rewritten(journal: Journal, publication: int) -> frozenset[str]:
    """Whose past the corrections that it brought have changed. Worked out only when asked."""
    if (previous := journal.correcting.get(publication)) is None:
        return frozenset()
    if publication not in journal.rewritten:
        with journal.working:
            if publication not in journal.rewritten:
                pair = journal.at(previous), journal.corrected(previous, as_of=publication)
                journal.rewritten[publication] = frozenset(_whose_past_changed(*pair))
    return journal.rewritten[publication]


def is_late_battle(written: object) -> bool:
    """One that outlasted its scene is inserted there, though nobody made a mistake."""
    return isinstance(written, Insert) and getattr(written.action, "evidence", None) is not None


def corrected(journal: Journal, publication: int) -> frozenset[str]:
    """Who is to be told that the GM has corrected something."""
    if (previous := journal.correcting.get(publication)) is None:
        return frozenset()
    brought = (r.action for r in journal.corrections if previous < r.seq <= publication)
    return frozenset() if all(map(is_late_battle, brought)) else rewritten(journal, publication)


def _whose_past_changed(then: Replay, now: Replay) -> Iterator[str]:
    changed = [(old, new) for _, old, new in pairs(then, now) if not _same(old, new)]
    cast, moved = list(then.state.characters | now.state.characters), _moved(then, now)
    for character in (EVERYONE, *cast):
        characters = frozenset({character} - {EVERYONE})
        before, after = (Viewer(characters, replay.state.revealed) for replay in (then, now))
        subjects = cast if character in moved else moved
        if any(_seen_to_differ(old, new, before, after) for old, new in changed) or (
            _present(then, before, subjects) != _present(now, after, subjects)
        ):
            yield character


def _moved(then: Replay, now: Replay) -> list[str]:
    """Those who may look or see otherwise. A view rests on two teams, and on what all share."""
    old, new = then.state.characters, now.state.characters
    shared = [
        (replace(r.state, characters={}), r.rules, list(r.state.characters)) for r in (then, now)
    ]
    if shared[0] != shared[1]:
        return list(old | new)
    differing = {key for key in old if old[key] != new[key]}
    return [key for key in old if key in differing or then.state.partners.get(key) in differing]


def _same(old: Outcome | None, new: Outcome | None, *fields: str) -> bool:
    fields = fields or (*_FRAME, "postings", "notices")
    return bool(old and new) and all(getattr(old, f) == getattr(new, f) for f in fields)


def _seen_to_differ(
    old: Outcome | None, new: Outcome | None, before: Viewer, after: Viewer
) -> bool:
    # Most are another team's later balances, which can be ruled out without being worded.
    if old and new and before == after and _same(old, new, *_FRAME):
        return viewers.perceived(old, before) != viewers.perceived(new, after)
    return (old and viewers.event(old, before, Words())) != (
        new and viewers.event(new, after, Words())
    )


def _present(replay: Replay, viewer: Viewer, subjects: Sequence[str]) -> object:
    state, rules = replay.state, replay.rules
    there = (key for key in subjects if key in state.characters)
    return documents.progress(state, rules), [
        viewers.character(state, rules, viewer, k) for k in there
    ]
