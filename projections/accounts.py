"""Turns the name, subject and track that someone asked for into an account."""

from typing import Any

from domain.refusals import Refusal
from domain.rules import RuleSet
from domain.values import nearest
from projections.game import AnyGame
from projections.state import State


def account_faults(
    game: AnyGame, rules: RuleSet, name: str, subject: str | None, track: str | None
) -> list[Refusal]:
    """Why there is no such account. Leaving out a subject or a track is no fault here."""
    if name not in game.accounts:
        return [unknown_choice("account", name, list(game.accounts))]
    if track is not None and "track" in game.accounts[name] and track not in game.tracks(rules):
        return [unknown_choice("track", track, list(game.tracks(rules)))]
    return [
        Refusal("not_kept_by", {"account": name, "field": field}, f"/{field}")
        for field, value in (("subject", subject), ("track", track))
        if value is not None and field not in game.accounts[name]
    ]


def unknown_choice(field: str, value: str, choices: list[str]) -> Refusal:
    params = {"field": field, "value": value[:100], "choices": choices}
    return Refusal("unknown_choice", params | {"nearest": nearest(value, choices)}, f"/{field}")


def unknown_id(state: State[Any], wanted: str, role: str, pointer: str = "") -> Refusal:
    """Names the nearest id, looking at display names too: they are what a GM remembers."""
    names = state.names()
    spellings = {names.get(key, key): key for key in state.ids(role)}
    spellings |= {key: key for key in state.ids(role)}
    similar = spellings.get(nearest(wanted, spellings) or "")
    params = {"id": wanted[:100], "role": role, "nearest": similar}
    return Refusal("unknown_id", params, pointer, "cast.known")
