"""Funds (자금), and paying funds or merit: from one's own first, and then from the partner's."""

from domain.grail.rules import GrailRules
from domain.tally import Tally
from projections.grail.state import Character, WarAccount, WarBook

FUNDS = WarAccount("funds", table="points")


def lendable(account: str, partner_has: int, rules: GrailRules, *, to_servant: bool) -> int:
    """What a partner can add: any funds, and a Master's merit where merit is pooled."""
    shared = account == "funds" or (rules.merit.pooled and to_servant)
    return max(0, partner_has) if shared else 0


def borrowed(cost: int, own: int, spare: int) -> int:
    return min(spare, max(0, cost - max(0, own)))


def spare(book: WarBook, payer: Character, account: str) -> int:
    partner = book.state.partner(payer)
    has = partner.balances.get(account, 0) if partner else 0
    return lendable(account, has, book.rules, to_servant=payer.is_servant)


def check(
    book: WarBook, payer: Character, account: str, cost: int, rule: str, pointer: str
) -> None:
    book.afford(payer, account, cost, rule, pointer, spare(book, payer, account))


def pay(book: WarBook, payer: Character, account: str, cost: int, rule: str) -> None:
    """A house rule alters the whole price, once, as it was checked. Only then is it split."""
    if not cost:
        return
    change, bound = book.altered(payer, account, rule, -cost, None)
    price = change.size if isinstance(change, Tally) else cost
    lent = borrowed(price, payer.balances.get(account, 0), spare(book, payer, account))
    if isinstance(change, Tally):
        book.enter(payer, account, rule, change.plus(rule, -lent), bound)
    elif price > lent:
        book.enter(payer, account, rule, lent - price)
    if lent and (partner := book.state.partner(payer)):
        book.enter(partner, account, rule, -lent)
