"""What `change` rules make of one posting of a shipped rule."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from msgspec import Struct

from domain.tally import Tally
from projections.engine.accounts import AnyAccount
from projections.engine.book import Book, Bound, Posting
from projections.engine.house import veiling
from projections.engine.house.cel import CelError
from projections.engine.house.effects import limited
from projections.engine.house.facts import Scope
from projections.engine.house.rules import Rule
from projections.engine.state import AccountKey, Holder

Run = tuple[Rule, Scope]


class Alteration(Struct):
    """The `tally` that the runs have altered, and what it was before."""

    tally: Tally
    runs: Sequence[Run]
    fired: list[Run]
    shipped: Tally
    shipped_bound: Bound | None
    account: AnyAccount

    def bound(self, rules: Any, holder: Holder, key: AccountKey, amount: int) -> Bound | None:
        """The shipped bound is for one direction only."""
        if amount * self.shipped.amount > 0 or amount == self.shipped.amount:
            return self.shipped_bound
        return self.account.bound(rules, holder, key, amount)


def new_amount(run: Run, amount: int, shipped_rule: str) -> int:
    """Raises CelError."""
    rule, scope = run
    scope.amount, scope.shipped_rule = amount, shipped_rule
    if rule.to and rule.when.value(scope) and (new := rule.to.value(scope)) != amount:
        return limited(new)
    return amount


def as_told(
    book: Book[Any, Any], made: Alteration, holder: Holder, key: AccountKey, rule: str
) -> tuple[Posting, str] | None:
    """Before it is posted: the posting without the rules that hide something, and one such."""
    hiding = [r.id for r, scope in made.fired if veiling.hides(r.deeds.reads, scope, holder.id)]
    if not hiding:
        return None
    tally = copy(made.shipped)
    for run in made.runs:
        try:
            if not veiling.hides(run[0].deeds.reads, run[1], holder.id):
                tally.alter(run[0].id, new_amount(run, tally.amount, rule))
        except CelError:
            continue
    page = Book(book.state, book.rules)
    page.enter(holder.copy(), key, rule, tally, made.bound(book.rules, holder, key, tally.amount))
    return page.postings[0], hiding[0]
