"""When a scene takes orders: its deadline, closing and reopening, the table's habits, a pause."""

from datetime import datetime, time, tzinfo

from msgspec.structs import asdict, replace

from api.service.access import Access, GmAccess
from api.service.storage.writer import Change
from api.texts.narration import Narrator
from domain.actions import Action, Deadline, StartScene
from domain.answers import Answer
from domain.input import times
from domain.input.reading import read
from domain.refusals import ConflictError, MalformedError, RefusedError
from domain.values import Value
from replays.journal.entries import now
from replays.journal.replay import Replay
from replays.scenes import events
from replays.scenes.orders import Orders, OrdersStatus
from replays.scenes.schedule import Schedule


class NewDeadline(Value, frozen=True):
    """Null for none. In a campaign with a time zone, the offset may be left out."""

    deadline: Deadline | None = None


class ScheduleStatus(Answer):
    """The table's habits, and whether it has paused."""

    time_zone: str | None
    length_minutes: int | None
    time_of_day: str | None
    close_when_all_in: bool
    remind_minutes: int | None
    paused: bool


def orders_of(access: Access, known: Replay, number: int) -> Orders:
    return Orders(access.administration.orders, access.journal.present, known, number)


def current(access: Access, known: Replay) -> Orders | None:
    """Those of the running scene, if one is."""
    state = known.state
    return orders_of(access, known, state.scene) if state.scene and not state.ended else None


def note(access: Access, change: Change, orders: Orders, event: events.SceneEvent) -> None:
    if orders.has_passed_unnoted:  # which this event may be about to hide
        passed = events.DeadlinePassed(orders.start.seq, orders.deadline)
        orders.file.add(access.note(change, passed))
    orders.file.add(access.note(change, event))


def schedule_of(access: Access) -> Schedule:
    schedule = access.administration.orders.schedule
    return replace(schedule, time_zone=schedule.time_zone or access.journal.created.time_zone)


def zone_of(access: Access) -> tzinfo | None:
    return times.zone_of(schedule_of(access).time_zone)


def narrator(access: Access, known: Replay) -> Narrator:
    return Narrator(known, access.words, zone_of(access))


def show(access: Access) -> ScheduleStatus:
    paused = access.administration.orders.paused_at is not None
    return ScheduleStatus(**asdict(schedule_of(access)), paused=paused)


async def set_schedule(access: GmAccess, wanted: Schedule) -> ScheduleStatus:
    """It gives later scenes their deadlines, and leaves the present one's as it is."""
    zone = times.zone_name(wanted.time_zone)
    schedule = replace(wanted, time_zone=zone, time_of_day=_time_of_day(wanted.time_of_day))
    if schedule.time_of_day and not (zone or access.journal.created.time_zone):
        raise RefusedError.of("needs_time_zone", "/time_zone")
    published = await access.campaign.published()

    def plan(change: Change) -> None:
        if schedule != access.administration.orders.schedule:
            access.note(change, events.ScheduleSet(schedule))
        if orders := current(access, access.journal.present):
            orders.schedule = schedule
            close_if_all_in(access, change, orders, published)

    await access.write(plan)
    return show(access)


def _time_of_day(written: str | None) -> str | None:
    if written is None:
        return None
    if (moment := times.moment(f"2000-01-01 {written}Z")) is None:
        raise MalformedError.of("bad_time_of_day", "/time_of_day", value=written)
    return time.isoformat(moment.time(), "minutes")


def with_usual_deadline(access: Access, action: Action) -> Action:
    if not isinstance(action, StartScene) or action.deadline:
        return action
    if access.administration.orders.paused_at:
        return action
    return replace(action, deadline=schedule_of(access).usual_deadline(now()))


def close_if_all_in(access: Access, change: Change, orders: Orders, published: Replay) -> None:
    """It waits for the players' characters as published, so its moment betrays nothing hidden."""
    if not orders.schedule.close_when_all_in or orders.file.reopened:
        return
    awaited = seated(access, published)
    is_running = orders.is_open and not orders.is_paused
    if awaited and is_running and orders.are_all_in(awaited, published.state.partners):
        note(access, change, orders, events.SceneClosed(orders.start.seq, all_in=True))


def seated(access: Access, published: Replay) -> list[str]:
    played = {key for p in access.administration.players.values() for key in p.characters}
    holders = published.state.characters
    return [key for key, holder in holders.items() if key in played and not holder.fallen]


def running(access: GmAccess, number: int) -> Orders:
    orders = orders_of(access, access.journal.present, number)
    if not orders.is_current:
        raise ConflictError.of("scene_over", scene=number)
    return orders


def _move(access: Access, change: Change, orders: Orders, deadline: datetime | None) -> None:
    if deadline != orders.set_deadline:
        note(access, change, orders, events.DeadlineSet(orders.start.seq, deadline))


async def move_deadline(access: GmAccess, number: int, data: object) -> OrdersStatus:
    with times.local_times(zone_of(access)):
        deadline = read(data, NewDeadline).deadline
    if not data:  # lifting it takes a null
        raise MalformedError.of("missing_field", "/deadline", field="deadline")

    def plan(change: Change) -> OrdersStatus:
        _move(access, change, orders := running(access, number), deadline)
        return orders.status()

    return await access.write(plan)


async def close(access: GmAccess, number: int) -> None:
    def plan(change: Change) -> None:
        orders = orders_of(access, access.journal.present, number)
        if orders.is_open_to_gm:
            note(access, change, orders, events.SceneClosed(orders.start.seq))

    await access.write(plan, lambda change, earlier: None)


async def reopen(access: GmAccess, number: int) -> None:
    """A deadline that has passed is lifted. From then on, the scene does not close by itself."""

    def plan(change: Change) -> None:
        if (orders := running(access, number)).is_open:
            return
        # Lifted first, or the feeds would be told that it closes the scene again.
        if orders.set_deadline and orders.set_deadline < (orders.paused_at or now()):
            _move(access, change, orders, None)
        note(access, change, orders, events.SceneReopened(orders.start.seq))

    await access.write(plan, lambda change, earlier: None)


async def pause(access: GmAccess) -> ScheduleStatus:
    def plan(change: Change) -> None:
        if access.administration.orders.paused_at is None:
            access.note(change, events.PauseSet(paused=True))

    await access.write(plan)
    return show(access)


async def resume(access: GmAccess) -> ScheduleStatus:
    """The scene gets back the time that it had left."""
    published = await access.campaign.published()

    def plan(change: Change) -> None:
        if (since := access.administration.orders.paused_at) is None:
            return
        access.note(change, events.PauseSet(paused=False))
        if (orders := current(access, access.journal.present)) and orders.is_paused:
            _move(access, change, orders, _deadline_after_pause(access, orders, since))
            orders.paused_at = None
            close_if_all_in(access, change, orders, published)

    await access.write(plan)
    return show(access)


def _deadline_after_pause(access: Access, orders: Orders, since: datetime) -> datetime | None:
    schedule, deadline, moved = schedule_of(access), orders.set_deadline, orders.file.moved
    setting = moved or access.journal.records[orders.start.seq]
    if datetime.fromisoformat(setting.recorded_at) <= since:
        return deadline and schedule.not_before(deadline + (now() - since))
    # One that was set during the pause was meant as it is.
    if (deadline is None and moved) or (deadline and deadline > now()):
        return deadline
    return schedule.usual_deadline(now())
