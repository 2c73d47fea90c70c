"""What comes true without anyone's request. Whoever first reads the table's events has it noted.

From then on it has its place among them, the same for every reader and every worker.
"""

from collections.abc import Iterator
from datetime import datetime

from api.service import dispute_views, scheduling
from api.service.access import Access
from api.service.storage.events import RulingReleased
from api.service.storage.writer import Change
from replays.journal.entries import Stamp, now
from replays.journal.replay import Replay
from replays.scenes.events import DeadlineAmended, DeadlineNear, DeadlinePassed, Event


def _due(access: Access, published: Replay) -> Iterator[Event]:
    for key, dispute in access.administration.disputes.items():
        is_held = dispute.closed and dispute.closed.action.hold and not dispute.released
        if is_held and dispute_views.is_published(access.journal, dispute):
            yield RulingReleased(key)
    if (orders := scheduling.current(access, published)) is None:
        return
    file = orders.file
    if (file.noted_near or file.noted_passed) and file.noted_deadline != orders.set_deadline:
        yield DeadlineAmended(orders.start.seq, orders.set_deadline)
        return
    if orders.has_passed_unnoted:
        yield DeadlinePassed(orders.start.seq, orders.deadline)
    near_at = None if orders.file.noted_near else orders.reminder_at
    if orders.deadline and near_at and near_at <= now():
        not_in = orders.not_in(scheduling.seated(access, published), published.state.partners)
        yield DeadlineNear(orders.start.seq, orders.deadline, (*orders.missing(),), (*not_in,))


async def catch_up(access: Access) -> None:
    published = await access.campaign.published()

    def plan(change: Change) -> None:
        for event in _due(access, published):
            access.note(change, event)

    while next(_due(access, published), None):
        await access.campaign.write(Stamp("clock"), plan)


async def next_alarm(access: Access) -> datetime | None:
    """When something will next be due, unless a write comes first."""
    orders = scheduling.current(access, await access.campaign.published())
    if orders is None or orders.is_closed or orders.file.noted_passed:
        return None
    return (None if orders.file.noted_near else orders.reminder_at) or orders.deadline
