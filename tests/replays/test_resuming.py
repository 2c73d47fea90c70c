"""A replay that is resumed from a checkpoint equals one from the start."""

from random import Random

import pytest

from domain.wording import Words
from projections.views import documents, viewers
from projections.views.viewers import Viewer
from replays.journal import checkpoints
from replays.journal.history import Cut
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries.publications import EVERYONE, rewritten
from tests.support.correcting import corrected_war


@pytest.fixture(autouse=True)
def close_checkpoints(monkeypatch):
    monkeypatch.setattr(checkpoints, "LEAST_GAP", 4)


def whole(replay):
    outcomes = list(replay.outcomes())
    by_seq = [replay.outcome(seq) for seq in range(replay.seq + 1)]
    return (
        replay.state,
        replay.rules,
        replay.conflicts,
        replay.marks,
        replay.periods,
        outcomes,
        by_seq,
    )


def from_the_start(journal, seq, as_of=None, cut=None):
    return Replay.of(journal.history(as_of or seq), journal.records[seq], cut=cut)


@pytest.mark.parametrize("seed", range(12))
def test_under_stacked_corrections(seed):
    live, lines = corrected_war(seed, 160, share=0.3, teams=3, deadly=seed % 2)
    last, pick = live.present.seq, Random(seed)
    assert len(live.corrections) > 10
    assert whole(live.present) == whole(from_the_start(live, last))
    for journal in (live, Journal.load(lines)):
        resumed = 0
        for _ in range(25):
            seq, as_of = sorted(pick.sample(range(1, last), 2))
            then = journal.at(seq)
            assert whole(then) == whole(from_the_start(journal, seq))
            corrected = from_the_start(journal, seq, as_of, Cut(seq))
            assert whole(journal.corrected(seq, as_of)) == whole(corrected)
            resumed += len(then.since_parting(journal.corrected(seq, seq))) < then.length
        assert resumed > 10
        present = list(journal.present.outcomes())
        for scene in range(journal.present.state.scene):
            until = [outcome for outcome in present if outcome.scene <= scene]
            assert list(journal.at_scene(scene, corrected=True).outcomes()) == until


def seen(replay, character):
    viewer = Viewer(frozenset({character} - {EVERYONE}), replay.state.revealed)
    state, rules = replay.state, replay.rules
    events = {outcome.seq: viewers.event(outcome, viewer, Words()) for outcome in replay.outcomes()}
    for event in filter(None, events.values()):
        for step in (step for posting in event.postings for step in posting.steps):
            step.basis = None  # a label, and nothing that happened
    cast = [viewers.character(state, rules, viewer, key) for key in state.characters]
    return documents.progress(state, rules), cast, {n: e for n, e in events.items() if e}


@pytest.mark.parametrize("seed", range(4))
def test_a_publication_rewrites_the_past_of_just_those_who_now_see_another(seed):
    journal, _ = corrected_war(seed, 110, share=0.25, teams=3)
    assert journal.correcting
    for publication, previous in journal.correcting.items():
        then = from_the_start(journal, previous)
        now = from_the_start(journal, previous, publication, Cut(previous))
        cast = (EVERYONE, *then.state.characters, *now.state.characters)
        assert rewritten(journal, publication) == {c for c in cast if seen(then, c) != seen(now, c)}
