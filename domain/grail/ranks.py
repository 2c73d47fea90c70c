"""Ranks: E to A with up to three `+`, or EX. They are stored as text, such as `A+`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

LETTERS = "EDCBA"
TOP = len(LETTERS)
EX = "EX"
MAX_PLUSES = 3
EVERY = (*(letter + "+" * n for n in range(MAX_PLUSES + 1) for letter in LETTERS), EX)

_RANK = re.compile(rf"EX|[A-E]\+{{0,{MAX_PLUSES}}}")


def parse(text: str) -> str | None:
    """A rank as people write it (`a`, `Ａ＋`, `ex`), or None for one that has no price."""
    rank = "".join(unicodedata.normalize("NFKC", text).upper().split())
    return rank if _RANK.fullmatch(rank) else None


Rank = Annotated[
    str,
    Meta(min_length=1, max_length=20, examples=["A+"]),
    Meta(extra={"parse": (parse, "bad_rank"), "offered": EVERY}),
]
_LEVELS = (*LETTERS, EX, *map(str, range(1, 11)))
Level = Annotated[int, Meta(ge=1, le=100, extra={"offered": _LEVELS})] | Rank


def count(rank: str | int, ex: int = TOP) -> int:
    """E is 1 and A is 5, whatever the `+`. What EX counts depends on what has it."""
    if isinstance(rank, int):
        return rank
    return ex if rank == EX else LETTERS.index(rank[0]) + 1


def pluses(rank: str) -> int:
    return rank.count("+")


def letter(number: int) -> str:
    return LETTERS[max(1, min(number, TOP)) - 1]


def raised(rank: str) -> str:
    """One rank up, as far as A, with its `+` kept."""
    return rank if rank == EX else letter(count(rank) + 1) + rank[1:]


def with_plus(rank: str) -> str:
    return rank if rank == EX or pluses(rank) >= MAX_PLUSES else rank + "+"


def as_figures(rank: str) -> tuple[int, int]:
    """As two numbers that can be posted: its letter, with EX one above A, and its `+`."""
    return count(rank, TOP + 1), pluses(rank)


def best(among: Iterable[str]) -> str | None:
    return max(among, key=as_figures, default=None)


def from_figures(number: int, plus: int) -> str:
    return EX if number > TOP else letter(number) + "+" * plus
