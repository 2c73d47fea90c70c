"""Point tokens (点符): earned by beauty, spent on luck, and never kept beyond a session."""

from domain.tally import Tally, loss
from projections.engine.accounts import NO_DEBT
from projections.spell_cards.state import Duelist, Seat, StoryBook


def from_beauty(book: StoryBook, duelist: Duelist, seat: Seat) -> None:
    if seat.active:
        rule = "tokens.beauty_divisor"
        gain = Tally(rule, seat.active.beauty).over(rule, book.rules.tokens.beauty_divisor)
        book.post(duelist, "tokens", rule, gain)


def _costs(book: StoryBook, uses: dict[str, int]) -> list[Tally]:
    """`uses` says how often each thing that tokens buy is bought."""
    rules = book.rules.tokens
    return [
        loss(f"tokens.{use}", getattr(rules, use)).times(f"tokens.{use}", int(n))
        for use, n in uses.items()
        if n
    ]


def check(book: StoryBook, duelist: Duelist, pointer: str, **uses: int) -> None:
    if costs := _costs(book, uses):
        price = sum(book.price(duelist, "tokens", cost.size, cost.steps[0].rule) for cost in costs)
        book.cover(duelist, "tokens", price, costs[0].steps[0].rule, pointer)


def spend(book: StoryBook, duelist: Duelist, **uses: int) -> None:
    for cost in _costs(book, uses):
        book.post(duelist, "tokens", cost.steps[0].rule, cost)
        book.state.npc_tokens_spent += cost.size * duelist.sheet.npc


def discard(book: StoryBook) -> None:
    for duelist in book.state.characters.values():
        if held := duelist.balances.get("tokens"):
            book.post(duelist, "tokens", "tokens.start", -held, NO_DEBT)
