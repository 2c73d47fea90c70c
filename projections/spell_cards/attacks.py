"""Attacks and feints: each a check against a check."""

from collections.abc import Callable
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from domain.spell_cards.actions import Attack, Evasion
from domain.spell_cards.rules import SpellCardRules
from domain.values import Json
from projections.engine.mechanics import Onlooker, only
from projections.spell_cards import dice, duels, tokens
from projections.spell_cards.state import Duelist, Story, StoryBook, StoryMechanic

Rolling = TypeVar("Rolling", Attack, Evasion)


def _bought(rolling: Attack | Evasion) -> dict[str, int]:
    return {
        "boost": rolling.boost,
        "reroll": rolling.reroll,
        "spirit_strike": rolling.spirit_strike,
    }


def _check(book: StoryBook, attack: Attack) -> None:
    story = book.state
    if not duels.seat_of(book, attack.actor, "/actor"):
        return
    duels.check_on_turn(book, attack.actor)
    if story.attacked and story.turn == attack.actor:
        book.refuse("attacked_already", "duel.conduct", "/actor", character=attack.actor)
    _check_roll(book, story.characters[attack.actor], attack, "")
    choices = story.opponents(attack.actor)
    for n, evasion in enumerate(attack.targets):
        at = f"/targets/{n}"
        if not duels.pick_target(book, evasion.target, choices, f"{at}/target"):
            continue
        _check_roll(book, story.characters[evasion.target], evasion, at)
        if evasion.damage if attack.feint else evasion.hit_penalty or evasion.evade_penalty:
            book.refuse("feint_or_damage", "duel.damage", at)


def _check_roll(book: StoryBook, duelist: Duelist, rolling: Attack | Evasion, at: str) -> None:
    dice.check(book, rolling.roll, f"{at}/roll")
    dice.check(book, rolling.second_roll, f"{at}/second_roll")
    seat = book.state.seats[duelist.id]
    on_last_card = seat.active is not None and not seat.cards_left
    most = duelist.stats["spirit"] + duelist.stats["fate"] * on_last_card
    if rolling.boost > most:
        book.refuse("out_of_range", "tokens.boost", f"{at}/boost", field="boost", low=0, high=most)
    tokens.check(book, duelist, at, **_bought(rolling))


def _penalty(
    story: Story, rules: SpellCardRules, who: str, stat: str, *, spirit_strike: bool
) -> int:
    """A spirit strike cancels what the cards impose, and a survival card what the feints do."""
    seat, cards = story.seats[who], (story.seats[key].active for key in story.opponents(who))
    total = 0 if spirit_strike else sum(getattr(card, f"{stat}_penalty") for card in cards if card)
    if not seat.is_unhurt:
        total += seat.penalties.get(stat, 0)
    return min(total, story.characters[who].max_hp // rules.duel.penalty_divisor)


def reckon(story: Story, rules: SpellCardRules, rolling: Attack | Evasion) -> Json:
    """The terms of a check, and its `total`."""
    who, stat = (rolling.actor, "hit") if isinstance(rolling, Attack) else (rolling.target, "evade")
    card = story.seats[who].active
    terms = {
        "stat": story.characters[who].stats[stat],
        "card": getattr(card, stat) if card else 0,
        "roll": sum(rolling.second_roll or rolling.roll),
        "boost": rolling.boost,
    }
    penalty = _penalty(story, rules, who, stat, spirit_strike=rolling.spirit_strike)
    return {**terms, "check": stat, "penalty": penalty, "total": sum(terms.values()) - penalty}


def faced(story: Story, rules: SpellCardRules, attack: Attack) -> list[int]:
    """The attack value that each of its targets has to reach."""
    card, full = story.seats[attack.actor].active, reckon(story, rules, attack)["total"]
    others = full // rules.duel.focus_divisor if card and card.type == "focus" else full
    return [others if n else full for n in range(len(attack.targets))]


def _make_check(book: StoryBook, duelist: Duelist, rolling: Attack | Evasion) -> int:
    tokens.spend(book, duelist, **_bought(rolling))
    terms = reckon(book.state, book.rules, rolling)
    book.tell("check_made", "duel.check", duelist.id, **terms)
    return int(terms["total"])


def _attack(book: StoryBook, action: Attack) -> None:
    story, attacker = book.state, book.state.characters[action.actor]
    card = story.seats[action.actor].active
    _make_check(book, attacker, action)
    story.attacked, story.exchange = True, None
    for evasion, value in zip(action.targets, faced(story, book.rules, action), strict=True):
        target = story.characters[evasion.target]
        evaded = _make_check(book, target, evasion)
        outcome = "evaded" if evaded >= value else "was_hit"
        book.tell(outcome, "duel.check", target.id, "public", evade=evaded, attack=value)
        if evaded < value:
            _suffer(book, target, evasion)
    if card and not card.hp and card.type != "survival":
        duels.break_card(book, attacker, "duel.activation")


def _suffer(book: StoryBook, target: Duelist, evasion: Evasion) -> None:
    seat = book.state.seats[target.id]
    if seat.is_unhurt:
        book.why_not("unhurt", "duel.survival", target, "spell_hp")
        return
    for stat in ("hit", "evade"):
        seat.penalties[stat] = seat.penalties.get(stat, 0) + getattr(evasion, f"{stat}_penalty")
    if not evasion.damage:
        return
    account = "spell_hp" if seat.active else "hp"
    book.post(target, account, "duel.damage", -evasion.damage, (0, "duel.breaking"))
    if target.balances[account] <= 0 and seat.active:
        duels.break_card(book, target, "duel.breaking")
    elif target.balances[account] <= 0:
        duels.beat(book, target)


def _draw(action: Attack, rules: SpellCardRules, source: Callable[[], Random]) -> Attack:
    random = source()

    def rolled(each: Rolling) -> Rolling:
        second = each.second_roll or (dice.roll(rules, random) if each.reroll else ())
        first = each.roll or dice.roll(rules, random)
        return replace(each, roll=first, second_roll=second, reroll=bool(second))

    return replace(rolled(action), targets=tuple(rolled(target) for target in action.targets))


def _seen(action: Attack, onlooker: Onlooker) -> Json:
    """All see the rolls. What tokens bought is for the buyer's player alone."""

    def shown(rolling: Attack | Evasion, who: str, *fields: str) -> Json:
        bought = _bought(rolling) if who in onlooker.team else {}
        return only(rolling, "roll", "second_roll", *fields, *bought)

    suffered = ("target", "damage", "hit_penalty", "evade_penalty")
    targets = [shown(each, each.target, *suffered) for each in action.targets]
    return shown(action, action.actor, "actor", "feint") | {"targets": targets}


mechanic = StoryMechanic()

mechanic.declare(
    Attack,
    checks=[_check],
    effects=[_attack],
    draw=_draw,
    seen=_seen,
    example={"actor": "akari", "targets": [{"target": "shizuku", "damage": 30}]},
)
