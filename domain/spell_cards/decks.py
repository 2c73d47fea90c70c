"""What a spell card costs, and whether a deck is legal."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from domain.bills import Bill, Charge, fault, over_budget
from domain.refusals import Refusal
from domain.spell_cards.actions import EXTRAS, EXTRAS_OF, STATS, TRAITS, AddDuelist, SpellCard
from domain.spell_cards.rules import Extra, LastSpellTerms, SpellCardRules, TypeRule


class Owner(Struct, frozen=True):
    """What a deck is measured against."""

    max_sp: int
    stat_total: int
    npc: bool

    def last_spell(self, rules: SpellCardRules) -> LastSpellTerms:
        return rules.last_spell.npc if self.npc else rules.last_spell.player


def _terms(extra: str, rules: SpellCardRules) -> tuple[str, Extra]:
    name = "penalty" if extra.endswith("_penalty") else extra
    return f"extras.{name}", getattr(rules.extras, name)


def charges(card: SpellCard, rules: SpellCardRules) -> list[Charge]:
    prices = {trait: getattr(rules.types[card.type], trait) or 0 for trait in TRAITS}
    prices |= {extra: _terms(extra, rules)[1].price for extra in EXTRAS_OF.get(card.type, ())}
    amounts = {field: getattr(card, field) for field in prices}
    penalty = rules.extras.penalty
    # Penalties are always priced the cheapest way.
    if card.type == "restriction" and penalty.pair_price < 2 * penalty.price:
        pairs = amounts["both_penalties"] = min(card.hit_penalty, card.evade_penalty)
        prices["both_penalties"] = penalty.pair_price
        amounts["hit_penalty"] -= pairs
        amounts["evade_penalty"] -= pairs
    return [Charge(card.name, "field", f, n, n * prices[f]) for f, n in amounts.items() if n]


def sp_limit(card: SpellCard, owner: Owner, rules: SpellCardRules) -> tuple[int, str]:
    """The most that a card may cost, and the rule that says so."""
    limit, rule = owner.max_sp, "deck.card_sp"
    if card.last_spell:
        limit += owner.last_spell(rules).extra_sp
        rule = "last_spell.npc" if owner.npc else "last_spell.player"
    of_type = rules.types[card.type].sp_limit
    return (limit, rule) if of_type is None or limit <= of_type else (of_type, f"types.{card.type}")


def deck_size(max_sp: int, rules: SpellCardRules) -> int:
    return max(0, (max_sp - rules.deck.size.first_at) // rules.deck.size.per_card + 1)


def of_type(max_sp: int, terms: TypeRule) -> int | None:
    """How many cards of a type a deck may hold, if there is a limit."""
    if terms.cards is None:
        return None
    return terms.cards + max(0, (max_sp - terms.more_from) // terms.more_each + 1)


def card_faults(card: SpellCard, owner: Owner, rules: SpellCardRules, at: str) -> Iterator[Refusal]:
    name, prices = card.name, [charge.points for charge in charges(card, rules)]
    limit, rule = sp_limit(card, owner, rules)
    if (total := sum(prices)) > limit:
        yield fault(
            "card_too_dear",
            rule,
            at,
            card=name,
            sum=" + ".join(map(str, prices)),
            total=total,
            limit=limit,
        )
    priced = [trait for trait in TRAITS if getattr(rules.types[card.type], trait) is not None]
    ranges = dict.fromkeys(priced, ("deck.traits", 0, owner.stat_total))
    ranges["beauty"] = ("deck.traits", rules.deck.least_beauty, owner.stat_total)
    for extra in EXTRAS_OF.get(card.type, ()):
        rule, terms = _terms(extra, rules)
        ranges[extra] = (rule, terms.least, terms.most)
    for field in (*TRAITS, *EXTRAS):
        value, pointer = getattr(card, field), f"{at}/{field}"
        if field in ranges and not ranges[field][1] <= value <= ranges[field][2]:
            rule, low, high = ranges[field]
            rule = "deck.least_beauty" if field == "beauty" and value < low else rule
            yield fault(
                "trait_out_of_range",
                rule,
                pointer,
                card=name,
                field=field,
                value=value,
                low=low,
                high=high,
            )
        elif value and field not in ranges:
            yield fault(
                "not_of_type", f"types.{card.type}", pointer, card=name, field=field, type=card.type
            )
    if card.type == "survival" and rules.extras.survival_for_npcs and not owner.npc:
        yield fault("survival_for_npcs", "extras.survival_for_npcs", f"{at}/type", card=name)
    if card.last_spell and not rules.last_spell.enabled:
        yield fault("last_spells_off", "last_spell.enabled", f"{at}/last_spell", card=name)


def deck_faults(
    cards: Sequence[SpellCard], owner: Owner, rules: SpellCardRules, at: str
) -> Iterator[Refusal]:
    """A last spell counts toward neither the deck nor its type."""
    counted = [card for card in cards if not card.last_spell]
    if len(counted) > (limit := deck_size(owner.max_sp, rules)):
        yield fault(
            "deck_too_large", "deck.size", at, count=len(counted), limit=limit, sp=owner.max_sp
        )
    for kind, count in Counter(card.type for card in counted).items():
        if (most := of_type(owner.max_sp, rules.types[kind])) is not None and count > most:
            yield fault(
                "too_many_of_type",
                f"types.{kind}",
                at,
                type=kind,
                count=count,
                limit=most,
                sp=owner.max_sp,
            )
    if len(cards) - len(counted) > 1:
        yield fault("one_last_spell", "last_spell.last", at)
    for name, count in Counter(card.name for card in cards).items():
        if count > 1:
            yield Refusal("id_taken", {"id": name}, at, "cast.unique")


def stat_faults(stats: Mapping[str, int], rules: SpellCardRules, at: str) -> Iterator[Refusal]:
    high, low, ratio = max(stats.values()), min(stats.values()), rules.duelists.stat_ratio
    if high > low * ratio:
        yield fault("stats_uneven", "duelists.stat_ratio", at, high=high, low=low, ratio=ratio)


def bill(sheet: AddDuelist, rules: SpellCardRules) -> Bill:
    stats = {stat: getattr(sheet.stats, stat) for stat in STATS}
    max_sp = rules.duelists.sp if sheet.max_sp is None else sheet.max_sp
    owner = Owner(max_sp, sum(stats.values()), sheet.npc)
    faults = list(stat_faults(stats, rules, "/stats"))
    # The starting total binds neither an NPC nor someone who has grown beyond the start.
    if not sheet.npc and max_sp <= rules.duelists.sp:
        faults += over_budget(stats, rules.duelists.stat_total, "duelists.stat_total", "/stats")
    for n, card in enumerate(sheet.cards):
        faults += card_faults(card, owner, rules, f"/cards/{n}")
    faults += deck_faults(sheet.cards, owner, rules, "/cards")
    lines = {card.name: charges(card, rules) for card in sheet.cards}
    return Bill(
        faults,
        costs={name: sum(charge.points for charge in each) for name, each in lines.items()},
        charges=[charge for each in lines.values() for charge in each],
        budgets={card.name: sp_limit(card, owner, rules)[0] for card in sheet.cards},
    )
