"""A table's habits: how long a scene usually takes orders, and when it reminds and closes."""

from datetime import datetime, time, timedelta
from typing import Annotated

from msgspec import Meta

from domain.input.times import zone_of
from domain.values import Value, Word

Minutes = Annotated[int, Meta(ge=1, le=366 * 24 * 60)]
_SHORTEST = timedelta(hours=12)  # of a scene that has only a time of day


class Schedule(Value, frozen=True):
    """When scenes close. With both a length and a time of day, the first such time after it."""

    time_zone: Word | None = None
    length_minutes: Minutes | None = None
    time_of_day: Word | None = None
    close_when_all_in: bool = False
    remind_minutes: Minutes | None = None

    def usual_deadline(self, start: datetime) -> datetime | None:
        if self.length_minutes:
            return self.not_before(start + timedelta(minutes=self.length_minutes))
        return self.not_before(start + _SHORTEST) if self.time_of_day else None

    def not_before(self, earliest: datetime) -> datetime:
        """The first usual time of day from then on, or else that moment to the second."""
        local = earliest.astimezone(zone_of(self.time_zone) or earliest.tzinfo)
        found = local + timedelta(microseconds=-local.microsecond % 1_000_000)
        if self.time_of_day:
            found = datetime.combine(local, time.fromisoformat(self.time_of_day), local.tzinfo)
            found += timedelta(days=found < local)
        return datetime.fromisoformat(found.isoformat())  # with a plain offset, as it is stored
