"""A bound hides how large a change would have been. Its steps must not give that away."""

from collections.abc import Container

from msgspec.structs import asdict

from domain.tally import Step
from projections.engine.book import Posting, VeiledPosting


def is_bounded(posting: Posting) -> bool:
    return posting.steps[-1].op in ("cap", "floor")


def veiled(posting: Posting, hiding: Container[str]) -> Posting:
    """For a bounded posting. From the first step of a `hiding` rule on, only the result is told."""
    *steps, bound = posting.steps
    if (first := next((n for n, step in enumerate(steps) if step.rule in hiding), None)) is None:
        return posting
    shown, amount, rule = tuple(steps[:first]), posting.amount, steps[first].rule
    before = shown[-1].value if shown else 0
    if before > amount if bound.op == "cap" else before < amount:
        shown += (bound,)  # which would have stopped it anyway
    elif before != amount and shown:
        shown += (Step(rule, "set", amount, amount),)
    elif before != amount:
        shown = Posting.opening(posting.character, posting.account, amount, rule).steps
    return VeiledPosting(**asdict(posting), told=shown)
