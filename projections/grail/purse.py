"""Paying from one's own balance first, and then from the partner's."""

from projections.grail.state import Character, WarBook


def spare(book: WarBook, payer: Character, account: str) -> int:
    """What the partner can add: any funds, and a Master's merit where merit is pooled."""
    partner = book.state.partner(payer)
    shared = account == "funds" or (book.rules.merit.pooled and payer.is_servant)
    return max(0, partner.balances.get(account, 0)) if partner and shared else 0


def check(
    book: WarBook, payer: Character, account: str, cost: int, rule: str, pointer: str
) -> None:
    book.afford(payer, account, cost, rule, pointer, spare(book, payer, account))


def pay(book: WarBook, payer: Character, account: str, cost: int, rule: str) -> None:
    missing = max(0, cost - max(0, payer.balances.get(account, 0)))
    borrowed = min(missing, spare(book, payer, account))
    if cost > borrowed:
        book.post(payer, account, rule, borrowed - cost)
    if borrowed and (partner := book.state.partner(payer)):
        book.post(partner, account, rule, -borrowed)
