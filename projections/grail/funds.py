"""Funds (자금): earned by work and Golden Rule, and spent on romance and items."""

from domain.grail.actions import DailyLife, StartWarScene
from projections.grail import purse
from projections.grail.state import WarBook


def golden_days(book: WarBook, action: StartWarScene) -> None:
    if action.phase == "day":
        for servant in book.state.active_servants():
            if servant.counted("golden_days") < servant.skill("golden_rule", book.rules):
                servant.count("golden_days")
                book.post(servant, "funds", "golden_rule.funds", book.rules.golden_rule.funds)


def daily_life(book: WarBook, action: DailyLife) -> None:
    actor, rule = book.state.characters[action.actor], f"daily_life.{action.activity}"
    activity = getattr(book.rules.daily_life, action.activity)
    purse.pay(book, actor, "funds", activity.cost, rule)
    if activity.funds:
        book.post(actor, "funds", rule, activity.funds)
