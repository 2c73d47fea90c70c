"""The moves that are open to a duelist. Each is tried out, so none that is offered is refused."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial

from domain.actions import Action
from domain.moves import Move
from domain.spell_cards import actions as act
from domain.spell_cards import decks, moves
from domain.values import MAX_COUNT
from projections.engine.live import MoveOption
from projections.spell_cards.exchanges import usual_harm
from projections.spell_cards.moves import awaited_of, own_part, refusals_of
from projections.spell_cards.state import Story, StoryTable


class DuelOption(MoveOption, kw_only=True):
    price: int | None = None
    most: int | None = None
    spirit_strike_price: int | None = None
    cards: list[str] | None = None
    last_barrier: bool = False
    targets: list[str] | None = None
    feint: bool = False
    damage: int | None = None
    hit_penalty: int | None = None
    evade_penalty: int | None = None


def of_duelist(table: StoryTable, who: str) -> Iterator[MoveOption]:
    if who not in table.state.seats:
        yield from _for_the_deck(table, who)
    for kind in awaited_of(table, who):
        yield from _OFFERS.get(kind, partial(_plain, kind))(table, who)


def of_gm(story: Story) -> Iterator[MoveOption]:
    if story.exchange:
        yield MoveOption(type="state_damage")
        yield MoveOption(type="call_off_attack")
    if story.in_session:
        yield MoveOption(type="end_duel" if story.seats else "start_duel")
    yield MoveOption(type="set_duel_terms")


def _passes(table: StoryTable, move: Move) -> bool:
    return not refusals_of(table, move)


def _most(table: StoryTable, move_with: Callable[[int], Move]) -> int:
    return bisect_left(
        range(1, MAX_COUNT + 1), True, key=lambda n: not _passes(table, move_with(n))
    )


def _price(table: StoryTable, action: Action, who: str, use: str) -> int:
    return table.price(action, who, "tokens", getattr(table.rules.tokens, use), f"tokens.{use}")


def _price_in_attack(table: StoryTable, move: Move, use: str) -> int:
    assert table.state.exchange
    return _price(table, own_part(table.state.exchange, move), move.actor, use)


def _plain(kind: type[Move], _: StoryTable, who: str) -> Iterator[MoveOption]:
    yield MoveOption(type=kind(who).type, actor=who)


def _declaring(table: StoryTable, who: str) -> Iterator[MoveOption]:
    cards = list(table.state.characters[who].cards)
    yield DuelOption(type="declare_cards", actor=who, most=len(cards), cards=cards)


def _ordering(table: StoryTable, who: str) -> Iterator[MoveOption]:
    price = _price(table, act.RollOrder(who, boost=1), who, "order")
    most = _most(table, partial(moves.RollOrderMove, who))
    yield DuelOption(type="roll_order", actor=who, price=price, most=most)


def _activating(table: StoryTable, who: str) -> Iterator[MoveOption]:
    barrier, deck = table.state.seats[who].may_barrier, table.state.characters[who].cards
    if cards := [c for c in deck if _passes(table, moves.ActivateCardMove(who, c, barrier))]:
        action = act.ActivateCard(who, cards[0], barrier)
        price = _price(table, action, who, "last_barrier") if barrier else None
        yield DuelOption(
            type="activate_card", actor=who, price=price, cards=cards, last_barrier=barrier
        )


def _attacking(table: StoryTable, who: str) -> Iterator[MoveOption]:
    story = table.state
    for feint in (False, True):
        tried = (moves.AttackMove(who, (key,), feint) for key in story.opponents(who))
        if targets := [move.targets[0] for move in tried if _passes(table, move)]:
            harm = usual_harm(story.duel_terms, who, feint=feint)
            offer = {"type": "attack", "actor": who, "targets": targets, "feint": feint}
            yield DuelOption.from_json({**offer, **harm})


def _rerolling(table: StoryTable, who: str) -> Iterator[MoveOption]:
    if _passes(table, move := moves.RerollMove(who)):
        yield DuelOption(type="reroll", actor=who, price=_price_in_attack(table, move, "reroll"))


def _settling(table: StoryTable, who: str) -> Iterator[MoveOption]:
    strike = moves.SettleMove(who, spirit_strike=True)
    yield DuelOption(
        type="settle",
        actor=who,
        price=_price_in_attack(table, moves.SettleMove(who, 1), "boost"),
        most=_most(table, partial(moves.SettleMove, who)),
        spirit_strike_price=(
            _price_in_attack(table, strike, "spirit_strike") if _passes(table, strike) else None
        ),
    )


_OFFERS: dict[type[Move], Callable[[StoryTable, str], Iterator[MoveOption]]] = {
    moves.DeclareCardsMove: _declaring,
    moves.RollOrderMove: _ordering,
    moves.ActivateCardMove: _activating,
    moves.AttackMove: _attacking,
    moves.RerollMove: _rerolling,
    moves.SettleMove: _settling,
}


def _for_the_deck(table: StoryTable, who: str) -> Iterator[MoveOption]:
    """Whether a new card is legal shows only once it is handed in."""
    duelist, rules = table.state.characters[who], table.rules
    if duelist.fallen or table.state.ended:
        return
    deck, sp = duelist.cards, duelist.balances["sp"]
    counted = sum(not card.last_spell for card in deck.values())
    if counted < decks.deck_size(sp, rules) or (rules.last_spell.enabled and counted == len(deck)):
        yield MoveOption(type="add_card", actor=who)
    if deck:
        yield DuelOption(type="strengthen_card", actor=who, cards=list(deck))
    if cards := [n for n, c in deck.items() if not table.refusals(act.RebuildCard(who, c, n), who)]:
        yield DuelOption(type="rebuild_card", actor=who, cards=cards)
    if not table.state.in_session and (points := duelist.balances.get("stat_points", 0)) > 0:
        yield DuelOption(type="raise_stat", actor=who, most=points)
