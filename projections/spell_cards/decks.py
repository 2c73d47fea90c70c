"""Duelists joining, and their decks and stats growing."""

from domain.input.spelling import nearest
from domain.spell_cards import decks
from domain.spell_cards.actions import (
    EXTRAS,
    TRAITS,
    AddCard,
    AddDuelist,
    RaiseStat,
    RebuildCard,
    SpellCard,
    StrengthenCard,
)
from projections.engine.ids import check_new_id
from projections.engine.mechanics import by_all, by_team
from projections.spell_cards import accounts
from projections.spell_cards.state import Duelist, StoryBook, StoryMechanic


def _check_duelist(book: StoryBook, sheet: AddDuelist) -> None:
    check_new_id(book, sheet.id, "character")
    book.refusals += decks.bill(sheet, book.rules).faults


def _add_duelist(book: StoryBook, sheet: AddDuelist) -> None:
    duelist = book.state.characters[sheet.id] = Duelist(
        id=sheet.id,
        name=sheet.name or sheet.id,
        sheet=sheet,
        cards={card.name: card for card in sheet.cards},
    )
    for account in accounts.ACCOUNTS:
        account.open(book, duelist)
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


def _check_card(book: StoryBook, action: AddCard) -> None:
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
        leave = action.leave or book.state.duel_terms.may_rebuild
        if not (leave or (old.last_spell and new.last_spell)):
            book.refuse("needs_leave", "deck.rebuild", "/leave", card=old.name)
    deck = [*(card for card in duelist.cards.values() if card is not old), new]
    book.refusals += decks.card_faults(new, duelist.owner, book.rules, "/card")
    # What the GM has waived for this deck need not be waived again for each change to it.
    had = list(decks.deck_faults(list(duelist.cards.values()), duelist.owner, book.rules, "/card"))
    book.refusals += (
        f for f in decks.deck_faults(deck, duelist.owner, book.rules, "/card") if f not in had
    )


def _set_card(book: StoryBook, action: AddCard) -> None:
    cards = book.state.characters[action.actor].cards
    if (replaced := _replaced(action)) and replaced != action.card.name:
        del cards[replaced]
    cards[action.card.name] = action.card


def _check_stat(book: StoryBook, action: RaiseStat) -> None:
    duelist = book.state.characters[action.actor]
    if book.state.in_session:
        book.refuse("only_between_sessions", "session.growth", "")
    book.afford(duelist, "stat_points", action.points, "session.growth", "/points")
    raised = duelist.stats | {action.stat: duelist.stats[action.stat] + action.points}
    book.refusals += decks.stat_faults(raised, book.rules, "/points")


def _raise_stat(book: StoryBook, action: RaiseStat) -> None:
    duelist = book.state.characters[action.actor]
    accounts.raise_stat(book, duelist, action.stat, action.points, "session.growth")
    book.post(duelist, "stat_points", "session.growth", -action.points)
    book.post(duelist, "hp", "duelists.hp", action.points, (duelist.max_hp, "duelists.hp"))


_CARD = {"name": "灯符「宵の提灯」", "type": "normal", "hit": 20, "hp": 10, "beauty": 6}

mechanic = StoryMechanic()

mechanic.declare(
    AddDuelist,
    checks=[_check_duelist],
    effects=[_add_duelist],
    seen=by_all("id", "name"),
    example={
        "id": "akari",
        "stats": {"hit": 8, "evade": 8, "fate": 7, "spirit": 7},
        "cards": [_CARD],
    },
)
mechanic.declare(
    RaiseStat,
    checks=[_check_stat],
    effects=[_raise_stat],
    seen=by_team("stat", "points"),
    declarable=True,
    example={"actor": "akari", "stat": "hit", "points": 3},
)
mechanic.declare(
    AddCard,
    checks=[_check_card],
    effects=[_set_card],
    seen=by_team("card"),
    declarable=True,
    example={"actor": "akari", "card": _CARD | {"name": "灯符「朝焼け」"}},
)
mechanic.declare(
    StrengthenCard,
    checks=[_check_card],
    effects=[_set_card],
    seen=by_team("card"),
    declarable=True,
    example={"actor": "akari", "card": _CARD | {"hit": 25}},
)
mechanic.declare(
    RebuildCard,
    checks=[_check_card],
    effects=[_set_card],
    seen=by_team("card", "replaces"),
    declarable=True,
    gm_decides=("leave",),
    example={
        "actor": "akari",
        "replaces": _CARD["name"],
        "card": _CARD | {"type": "bug"},
        "leave": True,
    },
)
