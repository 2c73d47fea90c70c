"""States that are kept along a replay, so that the next need not start from the beginning."""

from typing import Any

from msgspec import Struct

from domain.rules.rule_set import RuleSet
from projections.engine.fold import Fold
from projections.engine.state import State

# They lie further apart as the war grows, so their memory grows only with its logarithm.
LEAST_GAP, GAPS_IN_A_WAR = 128, 40


class Checkpoint(Struct, frozen=True):
    """After the first `length` outcomes, which are all those up to a journal position."""

    position: int
    length: int
    rules: RuleSet
    state: State[Any]

    @classmethod
    def of(cls, fold: Fold, position: int, length: int) -> "Checkpoint":
        return cls(position, length, fold.rules, fold.state.copy())


def next_due(checkpoints: tuple[Checkpoint, ...]) -> int:
    """The length from which one more is worth its memory."""
    last = checkpoints[-1].length if checkpoints else 0
    return last + max(LEAST_GAP, last // GAPS_IN_A_WAR)
