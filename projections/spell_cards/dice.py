"""Rolls: stated in an action, or made once as it is accepted."""

from random import Random

from domain.spell_cards.rules import SpellCardRules
from projections.spell_cards.state import StoryBook


def roll(rules: SpellCardRules, random: Random) -> tuple[int, ...]:
    return tuple(random.randint(1, rules.duel.check.sides) for _ in range(rules.duel.check.dice))


def check(book: StoryBook, roll: tuple[int, ...], pointer: str) -> None:
    terms = book.rules.duel.check
    if roll and (len(roll) != terms.dice or max(roll) > terms.sides):
        book.refuse("wrong_rolls", "duel.check", pointer, count=terms.dice, sides=terms.sides)
