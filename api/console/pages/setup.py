"""From a new war to its first scene, step by step."""

from datetime import datetime
from zoneinfo import ZoneInfo

from litestar.response.base import ASGIResponse

from api.console.choices import Choices, Options
from api.console.forms import Form
from api.console.page import CAMPAIGN, Page, page
from api.service import posting, scheduling
from api.service.access import GmAccess
from domain.input.patches import plain
from domain.refusals import ConflictError
from domain.wording import Words
from replays.journal.replay import Replay
from replays.scenes.schedule import Schedule

_HOUR, _DAY = 60, 24 * 60
_LENGTHS = (30, _HOUR, 3 * _HOUR, 6 * _HOUR, 12 * _HOUR, _DAY, 2 * _DAY, 3 * _DAY, 7 * _DAY)
_ZONES = ("Asia/Seoul", "Asia/Tokyo", "UTC")


@page(CAMPAIGN + "/setup")
async def guide(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    game, state, here = present.game, present.state, page.url("setup")
    regions, ready = game.regions(state, secrets=True), game.ready_map(page.words)
    if page.field("_form") == "map" and ready:
        if regions:
            raise ConflictError.of("has_map")
        first, *_, last = await posting.post_all(access, ready)
        return page.done(here, page.say("setup.map_added"), undo=page.voiding(first.seq, last.seq))
    habits = _habits(page, access)
    if habits.submitted:
        with habits.catching():
            await scheduling.set_schedule(access, habits.read())
            return page.done(here, page.say("setup.habits_saved"))
    start = page.form(
        "start",
        game.action_types["start_scene"],
        game.next_scene(state),
        omit=["ref", "note", "waive"],
    )
    if start.submitted:
        with start.catching():
            return await _start(page, access, present, start)
    seated = {key for player in access.administration.players.values() for key in player.characters}
    cast = [key for key, holder in state.characters.items() if not holder.npc]
    return page.render(
        "setup.html",
        regions=regions,
        ready=ready,
        cast=cast,
        partners=state.partners,
        unseated=[key for key in cast if key not in seated],
        players=len(access.administration.players),
        submissions=sum(s.status == "pending" for s in access.administration.submissions.values()),
        habits=habits,
        has_habits=scheduling.schedule_of(access).usual_deadline(datetime.now(page.zone)),
        start=None if state.scene or state.ended else start,
    )


async def _start(page: Page, access: GmAccess, present: Replay, form: Form) -> ASGIResponse:
    if not present.state.scene:  # or a second tab would start the second
        access.expected_seqs = [str(present.seq)]
        await posting.post(access, form.read())
    return page.done(page.url("scene"), page.say("setup.started"))


def _habits(page: Page, access: GmAccess) -> Form:
    schedule, choices = scheduling.schedule_of(access), Choices(page.words)
    zones = dict.fromkeys(filter(None, (schedule.time_zone, page.zone.key, *_ZONES)))
    hours = {f"{hour:02}:00" for hour in range(24)} | {schedule.time_of_day or "00:00"}
    choices.fixed = {
        "time_zone": [(key, page.words.zone(datetime.now(ZoneInfo(key)))) for key in zones],
        "length_minutes": _durations(_LENGTHS, schedule.length_minutes, page.words),
        "time_of_day": [(hour, hour) for hour in sorted(hours)],
        "remind_minutes": _durations(_LENGTHS[:6], schedule.remind_minutes, page.words),
    }
    chosen = {
        key: value if isinstance(value, bool) else str(value)
        for key, value in plain(schedule).items()
    }
    return page.form(
        "habits", Schedule, {"time_zone": page.zone.key} | chosen, choices, vocabulary="habit"
    )


def _durations(usual: tuple[int, ...], chosen: int | None, words: Words) -> Options:
    def label(minutes: int) -> str:
        units = (("days", _DAY), ("hours", _HOUR), ("minutes", 1))
        unit, size = next((unit, size) for unit, size in units if minutes % size == 0)
        return words.say(f"console.setup.{unit}", count=minutes // size)

    return [(str(minutes), label(minutes)) for minutes in sorted({*usual, chosen or usual[0]})]
