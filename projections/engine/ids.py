"""Checks that an id or a rule exists, or is still free, in any game."""

from collections.abc import Sequence
from typing import Any

from domain.input.spelling import nearest
from domain.refusals import Refusal, RefusedError
from domain.rules.rule_set import RuleSet
from projections.engine.book import Book
from projections.engine.state import State

MAX_CAST = 500
_MOST_SUGGESTIONS = 10


def check_new_id(book: Book[Any, Any], wanted: str, role: str) -> None:
    taken = book.state.ids(role)
    if wanted in taken:
        book.reject("id_taken", "cast.unique", "/id", id=wanted)
    elif len(taken) >= MAX_CAST:
        book.reject("cast_full", "cast.unique", "/id", limit=MAX_CAST)


def check_waivers(waive: Sequence[str], rules: RuleSet, pointer: str = "") -> None:
    for n, rule in enumerate(waive):
        if rule not in rules.basis:
            similar = nearest(rule, rules.basis)
            raise RefusedError.of(
                "unknown_rule", f"{pointer}/waive/{n}", value=rule, nearest=similar
            )


def unknown_choice(field: str, value: str, choices: list[str]) -> Refusal:
    params = {"field": field, "value": value[:100], "choices": choices}
    return Refusal("unknown_choice", params | {"nearest": nearest(value, choices)}, f"/{field}")


def reject_unknown(book: Book[Any, Any], wanted: str, role: str, pointer: str) -> None:
    """An action may name thousands, and finding the nearest to each would hold up the server."""
    if len(book.refusals) < _MOST_SUGGESTIONS:
        book.refusals.append(unknown_id(book.state, wanted, role, pointer))
    else:
        book.reject("unknown_id", "cast.known", pointer, id=wanted, role=role, nearest=None)


def unknown_id(state: State[Any], wanted: str, role: str, pointer: str = "") -> Refusal:
    """Names the nearest id, looking at display names too: they are what a GM remembers."""
    names = state.names() if role != "region" else {k[1]: str(v) for k, v in state.terms().items()}
    spellings = {names.get(key, key): key for key in state.ids(role)}
    spellings |= {key: key for key in state.ids(role)}
    similar = spellings.get(nearest(wanted, spellings) or "")
    params = {"id": wanted[:100], "role": role, "nearest": similar}
    return Refusal("unknown_id", params, pointer, "cast.known")
