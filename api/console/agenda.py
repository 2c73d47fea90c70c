"""A scene as the GM's page lays it out: the draft by region, and what waits beside it."""

from collections import defaultdict

from msgspec import Struct

from api.console import battle_rows
from api.console.battle_rows import BattleRow
from api.service import disputes, play
from api.service.access import GmAccess
from api.service.dispute_views import DisputeView
from domain.actions import Adjust
from domain.corrections import Correction
from domain.wording import Words
from replays.scenes.draft_views import DraftLine, SceneDraftView
from replays.scenes.play_views import LiveView


class Waiting(Struct, frozen=True):
    """What needs the GM, and is no part of the draft."""

    battles: list[BattleRow]
    disputes: list[DisputeView]
    rulings: int  # that players cannot see yet
    sheets: int
    corrections: int  # that are not published yet
    unpublished: int
    seq: int
    duel: LiveView | None


async def waiting(access: GmAccess) -> Waiting:
    journal, cases = access.journal, disputes.listing(access)
    unpublished = journal.records[journal.publications[-1] + 1 :]
    return Waiting(
        await battle_rows.running(access),
        [each for each in cases if each.status == "open"],
        sum(each.published is False for each in cases),
        sum(each.status == "pending" for each in access.administration.submissions.values()),
        sum(isinstance(record.action, Correction | Adjust) for record in unpublished),
        len(unpublished),
        journal.present.seq,
        await play.show(access) if journal.game.live_play else None,
    )


def is_idle(line: DraftLine) -> bool:
    return line.source == "no_orders" and not line.edited


def by_region(draft: SceneDraftView, words: Words) -> dict[str | None, list[DraftLine]]:
    """A line that names no region goes with its character's other orders, or else under None."""

    def named(line: DraftLine) -> str | None:
        return (line.action or line.opening or {}).get("region")

    lines = [line for line in draft.lines if not is_idle(line)]
    whereabouts = {line.character: named(line) for line in lines if line.character and named(line)}
    groups = defaultdict[str | None, list[DraftLine]](list)
    for line in lines:
        groups[named(line) or whereabouts.get(line.character or "")].append(line)
    regions = sorted(groups, key=lambda region: (region is None, words.where(region or "")))
    return {region: groups[region] for region in regions}


def fought(draft: SceneDraftView) -> set[str]:
    """The regions for which the draft has a battle."""
    battles = (line.opening or line.action or {} for line in draft.lines)
    return {battle["region"] for battle in battles if "sides" in battle and "region" in battle}
