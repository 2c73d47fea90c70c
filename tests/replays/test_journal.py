import gc

import pytest

from replays.campaigns import begin
from replays.entries import DamagedError, Stamp
from replays.journal import Journal
from tests.support.scenarios import load


def test_a_load_leaves_the_collector_running_even_if_it_fails():
    _, lines = begin(load("fuyuki.yaml"), Stamp("gm"))
    assert Journal.load(lines).present.seq == len(lines) - 1
    assert gc.isenabled()
    with pytest.raises(DamagedError):
        Journal.load([*lines, b"damaged"])
    assert gc.isenabled()
