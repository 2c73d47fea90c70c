"""Where a duel stands: whose choice it waits for, or the step that is due without one."""

from typing import Literal

from msgspec import Struct

from domain.actions import Action
from domain.spell_cards import steps
from domain.spell_cards.actions import EndDuel, TakeTurn
from domain.spell_cards.rules import SpellCardRules
from projections.spell_cards import attacks
from projections.spell_cards.duels import next_up
from projections.spell_cards.exchanges import usual_harm
from projections.spell_cards.state import Exchange, Story

StageName = Literal["opening", "turn", "check", "damage", "last_barrier", "result", "step"]


class Stage(Struct, frozen=True):
    """With neither duelists that are `awaited` nor a step that is `due`, it waits for the GM."""

    name: StageName
    awaited: tuple[str, ...] = ()
    due: Action | None = None


def _step(action: Action) -> Stage:
    return Stage("step", due=action)


def stage_of(story: Story, rules: SpellCardRules) -> Stage | None:
    if not (seats := story.seats):
        return None
    if story.exchange:
        return _in_exchange(story, rules, story.exchange)
    # Even one who cannot pay is asked, or the others would learn that.
    if down := tuple(key for key, seat in seats.items() if seat.may_barrier and seat.cards_left):
        return Stage("last_barrier", down)
    standing = {key: seat for key, seat in seats.items() if not seat.beaten}
    if len({seat.side for seat in standing.values()}) < 2:
        outlasted_by_a_loser = standing and all(seat.conceded for seat in standing.values())
        return Stage("result") if outlasted_by_a_loser else _step(EndDuel())
    if story.turn in standing and not (story.attacked or story.new_round):
        return Stage("turn", (story.turn,))
    if _needs_order(story) and (
        late := tuple(
            k for k, s in standing.items() if s.cards_left is None or k not in story.rolled
        )
    ):
        return Stage("opening", late)
    return _step(TakeTurn(next_up(story) or ""))


def _needs_order(story: Story) -> bool:
    if story.turn is None or story.new_round:
        return True
    place = story.turn_order().index
    return story.duel_terms.order_each_round and place(next_up(story) or "") <= place(story.turn)


def _in_exchange(story: Story, rules: SpellCardRules, exchange: Exchange) -> Stage:
    """The targets roll once the attacker has settled, and then choose in any order."""
    checks, attacker = exchange.checks, exchange.attack.actor
    if story.turn != attacker or any(story.seats[key].beaten for key in checks):
        return _step(steps.CallOffAttack())
    unsettled = [key for key in checks if key not in exchange.settled]
    choosing = (attacker,) if attacker in unsettled else tuple(unsettled)
    for key in choosing:
        if not checks[key].roll:
            return _step(steps.RollCheck(key))
        if key in story.duel_terms.as_rolled:
            return _step(steps.SettleCheck(key))
    return Stage("check", choosing) if choosing else _dealing(story, rules, exchange)


def _dealing(story: Story, rules: SpellCardRules, exchange: Exchange) -> Stage:
    """The GM is asked only about a hit that hurts."""
    attack, terms = exchange.attack, story.duel_terms
    usual = usual_harm(terms, attack.actor, feint=attack.feint)
    for evasion, value in zip(attack.targets, attacks.faced(story, rules, attack), strict=True):
        if evasion.target in exchange.stated:
            continue
        is_hit = attacks.reckon(story, rules, evasion)["total"] < value
        if (
            is_hit
            and not story.seats[evasion.target].is_unhurt
            and (terms.confirm_hits or not usual)
        ):
            return Stage("damage")
        # A miss states it too, for a correction that makes a hit of it.
        exchange = exchange.filled(evasion.target, **usual)
    return _step(exchange.attack)
