"""Times as people write them, and the zone in which those without an offset are meant."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from domain.input.spelling import nearest
from domain.refusals import MalformedError

_ZONE: ContextVar[tzinfo | None] = ContextVar("zone", default=None)
_YEAR_FIRST = re.compile(
    r"(\d{4})\s*[-./년年]\s*(\d\d?)\s*[-./월月]\s*(\d\d?)\s*[.일日]?\s*(?:\(\w+\))?[\sT]*"
    r"(\d\d?)\s*(?::(\d\d)(?::(\d\d))?|[시時]\s*(?:(\d\d?)\s*[분分])?)\s*(Z|[-+][\d:]+)?"
)


@cache
def _zones() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones() - {"localtime"}}


def zone_of(name: str | None) -> ZoneInfo | None:
    known = name and _zones().get(name.strip().casefold())
    return ZoneInfo(known) if known else None


def zone_name(name: str | None) -> str | None:
    """As the time zone database spells it."""
    if name is None:
        return None
    if zone := zone_of(name):
        return zone.key
    cities = {key.rpartition("/")[2]: key for key in sorted(_zones().values())}
    similar = cities.get(nearest(name.rpartition("/")[2], cities) or "")
    raise MalformedError.of("unknown_time_zone", "/time_zone", value=name, nearest=similar)


@contextmanager
def local_times(zone: tzinfo | None) -> Iterator[None]:
    """Whatever is read meanwhile may leave its offset out, however deep in a document it is."""
    token = _ZONE.set(zone)
    try:
        yield
    finally:
        _ZONE.reset(token)


def moment(text: str) -> datetime | None:
    """With its offset. None if it has none, or the zone's clocks show it twice or never."""
    written = _written(unicodedata.normalize("NFKC", text).strip())
    if written is None or not 1970 < written.year < 9999:
        return None
    if (offset := written.utcoffset()) is None and (zone := _ZONE.get()):
        early, late = (written.replace(tzinfo=zone, fold=fold).utcoffset() for fold in (0, 1))
        offset = early if early == late else None
    # JSON has no way to write an offset's seconds.
    if offset is None or offset.total_seconds() % 60:
        return None
    return written.replace(tzinfo=timezone(offset) if offset else UTC)


def _written(text: str) -> datetime | None:
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, minute, second, spoken, offset = found.groups("")
        clock = f"{hour:0>2}:{minute or spoken:0>2}:{second:0>2}"
        text = f"{year}-{month:0>2}-{day:0>2}T{clock}{offset}"
    with suppress(ValueError):
        written = datetime.fromisoformat(text)
        # A day without a time would mean the midnight that begins it, which nobody intends.
        return written if written.tzinfo or re.search(r"\d[T ]\d", text) else None
    return None
