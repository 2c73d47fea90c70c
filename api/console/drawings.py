"""The geometry of the map and the charts, which the templates draw as SVG."""

import math
from collections.abc import Sequence

from domain.values import Json
from replays.journal.replay import Replay

WIDTH, HEIGHT, MARGIN = 320, 150, 26
MOST_SCENES = 60


def chart(replay: Replay, account: str) -> Json:
    """Each character's balance at the end of each of the last scenes."""
    last = replay.state.scene
    scenes = range(max(0, last - MOST_SCENES), last + 1)
    ends: dict[str, dict[int, int]] = {key: {} for key in replay.state.characters}
    for outcome in replay.outcomes():
        for posting in outcome.postings:
            if posting.account == account:
                ends[posting.character][max(posting.scene, scenes[0])] = posting.balance
    lines = {key: _carried(balances, scenes) for key, balances in ends.items()}
    values = [value for line in lines.values() for value in line]
    low, high = min([0, *values]), max([1, *values])

    def point(n: int, value: int) -> str:
        x = MARGIN + n * (WIDTH - MARGIN - 6) / max(1, len(scenes) - 1)
        return f"{x:.1f},{HEIGHT - 18 - (value - low) * (HEIGHT - 28) / (high - low):.1f}"

    drawn = {key: " ".join(map(point, range(len(line)), line)) for key, line in lines.items()}
    return {
        "account": account,
        "lines": drawn,
        "low": low,
        "high": high,
        "first": scenes[0],
        "last": last,
    }


def _carried(balances: dict[int, int], scenes: Sequence[int]) -> list[int]:
    line = [0]
    for scene in scenes:
        line.append(balances.get(scene, line[-1]))
    return line[1:]


def region_map(regions: Sequence[Json], characters: Json) -> Json:
    """The regions on a ring, walked depth first so that neighbors stand side by side."""
    by_id, order = {region["id"]: region for region in regions}, dict[str, None]()
    waiting = sorted(by_id, key=lambda key: -len(by_id[key]["adjacent"]))
    while waiting:
        if (key := waiting.pop()) not in order:
            order[key] = None
            waiting += by_id[key]["adjacent"]
    places = {}
    for n, key in enumerate(order):
        angle = math.tau * n / len(order)
        there = [
            who
            for who, entry in characters.items()
            if entry.get("region") == key and not entry["away"]
        ]
        places[key] = {
            "x": round(180 + 125 * math.sin(angle)),
            "y": round(115 - 88 * math.cos(angle)),
            "there": there,
        }
    roads = [(places[a], places[b]) for a in order for b in by_id[a]["adjacent"] if a < b]
    return {"places": places, "roads": roads}
