"""Duelists joining, and their decks and stats growing."""

from domain.spell_cards import decks
from domain.spell_cards.actions import (
    EXTRAS,
    STATS,
    TRAITS,
    AddCard,
    AddDuelist,
    RaiseStat,
    RebuildCard,
    SpellCard,
    StrengthenCard,
)
from domain.spelling import nearest
from projections.accounts import check_new_id
from projections.spell_cards.state import Duelist, StoryBook


def check_duelist(book: StoryBook, sheet: AddDuelist) -> None:
    check_new_id(book, sheet.id, "character")
    book.refusals += decks.bill(sheet, book.rules).faults


def add_duelist(book: StoryBook, sheet: AddDuelist) -> None:
    duelist = book.state.characters[sheet.id] = Duelist(
        id=sheet.id,
        name=sheet.name or sheet.id,
        sheet=sheet,
        stats={stat: getattr(sheet.stats, stat) for stat in STATS},
        cards={card.name: card for card in sheet.cards},
    )
    book.post(
        duelist,
        "sp",
        "duelists.sp",
        book.rules.duelists.sp if sheet.max_sp is None else sheet.max_sp,
    )
    book.post(duelist, "hp", "duelists.hp", duelist.max_hp)
    if book.state.in_session:
        book.post(duelist, "tokens", "tokens.start", book.rules.tokens.start)


def find_card(book: StoryBook, duelist: Duelist, name: str, pointer: str) -> SpellCard | None:
    if name not in duelist.cards:
        similar = nearest(name, duelist.cards)
        book.reject(
            "unknown_card", "cast.known", pointer, character=duelist.id, card=name, nearest=similar
        )
    return duelist.cards.get(name)


def _replaced(action: AddCard) -> str | None:
    if isinstance(action, RebuildCard):
        return action.replaces
    return action.card.name if isinstance(action, StrengthenCard) else None


def check_card(book: StoryBook, action: AddCard) -> None:
    duelist, new, replaced = book.state.characters[action.actor], action.card, _replaced(action)
    old = find_card(book, duelist, replaced, "/card") if replaced else None
    if action.actor in book.state.seats:
        book.refuse("in_a_duel", "duel.conduct", "/actor", character=duelist.id)
    if old and isinstance(action, StrengthenCard):
        lowered = any(getattr(new, field) < getattr(old, field) for field in (*TRAITS, *EXTRAS))
        if lowered or (new.type, new.last_spell) != (old.type, old.last_spell):
            book.refuse("not_a_strengthening", "deck.strengthen", "/card", card=new.name)
    if old and isinstance(action, RebuildCard):
        if book.state.in_session:
            book.refuse("only_between_sessions", "deck.rebuild", "")
        if not (action.leave or (old.last_spell and new.last_spell)):
            book.refuse("needs_leave", "deck.rebuild", "/leave", card=old.name)
    deck = [*(card for card in duelist.cards.values() if card is not old), new]
    book.refusals += decks.card_faults(new, duelist.owner, book.rules, "/card")
    # What the GM has waived for this deck need not be waived again for each change to it.
    had = list(decks.deck_faults(list(duelist.cards.values()), duelist.owner, book.rules, "/card"))
    book.refusals += (
        f for f in decks.deck_faults(deck, duelist.owner, book.rules, "/card") if f not in had
    )


def set_card(book: StoryBook, action: AddCard) -> None:
    cards = book.state.characters[action.actor].cards
    if (replaced := _replaced(action)) and replaced != action.card.name:
        del cards[replaced]
    cards[action.card.name] = action.card


def check_stat(book: StoryBook, action: RaiseStat) -> None:
    duelist = book.state.characters[action.actor]
    if book.state.in_session:
        book.refuse("only_between_sessions", "session.growth", "")
    book.afford(duelist, "stat_points", action.points, "session.growth", "/points")
    raised = duelist.stats | {action.stat: duelist.stats[action.stat] + action.points}
    book.refusals += decks.stat_faults(raised, book.rules, "/points")


def raise_stat(book: StoryBook, action: RaiseStat) -> None:
    duelist = book.state.characters[action.actor]
    duelist.stats[action.stat] += action.points
    book.post(duelist, "stat_points", "session.growth", -action.points)
    book.post(duelist, "hp", "duelists.hp", action.points)
