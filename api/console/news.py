"""What is new for a player, and what awaits it outside its orders."""

from msgspec import Struct

from api.console import battle_rows
from api.console.battle_rows import BattleRow
from api.service import disputes, play, reports, scheduling, submissions
from api.service.access import Access
from api.service.dispute_views import DisputeView
from api.service.submissions import SubmissionView
from api.texts import ending
from api.texts.markup import Heading, Line
from api.texts.reports import Passage
from replays.journal.periods import changes_made
from replays.journal.replay import Replay

MOST_RULINGS = 3
ADDRESSED = ("disclose", "refuse_order")
"""The types of action that speak to the player, and so stand above the story."""
_LEADING = ("end_campaign", "publish", "battle")
"""What a player must not find folded away: who won, the GM's own words, and its fights."""


class News(Struct, frozen=True):
    addressed: list[Passage]
    story: list[Line]
    rulings: list[DisputeView]
    sheets: list[SubmissionView]
    battles: list[BattleRow]
    awaited_in_duel: list[str]
    ending: list[tuple[str, list[Line]]]
    rules_changed: bool


async def gather(access: Access, known: Replay) -> News:
    """Since the start of the scene before, or of the last one once the campaign has ended."""
    state, narrator = known.state, scheduling.narrator(access, known)
    first = state.scene if state.ended else max(0, state.scene - 1)
    addressed, story = [], list[Line]()
    for number, passages in (await reports.stories(access, range(first, state.scene + 1))).items():
        addressed += [each for each in passages if each.type in ADDRESSED]
        old = (*ADDRESSED, "start_scene") if number < state.scene else ADDRESSED
        told = [each for each in passages if each.type not in old]
        is_newer = bool(told) and told[-1].type != "start_scene"
        told.sort(key=lambda each: each.type not in _LEADING)
        if number and told:  # the cast's arrival is no news
            lines = [Heading(narrator.title(number)), *(x for each in told for x in each.lines)]
            # A scene that has more to tell than its opening is the newer news.
            story = lines + story if is_newer else story + lines
    closing = await access.work(lambda: list(ending.lines(narrator))) if state.revealed else []
    return News(
        addressed,
        story,
        await _rulings(access, known, first),
        [each for each in await submissions.listing(access) if each.status != "approved"],
        await battle_rows.running(access) if known.game.battle_system(known.rules) else [],
        await _awaited_in_duel(access, known),
        _chapters(closing),
        await access.work(lambda: _rules_changed(access, known, first)),
    )


def _rules_changed(access: Access, known: Replay, first: int) -> bool:
    if not (known.marks.latest and known.state.scene):
        return False
    since, entries = (
        known.scene_start(max(1, first)).seq,
        access.journal.history(known.seq).rule_entries,
    )
    return any(record.seq > since and changed for record, changed in changes_made(entries))


async def _rulings(access: Access, known: Replay, first: int) -> list[DisputeView]:
    since = access.journal.records[known.scene_start(first).seq].recorded_at if first else ""
    closed = {
        each.id: each.closed_at
        for each in disputes.listing(access, hold=True)
        if each.closed_at and each.closed_at >= since
    }
    latest = sorted(closed, key=closed.__getitem__, reverse=True)[:MOST_RULINGS]
    return [await disputes.case(access, key, hold=True) for key in latest]


async def _awaited_in_duel(access: Access, known: Replay) -> list[str]:
    if known.game.live_play is None or known.state.ended:
        return []
    return [key for key in (await play.show(access)).awaited if key in access.characters]


def _chapters(lines: list[Line]) -> list[tuple[str, list[Line]]]:
    chapters: list[tuple[str, list[Line]]] = []
    for line in lines:
        if isinstance(line, Heading) and line.level == 2:
            chapters.append((line.text, []))
        else:
            chapters[-1][1].append(line)
    return chapters
