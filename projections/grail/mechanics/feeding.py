"""Feeding on people: mana for a Servant, at a price in secrecy that grows with each time."""

from domain.grail.actions import Feed
from domain.tally import loss
from projections.engine.mechanics import by_team
from projections.grail import whereabouts
from projections.grail.ledgers import secrecy, vitals
from projections.grail.state import WarBook, WarMechanic


def _be_noticed(book: WarBook, action: Feed) -> None:
    """The kth victim costs b + (b+1) + … + (b+k−1), where b grows with every earlier feeding."""
    war, rules, n = book.state, book.rules.secrecy, action.victims
    b = rules.feeding.per_feeding * war.feedings
    total = b * n * (n + 1) // 2 + rules.feeding.per_victim * (n - 1) * n * (n + 1) // 6
    cost = loss("secrecy.feeding", total)
    if secrecy.in_daylight(war, action.region):
        cost.times("secrecy.day_factor", rules.day_factor)
    war.feedings += 1
    secrecy.lose(book, war.characters[action.actor], "secrecy.feeding", cost)


def _gain_mana(book: WarBook, action: Feed) -> None:
    if action.mana_gained:
        vitals.heal(
            book, book.state.characters[action.actor], "mana", "vitals.feeding", action.mana_gained
        )
    elif action.declaration:  # an order cannot state it
        book.warn("no_mana_stated", "vitals.feeding", action.actor)


mechanic = WarMechanic()

mechanic.declare(
    Feed,
    checks=[whereabouts.check_main_action],
    effects=[whereabouts.take_main_action, _be_noticed, _gain_mana],
    seen=by_team("region", "victims", "mana_gained"),
    declarable=True,
    gm_decides=("mana_gained",),
    example={"actor": "crimson", "region": "bridge", "victims": 2, "mana_gained": 10},
)
