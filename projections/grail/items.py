"""Mystic codes (마술예장). They stack, stay with the Master, and serve whichever Servant it has."""

from domain.grail.actions import BuyItem, DailyLife, Rest, SellItem, UseItem
from domain.spelling import nearest
from domain.tally import Tally, loss
from projections.grail import purse, vitals
from projections.grail.state import Character, WarBook

# For each role: the accounts whose maximum an item may raise, and the parameter that says how far.
_FITTINGS = {"servant": {"hp": "max_hp"}, "master": {"combat": "combat", "magic": "magic"}}


def check_known(book: WarBook, item: str, pointer: str = "/item") -> bool:
    if item not in book.rules.items:
        similar = nearest(item, book.rules.items)
        book.reject("unknown_item", "cast.known", pointer, item=item, nearest=similar)
    return item in book.rules.items


def check_buy(book: WarBook, action: BuyItem) -> None:
    if not check_known(book, action.item):
        return
    buyer, price = book.state.characters[action.actor], book.rules.items[action.item].price
    if action.funds > price:
        book.refuse("overpaid", "trade.funds", "/funds", funds=action.funds, price=price)
    purse.check(book, buyer, "funds", min(action.funds, price), "trade.funds", "/funds")
    book.afford(buyer, "merit", price - action.funds, f"items.{action.item}", "/item")


def buy(book: WarBook, action: BuyItem) -> None:
    buyer, rule = book.state.characters[action.actor], f"items.{action.item}"
    price = book.rules.items[action.item].price
    funds = min(action.funds, price)
    purse.pay(book, buyer, "funds", funds, "trade.funds")
    if price > funds:
        book.post(buyer, "merit", rule, loss(rule, price).plus("trade.funds", -funds))
    change(book, buyer, action.item, 1, rule)


def check_owned(book: WarBook, action: SellItem | UseItem) -> None:
    if (
        check_known(book, action.item)
        and book.state.characters[action.actor].owned(action.item) < 1
    ):
        book.refuse("lacks_item", "trade.owned", "/item", character=action.actor, item=action.item)


def sell(book: WarBook, action: SellItem) -> None:
    seller, rule = book.state.characters[action.actor], "trade.sale_divisor"
    proceeds = Tally(f"items.{action.item}", book.rules.items[action.item].price)
    book.post(seller, "funds", rule, proceeds.under(rule, book.rules.trade.sale_divisor))
    change(book, seller, action.item, -1, rule)


def check_use(book: WarBook, action: UseItem) -> None:
    item = book.rules.items.get(action.item)
    if item and not (item.heals_hp or item.heals_mana):
        book.reject("not_consumable", f"items.{action.item}", "/item", item=action.item)
    elif item and book.state.servant_of(book.state.characters[action.actor]) is None:
        book.reject("no_contract", f"items.{action.item}", "/actor", character=action.actor)


def use(book: WarBook, action: UseItem) -> None:
    now, owner = book.state.now, book.state.characters[action.actor]
    servant = book.state.servant_of(owner)
    assert servant
    change(book, owner, action.item, -1, f"items.{action.item}")
    if servant.id in now.rested:
        _heal(book, servant, action.item, book.rules.items[action.item].rest_factor)
    else:
        _heal(book, servant, action.item, 1)
        now.used_items[servant.id] = (*now.used_items.get(servant.id, ()), action.item)


def rest(book: WarBook, action: Rest) -> None:
    """What was used earlier in the scene gives the rest of its worth."""
    for item in book.state.now.used_items.pop(action.actor, ()):
        if rule := book.rules.items.get(item):
            _heal(book, book.state.characters[action.actor], item, rule.rest_factor - 1)


def _heal(book: WarBook, servant: Character, item: str, times: int) -> None:
    terms, rule = book.rules.items[item], f"items.{item}"
    for account, points in (("hp", terms.heals_hp), ("mana", terms.heals_mana)):
        if points and times:
            vitals.heal(book, servant, account, rule, Tally(rule, points).times(rule, times))


def chores(book: WarBook, action: DailyLife) -> None:
    if action.reward == "item" and action.item:
        actor = book.state.characters[action.actor]
        owner = book.state.master_of(actor) or actor
        change(book, owner, action.item, 1, "daily_life.consumables")


def change(book: WarBook, owner: Character, item: str, by: int, rule: str) -> None:
    """Adds or takes items, with what they do for as long as they are owned."""
    book.post(owner, ("items", item, None), rule, by)
    terms = book.rules.items[item]
    if terms.max_hp or terms.combat or terms.magic:
        fit(book, owner)


def fit(book: WarBook, character: Character) -> None:
    """Brings a team's maxima in line with what its Master owns now."""
    master = book.state.master_of(character)
    owned = {item: n for item, n in master.items().items() if n > 0} if master else {}
    for member in book.state.team(character):
        for account, effect in _FITTINGS[member.role].items():
            for item, terms in book.rules.items.items():
                due = getattr(terms, effect) * owned.get(item, 0)
                if by := due - member.counted(("fitted", item, account)):
                    member.count(("fitted", item, account), by)
                    vitals.change_maximum(book, member, account, f"items.{item}", by)
