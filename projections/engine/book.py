"""The page that one action writes: its refusals, or else its postings and notices."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from domain.refusals import Refusal, shortfall
from domain.rules.rule_set import RuleSet
from domain.tally import Step, Tally
from domain.values import Json
from projections.engine.state import AccountKey, Holder, State, parts

S = TypeVar("S", bound=State[Any])
R = TypeVar("R", bound=RuleSet)

Bound = tuple[int, str]
"""Where a gain or a loss stops, and the rule that stops it."""

Total = Literal["secrecy_lost", "sanctioned", "upkeep_unpaid"]
Audience = Literal["gm", "team", "public"]
Moment = Literal["scene_start", "scene_end"]


class Posting(Struct, frozen=True, gc=False):
    """One change to one account. The last step's value is the amount."""

    scene: int
    character: str
    account: AccountKey
    amount: int
    balance: int
    rule: str
    steps: tuple[Step, ...]

    @classmethod
    def opening(cls, character: str, account: AccountKey, balance: int, rule: str) -> "Posting":
        """A first posting, for a balance whose own postings are not there to be shown."""
        return cls(0, character, account, balance, balance, rule, _single_step(rule, balance))


def is_bounded(posting: Posting) -> bool:
    return posting.steps[-1].op in ("cap", "floor")


class VeiledPosting(Posting, frozen=True):
    """One whose steps would tell a player more than its amount does. Players get those `told`."""

    told: tuple[Step, ...]

    @classmethod
    def with_only_its_result(cls, made: Posting) -> "VeiledPosting":
        """If that is nothing, players are told nothing."""
        whole = (made.scene, made.character, made.account, made.amount, made.balance, made.rule)
        return cls(*whole, made.steps, _single_step(made.rule, made.amount) if made.amount else ())

    def as_told(self) -> Posting | None:
        same = (self.scene, self.character, self.account, self.amount, self.balance, self.rule)
        return Posting(*same, self.told) if self.told else None


class Notice(Struct, frozen=True, gc=False):
    """Something that follows from an action and is no balance: a sanction, a name learnt.

    One with an `account` says why that account gained nothing. One that `changes` a field of the
    state lets a difference find the action at which two histories part.
    """

    code: str
    rule: str
    character: str
    audience: Audience | Literal["warning"] = "team"
    params: Json | None = None
    account: AccountKey | None = None
    changes: AccountKey | None = None


class Price(Struct, frozen=True, gc=False):
    """What a check has found that an action will cost."""

    payer: str
    account: AccountKey
    amount: int


@lru_cache(maxsize=4096)
def _single_step(rule: str, amount: int) -> tuple[Step, ...]:
    # Most postings have one step, and a long campaign repeats a few hundred of them.
    return (Step(rule, "subtract" if amount < 0 else "add", abs(amount), amount),)


