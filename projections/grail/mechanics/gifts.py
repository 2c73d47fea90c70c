"""Gifts: funds or mystic codes pass from one character to another."""

from collections.abc import Sequence

from domain.actions import Action
from domain.grail.actions import BuyItem, Give, SellItem
from domain.values import Json
from projections.engine.mechanics import Onlooker, only
from projections.grail.ledgers import inventory
from projections.grail.state import Character, War, WarBook, WarDraft, WarMechanic

_RULE = "trade.give"


def _receiver(war: War, gift: Give) -> Character:
    named = war.characters[gift.to]
    return (war.master_of(named) or named) if gift.account == "items" else named


def _check(book: WarBook, gift: Give) -> None:
    """It reads nothing of a receiver outside the team. Its rules are in every stored rule set."""
    giver = book.state.characters[gift.actor]
    if gift.to == giver.id or _receiver(book.state, gift) is giver:
        book.reject("gift_to_self", _RULE, "/to", character=giver.id)
    if gift.account == "funds":
        book.afford(giver, "funds", gift.amount, "trade.funds", "/amount")
        if gift.item:
            book.reject("not_kept_by", _RULE, "/item", account="funds", field="item")
    elif gift.item is None:
        book.reject("missing_field", _RULE, "/item", field="item")
    elif inventory.check_known(book, gift.item) and (has := giver.owned(gift.item)) < gift.amount:
        short: Json = {"character": giver.id, "account": "items", "needs": gift.amount, "has": has}
        book.refuse("not_enough_of", "trade.owned", "/amount", item=gift.item, **short)


def _give(book: WarBook, gift: Give) -> None:
    giver, receiver = book.state.characters[gift.actor], _receiver(book.state, gift)
    if gift.item is None:
        book.post(giver, "funds", _RULE, -gift.amount)
        book.post(receiver, "funds", _RULE, gift.amount)
        return
    inventory.change(book, giver, gift.item, -gift.amount, _RULE)
    giver.count(gave := ("gave", gift.item))
    # Or two teams could heal each other without end, by passing one charm to and fro.
    fills = not receiver.counted(gave)
    inventory.change(book, receiver, gift.item, gift.amount, _RULE, fills=fills)


def _seen(gift: Give, onlooker: Onlooker) -> Json | None:
    if onlooker.team.isdisjoint((gift.actor, gift.to)):
        return None
    return only(gift, "actor", "to", "account", "item", "amount")


def _awaited(gift: Give, orders: Sequence[Action]) -> type[Action] | None:
    """The kind of trade by which its giver is about to get what it gives."""
    for order in orders:
        sells = isinstance(order, SellItem) and gift.account == "funds"
        buys = isinstance(order, BuyItem) and order.item == gift.item
        if (sells or buys) and gift.actor in order.actors:
            return type(order)
    return None


def hand_over(draft: WarDraft, after: type[Action] | None = None) -> None:
    """Drafts the gifts that wait for that trade, or for none. One that is passed on comes later."""
    gifts = [a for a in draft.orders if isinstance(a, Give) and _awaited(a, draft.orders) is after]
    while gifts:
        draft.attempt(gifts.pop(next((n for n, gift in enumerate(gifts) if draft.passes(gift)), 0)))


mechanic = WarMechanic()

mechanic.declare(
    Give,
    checks=[_check],
    effects=[_give],
    seen=_seen,
    declarable=True,
    draft=lambda draft, _: hand_over(draft),
    example={"actor": "seoyeon", "to": "azure", "account": "funds", "amount": 1},
)
