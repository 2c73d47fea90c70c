"""Checks that an account, a rule or an id exists, or is still free, in any game."""

from collections.abc import Mapping, Sequence
from typing import Any

from domain.refusals import Refusal, RefusedError
from domain.rules import RuleSet
from domain.spelling import nearest
from projections.book import Book
from projections.state import State

MAX_CAST = 500
_MOST_SUGGESTIONS = 10


def account_faults(
    accounts: Mapping[str, tuple[str, ...]],
    tracks: Sequence[str],
    name: str,
    subject: str | None,
    track: str | None,
) -> list[Refusal]:
    """Why there is no such account. Leaving out a subject or a track is no fault here."""
    if name not in accounts:
        return [unknown_choice("account", name, list(accounts))]
    if track is not None and "track" in accounts[name] and track not in tracks:
        return [unknown_choice("track", track, list(tracks))]
    return [
        Refusal("not_kept_by", {"account": name, "field": field}, f"/{field}")
        for field, value in (("subject", subject), ("track", track))
        if value is not None and field not in accounts[name]
    ]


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
    names = state.names()
    spellings = {names.get(key, key): key for key in state.ids(role)}
    spellings |= {key: key for key in state.ids(role)}
    similar = spellings.get(nearest(wanted, spellings) or "")
    params = {"id": wanted[:100], "role": role, "nearest": similar}
    return Refusal("unknown_id", params, pointer, "cast.known")
