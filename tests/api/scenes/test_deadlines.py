"""When a scene takes orders."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.ordering import after, finish, message, order, war
from tests.support.receiver import Receiver
from tests.support.server import Server

ORDERS, DEADLINE = "/scenes/current/declarations", "/scenes/1/deadline"


@pytest.fixture
def gm(server):
    return server.create(war())


def status(client):
    listed = client.get(ORDERS)
    return listed["open"], listed["deadline"]


def left(client):
    return datetime.fromisoformat(client.get(ORDERS)["deadline"]) - datetime.now(UTC)


def test_a_moved_deadline_is_seen_at_once_and_publishes_nothing(gm):
    player = gm.seat("seoyeon")
    gm.act("disclose", to=["seoyeon"], text="Not yet")
    gm.put(DEADLINE, {"deadline": "2020.01.01 21:00"})
    assert status(player) == (False, "2020-01-01T21:00:00+09:00")
    order(player, "seoyeon", text="Late", expect=409)
    gm.put(DEADLINE, {"deadline": "2999-12-26T12:00Z"})
    order(player, "seoyeon", text="In time")
    assert message(player).endswith("Orders for scene 1 are due by Thu 26 Dec 2999, 21:00 (KST).")
    assert gm.put(DEADLINE, {"deadline": None}) == {"scene": 1, "open": True, "deadline": None}
    assert "Not yet" not in str(player.events())
    assert gm.put(DEADLINE, {}, 400)["code"] == "missing_field"
    player.put(DEADLINE, {"deadline": None}, 403)


def test_a_reopened_scene_takes_orders_again(gm):
    player = gm.seat("seoyeon")
    gm.put(DEADLINE, {"deadline": "2999-01-01 21:00"})
    gm.post("/scenes/1/close", None, 200)
    gm.post("/scenes/1/reopen", None, 200)
    assert status(player) == (True, "2999-01-01T21:00:00+09:00")
    gm.put(DEADLINE, {"deadline": "2020-01-01 21:00"})
    gm.post("/scenes/1/reopen", None, 200)
    assert status(player) == (True, None)
    finish(gm)
    assert gm.post("/scenes/1/reopen", None, 409)["code"] == "scene_over"
    assert gm.put(DEADLINE, {"deadline": None}, 409)["code"] == "scene_over"


def test_current_is_the_present_scene_in_every_get(gm):
    finish(gm)
    for what in ("declarations", "draft", "report"):
        assert gm.get(f"/scenes/current/{what}") == gm.get(f"/scenes/2/{what}")
    gm.put("/scenes/current/declarations/azure", {"text": "A late retry would land anywhere"}, 400)


def test_later_scenes_get_the_usual_deadline(gm):
    gm.put("/schedule", {"length_minutes": 48 * 60})
    assert status(gm) == (True, None)
    finish(gm)
    assert timedelta(hours=47) < left(gm) < timedelta(hours=48, seconds=1)
    gm.put("/schedule", {"time_of_day": "9:30"})
    gm.act("start_scene", phase="night")
    assert status(gm)[1].endswith("T09:30:00+09:00")
    assert timedelta(hours=11) < left(gm) <= timedelta(hours=36)
    assert finish(gm, next={"deadline": None})["next"]["deadline"] is None
    done = finish(gm, next={"phase": "day", "deadline": "2999.12.26 21:00"})
    assert done["next"]["deadline"] == "2999-12-26T21:00:00+09:00"


@pytest.mark.parametrize(
    ("schedule", "status", "code"),
    [
        ({"time_zone": "KST"}, 400, "unknown_time_zone"),
        ({"time_zone": "../../etc/passwd"}, 400, "unknown_time_zone"),
        ({"time_zone": "Asia/Seoul", "time_of_day": "25:00"}, 400, "bad_time_of_day"),
        ({"time_of_day": "21:00"}, 422, "needs_time_zone"),
    ],
)
def test_a_bad_schedule_is_refused(server, schedule, status, code):
    gm = server.create({"name": "w", "rules": "grail-cards"})
    assert gm.put("/schedule", schedule, status)["code"] == code


def test_a_scene_closes_when_all_are_in(gm):
    one, other = gm.seat("seoyeon", "azure"), gm.seat("minjun")
    gm.put("/schedule", {"close_when_all_in": True})
    assert order(one, "seoyeon", text="x")["open"] and order(other, "minjun", text="x")["open"]
    assert not order(one, "azure", text="x")["open"]
    order(other, "minjun", text="Second thoughts", expect=409)
    order(gm, "elise", text="By mail")
    gm.post("/scenes/1/reopen", None, 200)
    assert order(other, "minjun", text="Second thoughts")["open"]


def test_a_pause_stops_the_clock_and_gives_the_time_back(gm):
    player = gm.seat("seoyeon")
    gm.put("/schedule", {"close_when_all_in": True, "remind_minutes": 120})
    before = gm.put(DEADLINE, {"deadline": after(hours=1)})["deadline"]
    assert gm.put("/pause", None)["paused"]
    assert status(player) == (True, None) and "reminder" not in player.get(ORDERS)
    assert order(player, "seoyeon", text="x")["paused"]
    player.delete("/scenes/1/declarations/seoyeon")
    gm.delete("/pause", 200)
    assert timedelta(minutes=59) < left(player) < timedelta(minutes=61)
    assert datetime.fromisoformat(status(player)[1]) > datetime.fromisoformat(before)


def test_a_scene_that_starts_in_a_pause_gets_its_deadline_at_the_end_of_it(gm):
    gm.put("/schedule", {"length_minutes": 60})
    gm.put(DEADLINE, {"deadline": "2020-01-01 21:00"})
    gm.put("/pause", None)
    assert status(gm) == (False, "2020-01-01T21:00:00+09:00")
    assert finish(gm)["next"] == {"scene": 2, "open": True, "deadline": None, "paused": True}
    gm.delete("/pause", 200)
    assert timedelta(minutes=59) < left(gm) < timedelta(minutes=61)


def test_those_who_are_missing_are_reminded_once_also_after_a_restart(database):
    with Server(database, "--allow-private-webhooks") as server, Receiver() as receiver:
        gm = server.create(war())
        late, prompt = gm.seat("seoyeon", "azure"), gm.seat("minjun")
        for name, audience, fields in (
            ("late", "seoyeon", {"format": "discord"}),
            ("prompt", "minjun", {"format": "discord"}),
            ("bot", "seoyeon", {"reminders": True}),
            ("old_bot", "seoyeon", {}),
            ("public", "public", {"format": "discord"}),
        ):
            gm.post("/webhooks", {"url": f"{receiver.url}/{name}", "audience": audience} | fields)
        order(late, "seoyeon", text="x")
        order(prompt, "minjun", text="x")
        gm.put("/schedule", {"remind_minutes": 60})
        gm.put(DEADLINE, {"deadline": after(hours=2)})
        assert "reminder" not in late.get(ORDERS)
        gm.put(DEADLINE, {"deadline": after(hours=1, seconds=1)})

        def deliveries(count):
            got = (receiver.next() for _ in range(count))
            return {d.path.split("/")[2].partition("?")[0]: json.loads(d.body) for d in got}

        sent = deliveries(3)
        assert sent["late"]["content"].endswith("(KST). There are no orders yet for azure.")
        assert sent["public"]["content"].endswith("(KST).")
        assert (sent["bot"]["type"], sent["bot"]["data"]) == (
            "campaign.reminder",
            late.get(ORDERS)["reminder"],
        )
        assert "reminder" not in prompt.get(ORDERS)
        assert gm.get(ORDERS)["reminder"]["missing"] == ["azure", "crimson", "elise", "violet"]
        gm.act("publish", public_note="Before")
        assert all("Before" in str(body) for body in deliveries(5).values())
        server.restart()
        gm.act("publish", public_note="After")
        # A message may come again after a restart, but a reminder that was noted does not.
        assert not any(b"no orders yet" in each.body for each in receiver.until("After"))


def test_a_scene_stays_open_until_an_override_is_written(gm):
    master, servant = gm.seat("seoyeon"), gm.seat("azure")
    gm.put("/schedule", {"close_when_all_in": True})
    order(servant, "azure", text="My own way")
    assert order(master, "seoyeon", {"type": "command_spell", "kind": "override"})["open"]
    assert not order(master, "azure", text="As I say")["open"]
