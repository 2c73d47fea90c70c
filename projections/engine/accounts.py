"""How a game declares an account. Standings, adjustments and explanations follow from that."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Generic, Literal

from domain.answers import A, with_fields_of
from domain.refusals import Refusal
from domain.values import Json
from domain.wording import keyword
from projections.engine.book import Book, Bound, R, S
from projections.engine.ids import unknown_id
from projections.engine.state import AccountKey, H, Holder

Table = Literal["vitals", "points", "belongings", "knowledge"]
"""The narrow tables in which standings are shown, in their order."""

ADJUSTED = "campaign.adjust"
NO_DEBT: Bound = (0, "campaign.no_debt")


@dataclass(frozen=True)
class Account(Generic[S, R, H]):
    """A number that only postings change. Its label is the term `account.<name>`.

    One that opens above 0, has a ceiling, or is shared overrides the method that says so.
    """

    name: str
    _: KW_ONLY
    per: str | None = None
    """What it is kept for each of: any `subject` of the cast, or the terms of a vocabulary."""
    role: str | None = None
    """Who has it, if not everyone."""
    floor: Bound | None = NO_DEBT
    has_maximum: bool = False
    """Then the account `max_<name>` is on the sheet."""
    learnt: bool = False
    """It stands for knowledge, which a correction cannot really take back."""
    shows_zero: bool = False
    """Whether a standing lists a subject whose balance is 0."""
    charted: bool = False
    table: Table | None = None
    """The one that has its column, and those of the fields `beside`."""
    beside: tuple[str, ...] = ()

    tracked: ClassVar[bool] = False
    on_sheet: ClassVar[bool] = False

    def tracks(self, rules: R) -> tuple[str, ...]:
        return ()

    def track_for(self, rules: R, written: str | None) -> str | None:
        """The track that an adjustment means under these rules."""
        return written

    def grade(self, rules: R, tracks: Mapping[str, int]) -> int:
        """What its tracks about one subject count as together."""
        return max(tracks.values(), default=0)

    def subjects(self, state: S, rules: R, holder: H) -> Collection[str]:
        return state.ids("subject")

    def open(self, book: Book[S, R], holder: H) -> None:
        """Posts what a new character starts with."""

    def resting_value(self, rules: R) -> Bound | None:
        """What it counts as before its first posting, if not 0, and by which rule."""
        return None

    def ceiling(self, rules: R, holder: H, key: AccountKey) -> Bound | None:
        return None

    def check_subject(self, book: Book[S, R], holder: H, subject: str, amount: int) -> None:
        if subject not in self.subjects(book.state, book.rules, holder):
            book.refusals.append(unknown_id(book.state, subject, "subject", "/subject"))
        elif subject == holder.id:
            book.reject("own_subject", ADJUSTED, "/subject", character=subject)

    def bound(self, rules: R, holder: H, key: AccountKey, amount: int) -> Bound | None:
        return self.floor if amount < 0 else self.ceiling(rules, holder, key)

    def move(self, book: Book[S, R], holder: H, key: AccountKey, rule: str, amount: int) -> None:
        """Changes it within its bounds, with all that must follow."""
        book.post(holder, key, rule, amount, self.bound(book.rules, holder, key, amount))

    def award(self, book: Book[S, R], holder: H, key: AccountKey, rule: str, amount: int) -> None:
        """Changes it as a rule of play does, with the caps and sanctions that a GM's hand lacks."""
        self.move(book, holder, key, rule, amount)

    def spend(self, book: Book[S, R], holder: H, key: AccountKey, rule: str, cost: int) -> None:
        """A cost that was waived may leave a debt, unless the account has a floor of its own."""
        if self.floor == NO_DEBT:
            book.post(holder, key, rule, -cost)
        else:
            self.award(book, holder, key, rule, -cost)

    def meant(self, subject: str) -> str:
        """The subject that people mean by a text."""
        return (self.per and keyword(subject, self.per)) or subject

    def key_faults(self, subject: str | None, track: str | None) -> Iterator[Refusal]:
        for part, value, kept in (("subject", subject, self.per), ("track", track, self.tracked)):
            if value is not None and not kept:
                yield Refusal("not_kept_by", {"account": self.name, "field": part}, f"/{part}")


class SheetAccount(Account[S, R, H]):
    """A maximum or a rank. It can be explained, but is in no standing and cannot be adjusted."""

    on_sheet = True

    def subjects(self, state: S, rules: R, holder: H) -> Collection[str]:
        return holder.figures_of(self.name)


AnyAccount = Account[Any, Any, Any]


def balances_shown(holder: Holder, accounts: Iterable[AnyAccount]) -> Json:
    """As a standing has them."""
    shown: Json = {}
    with_zeros = set()
    for account in accounts:
        name = account.name
        if account.on_sheet or (account.has_maximum and account.role not in (None, holder.role)):
            continue
        shown[name] = {} if account.per else holder.balances.get(name, 0)
        if account.has_maximum:
            shown[f"max_{name}"] = holder.maximum(name)
        if account.shows_zero:
            with_zeros.add(name)
    for key, balance in holder.balances.items():
        if isinstance(key, tuple) and (balance or key[0] in with_zeros):
            name, subject, track = key
            if track:
                shown[name].setdefault(subject, {})[track] = balance
            else:
                shown[name][subject] = balance
    return shown


def with_balances(base: type[A], accounts: Iterable[AnyAccount]) -> type[A]:
    """The type of a standing that has the fields of `balances_shown`."""
    types: dict[str, Any] = {}
    for account in (account for account in accounts if not account.on_sheet):
        held: Any = dict[str, int] if account.tracked else int
        types[account.name] = dict[str, held] if account.per else held
        if account.has_maximum:
            types[f"max_{account.name}"] = int
    return with_fields_of(base, **types)
