"""Duelists, their cards, and what they do in a session."""

from typing import Annotated, Literal

from msgspec import Meta

from domain.actions import Action, StartScene
from domain.values import (
    FEW,
    CharacterId,
    Count,
    Id,
    Name,
    Points,
    Positive,
    Text,
    Value,
    opening,
    ruled_by,
    shown_as,
    vocabulary,
)

STATS = ("hit", "evade", "fate", "spirit")
TRAITS = ("hit", "evade", "hp", "beauty")
EXTRAS = ("initiative", "hit_penalty", "evade_penalty", "turns")
EXTRAS_OF: dict[str, tuple[str, ...]] = {
    "physical": ("initiative",),
    "restriction": ("hit_penalty", "evade_penalty"),
    "survival": ("turns",),
}

CardType = Annotated[
    Literal[
        "normal",
        "bug",
        "fractal",
        "focus",
        "familiar",
        "physical",
        "restriction",
        "theater",
        "survival",
    ],
    vocabulary("card_type"),
]
Stat = Annotated[Literal["hit", "evade", "fate", "spirit"], vocabulary("duel_stat")]
CardName = Annotated[str, Meta(min_length=1, max_length=200, extra={"verbatim": True})]
OwnCard = Annotated[CardName, shown_as("spell_card")]
Duelists = Annotated[tuple[CharacterId, ...], FEW]
Dice = Annotated[tuple[Positive, ...], Meta(max_length=20)]


class SpellCard(Value, frozen=True):
    """Its name is kept exactly as it is typed."""

    name: CardName
    type: Annotated[CardType, opening(EXTRAS_OF)]
    beauty: Count
    hit: Count = 0
    evade: Count = 0
    hp: Count = 0
    initiative: Count = 0
    hit_penalty: Count = 0
    evade_penalty: Count = 0
    turns: Count = 0
    last_spell: bool = False


class DuelStats(Value, frozen=True):
    """A duelist's four stats. Their sum is its normal HP."""

    hit: Count
    evade: Count
    fate: Count
    spirit: Count


class AddDuelist(Action, frozen=True, tag="add_duelist"):
    """A character's sheet, with its deck."""

    id: Id
    stats: Annotated[
        DuelStats, vocabulary("duel_stat"), ruled_by("duelists.stat_total", "duelists.stat_ratio")
    ]
    cards: Annotated[
        tuple[SpellCard, ...], FEW, ruled_by("duelists.sp", "deck.size", "deck.card_sp")
    ] = ()
    name: Name | None = None
    npc: bool = False
    max_sp: Points | None = None
    secret: Text | None = None


class AddCard(Action, frozen=True, tag="add_card"):
    """A new card, for a deck that has room."""

    actor: CharacterId
    card: SpellCard


class StrengthenCard(AddCard, frozen=True, tag="strengthen_card"):
    """The card of that name, as it is to be. It keeps its type, and nothing of it is lowered."""


class RebuildCard(AddCard, frozen=True, tag="rebuild_card"):
    """Replaces a card between sessions. All but a last spell need the GM's `leave`."""

    replaces: OwnCard
    leave: bool = False


class RaiseStat(Action, frozen=True, tag="raise_stat"):
    """Spends stat points, between sessions."""

    actor: CharacterId
    stat: Stat
    points: Positive = 1


class StartSession(StartScene, frozen=True, tag="start_scene"):
    """Starts a session, with fresh tokens."""

    phase: Annotated[Literal["day", "night"], vocabulary("phase")] | None = None


class EndSession(Action, frozen=True, tag="end_session"):
    """Gives the awards: to the `participants`, or else to every player character."""

    success: bool
    participants: Duelists = ()


class DuelSide(Value, frozen=True):
    """Those who duel together."""

    duelists: Annotated[Duelists, Meta(min_length=1)]


class StartDuel(Action, frozen=True, tag="start_duel"):
    """Starts a duel between two or more sides."""

    sides: Annotated[tuple[DuelSide, ...], Meta(min_length=2, max_length=20)]


class DeclareCards(Action, frozen=True, tag="declare_cards"):
    """Says how many cards a duelist brings. Those that it `names` become known."""

    actor: CharacterId
    count: Count
    names: Annotated[tuple[OwnCard, ...], FEW] = ()


class RollOrder(Action, frozen=True, tag="roll_order"):
    """A duelist's roll for turn order, made by the service if it is left out."""

    actor: CharacterId
    roll: Dice = ()
    boost: Count = 0


class TakeTurn(Action, frozen=True, tag="take_turn"):
    """Starts a duelist's turn: its card earns tokens, or runs out of time."""

    actor: CharacterId


class ActivateCard(Action, frozen=True, tag="activate_card"):
    """Activates a card on its owner's turn, or at 0 HP by a `last_barrier`."""

    actor: CharacterId
    card: OwnCard
    last_barrier: bool = False


class Evasion(Value, frozen=True):
    """A target's check, and what it suffers if that fails: `damage`, or a feint's penalties."""

    target: CharacterId
    damage: Points = 0
    hit_penalty: Count = 0
    evade_penalty: Count = 0
    roll: Dice = ()
    reroll: bool = False
    second_roll: Dice = ()
    boost: Count = 0
    spirit_strike: bool = False


class Attack(Action, frozen=True, tag="attack"):
    """An attack or a `feint`. Under a focus card, the first target takes its full value."""

    actor: CharacterId
    targets: Annotated[tuple[Evasion, ...], Meta(min_length=1), FEW]
    feint: bool = False
    roll: Dice = ()
    reroll: bool = False
    second_roll: Dice = ()
    boost: Count = 0
    spirit_strike: bool = False


class EndDuel(Action, frozen=True, tag="end_duel"):
    """Ends the duel. `winner` is anyone of the winning side; by default, the last one standing."""

    winner: CharacterId | None = None
