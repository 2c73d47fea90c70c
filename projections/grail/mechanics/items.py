"""Mystic codes (마술예장). They stack, stay with the Master, and serve whichever Servant it has."""

from collections.abc import Sequence

from domain.grail.actions import BuyItem, Rest, SellItem, UseItem
from domain.grail.rules import GrailRules
from domain.tally import Tally, loss
from projections.engine.mechanics import by_team, one_by_one
from projections.grail.ledgers import inventory, purse, vitals
from projections.grail.mechanics import gifts
from projections.grail.state import Character, WarBook, WarDraft, WarMechanic


def _check_buy(book: WarBook, action: BuyItem) -> None:
    if not inventory.check_known(book, action.item):
        return
    buyer, price = book.state.characters[action.actor], book.rules.items[action.item].price
    if action.funds > price:
        book.refuse("overpaid", "trade.funds", "/funds", funds=action.funds, price=price)
    purse.check(book, buyer, "funds", min(action.funds, price), "trade.funds", "/funds")
    book.afford(buyer, "merit", price - action.funds, f"items.{action.item}", "/item")


def _buy(book: WarBook, action: BuyItem) -> None:
    buyer, rule = book.state.characters[action.actor], f"items.{action.item}"
    price = book.rules.items[action.item].price
    funds = min(action.funds, price)
    purse.pay(book, buyer, "funds", funds, "trade.funds")
    if price > funds:
        book.post(buyer, "merit", rule, loss(rule, price).plus("trade.funds", -funds))
    inventory.change(book, buyer, action.item, 1, rule)


def _check_owned(book: WarBook, action: SellItem | UseItem) -> None:
    if (
        inventory.check_known(book, action.item)
        and book.state.characters[action.actor].owned(action.item) < 1
    ):
        book.refuse("lacks_item", "trade.owned", "/item", character=action.actor, item=action.item)


def proceeds(item: str, rules: GrailRules) -> Tally:
    price = Tally(f"items.{item}", rules.items[item].price)
    return price.under("trade.sale_divisor", rules.trade.sale_divisor)


def _sell(book: WarBook, action: SellItem) -> None:
    seller, rule = book.state.characters[action.actor], "trade.sale_divisor"
    book.post(seller, "funds", rule, proceeds(action.item, book.rules))
    inventory.change(book, seller, action.item, -1, rule)


def _check_use(book: WarBook, action: UseItem) -> None:
    item = book.rules.items.get(action.item)
    if item and not (item.heals_hp or item.heals_mana):
        book.reject("not_consumable", f"items.{action.item}", "/item", item=action.item)
    elif item and book.state.servant_of(book.state.characters[action.actor]) is None:
        book.reject("no_contract", f"items.{action.item}", "/actor", character=action.actor)


def _use(book: WarBook, action: UseItem) -> None:
    now, owner = book.state.now, book.state.characters[action.actor]
    servant = book.state.servant_of(owner)
    assert servant
    inventory.change(book, owner, action.item, -1, f"items.{action.item}")
    if servant.id in now.rested:
        _heal(book, servant, action.item, book.rules.items[action.item].rest_factor)
    else:
        _heal(book, servant, action.item, 1)
        now.used_items[servant.id] = (*now.used_items.get(servant.id, ()), action.item)


def _heal(book: WarBook, servant: Character, item: str, times: int) -> None:
    terms, rule = book.rules.items[item], f"items.{item}"
    for account, points in (("hp", terms.heals_hp), ("mana", terms.heals_mana)):
        if points and times:
            vitals.heal(book, servant, account, rule, Tally(rule, points).times(rule, times))


def work_on(book: WarBook, action: Rest) -> None:
    """At a rest, what was used earlier in the scene gives the remainder of its worth."""
    for item in book.state.now.used_items.pop(action.actor, ()):
        if rule := book.rules.items.get(item):
            _heal(book, book.state.characters[action.actor], item, rule.rest_factor - 1)


def _trade(draft: WarDraft, orders: Sequence[SellItem | BuyItem]) -> None:
    one_by_one(draft, orders)
    gifts.hand_over(draft, after=type(orders[0]))


mechanic = WarMechanic()

mechanic.declare(
    SellItem,
    checks=[_check_owned],
    effects=[_sell],
    seen=by_team("item"),
    declarable=True,
    draft=_trade,
    example={"actor": "seoyeon", "item": "giant_belt"},
)
mechanic.declare(
    BuyItem,
    checks=[_check_buy],
    effects=[_buy],
    seen=by_team("item", "funds"),
    declarable=True,
    draft=_trade,
    example={"actor": "seoyeon", "item": "box_tape"},
)
mechanic.declare(
    UseItem,
    checks=[_check_owned, _check_use],
    effects=[_use],
    seen=by_team("item"),
    declarable=True,
    example={"actor": "seoyeon", "item": "box_tape"},
)
