"""What happens at the table reaches the feeds of those who may know it, if they ask."""

import json
from itertools import islice

import pytest

from tests.support.driver import side
from tests.support.ordering import adjust, after, finish, order, war
from tests.support.receiver import Receiver
from tests.support.server import Server

MELEE = {"arms": {"main": "melee"}}
DEADLINE = "/scenes/1/deadline"


@pytest.fixture
def gm(server):
    return server.create(war(azure=MELEE, crimson=MELEE))


def told(client, *fields, **params):
    events = [each["table"] for each in client.events(table="true", **params) if "table" in each]
    return [(each["type"], *(each[f] for f in fields if f in each)) for each in events]


def test_an_order_is_told_to_the_gm_and_its_team(gm):
    master, servant, rival = (gm.seat(key) for key in ("seoyeon", "azure", "minjun"))
    before = rival.get("/events", table="true")
    order(master, "seoyeon", text="Hush")
    order(master, "seoyeon", text="Hush")
    master.delete("/scenes/1/declarations/seoyeon")
    master.put("/standing-orders/seoyeon", {"text": "Not even for the partner"})
    expected = [("order_handed_in", 1, "seoyeon"), ("order_withdrawn", 1, "seoyeon")]
    assert [told(each, "scene", "character") for each in (gm, master, servant)] == [expected] * 3
    assert rival.get("/events", table="true") == before and told(gm, as_="public") == []
    assert "Hush" not in json.dumps(gm.events(table="true"))
    assert not any("table" in each for client in (gm, master) for each in client.events())


def test_the_clock_is_public_and_who_is_missing_is_not(gm):
    late, early = gm.seat("seoyeon"), gm.seat("minjun")
    order(early, "minjun", text="Done")
    gm.put("/schedule", {"remind_minutes": 60})
    gm.put(DEADLINE, {"deadline": after(minutes=30)})
    assert told(late, "missing") == [("deadline_moved",), ("deadline_near", ["seoyeon"])]
    assert (
        told(early, "missing")[-1] == told(gm, "missing", as_="public")[-1] == ("deadline_near", [])
    )
    assert len(told(gm, "missing")[-1][1]) == 5

    gm.put(DEADLINE, {"deadline": "2020-01-01 21:00"})
    gm.post("/scenes/1/reopen", None, 200)
    gm.put("/pause", None)
    gm.delete("/pause", 200)
    finish(gm)
    assert told(gm, "closed_by", as_="public")[2:] == [
        ("deadline_moved",),
        ("scene_closed", "deadline"),
        ("deadline_moved",),
        ("scene_reopened",),
        ("paused",),
        ("resumed",),
        ("scene_closed", "gm"),
    ]


def test_a_deadline_comes_by_itself_and_once(gm):
    player = gm.seat("seoyeon")
    start = player.get("/events", table="true")["next"]
    with (
        player.stream(table="true", after=start) as one,
        gm.stream(table="true", after=start) as other,
    ):
        gm.put(DEADLINE, {"deadline": after(seconds=1)})
        for frames in (one, other):
            moved, closed = islice(filter(None, frames), 2)
            assert closed["table"] == {"type": "scene_closed", "scene": 1, "closed_by": "deadline"}
    finish(gm)
    assert told(player) == [(moved["table"]["type"],), ("scene_closed",)]


def test_a_battle_is_told_to_those_in_it_and_a_hand_to_nobody_else(gm):
    one, other, away = (gm.seat(key) for key in ("azure", "crimson", "violet"))
    opening = {"region": "bridge", "sides": [side("azure"), side("crimson")], "auto_play": True}
    path = "/battles/" + gm.post("/battles", opening)["id"]
    before = other.get("/events", table="true")
    one.put(f"{path}/cards/azure", {"plays": [{"card": "normal"}] * 2})
    assert other.get("/events", table="true") == before
    other.put(f"{path}/cards/crimson", {"plays": [{"card": "normal"}]})
    gm.post(f"{path}/end", {})
    assert told(other, "turn", "awaited") == [
        ("battle_opened",),
        ("cards_awaited", 1, ["crimson"]),
        ("turn_played", 1),
        ("cards_awaited", 2, ["crimson"]),
        ("battle_ended",),
    ]
    assert ("cards_awaited", 2) not in told(one, "turn")
    assert told(gm, "awaited")[1] == ("cards_awaited", ["azure", "crimson"])
    assert told(away) == told(gm, as_="public") == []


def test_a_dispute_is_its_players_and_a_held_ruling_waits_for_the_publication(gm):
    player, partner = gm.seat("seoyeon"), gm.seat("azure")
    claim = {"claim": "Too low", "character": "seoyeon", "account": "merit"}
    path = f"/disputes/{player.post('/disputes', claim)['id']}/close"
    seq = gm.post("/actions", adjust("seoyeon", "merit", 1))["seq"]
    gm.post(path, {"ruling": "Upheld", "corrections": [seq], "hold": True}, 200)
    whole = [("dispute_opened",), ("dispute_ruled", "Upheld")]
    assert (told(gm, "ruling"), told(player, "ruling")) == (whole, whole[:1])
    gm.act("publish")
    assert (told(gm, "ruling"), told(player, "ruling"), told(partner)) == (whole, whole, [])


