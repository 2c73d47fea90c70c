"""Which rules hold when: a base that adoptions set, and the standing changes on top of it."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from domain.corrections import AdoptRules, ChangeRules
from domain.rules.changes import RuleChange, compared, layered
from domain.rules.rule_set import RuleSet
from projections.games import stored_rules
from replays.journal.entries import Record


class Period(Struct, frozen=True):
    """The rules from the entry `seq` on. `idle` are the changed keys that the base lacks."""

    seq: int
    base_seq: int
    base: RuleSet
    rules: RuleSet
    idle: tuple[str, ...]


def periods(standing: Sequence[Record[Any]]) -> Iterator[Period]:
    """From the creation and the rule corrections that are not void: the start, and each turn.

    A turn to another edition is given too, so that the fold can refuse it. It has no sequel.
    """
    changes = [record for record in standing if isinstance(record.action, ChangeRules)]
    backward = [r for r in standing[1:] if r.action.scope == "retroactive"]
    first = [standing[0], *(r for r in backward if isinstance(r.action, AdoptRules))][-1]
    held = {record.seq for record in backward}

    def period(seq: int, base_seq: int, base: RuleSet) -> Period:
        on_top = (r.action for r in changes if r.seq in held or r.seq == seq)
        return Period(seq, base_seq, base, *layered(base, on_top))

    yield (now := period(0, first.seq, stored_rules(first.action.rules)))
    for record in (record for record in standing[1:] if record.action.scope == "from_now"):
        if isinstance(record.action, ChangeRules):
            turn = period(record.seq, now.base_seq, now.base)
        elif record.seq > first.seq:
            turn = period(record.seq, record.seq, stored_rules(record.action.rules))
        else:
            continue
        if turn.rules.same_edition(now.rules):
            held.add((now := turn).seq)
        yield turn


def changes_made(standing: Sequence[Record[Any]]) -> Iterator[tuple[Record[Any], list[RuleChange]]]:
    """Each standing rule correction, with what it changes after those before it."""
    base = rules = stored_rules(standing[0].action.rules)
    changes: list[ChangeRules] = []
    for record in standing[1:]:
        if isinstance(record.action, ChangeRules):
            changes.append(record.action)
        else:
            base = stored_rules(record.action.rules)
        before, (rules, _) = rules, layered(base, changes)
        yield record, compared(before, rules)