class Book(Generic[S, R]):
    """Checks may only `refuse`. Effects change the state, and numbers only by posting."""

    __slots__ = (
        "notices",
        "postings",
        "prices",
        "refusals",
        "rules",
        "sheet_postings",
        "state",
        "totals",
    )

    def __init__(self, state: S, rules: R) -> None:
        self.state = state
        self.rules = rules
        self.refusals: list[Refusal] = []
        self.prices: list[Price] | None = None  # kept only for a quote
        self.postings: list[Posting] = []
        self.sheet_postings: list[Posting] = []
        self.notices: list[Notice] = []
        self.totals: dict[tuple[Total, str], int] = {}  # within this action, by what and whose

    def refuse(self, code: str, rule: str, pointer: str, /, **params: Any) -> None:
        """A rule is broken, and the GM may waive it."""
        self.refusals.append(Refusal(code, params, pointer, rule, waivable=True))

    def reject(self, code: str, rule: str, pointer: str, /, **params: Any) -> None:
        """The action cannot stand, whatever the GM says."""
        self.refusals.append(Refusal(code, params, pointer, rule))

    @property
    def can_stand(self) -> bool:
        """Whether all that has been refused so far could be waived."""
        return not self.refusals or all(refusal.waivable for refusal in self.refusals)

    def price(self, holder: Holder, account: str, cost: int, rule: str) -> int:
        """For a check: what one posting of that cost will take, as house rules alter it."""
        return cost

    def quote(self, holder: Holder, account: AccountKey, price: int) -> None:
        if self.prices is not None and price > 0:
            self.prices.append(Price(holder.id, account, price))

    def afford(
        self, holder: Holder, account: str, cost: int, rule: str, pointer: str, spare: int = 0
    ) -> None:
        """Refuses a cost that the balance, with what others can `spare`, does not cover."""
        self.cover(holder, account, self.price(holder, account, cost, rule), rule, pointer, spare)

    def cover(
        self, holder: Holder, account: str, price: int, rule: str, pointer: str, spare: int = 0
    ) -> None:
        """The same for a `price`, or for the sum of several."""
        self.quote(holder, account, price)
        has = holder.balances.get(account, 0) + spare
        self.refusals += shortfall(holder.id, account, price, has, rule, pointer)

    def enter(
        self,
        holder: Holder,
        account: AccountKey,
        rule: str,
        change: int | Tally,
        bound: Bound | None = None,
    ) -> int:
        """Changes a balance, and returns by how much. A bound never reverses a change.

        Rules `post`, which a house rule may alter. Only what none may alter is entered directly.
        """
        if isinstance(change, int):
            amount, steps = change, _single_step(rule, change)
        else:
            amount, steps = change.sign * change.size, tuple(change.steps)
        balance = holder.balances.get(account, 0)
        if bound is not None:
            room = bound[0] - balance
            allowed = min(amount, max(room, 0)) if amount > 0 else max(amount, min(room, 0))
            if allowed != amount:
                steps += (Step(bound[1], "cap" if amount > 0 else "floor", bound[0], allowed),)
                amount = allowed
        holder.balances[account] = balance = balance + amount
        self.postings.append(
            Posting(self.state.scene, holder.id, account, amount, balance, rule, steps)
        )
        return amount

    post = enter

    def altered(
        self,
        holder: Holder,
        account: AccountKey,
        rule: str,
        change: int | Tally,
        bound: Bound | None,
    ) -> tuple[int | Tally, Bound | None]:
        """What house rules make of a change. A Tally is altered in place, for later rules."""
        return change, bound

    def may_hide(self, account: str) -> bool:
        """Whether a house rule could alter it by something hidden. Then only results are told."""
        return False

    def in_moment(self, moment: Moment, steps: Callable[[], None]) -> None:
        """Runs the shipped steps of a scene's start or end, and then any house rules for it."""
        steps()

    def trial(self) -> "Book[S, R]":
        """An empty page, for a check that tries postings out on copies of characters."""
        return Book(self.state, self.rules)

    def change_maximum(self, holder: Holder, account: str, rule: str, by: int) -> None:
        """A higher maximum raises the balance as much. A lower one takes only what is above it."""
        self.post_to_sheet(holder, f"max_{account}", rule, by)
        top, held = holder.maximum(account), holder.balances[account]
        if by > 0:  # the bound is for a house rule that makes the gain larger
            self.post(holder, account, rule, by, (max(top, held + by), rule))
        elif held > top:
            self.post(holder, account, rule, top - held)

    def post_to_sheet(self, holder: Holder, account: AccountKey, rule: str, amount: int) -> None:
        """Changes a maximum or a rank. Feeds show the sheet itself, and explanations these."""
        balance = holder.figures.get(account, 0) + amount
        holder.figures = {**holder.figures, account: balance}
        steps = _single_step(rule, amount)
        self.sheet_postings.append(
            Posting(self.state.scene, holder.id, account, amount, balance, rule, steps)
        )

    def gained(self, account: str) -> bool:
        """Whether this action has really raised an account of that name."""
        return any(p.amount > 0 and parts(p.account)[0] == account for p in self.postings)

    def tell(
        self,
        code: str,
        rule: str,
        character: str,
        /,
        audience: Audience = "team",
        changes: AccountKey | None = None,
        **params: Any,
    ) -> None:
        self.notices.append(Notice(code, rule, character, audience, params or None, None, changes))

    def warn(self, code: str, rule: str, character: str, /, **params: Any) -> None:
        """For the GM: the action stands, but there is something to look at."""
        self.notices.append(Notice(code, rule, character, "warning", params or None))

    def why_not(
        self, code: str, rule: str, holder: Holder, account: AccountKey, /, **params: Any
    ) -> None:
        self.notices.append(Notice(code, rule, holder.id, "team", params or None, account))
