"""What a fighter has to choose from, in words for the one who chooses."""

from collections.abc import Sequence

from msgspec import Struct

from domain.values import Json


class Offer(Struct, frozen=True, kw_only=True):
    """One thing to put into a play."""

    key: str
    play: Json  # the fields that it adds
    title: str
    kind: str
    does: Sequence[str] = ()
    costs: dict[str, int] = {}  # by account
    left: int | None = None
    targets: Sequence[str] = ()  # the usual one first
    why_not: str | None = None  # if it is closed in the next turn, and may be open in a later one


Fields = dict[str, list[tuple[str, str]] | None]
"""Fields of a play, with each value and its label where only some make sense."""


class Repertoire(Struct, frozen=True, kw_only=True):
    """A play is one of the `picks`, with any of the `extras`. The last pick is to do nothing."""

    picks: Sequence[Offer] = ()
    extras: Sequence[Offer] = ()
    stated: Fields = {}  # typed in, where there is nothing to pick
    details: Fields = {}  # seldom needed
    max_hp: int
