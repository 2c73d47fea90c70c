"""Golden Rule (황금률): funds on the first days, and doubled intel or merit."""

from collections.abc import Sequence

from domain.grail.actions import SkillUse, StartWarScene
from domain.tally import Tally
from projections.grail.state import WarBook

CHOICES = ("intel", "merit")


def pay_day(book: WarBook, action: StartWarScene) -> None:
    if action.phase == "day":
        for servant in book.state.active_servants():
            if servant.counted("golden_days") < servant.skill("golden_rule", book.rules):
                servant.count("golden_days")
                book.post(servant, "funds", "golden_rule.funds", book.rules.golden_rule.funds)


def gild(book: WarBook, gain: Tally, uses: Sequence[SkillUse], earner: str, choice: str) -> Tally:
    """Doubles a gain if its earner used Golden Rule for that kind of point."""
    for use in uses:
        if use.actor == earner and use.skill == "golden_rule" and use.choice == choice:
            return gain.times("golden_rule.factor", book.rules.golden_rule.factor)
    return gain
