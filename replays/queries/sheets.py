"""Checks and prices one sheet, with no campaign."""

from domain.answers import Answer
from domain.bills import Bill
from domain.input.reading import read
from domain.rules.rule_set import RuleSet
from domain.wording import Words, keyword
from projections.games import GAMES, game_of, resolve_rules
from projections.views import documents
from projections.views.answers import Fault
from replays.journal.decoding import one_of


def usual_rules(data: object) -> RuleSet:
    """The default rule set of the game whose sheet this seems to be."""
    written = str(data.get("type", "")) if isinstance(data, dict) else ""
    tag = keyword(written, "action") or written
    for game in GAMES.values():
        if any(sheet.__struct_config__.tag == tag for sheet in game.sheets):
            return resolve_rules(game.usual_rules)
    return resolve_rules(next(iter(GAMES.values())).usual_rules)


class BillLine(Answer):
    """One thing that a sheet pays for."""

    budget: str
    part_of: str | None
    what: str
    text: str
    points: int


class Budget(Answer):
    """Points of one kind."""

    spent: int
    limit: int


class BillView(Answer):
    """A sheet's price, line by line, and its faults."""

    ok: bool
    faults: list[Fault]
    costs: dict[str, int]
    bill: list[BillLine]
    budgets: dict[str, Budget]


def check(data: object, rules: RuleSet, words: Words) -> BillView:
    game = game_of(rules)
    sheet = read(data, one_of(game.sheets))
    bill: Bill = game.bill(sheet, rules)
    faults = [documents.refusal(f, words) for f in bill.faults if f.holds(rules.basis, sheet.waive)]
    lines = [
        BillLine(
            c.budget, c.part_of, c.what, f"{words.term(c.vocabulary, c.what)} {c.amount}", c.points
        )
        for c in bill.charges
    ]
    budgets = {
        budget: Budget(sum(line.points for line in lines if line.budget == budget), limit)
        for budget, limit in bill.budgets.items()
    }
    return BillView(not faults, faults, bill.costs, lines, budgets)
