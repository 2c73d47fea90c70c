"""What is shown of duelists and their duel. A duel is fought in the open; a deck is secret."""

from collections.abc import Set

from msgspec import to_builtins

from domain.actions import Action
from domain.spell_cards import actions as act
from domain.spell_cards import decks
from domain.spell_cards.rules import SpellCardRules
from domain.values import Json
from projections.game import only
from projections.spell_cards.duels import next_up
from projections.spell_cards.state import Duelist, Story

ACCOUNTS = ("sp", "tokens", "hp", "spell_hp", "experience", "stat_points")

_PUBLIC: dict[type[Action], tuple[str, ...]] = {
    act.AddDuelist: ("id", "name"),
    act.EndSession: ("success", "participants"),
    act.StartDuel: ("sides",),
    act.DeclareCards: ("actor", "count", "names"),
    act.RollOrder: ("actor", "roll"),
    act.TakeTurn: ("actor",),
    act.ActivateCard: ("actor", "card", "last_barrier"),
    act.EndDuel: ("winner",),
}
_OWN = ("actor", "card", "replaces", "stat", "points")
_ROLLED = ("roll", "second_roll")
_BOUGHT = ("reroll", "boost", "spirit_strike")


def witnessed(action: Action, team: Set[str]) -> Json | None:
    if isinstance(action, act.Attack):
        fields = ("target", "damage", "hit_penalty", "evade_penalty", *_ROLLED)
        targets = [only(each, *fields, *_BOUGHT * (each.target in team)) for each in action.targets]
        return only(action, "actor", "feint", *_ROLLED, *_BOUGHT * (action.actor in team)) | {
            "targets": targets
        }
    if type(action) in _PUBLIC:
        return only(action, *_PUBLIC[type(action)])
    own = isinstance(action, act.AddCard | act.RaiseStat) and action.actor in team
    return only(action, *_OWN) if own else None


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
    balances = {account: duelist.balances.get(account, 0) for account in ACCOUNTS}
    entry = {"name": duelist.name, "status": duelist.status, "npc": duelist.sheet.npc}
    return entry | balances | {"max_hp": duelist.max_hp}


def sheet(duelist: Duelist, rules: SpellCardRules) -> Json:
    cards = [
        to_builtins(card) | {"cost": sum(charge.points for charge in decks.charges(card, rules))}
        for card in duelist.cards.values()
    ]
    written = {"id": duelist.id, "secret": duelist.sheet.secret, "max_sp": duelist.balances["sp"]}
    return written | {"stats": dict(duelist.stats), "cards": cards}


def dossier(duelist: Duelist) -> Json:
    """A declared card's name, and a played card as it was then."""
    names = sorted(duelist.named | duelist.shown.keys())
    cards = [to_builtins(duelist.shown.get(name, {"name": name})) for name in names]
    return {"cards": cards} if cards else {}
