"""Rolls: stated in an action, or made once as it is accepted."""

from collections.abc import Callable
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from domain.spell_cards.actions import RollOrder
from domain.spell_cards.rules import SpellCardRules
from domain.spell_cards.steps import RollCheck
from projections.spell_cards.state import StoryBook

Rolled = TypeVar("Rolled", RollOrder, RollCheck)


def roll(rules: SpellCardRules, random: Random) -> tuple[int, ...]:
    return tuple(random.randint(1, rules.duel.check.sides) for _ in range(rules.duel.check.dice))


def draw(action: Rolled, rules: SpellCardRules, random: Callable[[], Random]) -> Rolled:
    return replace(action, roll=action.roll or roll(rules, random()))


def check(book: StoryBook, roll: tuple[int, ...], pointer: str) -> None:
    terms = book.rules.duel.check
    if roll and (len(roll) != terms.dice or max(roll) > terms.sides):
        book.refuse("wrong_rolls", "duel.check", pointer, count=terms.dice, sides=terms.sides)
