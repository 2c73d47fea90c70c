"""The types of a Gensou Engi rule set. The numbers are in `domain/rules/shipped/`."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from domain.refusals import Refusal
from domain.rules.rule_set import RuleSet, Section, missing_entries, no_effect
from domain.spell_cards.actions import CardType
from domain.values import Count, Points, Positive, choices_of


class Duelists(Section, frozen=True):
    sp: Points
    stat_total: Count
    stat_ratio: Positive


class DeckSize(Section, frozen=True):
    first_at: Points
    per_card: Positive


class Deck(Section, frozen=True):
    size: DeckSize
    least_beauty: Count


class TypeRule(Section, frozen=True):
    """A trait without a price cannot be bought, and a limit that is left out is none."""

    hit: Count | None = None
    evade: Count | None = None
    hp: Count | None = None
    beauty: Count | None = None
    sp_limit: Points | None = None
    cards: Count | None = None
    more_from: Points = 0
    more_each: Positive = 1


class Extra(Section, frozen=True):
    price: Count
    most: Count
    least: Count = 0
    pair_price: Count = 0


class Extras(Section, frozen=True):
    initiative: Extra
    penalty: Extra
    turns: Extra
    survival_for_npcs: bool


class LastSpellTerms(Section, frozen=True):
    extra_sp: Points
    breaks_on_turn: Positive


class LastSpell(Section, frozen=True):
    enabled: bool
    player: LastSpellTerms
    npc: LastSpellTerms
    drawn_out: Count
    broken: Count


class Check(Section, frozen=True):
    dice: Annotated[int, Meta(ge=1, le=20)]
    sides: Positive


class DuelRules(Section, frozen=True):
    check: Check
    focus_divisor: Positive
    penalty_divisor: Positive


class Tokens(Section, frozen=True):
    start: Count
    beauty_divisor: Positive
    boost: Count
    reroll: Count
    order: Count
    spirit_strike: Count
    last_barrier: Count


class Award(Section, frozen=True):
    stat_points: Count
    sp: Count


class Session(Section, frozen=True):
    success: Award
    failure: Award
    npc_token_divisor: Positive


class SpellCardRules(RuleSet, frozen=True):
    duelists: Duelists
    deck: Deck
    types: dict[CardType, TypeRule]
    extras: Extras
    last_spell: LastSpell
    duel: DuelRules
    tokens: Tokens
    session: Session

    def gaps(self) -> Iterator[Refusal]:
        return missing_entries("types", self.types, choices_of(CardType))

    def faults(self) -> Iterator[Refusal]:
        for name in ("initiative", "penalty", "turns"):
            extra: Extra = getattr(self.extras, name)
            if extra.least > extra.most:
                params = {"field": f"extras.{name}.least", "low": 0, "high": extra.most}
                yield Refusal("out_of_range", params, f"/extras/{name}/least", waivable=True)
            if extra.pair_price and name != "penalty":
                yield no_effect("extras", name, "pair_price")
