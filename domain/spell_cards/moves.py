"""The moves that a duelist's player makes, or the GM in its place."""

from typing import Annotated

from domain.moves import Move
from domain.spell_cards.actions import OwnCard, SpellCard, Stat
from domain.spell_cards.steps import Targets
from domain.values import FEW, Count, Positive


class DeclareCardsMove(Move, frozen=True, tag="declare_cards"):
    """Says, once, how many cards the duelist brings."""

    count: Count
    names: Annotated[tuple[OwnCard, ...], FEW] = ()


class RollOrderMove(Move, frozen=True, tag="roll_order"):
    """Has the service roll for turn order, once. The boost is bought before the dice fall."""

    boost: Count = 0


class ActivateCardMove(Move, frozen=True, tag="activate_card"):
    """Activates a card: in the duelist's turn before it attacks, or by a `last_barrier`."""

    card: OwnCard
    last_barrier: bool = False


class AttackMove(Move, frozen=True, tag="attack"):
    """Opens an attack or a `feint`, and has the service roll for it."""

    targets: Targets
    feint: bool = False


class RerollMove(Move, frozen=True, tag="reroll"):
    """Pays to have the duelist's check rolled again, once. The second roll holds."""


class SettleMove(Move, frozen=True, tag="settle"):
    """Keeps the dice of the duelist's check, with whatever it buys on top of them."""

    boost: Count = 0
    spirit_strike: bool = False


class PassMove(Move, frozen=True, tag="pass"):
    """Ends the turn without an attack, or does without the last barrier."""


class GoOnMove(Move, frozen=True, tag="go_on"):
    """Takes up a duel that was left at a step which needs no choice. Any of its duelists may."""


class AddCardMove(Move, frozen=True, tag="add_card"):
    """Hands in a new card, for a deck that has room."""

    card: SpellCard


class StrengthenCardMove(AddCardMove, frozen=True, tag="strengthen_card"):
    """Hands in the card of that name as it is to be, with nothing of it lowered."""


class RebuildCardMove(AddCardMove, frozen=True, tag="rebuild_card"):
    """Replaces a card between sessions: a last spell, or any if the terms say `may_rebuild`."""

    replaces: OwnCard


class RaiseStatMove(Move, frozen=True, tag="raise_stat"):
    """Spends stat points, between sessions."""

    stat: Stat
    points: Positive = 1
