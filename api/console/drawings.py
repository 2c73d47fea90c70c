"""The geometry of the map and the charts, which the templates draw as SVG."""

import math
from collections.abc import Mapping, Sequence

from msgspec import Struct

from projections.engine.answers import RegionView, Standing
from projections.engine.house.holdings import MARKS
from projections.engine.state import AccountKey
from replays.journal.replay import Replay

WIDTH, HEIGHT, MARGIN = 320, 150, 26
MOST_SCENES, MARKED_SCENES = 60, 12


class Chart(Struct, frozen=True):
    account: str
    lines: dict[str, str]  # each character's points
    low: int
    high: int
    first: int
    last: int


class Timeline(Struct, frozen=True):
    mark: str
    scenes: range
    holders: dict[str, set[int]]  # the scenes in which each had it


class Place(Struct, frozen=True):
    x: int
    y: int
    there: list[str]


class Map(Struct, frozen=True):
    places: dict[str, Place]
    roads: list[tuple[Place, Place]]


def charts(replay: Replay) -> list[Chart]:
    """Each character's balance at the end of each of the last scenes."""
    last, characters = replay.state.scene, replay.state.characters
    scenes = range(max(0, last - MOST_SCENES), last + 1)
    ends: dict[AccountKey, dict[str, dict[int, int]]] = {
        name: {key: {} for key, holder in characters.items() if account.role in (None, holder.role)}
        for name, account in replay.game.accounts_under(replay.rules).items()
        if account.charted
    }
    for outcome in replay.outcomes():
        for posting in outcome.postings:
            if posting.character in (lines := ends.get(posting.account, {})):
                lines[posting.character][max(posting.scene, scenes[0])] = posting.balance
    return [_chart(str(account), lines, scenes) for account, lines in ends.items()]


def timelines(replay: Replay) -> list[Timeline]:
    """For each house mark that anyone has had of late."""
    last = replay.state.scene
    scenes = range(max(1, last - MARKED_SCENES + 1), last + 1)
    held: dict[str, dict[str, set[int]]] = {mark: {} for mark in replay.rules.marks}
    for outcome in replay.outcomes() if held else ():
        for posting in outcome.sheet_postings:
            if posting.account[0] == MARKS and (mark := posting.account[1]) in held:
                during = held[mark].setdefault(posting.character, set())
                if posting.balance:
                    during.update(range(max(posting.scene, scenes.start), scenes.stop))
                else:
                    during.difference_update(range(posting.scene + 1, scenes.stop))
    found = {mark: {key: on for key, on in by.items() if on} for mark, by in held.items()}
    return [Timeline(mark, scenes, holders) for mark, holders in found.items() if holders]


def _chart(account: str, ends: dict[str, dict[int, int]], scenes: range) -> Chart:
    lines = {key: _carried(balances, scenes) for key, balances in ends.items()}
    values = [value for line in lines.values() for value in line]
    low, high = min([0, *values]), max([1, *values])

    def point(n: int, value: int) -> str:
        x = MARGIN + n * (WIDTH - MARGIN - 6) / max(1, len(scenes) - 1)
        return f"{x:.1f},{HEIGHT - 18 - (value - low) * (HEIGHT - 28) / (high - low):.1f}"

    drawn = {key: " ".join(map(point, range(len(line)), line)) for key, line in lines.items()}
    return Chart(account, drawn, low, high, scenes[0], scenes[-1])


def _carried(balances: dict[int, int], scenes: Sequence[int]) -> list[int]:
    line = [0]
    for scene in scenes:
        line.append(balances.get(scene, line[-1]))
    return line[1:]


def region_map(regions: Sequence[RegionView], characters: Mapping[str, Standing]) -> Map:
    """The regions on a ring, walked depth first so that neighbors stand side by side."""
    by_id, order = {region.id: region for region in regions}, dict[str, None]()
    waiting = sorted(by_id, key=lambda key: -len(by_id[key].adjacent))
    while waiting:
        if (key := waiting.pop()) not in order:
            order[key] = None
            waiting += by_id[key].adjacent
    places = {}
    for n, key in enumerate(order):
        angle = math.tau * n / len(order)
        there = [
            who
            for who, entry in characters.items()
            if entry.held("region") == key and not entry.held("away")
        ]
        x, y = round(180 + 125 * math.sin(angle)), round(115 - 88 * math.cos(angle))
        places[key] = Place(x, y, there)
    roads = [(places[a], places[b]) for a in order for b in by_id[a].adjacent if a < b]
    return Map(places, roads)
