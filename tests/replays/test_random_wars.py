from collections import Counter

import pytest

from replays.campaigns import begin
from replays.decoding import read_action
from replays.entries import Stamp
from replays.journal import Draft, Journal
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
        live.commit(draft)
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
