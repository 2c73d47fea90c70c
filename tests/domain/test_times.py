from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from domain.input.times import local_times, moment, zone_name
from domain.refusals import MalformedError
from domain.wording import Words
from replays import open_journal
from replays.scenes.schedule import Schedule

SEOUL, LONDON = ZoneInfo("Asia/Seoul"), ZoneInfo("Europe/London")


@pytest.mark.parametrize(
    "text",
    [
        "2026-12-26 21:00",
        "2026.12.26 21:00",
        "2026. 12. 26. 21:00",
        "2026/12/26 21:00:00",
        "2026-12-26T21:00",
        "２０２６．１２．２６　２１：００",
        "2026년 12월 26일(토) 21시",
        "2026年12月26日 21時00分",
        "2026.12.26 12:00Z",
    ],
)
def test_a_time_is_read_in_the_campaigns_zone(text):
    with local_times(SEOUL):
        assert moment(text) == datetime.fromisoformat("2026-12-26T21:00+09:00")


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("2026-12-26 21:00", None),
        ("2026-12-26", SEOUL),
        ("12/11/2026 21:00", SEOUL),
        ("2026-02-30 21:00", SEOUL),
        ("2026-03-29 01:30", LONDON),  # the clocks skip it
        ("2026-10-25 01:30", LONDON),  # they show it twice
    ],
)
def test_no_time_is_guessed(text, zone):
    with local_times(zone):
        assert moment(text) is None


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (
            "yaml",
            "name: w\nrules: grail-cards\ntime_zone: asia/seoul\nactions:\n"
            "- type: start_scene\n  phase: day\n  deadline: %s",
        ),
        (
            "toml",
            "name = 'w'\nrules = 'grail-cards'\ntime_zone = 'Asia/Seoul'\n"
            "[[actions]]\ntype = 'start_scene'\nphase = 'day'\ndeadline = '%s'",
        ),
    ],
)
@pytest.mark.parametrize("written", ["2026-12-26 21:00", "2026.12.26 21:00", "2026-12-26 21:00:00"])
def test_a_file_with_a_time_zone_takes_local_times(tmp_path, suffix, text, written):
    (file := tmp_path / f"war.{suffix}").write_text(text % written, encoding="utf-8")
    deadline = open_journal(file).present.scene_start(1).action.deadline
    assert deadline.isoformat() == "2026-12-26T21:00:00+09:00"


def test_a_city_is_answered_with_its_zone():
    with pytest.raises(MalformedError) as caught:
        zone_name("Seoul")
    assert caught.value.refusals[0].params["nearest"] == "Asia/Seoul"


@pytest.mark.parametrize(
    ("length", "start", "deadline"),
    [
        (None, "2026-12-25T08:59", "2026-12-25T21:00:00+00:00"),
        (None, "2026-12-25T20:30", "2026-12-26T21:00:00+00:00"),
        (36 * 60, "2026-12-25T22:00", "2026-12-27T21:00:00+00:00"),
        (None, "2026-03-28T22:00", "2026-03-29T21:00:00+01:00"),
    ],
)
def test_the_usual_deadline_is_the_first_such_time_after_the_length(length, start, deadline):
    schedule = Schedule("Europe/London", length, "21:00")
    assert schedule.usual_deadline(datetime.fromisoformat(start + "Z")).isoformat() == deadline


@pytest.mark.parametrize(
    ("language", "offset", "text"),
    [
        ("en", "+05:30", "Sat 26 Dec 2026, 21:00 (UTC+5:30)"),
        ("ko", "-10:00", "2026년 12월 26일(토) 21:00 (UTC-10)"),
        ("ja", "Z", "2026年12月26日（土）21:00（UTC）"),
    ],
)
def test_a_time_without_a_zone_names_its_offset(language, offset, text):
    assert Words(language).time(datetime.fromisoformat(f"2026-12-26T21:00{offset}")) == text
