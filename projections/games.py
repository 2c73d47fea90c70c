"""The games that the ledger can keep."""

from collections.abc import Sequence

import msgspec

from domain.refusals import MalformedError, Refusal
from domain.rules import rule_set as rule_sets
from domain.rules.rule_set import RuleSet
from domain.values import Json
from projections.engine.game import AnyGame
from projections.engine.house import program
from projections.grail.game import GrailWar
from projections.spell_cards.game import GensouEngi

GAMES: dict[str, AnyGame] = {game.name: game for game in (GrailWar(), GensouEngi())}


def game_of(rules: RuleSet) -> AnyGame:
    return GAMES[rules.game]


def resolve_rules(wanted: str | Json, current: RuleSet | None = None) -> RuleSet:
    """The rule set for a shipped name, or for an overlay with `extends`."""
    rules = rule_sets.resolve(wanted, lambda game: GAMES[game].rules_type, current)
    if faults := house_faults(rules, *filter(None, [current])):
        raise MalformedError(*faults)
    return rules


def house_faults(rules: RuleSet, *earlier: RuleSet) -> list[Refusal]:
    """What is wrong with its house mechanics, and was not before. That takes the game's facts."""

    def faults(of: RuleSet) -> Sequence[Refusal]:
        return program.of(of, game_of(of)).faults if of.has_mechanics else ()

    return rule_sets.new_faults(faults(rules), (f for each in earlier for f in faults(each)))


def stored_rules(data: Json) -> RuleSet:
    """A whole rule set, as a journal holds it."""
    return msgspec.convert(data, GAMES[data["game"]].rules_type)
