"""A duelist's accounts."""

from domain.spell_cards.actions import STATS
from domain.spell_cards.rules import SpellCardRules
from projections.engine.accounts import AnyAccount, SheetAccount
from projections.engine.book import Bound
from projections.engine.state import AccountKey
from projections.spell_cards.state import Duelist, StoryAccount, StoryBook


class _Sp(StoryAccount):
    def open(self, book: StoryBook, holder: Duelist) -> None:
        stated = holder.sheet.max_sp
        book.post(
            holder, self.name, "duelists.sp", book.rules.duelists.sp if stated is None else stated
        )


class _Hp(StoryAccount):
    """Its maximum is the sum of the stats."""

    def open(self, book: StoryBook, holder: Duelist) -> None:
        for stat in STATS:
            raise_stat(book, holder, stat, getattr(holder.sheet.stats, stat), "duelists.stat_total")
        book.post(holder, self.name, "duelists.hp", holder.max_hp)

    def ceiling(self, rules: SpellCardRules, holder: Duelist, key: AccountKey) -> Bound:
        return (holder.max_hp, "duelists.hp")


ACCOUNTS: tuple[AnyAccount, ...] = (
    _Sp("sp", charted=True, table="vitals"),
    StoryAccount("tokens", table="vitals"),
    _Hp("hp", has_maximum=True, table="vitals"),
    StoryAccount("spell_hp", table="vitals"),
    StoryAccount("experience", charted=True, table="vitals"),
    StoryAccount("stat_points", table="vitals"),
    SheetAccount("stats", per="duel_stat"),
)


def raise_stat(book: StoryBook, duelist: Duelist, stat: str, points: int, rule: str) -> None:
    book.post_to_sheet(duelist, ("stats", stat, None), rule, points)
    book.post_to_sheet(duelist, "max_hp", "duelists.hp", points)
