"""Resting (휴식): a scene spent on regaining HP and mana."""

from domain.grail.actions import Rest
from domain.tally import Tally
from projections.engine.mechanics import by_team
from projections.grail import whereabouts
from projections.grail.ledgers import vitals
from projections.grail.mechanics import items
from projections.grail.state import WarBook, WarMechanic


def _recover(book: WarBook, action: Rest) -> None:
    character = book.state.characters[action.actor]
    rules = book.rules.vitals
    usual = rules.servant_rest if character.is_servant else rules.master_rest
    rule = "vitals.servant_rest" if character.is_servant else "vitals.master_rest"
    for account, points in (("hp", usual.hp), ("mana", usual.mana)):
        gain = Tally(rule, points)
        gain.plus(
            f"upgrades.{character.role}.{account}",
            character.figures.get(("recovery", account, None), 0),
        )
        vitals.heal(book, character, account, rule, gain)
    book.state.now.rested.add(character.id)


mechanic = WarMechanic()

mechanic.declare(
    Rest,
    checks=[whereabouts.check_main_action],
    effects=[whereabouts.take_main_action, _recover, items.work_on],
    seen=by_team("region"),
    declarable=True,
    example={"actor": "azure"},
)
