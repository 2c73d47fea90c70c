"""Checks and prices one sheet, with no campaign."""

from domain.bills import Bill
from domain.input.reading import read
from domain.rules.rule_set import RuleSet
from domain.values import Json
from domain.wording import Words, keyword
from projections.games import GAMES, game_of, resolve_rules
from projections.views import documents
from replays.journal.decoding import one_of


def usual_rules(data: object) -> RuleSet:
    """The default rule set of the game whose sheet this seems to be."""
    written = str(data.get("type", "")) if isinstance(data, dict) else ""
    tag = keyword(written, "action") or written
    for game in GAMES.values():
        if any(sheet.__struct_config__.tag == tag for sheet in game.sheets):
            return resolve_rules(game.usual_rules)
    return resolve_rules(next(iter(GAMES.values())).usual_rules)


def check(data: object, rules: RuleSet, words: Words, *, lenient: bool = False) -> Json:
    game = game_of(rules)
    sheet = read(data, one_of(game.sheets), lenient=lenient)
    bill: Bill = game.bill(sheet, rules)
    faults = [fault for fault in bill.faults if fault.holds(rules.basis, sheet.waive)]
    return {
        "ok": not faults,
        "faults": [documents.refusal(fault, words) for fault in faults],
        "costs": bill.costs,
        "bill": [
            {
                "budget": charge.budget,
                "part_of": charge.part_of,
                "what": charge.what,
                "text": f"{words.term(charge.vocabulary, charge.what)} {charge.amount}",
                "points": charge.points,
            }
            for charge in bill.charges
        ],
        "budgets": {
            budget: {
                "spent": sum(c.points for c in bill.charges if c.budget == budget),
                "limit": limit,
            }
            for budget, limit in bill.budgets.items()
        },
    }
