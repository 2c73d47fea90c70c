"""The orders of Gensou Engi, as they are put to a player: growth, and a duel's declarations."""

from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from domain.spell_cards import actions as act
from domain.spell_cards.rules import SpellCardRules
from domain.values import Json
from projections.engine.ordering import Ask, Blank, Offer, Offering, Option, Pick, offer, pick
from projections.spell_cards.state import Story

_TYPES = get_args(get_args(act.CardType)[0])


class StoryOffering(Offering[Story, SpellCardRules]):
    def offers(self, state: Story, rules: SpellCardRules, actor: str) -> Iterator[Offer]:
        cards = state.characters[actor].cards
        yield from super().offers(state, rules, actor)
        stat = pick("stat", "duel_stat", act.STATS)
        yield offer(act.RaiseStat, actor, stat, Blank("points", (1,), preset=True))
        yield offer(act.AddCard, actor, *_new_card(rules))
        for card in cards.values():
            kept: Json = {"name": card.name, "type": card.type}
            kept |= {"last_spell": True} if card.last_spell else {}
            better = offer(act.StrengthenCard, actor, *_numbers(card), card=("", card.name))
            yield replace(better, order=better.order | {"card": kept})
        for name in cards:
            yield offer(act.RebuildCard, actor, *_new_card(rules), replaces=("", name))
        yield offer(act.DeclareCards, actor, Blank("count", (len(cards),), preset=True))
        yield offer(act.ActivateCard, actor, pick("card", "", cards))


def _new_card(rules: SpellCardRules) -> list[Ask]:
    last_spell = [
        Option({}, (("boolean", "false"),)),
        Option({"card": {"last_spell": True}}, (("boolean", "true"),)),
    ]
    return [
        Blank("card/name", ("?",)),
        pick("card/type", "card_type", _TYPES),
        Pick("card/last_spell", last_spell, preset=True),
        Blank("card/beauty", (rules.deck.least_beauty,), preset=True),
        *(
            Blank(f"card/{field}", (0,), required=False)
            for field in (*act.TRAITS, *act.EXTRAS)
            if field != "beauty"
        ),
    ]


def _numbers(card: act.SpellCard) -> Iterator[Blank]:
    for field in (*act.TRAITS, *act.EXTRAS):
        has = bool(value := getattr(card, field))
        yield Blank(f"card/{field}", (value,), required=has, preset=has)
