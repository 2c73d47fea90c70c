"""What is shown of duelists and their duel. A duel is fought in the open; a deck is secret."""

from msgspec import to_builtins

from domain.spell_cards import decks
from domain.spell_cards.rules import SpellCardRules
from domain.values import Json
from projections.engine.accounts import balances_shown
from projections.spell_cards.accounts import ACCOUNTS
from projections.spell_cards.duels import next_up
from projections.spell_cards.state import Duelist, Story


def scene(story: Story) -> Json:
    """Everyone sees this."""
    seats = {
        key: {"side": seat.side, "cards_left": seat.cards_left, "order": seat.order}
        | {"card": seat.active and seat.active.name, "beaten": seat.beaten}
        for key in story.turn_order()
        for seat in [story.seats[key]]
    }
    duel = {"turn": story.turn, "next": next_up(story), "duelists": seats} if seats else None
    return {"number": story.scene, "in_session": story.in_session, "duel": duel}


def standing(duelist: Duelist) -> Json:
    entry = {"name": duelist.name, "status": duelist.status, "npc": duelist.sheet.npc}
    return entry | balances_shown(duelist, ACCOUNTS)


def sheet(duelist: Duelist, rules: SpellCardRules) -> Json:
    cards = [
        to_builtins(card) | {"cost": sum(charge.points for charge in decks.charges(card, rules))}
        for card in duelist.cards.values()
    ]
    written = {"id": duelist.id, "secret": duelist.sheet.secret, "max_sp": duelist.balances["sp"]}
    return written | {"stats": duelist.stats, "cards": cards}


def dossier(duelist: Duelist) -> Json:
    """A declared card's name, and a played card as it was then."""
    names = sorted(duelist.named | duelist.shown.keys())
    cards = [to_builtins(duelist.shown.get(name, {"name": name})) for name in names]
    return {"cards": cards} if cards else {}
