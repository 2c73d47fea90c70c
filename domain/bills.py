"""The result of pricing a sheet."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from domain.refusals import Refusal
from domain.wording import Caution


class Charge(Struct, frozen=True):
    """One line of a bill: so many `points` for `amount` of the term `what` of a `vocabulary`."""

    budget: str
    vocabulary: str
    what: str
    amount: str | int
    points: int
    part_of: str | None = None  # a Phantasm's id, or a card's name


class Bill(Struct, frozen=True):
    faults: list[Refusal]
    costs: dict[str, int] = {}
    charges: list[Charge] = []
    budgets: dict[str, int] = {}
    cautions: list[Caution] = []  # of what is allowed, but hardly meant


def fault(code: str, rule: str, pointer: str, /, **params: Any) -> Refusal:
    """A broken rule that the GM may waive, as any rule of a sheet is."""
    return Refusal(code, params, pointer, rule, waivable=True)


def over_budget(prices: dict[str, int], budget: int, rule: str, pointer: str) -> Iterator[Refusal]:
    if (total := sum(prices.values())) > budget:
        terms = " + ".join(map(str, prices.values()))
        yield fault("over_budget", rule, pointer, sum=terms, total=total, budget=budget)
