"""The journal as the players know it: as it stood at its last publication."""

from collections.abc import Iterator

from msgspec import Struct

from domain.wording import Words
from projections import documents, views
from projections.fold import Outcome
from projections.views import Viewer
from replays.differences import pairs
from replays.journal import Journal
from replays.replay import Replay

EVERYONE = ""
"""Stands for the public, among the characters whose view changed."""


class Published(Struct, frozen=True):
    """`rewritten` has, for a publication that brought corrections, whose past they changed."""

    replay: Replay
    rewritten: dict[int, frozenset[str]]


def at_hand(journal: Journal) -> Published | None:
    """The last publication, if it can be had without a replay."""
    replay = journal.last_published
    if replay.seq != journal.publications[-1] or len(journal.rewritten) < len(journal.correcting):
        return None
    return Published(replay, journal.rewritten)


def published(journal: Journal, seq: int | None = None) -> Published:
    """The last publication, or an earlier one. May cost replays, which are remembered."""
    latest = journal.publications[-1]
    seq = latest if seq is None else seq
    replay = journal.last_published
    if replay.seq != seq:
        replay = journal.at(seq)
        if seq == latest:
            journal.last_published = replay
    for publication, previous in list(journal.correcting.items()):
        if publication not in journal.rewritten:
            then = journal.at(previous)
            now = journal.corrected(previous, as_of=publication)
            journal.rewritten[publication] = frozenset(_whose_past_changed(then, now))
    return Published(replay, journal.rewritten)


def _whose_past_changed(then: Replay, now: Replay) -> Iterator[str]:
    changed = [(old, new) for _, old, new in pairs(then, now) if not _same(old, new)]
    for character in (EVERYONE, *(then.state.characters | now.state.characters)):
        characters = frozenset({character} - {EVERYONE})
        before, after = (Viewer(characters, replay.state.revealed) for replay in (then, now))
        if _present(then, before) != _present(now, after) or any(
            _seen(old, before) != _seen(new, after) for old, new in changed
        ):
            yield character


def _same(old: Outcome | None, new: Outcome | None) -> bool:
    fields = ("action", "scene", "partners", "postings", "notices", "skipped")
    return bool(old and new) and all(getattr(old, f) == getattr(new, f) for f in fields)


def _seen(outcome: Outcome | None, viewer: Viewer) -> object:
    return outcome and views.event(outcome, viewer, Words())


def _present(replay: Replay, viewer: Viewer) -> object:
    state, rules = replay.state, replay.rules
    characters = [views.character(state, rules, viewer, key) for key in state.characters]
    return documents.progress(state, rules), characters
