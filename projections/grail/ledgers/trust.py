"""Trust (신뢰도): one number for each pair, which stands under both of them."""

from domain.grail.rules import GrailRules
from domain.tally import Tally
from projections.engine.book import Bound
from projections.engine.state import AccountKey
from projections.grail.state import Character, WarAccount, WarBook


class _Trust(WarAccount):
    def resting_value(self, rules: GrailRules) -> Bound:
        return (rules.trust.start, "trust.start")

    def bound(self, rules: GrailRules, holder: Character, key: AccountKey, amount: int) -> Bound:
        return (rules.trust.max, "trust.max") if amount > 0 else (rules.trust.min, "trust.min")

    def move(
        self, book: WarBook, holder: Character, key: AccountKey, rule: str, amount: int
    ) -> None:
        _move(book, holder, key[1], rule, amount, held=False)

    def award(
        self, book: WarBook, holder: Character, key: AccountKey, rule: str, amount: int
    ) -> None:
        _move(book, holder, key[1], rule, amount, held=_is_bound(book, holder, key[1]))


ACCOUNT = _Trust("trust", per="subject", shows_zero=True, table="belongings")


def spend_time(book: WarBook, one: Character, other: str, change: int) -> None:
    """What time together does, unless a bind holds the pair's trust where it is."""
    ACCOUNT.award(book, one, ("trust", other, None), "trust.move", change)


def _is_bound(book: WarBook, one: Character, other: str) -> bool:
    return book.state.clock < book.state.bound_until.get(frozenset((one.id, other)), 0)


def bind(book: WarBook, master: Character, servant: Character, to: str) -> None:
    rules = book.rules
    target = rules.trust.max if to == "max" else rules.trust.min
    now = master.balances.get(("trust", servant.id, None), rules.trust.start)
    _move(book, master, servant.id, "command_spells.bind", target - now, held=False)
    until = book.state.clock + 2 * rules.command_spells.bind.days
    book.state.bound_until[frozenset((master.id, servant.id))] = until


def _move(book: WarBook, one: Character, other: str, rule: str, change: int, *, held: bool) -> None:
    sides = [(one, ("trust", other, None))]
    if companion := book.state.characters.get(other):
        sides.append((companion, ("trust", one.id, None)))
    # The pair has one number, so it is altered once: for the first of the two that has a rule.
    move: int | Tally = change
    for holder, key in sides:
        move, bound = book.altered(
            holder, key, rule, change, ACCOUNT.bound(book.rules, holder, key, change)
        )
        if isinstance(move, Tally):
            break
    for holder, key in sides:
        if key not in holder.balances:
            book.enter(holder, key, "trust.start", book.rules.trust.start)
        fixed = (holder.balances[key], "command_spells.bind")
        book.enter(holder, key, rule, move, fixed if held else bound)
