import gc

import pytest

from domain.wording import Words
from projections.engine.fold import FoldError
from projections.grail.ledgers import secrecy
from replays.files.campaigns import begin
from replays.journal.entries import DamagedError, Stamp
from replays.journal.journal import Journal
from tests.support.scenarios import load


def test_a_load_leaves_the_collector_running_even_if_it_fails():
    _, lines = begin(load("fuyuki.yaml"), Stamp("gm"))
    assert Journal.load(lines).present.seq == len(lines) - 1
    assert gc.isenabled()
    with pytest.raises(DamagedError):
        Journal.load([*lines, b"damaged"])
    assert gc.isenabled()


def test_a_fault_in_the_fold_is_reported_as_ours(monkeypatch):
    _, lines = begin(load("fuyuki.yaml"), Stamp("gm"))
    monkeypatch.setattr(secrecy, "in_daylight", lambda war, region: {}[region])
    with pytest.raises(FoldError) as caught:
        Journal.load(lines)
    assert caught.value.refusals[0].code == "fold_failed"
    assert "your data is sound" in Words().refusal(caught.value.refusals[0])
