"""The numbers on a sheet that play can change: ranks, strategies, and what upgrades add."""

from domain.grail import ranks, sheet_check
from domain.grail.rules import GrailRules
from domain.grail.sheets import STATS, AddMaster
from projections.engine.accounts import SheetAccount
from projections.grail.state import Character, War, WarBook

_PLUSES = {"stats": "stat_pluses", "skills": "skill_pluses"}

_OnSheet = SheetAccount[War, GrailRules, Character]


class _Stats(_OnSheet):
    def open(self, book: WarBook, holder: Character) -> None:
        for stat in STATS:
            rank = getattr(holder.servant_sheet.stats, stat)
            set_rank(book, holder, "stats", stat, rank, "servants.stat_points")


class _Skills(_OnSheet):
    def open(self, book: WarBook, holder: Character) -> None:
        sheet, bought = (
            holder.servant_sheet,
            sheet_check.skill_prices(holder.servant_sheet, book.rules),
        )
        free = {
            key: rank for key, rank in sheet_check.free_skills(sheet).items() if key not in bought
        }
        for skill, rank in (sheet.skills | free).items():
            set_rank(book, holder, "skills", skill, rank, "servants.skill_points")


class _Strategies(_OnSheet):
    def open(self, book: WarBook, holder: Character) -> None:
        assert isinstance(holder.sheet, AddMaster)
        for name, rank in holder.sheet.strategies.items():
            book.post_to_sheet(holder, (self.name, name, None), "masters.stat", ranks.count(rank))


ACCOUNTS = (
    _Stats("stats", per="stat", role="servant"),
    _OnSheet("stat_pluses", per="stat", role="servant"),
    _Skills("skills", per="skill", role="servant"),
    _OnSheet("skill_pluses", per="skill", role="servant"),
    _Strategies("strategies", per="strategy", role="master"),
    _OnSheet("specialized", per="account", role="master"),
    _OnSheet("card_damage", per="card", role="servant"),
    _OnSheet("recovery", per="account"),
)


def set_rank(
    book: WarBook, servant: Character, account: str, subject: str, rank: str | None, rule: str
) -> None:
    """Of one of its `stats` or `skills`. None takes a skill away."""
    figures = ranks.as_figures(rank) if rank else (0, 0)
    for name, number in zip((account, _PLUSES[account]), figures, strict=True):
        if by := number - servant.figures.get((name, subject, None), 0):
            book.post_to_sheet(servant, (name, subject, None), rule, by)
