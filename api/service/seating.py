"""Who plays whom, and the seatings that would give a secret away."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from domain.wording import Caution
from projections.engine.state import State

Seats = Mapping[str, Sequence[str]]
"""The characters of each player, by the player's name."""


def teams(state: State[Any]) -> list[list[str]]:
    """Everyone, beside their partner, in the cast's order."""
    found: dict[str, list[str]] = {}
    for key in state.characters:
        found.setdefault(min(key, state.partners.get(key, key)), []).append(key)
    return list(found.values())


def holders(seats: Seats, character: str) -> list[str]:
    return [name for name, characters in seats.items() if character in characters]


def cautions(state: State[Any], seats: Seats, name: str) -> Iterator[Caution]:
    """Of one player. Whoever has fallen is nobody's rival."""
    held = [key for key in seats[name] if key in state.characters]
    for character in held:
        if len(names := holders(seats, character)) > 1:
            yield "shared_character", {"character": character, "players": names}
    standing = [key for key in held if not state.characters[key].fallen]
    if sum(not set(team).isdisjoint(standing) for team in teams(state)) > 1:
        yield "holds_rivals", {"name": name, "characters": standing}