@pytest.mark.parametrize("viewer", ["gm", "player"])
def test_a_feed_resumes_from_any_cursor_without_gap_or_repeat(gm, viewer):
    player = gm.seat("seoyeon")
    for scene in (1, 2):
        order(player, "seoyeon", {"type": "rest"}, scene=scene)
        gm.put(f"/scenes/{scene}/deadline", {"deadline": after(days=scene)})
        finish(gm, public_note="And then")
    client = gm if viewer == "gm" else player
    whole = client.events(table="true")
    assert client.events(table="true", limit=1) == whole
    assert [each for each in whole if "table" not in each] == client.events()
    with client.stream(table="true") as frames:
        streamed = list(islice(filter(None, frames), len(whole)))
    cursors = [frame.pop("cursor") for frame in streamed]
    assert streamed == whole
    for n, cursor in list(enumerate(cursors, 1))[-12:]:
        assert client.events(table="true", after=cursor) == whole[n:]
    with client.stream(table="true", headers={"Last-Event-ID": cursors[-5]}) as frames:
        assert [frame["cursor"] for frame in islice(filter(None, frames), 4)] == cursors[-4:]


def test_a_reader_of_the_journal_can_begin_to_ask(gm):
    player = gm.seat("seoyeon")
    order(player, "seoyeon", text="Then")
    finish(gm)
    cursor = player.get("/events")["next"]
    order(player, "seoyeon", text="Now", scene=2)
    assert told(player, "scene", after=cursor) == [("order_handed_in", 2)]


def test_a_webhook_that_asks_gets_them_through_a_restart(database):
    with (
        Server(database, "--allow-private-webhooks") as server,
        Receiver() as new,
        Receiver() as old,
    ):
        gm = server.create(war())
        player = gm.seat("seoyeon")
        order(player, "seoyeon", text="Before the webhook")
        assert gm.post("/webhooks", {"url": new.url, "audience": "seoyeon", "table": True})["table"]
        gm.post("/webhooks", {"url": old.url, "audience": "seoyeon"})
        order(gm, "minjun", text="A rival's")
        order(player, "seoyeon", text="After it")
        deliveries = new.until("order_handed_in")
        gm.put(DEADLINE, {"deadline": after(seconds=1)})
        server.restart()
        deliveries += new.until("scene_closed")
        once = {each.headers["webhook-id"]: json.loads(each.body)["type"] for each in deliveries}
        assert list(once.values()) == [
            f"campaign.{kind}" for kind in ("order_handed_in", "deadline_moved", "scene_closed")
        ]
        gm.act("publish", public_note="The end")
        assert len(old.until("The end")) == 1


def test_two_cursors_to_one_place_do_not_tell_what_lay_between(server):
    alike = set()
    for is_busy in (False, True):
        gm = server.create(war())
        outsider = gm.seat("elise")
        gm.put(DEADLINE, {"deadline": after(days=1)})
        if is_busy:
            order(gm, "seoyeon", text="Hush")
        gm.act("publish", public_note="Hello")
        page = outsider.get("/events", table="true")
        again = outsider.get("/events", table="true", after=page["events"][-1]["id"])
        alike.add(again["next"] == page["next"])
        gm.put("/pause", None)
        assert told(outsider, after=again["next"]) == [("paused",)]
    assert len(alike) == 1


def test_reopening_after_the_deadline_closes_nothing(gm):
    gm.post("/scenes/1/close", None, 200)
    gm.put(DEADLINE, {"deadline": "2020-01-01 21:00"})
    gm.post("/scenes/1/reopen", None, 200)
    assert told(gm, "closed_by")[2:] == [("deadline_moved",), ("scene_reopened",)]


def test_a_corrected_deadline_is_told_once_it_is_published(gm):
    seq = gm.act("start_scene", phase="day", deadline="2020-01-01T21:00Z")["seq"]
    assert told(gm, as_="public") == [("scene_closed",)]
    gm.act("amend", target=seq, patch={"deadline": after(days=1)}, reason="A typo")
    assert len(told(gm, as_="public")) == 1
    gm.act("publish")
    assert len(told(gm, as_="public")) == 3
    gm.post("/scenes/2/close", None, 200)
    assert told(gm, as_="public")[1:] == [
        ("deadline_moved",),
        ("scene_reopened",),
        ("scene_closed",),
    ]


def test_a_team_that_has_left_hears_only_of_the_end(server):
    gm = server.create(war(azure=MELEE, crimson=MELEE, violet=MELEE))
    leaver, opening = (
        gm.seat("violet"),
        {"region": "bridge", "sides": [side("azure"), side("crimson")]},
    )
    path = "/battles/" + gm.post("/battles", opening)["id"]
    gm.post(f"{path}/fighters", {"front": ["violet"]})
    gm.delete(f"{path}/fighters/violet")
    assert told(leaver) == [("battle_opened",), ("cards_awaited",), ("battle_ended",)]
    gm.post(f"{path}/fighters", {"front": ["violet"]})
    gm.post(f"{path}/turns", {"plays": [{"actor": "violet", "flee": True}]})
    for _ in range(2):
        gm.post(
            f"{path}/turns", {"plays": [{"actor": "azure", "card": "normal", "target": "crimson"}]}
        )
    for turn in (3, 2, 1):
        gm.delete(f"{path}/turns/{turn}")
    assert told(leaver, "turn")[5:] == [
        ("turn_played", 1),
        ("turn_taken_back", 1),
        ("cards_awaited", 1),
    ]


@pytest.mark.parametrize("is_taken_over", [False, True])
def test_a_ruling_does_not_follow_its_player_to_a_rival_team(gm, is_taken_over):
    player = gm.seat("seoyeon")
    claim = {"claim": "Too low", "character": "azure", "account": "mana"}
    path = f"/disputes/{player.post('/disputes', claim)['id']}"
    gm.patch(f"/players/{player.player}", {"characters": ["minjun"]})
    if is_taken_over:
        gm.seat("seoyeon", name="Successor")
    gm.post(f"{path}/close", {"ruling": "Roland drains it"}, 200)
    seen = player.get("/disputes"), player.send("GET", path).text, told(player, "ruling")
    assert ["Roland drains" in str(each) for each in seen] == [not is_taken_over] * 3
