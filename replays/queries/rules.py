"""The rules in force, in words, and the changes that led to them."""

from typing import Any

from msgspec.structs import asdict, replace

from domain.answers import Answer, with_extras
from domain.rules.changes import RuleChange
from domain.rules.rule_set import Basis, RuleSet
from domain.wording import Words
from replays.journal.journal import Journal
from replays.journal.periods import changes_made
from replays.queries.explanations import correction


class RuleView(Answer):
    """One rule, with its parameters."""

    id: str
    basis: Basis
    value: Any
    sentence: str


class StandingChange(Answer, kw_only=True):
    """A change of the rules that is not void. Only a GM is told who made it, when and why."""

    type: str
    scope: str
    rules: list[RuleChange]
    seq: int | None = None
    by: str | None = None
    recorded_at: str | None = None
    reason: str | None = None


class RulesView(Answer, kw_only=True):
    """A rule set. Beside these fields stand its parameters, as an overlay names them."""

    name: str
    game: str
    edition: str
    rules: list[RuleView]
    changes: list[StandingChange]


def described(rules: RuleSet, changes: list[StandingChange], words: Words) -> RulesView:
    parameters = rules.as_data()
    worded = [
        RuleView(rule, basis, rules.parameter(rule), rules.sentence(rule, words))
        for rule, basis in parameters.pop("basis").items()
    ]
    return with_extras(RulesView, parameters)(**parameters, rules=worded, changes=changes)


def standing_changes(journal: Journal, seq: int, *, signed: bool) -> list[StandingChange]:
    """What is void may never have been published, and is left out."""
    changes = []
    for record, changed in changes_made(journal.history(seq).rule_entries):
        change = StandingChange(type=record.action.type, scope=record.action.scope, rules=changed)
        changes.append(replace(change, **asdict(correction(record))) if signed else change)
    return changes
