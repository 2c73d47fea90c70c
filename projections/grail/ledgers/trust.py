"""Trust (신뢰도): one number for each pair, which stands under both of them."""

from domain.grail.rules import GrailRules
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


ACCOUNT = _Trust("trust", per="subject", shows_zero=True, table="belongings")


def spend_time(book: WarBook, one: Character, other: str, change: int) -> None:
    """What time together does, unless a bind holds the pair's trust where it is."""
    held = book.state.clock < book.state.bound_until.get(frozenset((one.id, other)), 0)
    _move(book, one, other, "trust.move", change, held=held)


def bind(book: WarBook, master: Character, servant: Character, to: str) -> None:
    rules = book.rules
    target = rules.trust.max if to == "max" else rules.trust.min
    now = master.balances.get(("trust", servant.id, None), rules.trust.start)
    _move(book, master, servant.id, "command_spells.bind", target - now, held=False)
    until = book.state.clock + 2 * rules.command_spells.bind.days
    book.state.bound_until[frozenset((master.id, servant.id))] = until


def _move(book: WarBook, one: Character, other: str, rule: str, change: int, *, held: bool) -> None:
    for holder, subject in ((one, other), (book.state.characters.get(other), one.id)):
        if holder is None:
            continue
        key = ("trust", subject, None)
        if key not in holder.balances:
            book.post(holder, key, "trust.start", book.rules.trust.start)
        if held:
            bound = (holder.balances[key], "command_spells.bind")
        else:
            bound = ACCOUNT.bound(book.rules, holder, key, change)
        book.post(holder, key, rule, change, bound)
