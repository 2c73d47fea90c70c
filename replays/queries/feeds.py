"""The journal as a feed of events."""

from typing import Any

from msgspec import to_builtins

from domain.corrections import Correction, RuleCorrection, Void
from domain.rules.changes import compared
from domain.values import Json
from domain.wording import Words
from projections.views import documents
from replays.journal.entries import Record
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries.explanations import correction


def event(journal: Journal, present: Replay, record: Record[Any], words: Words) -> Json:
    """For the GM: the entry as it was written, what has become of it, and what it does by now."""
    outcome, marks = present.outcome(record.seq), present.marks
    document = {
        "seq": record.seq,
        "hash": record.hash,
        "recorded_at": record.recorded_at,
        "by": record.by,
        "action": to_builtins(record.action),
        **documents.effects(outcome, words),
    }
    if isinstance(record.action, Correction):
        document["history_changed"] = True
    if _is_about_rules(journal, record):
        document["rules"] = compared(journal.rules_at(record.seq - 1), journal.rules_at(record.seq))
    if outcome:
        document["scene"] = outcome.scene
    if outcome and outcome.refusals:
        document["conflict"] = documents.conflicts([outcome], words)[0]
    if by := marks.amended.get(record.seq):
        document["amended_by"] = correction(journal.records[by])
        standing = outcome.action if outcome else journal.records[by].action.action
        document["amended_action"] = to_builtins(standing)
    if by := marks.voided.get(record.seq):
        document["voided_by"] = correction(journal.records[by])
    return document


def _is_about_rules(journal: Journal, record: Record[Any]) -> bool:
    while isinstance(record.action, Void):
        target = record.action.target
        record = journal.records[target if isinstance(target, int) else journal.refs[target]]
    return isinstance(record.action, RuleCorrection)
