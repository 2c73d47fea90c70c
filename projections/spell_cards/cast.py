"""Retiring, revising and renaming duelists, also in the middle of a duel."""

from collections.abc import Iterable

from msgspec.structs import asdict, replace

from domain.spell_cards import decks
from domain.spell_cards.actions import STATS, AddDuelist, DuelStats, SpellCard
from projections.engine import recasting
from projections.engine.accounts import NO_DEBT
from projections.engine.recasting import REVISED
from projections.spell_cards import duels
from projections.spell_cards.house import StoryHost
from projections.spell_cards.state import Duelist, StoryBook

Revision = recasting.Revision[Duelist]


def _fell(book: StoryBook, duelist: Duelist, rule: str) -> None:
    """Its card goes first, or that would go on hindering its opponents."""
    if seat := book.state.seats.get(duelist.id):
        seat.cards_left, seat.may_barrier = 0, False
        if seat.active:
            duels.break_card(book, duelist, rule)
    StoryHost().fell(book, duelist, rule)


def _sp(book: StoryBook, sheet: AddDuelist) -> int:
    return book.rules.duelists.sp if sheet.max_sp is None else sheet.max_sp


def _grown(book: StoryBook, revision: Revision, sheet: AddDuelist) -> AddDuelist:
    """The sheet with what play has added. A patch that names `cards` states the whole deck."""
    duelist, written = revision.holder, revision.before
    stats = {
        stat: max(0, held + getattr(sheet.stats, stat) - getattr(written.stats, stat))
        for stat, held in duelist.stats.items()
    }
    sp = max(0, duelist.balances["sp"] + _sp(book, sheet) - _sp(book, written))
    is_restated = "cards" in revision.patch and sheet is revision.after
    cards = sheet.cards if is_restated else tuple(duelist.cards.values())
    return replace(sheet, stats=DuelStats(**stats), max_sp=sp, cards=cards)


def _check_sheet(book: StoryBook, revision: Revision) -> None:
    sheets = (_grown(book, revision, each) for each in (revision.after, revision.before))
    after, before = (decks.bill(each, book.rules).faults for each in sheets)
    book.refusals += recasting.new_faults(after, before, "/patch")


def _revise(book: StoryBook, revision: Revision) -> None:
    duelist, grown = revision.holder, _grown(book, revision, revision.after)
    before, after = duelist.stats, asdict(grown.stats)
    for stat in STATS:
        if by := after[stat] - before[stat]:
            book.post_to_sheet(duelist, ("stats", stat, None), REVISED, by)
    recasting.tell_changes(book, duelist, "duel_stat_revised", before, after)
    recasting.move_maximum(book, duelist, "hp", sum(after.values()) - sum(before.values()))
    # The balance of SP is never spent: it is the sheet's `max_sp`, as that has grown.
    if by := _sp(book, revision.after) - _sp(book, revision.before):
        book.post(duelist, "sp", REVISED, by, NO_DEBT if by < 0 else None)
    if grown.cards != tuple(duelist.cards.values()):
        _set_deck(book, duelist, grown.cards)


def _set_deck(book: StoryBook, duelist: Duelist, cards: Iterable[SpellCard]) -> None:
    """An active card stays as it was played, until it breaks."""
    duelist.cards = {card.name: card for card in cards}
    book.tell("deck_revised", REVISED, duelist.id, cards=list(duelist.cards))
    if (seat := book.state.seats.get(duelist.id)) and seat.cards_left:
        seat.cards_left = min(seat.cards_left, len(duelist.cards.keys() - seat.played))


mechanic = recasting.mechanic_for(
    "akari", fell=_fell, revision_checks=[_check_sheet], revision_effects=[_revise]
)
