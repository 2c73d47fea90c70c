"""The map as a grid of cells, so that no two names can collide however long they are."""

import math
from collections.abc import Sequence
from functools import lru_cache
from random import Random

from msgspec import Struct

from projections.engine.answers import RegionView

_TRIES = 12_000
_Cell = tuple[int, int]
_Roads = tuple[tuple[int, int], ...]


class Road(Struct, frozen=True):
    """`points` are in cells, from the top left corner."""

    ends: tuple[str, str]
    points: str
    is_far: bool


class Map(Struct, frozen=True):
    across: int
    down: int
    cells: list[str | None]  # row by row
    roads: list[Road]


def laid_out(regions: Sequence[RegionView]) -> Map:
    keys = [region.id for region in regions]
    number = {key: n for n, key in enumerate(keys)}
    roads = tuple(
        (n, number[other])
        for n, region in enumerate(regions)
        for other in region.adjacent
        if n < number[other]
    )
    across = 3 if len(keys) <= 15 else 4
    spots = _placed(len(keys), roads, across)
    rows = sorted({row for _, row in spots})
    spots = tuple((column, rows.index(row)) for column, row in spots)
    there = dict(zip(spots, keys, strict=True))
    return Map(
        across,
        len(rows),
        [there.get((column, row)) for row in range(len(rows)) for column in range(across)],
        [_road((keys[a], keys[b]), spots[a], spots[b]) for a, b in roads],
    )


def _touch(one: _Cell, other: _Cell) -> bool:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1])) == 1


def _road(ends: tuple[str, str], one: _Cell, other: _Cell) -> Road:
    """Between cells that do not touch it keeps to the gaps, and so passes under no third."""
    start, end = ((x + 0.5, y + 0.5) for x, y in (one, other))
    points = [start, end]
    if is_far := not _touch(one, other):
        leaves = (one[0] + (other[0] >= one[0]), one[1] + (other[1] >= one[1]))
        arrives = (other[0] + (one[0] >= other[0]), other[1] + (one[1] >= other[1]))
        points[1:1] = [leaves, (leaves[0], arrives[1]), arrives]
    return Road(ends, " ".join(f"{x},{y}" for x, y in points), is_far)


@lru_cache(maxsize=64)
def _placed(count: int, roads: _Roads, across: int) -> tuple[_Cell, ...]:
    """By annealing, with a fixed seed: a map keeps its shape until it gains a region."""
    down = math.ceil(count / across) + bool(roads)
    spots = [(column, row) for row in range(down) for column in range(across)]
    neighbors: list[list[int]] = [[] for _ in spots]
    for a, b in roads:
        neighbors[a].append(b)
        neighbors[b].append(a)

    def strain(*places: int) -> float:
        pairs = ((spots[a], spots[b]) for a in places for b in neighbors[a])
        return sum(math.dist(*pair) + (0 if _touch(*pair) else 3) for pair in pairs)

    random = Random(0)
    for left in range(_TRIES if roads else 0, 0, -1):
        a, b = random.randrange(count), random.randrange(len(spots))
        before = strain(a, b)
        spots[a], spots[b] = spots[b], spots[a]
        if strain(a, b) - before > random.expovariate(1) * 1.5 * left / _TRIES:
            spots[a], spots[b] = spots[b], spots[a]
    return tuple(spots[:count])
