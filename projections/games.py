"""The games that the ledger can keep."""

import msgspec

from domain.rules import rule_set as rule_sets
from domain.rules.rule_set import RuleSet
from domain.values import Json
from projections.engine.game import AnyGame
from projections.grail.game import GrailWar
from projections.spell_cards.game import GensouEngi

GAMES: dict[str, AnyGame] = {game.name: game for game in (GrailWar(), GensouEngi())}


def game_of(rules: RuleSet) -> AnyGame:
    return GAMES[rules.game]


def resolve_rules(wanted: str | Json, current: RuleSet | None = None) -> RuleSet:
    """The rule set for a shipped name, or for an overlay with `extends`."""
    return rule_sets.resolve(wanted, lambda game: GAMES[game].rules_type, current)


def stored_rules(data: Json) -> RuleSet:
    """A whole rule set, as a journal holds it."""
    return msgspec.convert(data, GAMES[data["game"]].rules_type)
