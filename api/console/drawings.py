"""The geometry of the charts, which the templates draw as SVG."""

from collections.abc import Sequence
from itertools import count

from msgspec import Struct

from domain.values import divide_up
from projections.engine.house.holdings import MARKS
from projections.engine.state import AccountKey
from replays.journal.replay import Replay

LEFT, RIGHT, TOP, BOTTOM = 32, 150, 8, 72  # of the plot, in a drawing of 160 by 90
MOST_SCENES, MARKED_SCENES = 60, 12
_MOST_STEPS = 4  # between the marks of an axis


class Line(Struct, frozen=True):
    points: list[tuple[float, float]]
    balance: int


class Chart(Struct, frozen=True):
    """One account: a small drawing for each character, all to one scale."""

    account: str
    lines: dict[str, Line]
    levels: dict[int, float]  # the marks of each axis, and where they are
    scenes: dict[int, float]


class Timeline(Struct, frozen=True):
    mark: str
    scenes: range
    holders: dict[str, set[int]]  # the scenes in which each had it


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
                # One who joins late has not risen from nothing.
                is_opening = isinstance(outcome.action, replay.game.sheets)
                scene = scenes[0] if is_opening else max(posting.scene, scenes[0])
                lines[posting.character][scene] = posting.balance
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
    balances = {key: _carried(by_scene, scenes) for key, by_scene in ends.items()}
    values = [value for line in balances.values() for value in line]
    low, high = min([0, *values]), max([1, *values])
    step = _round_step(high - low)
    low, high = low // step * step, divide_up(high, step) * step

    def x(scene: int) -> float:
        return round(LEFT + (scene - scenes[0]) * (RIGHT - LEFT) / max(1, len(scenes) - 1), 1)

    def y(value: int) -> float:
        return round(BOTTOM - (value - low) * (BOTTOM - TOP) / (high - low), 1)

    lines = {
        key: Line(list(zip(map(x, scenes), map(y, line), strict=True)), line[-1])
        for key, line in balances.items()
    }
    every = _round_step(len(scenes) - 1)
    return Chart(
        account,
        lines,
        {value: y(value) for value in range(low, high + 1, step)},
        {scene: x(scene) for scene in scenes if scene % every == 0},
    )


def _round_step(span: int) -> int:
    """The least of 1, 2, 5, 10, 20… that crosses the span in a few steps."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step * _MOST_STEPS >= span))


def _carried(balances: dict[int, int], scenes: Sequence[int]) -> list[int]:
    line = [0]
    for scene in scenes:
        line.append(balances.get(scene, line[-1]))
    return line[1:]
