"""A GM's rule tests: the balances that a campaign file says it must come to."""

from collections.abc import Iterator
from types import GenericAlias
from typing import Any

from msgspec.structs import replace

from domain.input.reading import Loose, read
from domain.input.spelling import nearest
from domain.refusals import LedgerError, Refusal, RefusedError, located
from domain.values import Json, Text, as_id, pointer_to
from domain.wording import keyword
from projections.engine.house.holdings import MARKS
from projections.engine.ids import unknown_choice, unknown_id
from projections.views import documents
from replays.journal.replay import Replay
from replays.queries import explanations

Path = tuple[str, ...]
"""The keys as they were written: a character, a field, and perhaps a subject and a track."""


def check(expected: dict[str, Json], replay: Replay) -> int:
    """Raises RefusedError with each that differs. Returns how many there are."""
    faults: list[Refusal] = []
    wanted = [leaf for key, fields in expected.items() for leaf in _leaves((key,), fields)]
    for path, value in wanted:
        try:
            with located(pointer_to("expect", *path)):
                _compare(replay, path, value)
        except LedgerError as error:
            faults += error.refusals
    if faults:
        raise RefusedError(*faults)
    return len(wanted)


def _leaves(path: Path, value: Any) -> Iterator[tuple[Path, Any]]:
    """Marks are stated whole, so that one which should be gone can be missed. `{}` means none."""
    if isinstance(value, dict) and value and not (len(path) == 2 and _field(path[1]) == MARKS):
        for key, inner in value.items():
            yield from _leaves((*path, key), inner)
    else:
        yield path, value


def _field(written: str) -> str:
    return keyword(written, "account") or as_id(written)


def _compare(replay: Replay, path: Path, written: Any) -> None:
    character, *keys = map(as_id, path)
    if character not in replay.state.characters:
        raise RefusedError(unknown_id(replay.state, character, "character"))
    if not keys:
        return
    if keys[0] == "accounts" and keys[1:]:
        keys = keys[1:]
    found = _found(replay, character, keys)
    expected = _read_like(found, written, keys[-1])
    if isinstance(expected, dict) and _field(keys[0]) == MARKS:
        for mark in (mark for mark in expected if mark not in replay.rules.marks):
            unknown = unknown_choice("mark", mark, list(replay.rules.marks))
            raise RefusedError(replace(unknown, pointer=""))
    if expected != found:
        params = {"character": character, "what": " · ".join(keys)}
        raise RefusedError.of("not_as_expected", **params, expected=expected, found=found)


def _found(replay: Replay, character: str, keys: list[str]) -> Any:
    standing = documents.standing(replay.state, replay.rules, character).as_json()
    accounts = replay.game.accounts_under(replay.rules)
    field = keys[0] if keys[0] in accounts or keys[0] in standing else _field(keys[0])
    if field == MARKS:
        return standing.get(MARKS, {})
    if field in standing and field not in accounts and not keys[1:]:
        return standing[field]
    if len(keys) > 3:
        raise RefusedError.of("unknown_field", field=keys[3], nearest=None)
    if field not in accounts and (similar := nearest(keys[0], [*accounts, *standing])):
        raise RefusedError.of("unknown_field", field=keys[0], nearest=similar)
    question = explanations.ask(replay, character, *keys)
    return explanations.balance(replay, question)


def _read_like(found: Any, written: Any, field: str) -> Any:
    """As the kind of value that it is compared with."""
    kinds: dict[type, Any] = {int: int, bool: bool, dict: dict[str, Any], list: tuple[Text, ...]}
    kind = kinds.get(type(found), Text)
    if written == {} and kind is int:
        return 0
    if written is None and kind in (Text, dict[str, Any]):
        return {} if isinstance(found, dict) else None
    try:
        value = read(Loose({field: written}), GenericAlias(dict, (str, kind)))[field]
    except LedgerError as error:
        raise RefusedError(*(Refusal(r.code, r.params) for r in error.refusals)) from None
    if isinstance(found, dict):
        return {as_id(mark): as_id(str(region or "")) for mark, region in value.items()}
    if isinstance(found, list):
        return sorted(value)
    if (vocabulary := _field(field)) in ("status", "role") and kind is Text:
        return keyword(value, vocabulary) or value
    return None if value == "" and found is None else value
