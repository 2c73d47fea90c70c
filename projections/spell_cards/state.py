"""What a Gensou Engi campaign remembers from one action to the next."""

from collections.abc import Mapping
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from domain.spell_cards.actions import AddDuelist, Attack, Evasion, SpellCard
from domain.spell_cards.decks import Owner
from domain.spell_cards.rules import SpellCardRules
from domain.spell_cards.steps import SetDuelTerms
from projections.engine.accounts import Account
from projections.engine.book import Book
from projections.engine.live import Table
from projections.engine.mechanics import Mechanic
from projections.engine.state import Holder, Part, State


class Duelist(Holder, kw_only=True):
    sheet: AddDuelist
    cards: dict[str, SpellCard]
    # What everyone knows: the names that were declared, and the cards as they were played.
    named: set[str] = set()
    shown: dict[str, SpellCard] = {}

    @property
    def stats(self) -> dict[str, int]:
        return self.figures_of("stats")

    @property
    def max_hp(self) -> int:
        return self.maximum("hp")

    @property
    def owner(self) -> Owner:
        return Owner(self.balances["sp"], self.max_hp, self.sheet.npc)


class Seat(Part, kw_only=True):
    """A duelist's place in the running duel."""

    side: int
    cards_left: int | None = None  # until it has declared
    order: int | None = None
    active: SpellCard | None = None
    active_turns: int = 0
    played: set[str] = set()
    penalties: dict[str, int] = {}  # from feints, by stat
    beaten: bool = False
    may_barrier: bool = False
    conceded: bool = False

    @property
    def is_unhurt(self) -> bool:
        return self.active is not None and self.active.type == "survival"


class Exchange(Struct, frozen=True):
    """An open attack: the action so far, which the attacker and then its targets fill in."""

    attack: Attack
    settled: frozenset[str] = frozenset()  # who has kept its dice
    stated: frozenset[str] = frozenset()  # the targets whose damage the GM has stated

    @property
    def checks(self) -> dict[str, Attack | Evasion]:
        """By who rolls it, the attacker first."""
        return {self.attack.actor: self.attack, **{e.target: e for e in self.attack.targets}}

    def filled(self, who: str, **fields: Any) -> Self:
        if who == (attack := self.attack).actor:
            return replace(self, attack=replace(attack, **fields))
        targets = tuple(replace(e, **fields) if e.target == who else e for e in attack.targets)
        return replace(self, attack=replace(attack, targets=targets))


class Story(State[Duelist], kw_only=True):
    in_session: bool = False
    npc_tokens_spent: int = 0
    acted: frozenset[str] = frozenset()  # who has spent the session on a house activity
    seats: dict[str, Seat] = {}  # empty between duels
    last_sides: Mapping[str, int] = {}  # of the duel that ended last
    turn: str | None = None
    attacked: bool = False
    new_round: bool = False
    rolled: frozenset[str] = frozenset()  # for turn order, since a turn last began
    exchange: Exchange | None = None
    duel_terms: SetDuelTerms = SetDuelTerms()

    def copy(self) -> Self:
        twin = super().copy()
        twin.seats = {key: seat.copy() for key, seat in self.seats.items()}
        return twin

    def opponents(self, duelist: str) -> list[str]:
        return [key for key, seat in self.seats.items() if seat.side != self.seats[duelist].side]

    def turn_order(self) -> list[str]:
        """Highest first, and a player character before an NPC with the same roll."""
        return sorted(
            self.seats, key=lambda k: (-(self.seats[k].order or 0), self.characters[k].sheet.npc)
        )


StoryBook = Book[Story, SpellCardRules]
StoryAccount = Account[Story, SpellCardRules, Duelist]
StoryMechanic = Mechanic[Story, SpellCardRules]
StoryTable = Table[Story, SpellCardRules]
