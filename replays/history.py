"""From a journal's records to the history that the fold sees, and folding it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from domain.refusals import Refusal
from projections.games import stored_rules
from replays.entries import Record
from replays.replay import Replay

Progress = Callable[[Sequence[Any]], Iterable[Any]]
"""Wraps long work, for a progress bar."""


def once_accepted(seq: int, refusals: list[Refusal]) -> bool:
    """An action that was once accepted is played, even if a mended check would now refuse it."""
    return True


def replay(records: Sequence[Record[Any]], progress: Progress = iter) -> Replay:
    opening = Replay.opening(records[0], stored_rules(records[0].action.rules))
    fold = opening.resume()
    outcomes = [fold.play(r.seq, r.action, once_accepted) for r in progress(records[1:])]
    return opening.then(records[-1], fold, outcomes, share=True)
