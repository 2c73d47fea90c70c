from collections import Counter
from random import Random

import pytest

from replays.corrections.what_if import what_if
from replays.files import archives
from replays.files.campaigns import begin
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp
from replays.journal.journal import Journal
from tests.support.generator import random_war

SEEDS = range(8)


@pytest.mark.parametrize("seed", SEEDS)
def test_live_state_equals_replay(seed):
    war = random_war(seed, 250, teams=4, deadly=True)
    live, lines = begin(war | {"actions": []}, Stamp("gm"))
    states = []
    for action in war["actions"]:
        draft = Draft(live, Stamp("gm"))
        draft.add(read_action(action, live.game))
        draft.commit()
        lines += draft.lines
        states.append(live.present)
    replayed = Journal.load(lines)
    assert replayed.present.state == live.present.state
    assert list(replayed.present.outcomes()) == list(live.present.outcomes())
    # Later actions must have left the earlier states untouched.
    for then in states[::25]:
        assert replayed.at(then.seq).state == then.state


@pytest.mark.parametrize("seed", SEEDS)
def test_each_balance_is_the_sum_of_its_postings(seed):
    present = begin(random_war(seed, 400, teams=4, deadly=seed % 2), Stamp("gm"))[0].present
    sums = Counter()
    for outcome in present.outcomes():
        for posting in outcome.postings:
            sums[posting.character, posting.account] += posting.amount
            assert posting.balance == sums[posting.character, posting.account]
            assert posting.steps[-1].value == posting.amount
            assert {
                posting.rule,
                *(step.rule for step in posting.steps),
            } <= present.rules.basis.keys()
    characters = present.state.characters.values()
    assert dict(sums) == {(c.id, key): n for c in characters for key, n in c.balances.items()}


def started(war, **changes):
    return begin(war | changes, Stamp("gm"))


def with_conflicts_dropped(war, journal):
    """The file of the actions that still stand."""
    standing = {outcome.seq for outcome in journal.present.outcomes() if not outcome.skipped}
    return war | {"actions": [a for seq, a in enumerate(war["actions"], 1) if seq in standing]}


def corrections_for(seed, war):
    pick = Random(seed)
    rules = {"extends": pick.choice(("grail-cards", "grail-dice")), "experience": {"battle": 0}}
    return [
        {"type": "void", "target": pick.randint(1, len(war["actions"]))},
        {"type": "adopt_rules", "rules": rules, "scope": "retroactive"},
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_void_equals_never_having_posted_and_an_adoption_having_started_so(seed):
    war = random_war(seed, 200, teams=4, deadly=True)
    for correction in corrections_for(seed, war):
        actions = [*war["actions"], correction | {"reason": "r", "on_conflict": "skip"}]
        corrected = started(war, actions=actions)[0]
        rules = correction.get("rules", war["rules"])
        plain = started(with_conflicts_dropped(war, corrected), rules=rules)[0]
        assert corrected.present.state == plain.present.state


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("on_conflict", ["skip", "keep"])
def test_a_what_if_equals_the_real_correction_and_an_archive_its_journal(seed, on_conflict):
    war = random_war(seed, 200, teams=4, deadly=True)
    journal, lines = started(war)
    for correction in corrections_for(seed, war):
        action = read_action(correction | {"reason": "r", "on_conflict": on_conflict}, journal.game)
        before, predicted = journal.present, what_if(journal, [action])
        assert journal.present is before
        draft = Draft(journal, Stamp("gm"))
        assert draft.add(action).difference.document() == predicted.document()
        draft.commit()
        lines += draft.lines
        for change in predicted.changes:
            assert change["first_seq"] and change["before"] != change["after"]
    imported, stored = archives.read("war", archives.write(lines))
    assert (imported.present.document(), stored) == (journal.present.document(), lines)
    assert imported.last.hash == journal.last.hash
