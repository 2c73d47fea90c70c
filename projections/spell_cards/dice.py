"""Rolls: stated in an action, or made once as it is accepted."""

from collections.abc import Callable
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from domain.actions import Action
from domain.spell_cards.actions import Attack, Evasion, RollOrder
from domain.spell_cards.rules import SpellCardRules
from projections.spell_cards.state import StoryBook

Rolling = TypeVar("Rolling", Attack, Evasion)


def draw(action: Action, rules: SpellCardRules, dice: Callable[[], Random]) -> Action:
    if not isinstance(action, RollOrder | Attack):
        return action
    random, terms = dice(), rules.duel.check

    def roll() -> tuple[int, ...]:
        return tuple(random.randint(1, terms.sides) for _ in range(terms.dice))

    def rolled(each: Rolling) -> Rolling:
        second = each.second_roll or (roll() if each.reroll else ())
        return replace(each, roll=each.roll or roll(), second_roll=second, reroll=bool(second))

    if isinstance(action, RollOrder):
        return replace(action, roll=action.roll or roll())
    return replace(rolled(action), targets=tuple(rolled(target) for target in action.targets))


def check(book: StoryBook, roll: tuple[int, ...], pointer: str) -> None:
    terms = book.rules.duel.check
    if roll and (len(roll) != terms.dice or max(roll) > terms.sides):
        book.refuse("wrong_rolls", "duel.check", pointer, count=terms.dice, sides=terms.sides)
