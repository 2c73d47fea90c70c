"""What merit buys outside battle, besides items."""

from domain.grail.actions import SpendMerit
from projections.engine.mechanics import by_team
from projections.grail.ledgers import purse, vitals
from projections.grail.state import WarBook, WarMechanic


def _check(book: WarBook, action: SpendMerit) -> None:
    spender, rule = book.state.characters[action.actor], f"merit_uses.{action.use}"
    if (use := book.rules.merit_uses.get(action.use)) is None:
        book.reject(
            "choose_one", "merit.uses", "/use", field="use", choices=list(book.rules.merit_uses)
        )
    elif use.who not in ("anyone", spender.role):
        book.reject("wrong_role", rule, "/use", character=spender.id, role=use.who)
    else:
        purse.check(book, spender, "merit", use.cost, rule, "/use")


def _spend(book: WarBook, action: SpendMerit) -> None:
    spender, rule = book.state.characters[action.actor], f"merit_uses.{action.use}"
    use = book.rules.merit_uses[action.use]
    purse.pay(book, spender, "merit", use.cost, rule)
    if action.use.startswith("restore_") and not spender.is_servant:
        account = action.use.removeprefix("restore_")
        if account == "stat":
            combat_is_lowered = spender.balances["combat"] < spender.maximum("combat")
            account = action.target or ("combat" if combat_is_lowered else "magic")
        vitals.heal(book, spender, account, rule, use.gain)


mechanic = WarMechanic()

mechanic.declare(
    SpendMerit,
    checks=[_check],
    effects=[_spend],
    seen=by_team("use", "target"),
    declarable=True,
    example={"actor": "seoyeon", "use": "restore_luck"},
)
