"""An attack while it is open, and the GM's terms, which say what it deals.

These steps only fill the attack in. Its own checks and effects are the rules of the game.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from domain.spell_cards import steps
from domain.spell_cards.actions import Attack, Evasion
from domain.values import Json
from projections.engine.mechanics import Onlooker, by_all, only
from projections.spell_cards import dice, duels
from projections.spell_cards.state import Exchange, StoryBook, StoryMechanic

Harm = Mapping[str, int]
"""What a hit deals, as fields of an `Evasion`."""


def _set_terms(book: StoryBook, action: steps.SetDuelTerms) -> None:
    book.state.duel_terms = action


def terms_seen(terms: steps.SetDuelTerms, onlooker: Onlooker) -> Json:
    """What they say of one duelist is for that duelist's player."""
    general = ("damage", "hit_penalty", "evade_penalty", "confirm_hits", "order_each_round")
    own = replace(
        terms,
        damage_by={key: n for key, n in terms.damage_by.items() if key in onlooker.team},
        as_rolled=tuple(key for key in terms.as_rolled if key in onlooker.team),
    )
    seen = only(own, *general, "may_rebuild", "publish_moves", "damage_by", "as_rolled")
    return {field: held for field, held in seen.items() if held != ()}


def usual_harm(terms: steps.SetDuelTerms, attacker: str, *, feint: bool) -> Harm:
    """Empty where the terms leave it to the GM."""
    if feint:
        penalties = {"hit_penalty": terms.hit_penalty, "evade_penalty": terms.evade_penalty}
        return {field: points for field, points in penalties.items() if points}
    damage = terms.damage_by.get(attacker, terms.damage)
    return {} if damage is None else {"damage": damage}


def bare_attack(action: steps.OpenAttack) -> Attack:
    return Attack(action.actor, tuple(map(Evasion, action.targets)), action.feint)


def _check_open(book: StoryBook, action: steps.OpenAttack) -> None:
    if not duels.seat_of(book, action.actor, "/actor"):
        return
    choices = book.state.opponents(action.actor)
    for n, target in enumerate(action.targets):
        duels.pick_target(book, target, choices, f"/targets/{n}")


def _open(book: StoryBook, action: steps.OpenAttack) -> None:
    book.state.exchange = Exchange(bare_attack(action))


def _open_attack(book: StoryBook, _: object) -> Exchange | None:
    if book.state.exchange is None:
        book.reject("no_open_attack", "duel.conduct", "")
    return book.state.exchange


def _check_roller(book: StoryBook, action: steps.RollCheck | steps.SettleCheck) -> None:
    if not (exchange := _open_attack(book, action)):
        return
    check = exchange.checks.get(action.actor)
    is_first = isinstance(action, steps.RollCheck) and not action.reroll
    if check is None or action.actor in exchange.settled or bool(check.roll) == is_first:
        book.reject("no_open_check", "duel.check", "/actor", character=action.actor)
    elif isinstance(action, steps.RollCheck):
        dice.check(book, action.roll, "/roll")
        if check.reroll:
            book.refuse("rerolled_already", "tokens.reroll", "", character=action.actor)


def _roll(book: StoryBook, action: steps.RollCheck) -> None:
    assert book.state.exchange
    rolled = (
        {"second_roll": action.roll, "reroll": True} if action.reroll else {"roll": action.roll}
    )
    book.state.exchange = book.state.exchange.filled(action.actor, **rolled)


def _settle(book: StoryBook, action: steps.SettleCheck) -> None:
    assert book.state.exchange
    bought = {"boost": action.boost, "spirit_strike": action.spirit_strike}
    exchange = book.state.exchange.filled(action.actor, **bought)
    book.state.exchange = replace(exchange, settled=exchange.settled | {action.actor})


def _settle_seen(action: steps.SettleCheck, onlooker: Onlooker) -> Json:
    bought = ("boost", "spirit_strike") if action.actor in onlooker.team else ()
    return only(action, "actor", *bought)


_NO_HARM = {"damage": 0, "hit_penalty": 0, "evade_penalty": 0}


def _harm(book: StoryBook, action: steps.StateDamage, attack: Attack) -> Harm:
    stated = {field: n for field in _NO_HARM if (n := getattr(action, field)) is not None}
    return stated or usual_harm(book.state.duel_terms, attack.actor, feint=attack.feint)


def _check_damage(book: StoryBook, action: steps.StateDamage) -> None:
    if not (exchange := _open_attack(book, action)):
        return
    attack = exchange.attack
    if action.target:
        duels.pick_target(book, action.target, [e.target for e in attack.targets], "/target")
    if action.damage if attack.feint else action.hit_penalty or action.evade_penalty:
        book.reject("feint_or_damage", "duel.damage", "")
    elif not _harm(book, action, attack):
        field = "hit_penalty" if attack.feint else "damage"
        book.reject("missing_field", "duel.damage", f"/{field}", field=field)


def _state_damage(book: StoryBook, action: steps.StateDamage) -> None:
    exchange = book.state.exchange
    assert exchange
    harm = {**_NO_HARM, **_harm(book, action, exchange.attack)}
    targets = [action.target] if action.target else [e.target for e in exchange.attack.targets]
    for target in targets:
        exchange = exchange.filled(target, **harm)
    book.state.exchange = replace(exchange, stated=exchange.stated.union(targets))


def _call_off(book: StoryBook, _: object) -> None:
    book.state.exchange = None


def _check_pass(book: StoryBook, action: steps.PassTurn) -> None:
    seat = duels.seat_of(book, action.actor, "/actor", beaten_too=True)
    if seat and not seat.may_barrier:
        duels.check_on_turn(book, action.actor)


def _pass(book: StoryBook, action: steps.PassTurn) -> None:
    story = book.state
    if (seat := story.seats[action.actor]).may_barrier:
        seat.may_barrier = False
        book.tell("barrier_declined", "tokens.last_barrier", action.actor, "public")
    else:
        story.attacked, story.exchange = True, None


mechanic = StoryMechanic()

mechanic.declare(
    steps.SetDuelTerms,
    effects=[_set_terms],
    seen=terms_seen,
    names_the_fallen=True,
    example={"damage": 10, "damage_by": {"shizuku": 14}, "hit_penalty": 2},
)
mechanic.declare(
    steps.OpenAttack,
    checks=[_check_open],
    effects=[_open],
    seen=by_all("actor", "targets", "feint"),
    example={"actor": "akari", "targets": ["shizuku"]},
)
mechanic.declare(
    steps.RollCheck,
    checks=[_check_roller],
    effects=[_roll],
    draw=dice.draw,
    seen=by_all("actor", "roll", "reroll"),
    example={"actor": "akari", "roll": [3, 4]},
)
mechanic.declare(
    steps.SettleCheck,
    checks=[_check_roller],
    effects=[_settle],
    seen=_settle_seen,
    example={"actor": "akari", "boost": 2},
)
mechanic.declare(
    steps.StateDamage,
    checks=[_check_damage],
    effects=[_state_damage],
    seen=lambda action, onlooker: None,  # the attack tells it
    example={"damage": 12},
)
mechanic.declare(
    steps.CallOffAttack, checks=[_open_attack], effects=[_call_off], seen=by_all(), example={}
)
mechanic.declare(
    steps.PassTurn,
    checks=[_check_pass],
    effects=[_pass],
    seen=by_all("actor"),
    example={"actor": "akari"},
)
