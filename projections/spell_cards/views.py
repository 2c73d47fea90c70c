"""What is shown of duelists and their duel. A duel is fought in the open; a deck is secret."""

from msgspec import to_builtins

from domain.answers import Answer, Varying, with_fields_of
from domain.spell_cards import decks
from domain.spell_cards.actions import SpellCard
from domain.spell_cards.rules import SpellCardRules
from domain.values import Json
from projections.engine.accounts import balances_shown, with_balances
from projections.engine.answers import CharacterView, SceneView, Standing
from projections.spell_cards.accounts import ACCOUNTS
from projections.spell_cards.duels import next_up
from projections.spell_cards.state import Duelist, Story


class SeatView(Answer):
    """A duelist's place in the running duel."""

    side: int
    cards_left: int | None
    order: int | None
    card: str | None
    beaten: bool


class Duel(Answer):
    """The running duel, with its duelists in turn order."""

    turn: str | None
    next: str | None
    duelists: dict[str, SeatView]


class Session(SceneView):
    in_session: bool
    duel: Duel | None


class KnownCard(Varying):
    """A spell card, as far as the reader knows it."""

    name: str


class _Circumstances(Standing, kw_only=True):
    npc: bool


_DuelistStanding = with_balances(_Circumstances, ACCOUNTS)
_CardExcerpt = with_fields_of(KnownCard, SpellCard, cost=int)
DuelistView = with_fields_of(
    CharacterView,
    _DuelistStanding,
    secret=str | None,
    max_sp=int,
    stats=dict[str, str | int],
    cards=list[KnownCard],
)


def scene(story: Story) -> SceneView:
    """Everyone sees this."""
    seats = {
        key: SeatView(s.side, s.cards_left, s.order, s.active.name if s.active else None, s.beaten)
        for key in story.turn_order()
        for s in [story.seats[key]]
    }
    return Session(
        story.scene, story.in_session, Duel(story.turn, next_up(story), seats) if seats else None
    )


def standing(duelist: Duelist) -> Standing:
    balances = balances_shown(duelist, ACCOUNTS)
    return _DuelistStanding(
        name=duelist.name, status=duelist.status, npc=duelist.sheet.npc, **balances
    )


def sheet(duelist: Duelist, rules: SpellCardRules) -> Json:
    cards = [
        _CardExcerpt.from_json(
            to_builtins(card)
            | {"cost": sum(charge.points for charge in decks.charges(card, rules))}
        )
        for card in duelist.cards.values()
    ]
    written = {"id": duelist.id, "secret": duelist.sheet.secret, "max_sp": duelist.balances["sp"]}
    return written | {"stats": duelist.stats, "cards": cards}


def dossier(duelist: Duelist) -> Json:
    """A declared card's name, and a played card as it was then."""
    names = sorted(duelist.named | duelist.shown.keys())
    cards = [
        _CardExcerpt.from_json(to_builtins(duelist.shown.get(name, {"name": name})))
        for name in names
    ]
    return {"cards": cards} if cards else {}
