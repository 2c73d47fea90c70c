"""From a player's move to the action that records it."""

from msgspec.structs import asdict, replace

from domain.actions import Action
from domain.moves import Move
from domain.refusals import ConflictError, Refusal, RefusedError
from domain.spell_cards import actions as act
from domain.spell_cards import moves, steps
from projections.spell_cards import attacks
from projections.spell_cards.exchanges import bare_attack
from projections.spell_cards.stages import stage_of
from projections.spell_cards.state import Exchange, StoryTable

DECK_MOVES: dict[type[Move], type[Action]] = {
    moves.AddCardMove: act.AddCard,
    moves.StrengthenCardMove: act.StrengthenCard,
    moves.RebuildCardMove: act.RebuildCard,
    moves.RaiseStatMove: act.RaiseStat,
}
DUEL_MOVES: dict[type[Move], type[Action]] = {
    moves.DeclareCardsMove: act.DeclareCards,
    moves.RollOrderMove: act.RollOrder,
    moves.ActivateCardMove: act.ActivateCard,
    moves.AttackMove: steps.OpenAttack,
    moves.RerollMove: steps.RollCheck,
    moves.SettleMove: steps.SettleCheck,
    moves.PassMove: steps.PassTurn,
}
_BY_STAGE: dict[str, tuple[type[Move], ...]] = {
    "turn": (moves.ActivateCardMove, moves.AttackMove, moves.PassMove),
    "check": (moves.RerollMove, moves.SettleMove),
    "last_barrier": (moves.ActivateCardMove, moves.PassMove),
}


def awaited_of(table: StoryTable, duelist: str) -> tuple[type[Move], ...]:
    """The kinds of move that the duel waits for from it. So nobody declares or rolls twice."""
    stage, seat = stage_of(table.state, table.rules), table.state.seats.get(duelist)
    if stage and seat and stage.due:
        return (moves.GoOnMove,)
    if not (stage and seat and duelist in stage.awaited):
        return ()
    if stage.name == "opening":
        return (moves.DeclareCardsMove if seat.cards_left is None else moves.RollOrderMove,)
    return _BY_STAGE[stage.name]


def action_for(table: StoryTable, move: Move) -> Action:
    if kind := DECK_MOVES.get(type(move)):
        return kind(**asdict(move))
    if (stage := stage_of(table.state, table.rules)) is None:
        raise ConflictError.of("no_duel")
    if type(move) not in (kinds := awaited_of(table, move.actor)):
        if choices := [kind.__struct_config__.tag for kind in kinds]:
            raise ConflictError.of("other_move_awaited", "/type", choices=choices)
        raise ConflictError.of("not_awaited", "/actor", character=move.actor)
    if stage.due:
        return stage.due
    action = _recorded_as(move)
    if refusals := refusals_of(table, move):
        raise RefusedError(*refusals)
    return action


def _recorded_as(move: Move) -> Action:
    if isinstance(move, moves.RerollMove):
        return steps.RollCheck(move.actor, reroll=True)
    return DUEL_MOVES[type(move)](**asdict(move))


def refusals_of(table: StoryTable, move: Move) -> list[Refusal]:
    """A step is held to the rules of the attack that it will be a part of."""
    action, exchange = _recorded_as(move), table.state.exchange
    if refusals := table.refusals(action, move.actor):
        return refusals
    if isinstance(action, steps.OpenAttack):
        refusals = table.refusals(bare_attack(action), move.actor)
    elif exchange:
        refusals = table.refusals(own_part(exchange, move), move.actor)
        if isinstance(move, moves.SettleMove) and move.spirit_strike:
            refusals += _idle_strike(table, exchange.checks[move.actor])
    return [replace(refusal, pointer=_within(move, refusal.pointer)) for refusal in refusals]


def own_part(exchange: Exchange, move: Move) -> act.Attack:
    """The attack with the mover's purchases alone, so that no refusal is about another's tokens."""
    attack = exchange.attack
    bare = bare_attack(steps.OpenAttack(attack.actor, tuple(exchange.checks)[1:], attack.feint))
    reroll = exchange.checks[move.actor].reroll or isinstance(move, moves.RerollMove)
    bought = {field: held for field, held in asdict(move).items() if field != "actor"}
    return Exchange(bare).filled(move.actor, reroll=reroll, **bought).attack


def _idle_strike(table: StoryTable, check: act.Attack | act.Evasion) -> list[Refusal]:
    plain, struck = (
        attacks.reckon(table.state, table.rules, replace(check, spirit_strike=strike))["total"]
        for strike in (False, True)
    )
    idle = Refusal("no_effect", {"field": "spirit_strike"}, "/spirit_strike")
    return [idle] if plain == struck else []


def _within(move: Move, pointer: str) -> str:
    """A pointer into the attack, as one into the move."""
    field = pointer.rpartition("/")[2]
    return f"/{field}" if field in move.__struct_fields__ else ""
