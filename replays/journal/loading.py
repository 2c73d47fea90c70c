"""From a journal's stored lines to its records: all that can be checked without a replay."""

from collections.abc import Container, Iterable
from typing import Any

import msgspec

from domain.actions import CreateCampaign
from domain.corrections import AdoptRules, Amend, Correction, Insert, Void
from projections.games import GAMES, stored_rules
from replays.journal.decoding import action_type
from replays.journal.entries import DamagedError, Record, unseal
from replays.journal.history import refs_of


def records_of(lines: Iterable[bytes]) -> list[Record[Any]]:
    """Raises DamagedError, also for an entry that matches its hash and that no version wrote."""
    rest = iter(lines)
    if (creation := next(unseal(rest, CreateCampaign, None), None)) is None:
        raise DamagedError.of("entry_unreadable", seq=0)
    game = str(creation.action.rules.get("game"))
    if game not in GAMES:
        raise DamagedError.of("entry_unknown", seq=0, cause=f"game {game[:100]!r}")
    _check_rules(creation, game)
    records, refs = [creation], set[str]()
    for record in unseal(rest, action_type(GAMES[game]), creation):
        if isinstance(record.action, AdoptRules):
            _check_rules(record, game)
        elif isinstance(record.action, Correction):
            _check_target(record, refs)
        if record.action.ref or isinstance(record.action, Insert):
            labels = set(refs_of(record.action))
            if not refs.isdisjoint(labels):
                raise DamagedError.of("entry_invalid", seq=record.seq, cause="ref")
            refs |= labels
        records.append(record)
    return records


def _check_rules(record: Record[Any], game: str) -> None:
    data = record.action.rules
    if not isinstance(data, dict) or data.get("game") != game:
        raise DamagedError.of("entry_invalid", seq=record.seq, cause="rules")
    try:
        gap = next(stored_rules(data).gaps(), None)
    except msgspec.ValidationError as error:
        raise DamagedError.of("entry_unknown", seq=record.seq, cause=str(error)) from error
    if gap:
        raise DamagedError.of("entry_invalid", seq=record.seq, cause=f"rules{gap.pointer}")


def _check_target(record: Record[Any], refs: Container[str]) -> None:
    action = record.action
    if isinstance(action, Amend) and action.action is None:
        raise DamagedError.of("entry_invalid", seq=record.seq, cause="action")
    if isinstance(action, Void | Amend | Insert):
        field, first = ("after", 0) if isinstance(action, Insert) else ("target", 1)
        target = getattr(action, field)
        if not (first <= target < record.seq if isinstance(target, int) else target in refs):
            raise DamagedError.of("entry_invalid", seq=record.seq, cause=field)
