"""The numbers on a sheet that play can change: ranks, strategies, and what upgrades add."""

from collections.abc import Mapping

from domain.grail import ranks, sheet_check
from domain.grail.rules import GrailRules
from domain.grail.sheets import MASTER_STATS, STATS, AddMaster
from domain.values import Json
from projections.engine import recasting
from projections.engine.accounts import SheetAccount
from projections.engine.state import AccountKey
from projections.grail.state import Character, War, WarBook

_PLUSES = {"stats": "stat_pluses", "skills": "skill_pluses"}

Figures = Mapping[AccountKey, int]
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


def revise(book: WarBook, holder: Character, then: Figures, now: Figures, patch: Json) -> None:
    """From what a sheet gave `then` to what it gives `now`. What play has added stays on top."""
    touched = [key for key in {**then, **now} if then.get(key) != now.get(key)]
    stats, skills, strategies = holder.stats, holder.skills, holder.strategies
    for key in dict.fromkeys([*touched, *_named(holder, patch)]):
        if isinstance(key, str):
            by = _rebase(holder, key, now[key], low=int(key == "max_hp"))
            recasting.move_maximum(book, holder, key.removeprefix("max_"), by)
        else:
            account = next((name for name in _PLUSES if _PLUSES[name] == key[0]), key[0])
            _revise_rank(book, holder, (account, key[1], None), now)
    recasting.tell_changes(book, holder, "stat_revised", stats, holder.stats)
    recasting.tell_changes(book, holder, "skill_revised", skills, holder.skills)
    recasting.tell_changes(book, holder, "skill_revised", strategies, holder.strategies)


def _named(holder: Character, patch: Json) -> list[AccountKey]:
    """These count even where the sheet agrees: the rules may have changed, or a skill be gone."""
    stats = () if holder.is_servant else MASTER_STATS
    return [
        *(key for key in ("max_hp", "max_mana") if key in patch),
        *(f"max_{stat}" for stat in stats if stat in (patch.get("stats") or ())),
        *((key, name, None) for key in ("skills", "strategies") for name in patch.get(key) or ()),
    ]


def _revise_rank(
    book: WarBook, holder: Character, key: tuple[str, str, None], now: Figures
) -> None:
    """One that the sheet gains or loses is just as the sheet says, whatever it was in play."""
    new, held = now.get(key, 0), holder.figures.get(key, 0)
    afresh = not (new and held and holder.written.get(key))
    limits: dict[AccountKey, tuple[int, int | None]] = {key: (min(1, new), None)}
    if key[0] in _PLUSES:
        limits[key] = (min(1, new), max(ranks.TOP, new, held))
        limits[_PLUSES[key[0]], key[1], None] = (0, ranks.MAX_PLUSES)
    for each, (low, high) in limits.items():
        if by := _rebase(holder, each, now.get(each, 0), low, high, afresh=afresh):
            book.post_to_sheet(holder, each, recasting.REVISED, by)


def _rebase(
    holder: Character,
    key: AccountKey,
    written: int,
    low: int,
    high: int | None = None,
    *,
    afresh: bool = False,
) -> int:
    """By how much the figure must move. Growth that a limit cuts off is kept for another day."""
    held = holder.figures.get(key, 0)
    growth = 0 if afresh else held - holder.written.get(key, 0)
    due = max(low, written + growth if high is None else min(high, written + growth))
    holder.written = {**holder.written, key: due - growth}
    return due - held
