"""Duels that players play by themselves, as the rest of the ledger sees them."""

from collections.abc import Collection, Iterator

from domain.actions import Action
from domain.answers import Answer
from domain.moves import Move
from domain.spell_cards import actions as act
from domain.spell_cards import steps
from domain.spell_cards.moves import GoOnMove
from domain.spell_cards.rules import SpellCardRules
from domain.values import Json
from projections.engine.live import Awaiting, Board, LivePlay, MoveOption
from projections.engine.mechanics import Onlooker
from projections.spell_cards import attacks, exchanges, moves, options
from projections.spell_cards.stages import stage_of
from projections.spell_cards.state import Exchange, Story, StoryTable


class OpenCheck(Answer, kw_only=True):
    """One duelist's check in the open attack."""

    roll: tuple[int, ...] = ()
    second_roll: tuple[int, ...] = ()
    settled: bool
    against: int | None = None
    total: int | None = None


class AttackSoFar(Answer):
    """The open attack."""

    actor: str
    targets: list[str]
    feint: bool
    checks: dict[str, OpenCheck]


class DuelBoard(Board):
    terms: Json
    attack: AttackSoFar | None


def _so_far(
    story: Story, rules: SpellCardRules, exchange: Exchange, eyes: Collection[str]
) -> AttackSoFar:
    """All see the dice, and the attack value once it is settled. A total tells a stat."""
    attack, targets = exchange.attack, list(exchange.checks)[1:]
    values = attacks.faced(story, rules, attack) if attack.actor in exchange.settled else ()
    against = dict(zip(targets, values, strict=False))
    checks = {
        key: OpenCheck(
            roll=check.roll,
            second_roll=check.second_roll,
            settled=key in exchange.settled,
            against=against.get(key),
            total=(
                attacks.reckon(story, rules, check)["total"] if check.roll and key in eyes else None
            ),
        )
        for key, check in exchange.checks.items()
    }
    return AttackSoFar(attack.actor, targets, attack.feint, checks)


class LiveDuels(LivePlay):
    moves = (*moves.DUEL_MOVES, GoOnMove, *moves.DECK_MOVES)
    rulings = (
        *(steps.SetDuelTerms, act.StartDuel),
        *(steps.StateDamage, steps.CallOffAttack, act.EndDuel),
    )
    opening = act.StartDuel
    turning = (
        *(act.StartDuel, act.TakeTurn, steps.OpenAttack),
        *(steps.CallOffAttack, act.Attack, act.EndDuel),
    )
    played = (
        *turning,
        *(act.DeclareCards, act.RollOrder, act.ActivateCard, steps.PassTurn),
        *(steps.RollCheck, steps.SettleCheck, steps.StateDamage),
    )

    def action_for(self, table: StoryTable, move: Move) -> Action:
        return moves.action_for(table, move)

    def due(self, state: Story, rules: SpellCardRules) -> Action | None:
        return stage.due if (stage := stage_of(state, rules)) else None

    def course(self, state: Story) -> object:
        round_ = state.turn, state.attacked, state.new_round, state.rolled
        return state.seats and (state.seats, round_, state.exchange)

    def publishes(self, state: Story) -> bool:
        return state.duel_terms.publish_moves

    def awaiting(self, state: Story, rules: SpellCardRules) -> Awaiting:
        if (stage := stage_of(state, rules)) is None:
            return Awaiting(stage=None, awaited=[], awaits_gm=False)
        return Awaiting(stage=stage.name, awaited=list(stage.awaited), awaits_gm=not stage.awaited)

    def contestants(self, state: Story) -> Collection[str]:
        return state.seats.keys()

    def options(self, table: StoryTable, character: str) -> Iterator[MoveOption]:
        return options.of_duelist(table, character)

    def gm_options(self, state: Story) -> Iterator[MoveOption]:
        return options.of_gm(state)

    def board(self, state: Story, rules: SpellCardRules, eyes: Collection[str]) -> Board:
        terms = exchanges.terms_seen(state.duel_terms, Onlooker(set(eyes), set(eyes)))
        del terms["type"]
        exchange = state.exchange
        return DuelBoard(terms, _so_far(state, rules, exchange, eyes) if exchange else None)
