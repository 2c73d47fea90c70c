"""The journal as a feed of events."""

from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from domain.corrections import Correction, RuleCorrection, Void
from domain.rules.changes import compared
from domain.wording import Words
from projections.views import documents
from projections.views.answers import EventView
from replays.journal.entries import Record
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries.explanations import correction


def event(journal: Journal, present: Replay, record: Record[Any], words: Words) -> EventView:
    """For the GM: the entry as it was written, what has become of it, and what it does by now."""
    seq, outcome = record.seq, present.outcome(record.seq)
    amended, voided = present.marks.amended.get(seq), present.marks.voided.get(seq)
    postings, notices, warnings = documents.effects(outcome, words)
    view = EventView(
        seq=seq,
        hash=record.hash,
        recorded_at=record.recorded_at,
        by=record.by,
        scene=outcome.scene if outcome else None,
        action=to_builtins(record.action),
        postings=postings,
        notices=notices,
        warnings=warnings,
        history_changed=isinstance(record.action, Correction),
        conflict=documents.conflicts([outcome], words)[0] if outcome and outcome.refusals else None,
        voided_by=correction(journal.records[voided]) if voided else None,
    )
    if _is_about_rules(journal, record):
        view = replace(view, rules=compared(journal.rules_at(seq - 1), journal.rules_at(seq)))
    if amended:
        by = journal.records[amended]
        standing = outcome.action if outcome else by.action.action
        view = replace(view, amended_by=correction(by), amended_action=to_builtins(standing))
    return view


def _is_about_rules(journal: Journal, record: Record[Any]) -> bool:
    while isinstance(record.action, Void):
        target = record.action.target
        record = journal.records[target if isinstance(target, int) else journal.refs[target]]
    return isinstance(record.action, RuleCorrection)
