"""Two scenes that differ only in what is hidden run alike for a player, moment by moment."""

import json

import pytest

from tests.support.driver import battle, blow, master
from tests.support.ordering import adjust, after, draft, edit, finish, line_of, order, scout, war
from tests.support.receiver import Receiver
from tests.support.secrets import assert_alike
from tests.support.server import Server

PATHS = (
    *("/scenes/current/declarations", "/scenes/current/report", "/scenes/1/report"),
    *("/schedule", "/standing-orders", "/state", "/events", "/chronicle", "/ending", "/battles"),
)
WORK = {"type": "daily_life", "activity": "work"}
FAR_OFF = "2999-01-01 21:00"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("twins") / "grail.db", "--allow-private-webhooks") as own:
        yield own


class Twin:
    """The player has Seoyeon and Azure. In the `second` war, much else goes on."""

    def __init__(self, server, second):
        self.gm, self.second, self.seen = server.create(war()), second, {}
        self.player = self.gm.seat("seoyeon", "azure", name="player")
        token = self.gm.post("/tokens", {"name": "bot", "players": ["player"]})["token"]
        self.relay = self.gm.using(token)
        self.others = {key: self.gm.seat(key) for key in ("minjun", "crimson", "violet")}

    def look(self, moment):
        for name, client in (("player", self.player), ("relay", self.relay)):
            self.seen |= {(moment, name, path): client.send("GET", path).text for path in PATHS}

    def declare(self, moment, client, character, *actions):
        self.seen[moment] = json.dumps(answer := order(client, character, *actions))
        self.look(moment)
        return answer["open"]

    def go_behind_the_players_back(self):
        gm = self.gm
        gm.post("/actions", battle("crimson", "violet", blows=[blow("crimson", "violet", 80)]))
        gm.post("/actions", master("latecomer", ref="late"))
        gm.seat("latecomer")
        gm.post("/actions", adjust("seoyeon", "funds", 9) | {"ref": "gift"})
        self.others["minjun"].put("/standing-orders/minjun", {"text": "Always", "stance": "fight"})
        edit(gm, {"action": {"type": "disclose", "to": ["minjun"], "text": "Hush"}})


def test_a_scene_closes_at_the_same_moment_whatever_is_hidden(server):
    twins = [Twin(server, second) for second in (False, True)]
    for twin in twins:
        twin.gm.put("/schedule", {"close_when_all_in": True})
        if twin.second:
            twin.go_behind_the_players_back()
            order(twin.others["minjun"], "minjun", scout("temple"), stance="fight", row="front")
        twin.look("before")
        order(twin.others["crimson"], "crimson", text="x")
        still_open = [twin.declare("first", twin.player, "seoyeon", WORK)]
        order(twin.others["minjun"], "minjun", text="y")
        # Violet has fallen in the second, and a latecomer has joined. Neither is published.
        still_open.append(twin.declare("second", twin.relay, "azure", WORK))
        still_open.append(order(twin.others["violet"], "violet", text="z")["open"])
        twin.look("after")
        assert still_open == [True, True, False]
    assert_alike(*(twin.seen for twin in twins))


def test_a_reminder_says_nothing_of_who_else_is_missing(server):
    seen, deadline = [], after(minutes=30)
    for twin in (Twin(server, second) for second in (False, True)):
        with Receiver() as receiver:
            for audience in ("player", "public"):
                hook = {"url": f"{receiver.url}/{audience}", "audience": audience}
                twin.gm.post("/webhooks", hook | {"reminders": True})
            twin.gm.put("/schedule", {"remind_minutes": 60})
            order(twin.player, "azure", WORK)
            if twin.second:
                twin.go_behind_the_players_back()
                for key in ("minjun", "crimson", "elise"):
                    order(twin.gm, key, text="In")
            twin.gm.put("/scenes/1/deadline", {"deadline": FAR_OFF})
            twin.look("not yet")
            twin.gm.put("/scenes/1/deadline", {"deadline": deadline})
            twin.seen |= {d.path: d.body.decode() for d in (receiver.next(), receiver.next())}
            twin.look("due")
            twin.gm.put("/pause", None)
            twin.look("paused")
        seen.append(twin.seen)
    assert_alike(*seen)
    assert json.loads(seen[0]["/a-secret-path/player"])["data"]["missing"] == ["seoyeon"]


def test_finishing_a_scene_tells_nothing_of_the_others_orders_or_the_gms_edits(server):
    twins = [Twin(server, second) for second in (False, True)]
    for twin in twins:
        gm, others = twin.gm, twin.others
        order(twin.player, "seoyeon", scout("school"), {"type": "command_spell", "kind": "guard"})
        order(twin.player, "azure", scout("school"), stance="fight")
        edits = [{"line": line_of(draft(gm), "seoyeon", "command_spell")["id"], "reject": "No."}]
        if twin.second:
            order(others["minjun"], "minjun", scout("temple"), stance="fight")
            order(others["violet"], "violet", scout("temple"))
            guess = {"type": "guess_keyword", "subject": "azure", "guess": "x"}
            order(others["crimson"], "crimson", guess, guess, scout("harbor"))
            gift = {"type": "give", "actor": "elise", "to": "minjun", "account": "funds"}
            edits += [
                {"line": line_of(draft(gm), "crimson", "scout")["id"], "reject": "Not there."},
                {"action": adjust("elise", "funds", 1)},
                {"action": gift | {"amount": 1}},
                {"action": battle("minjun", "violet", region="forest")},
            ]
            revision = {"character": "violet", "patch": {"true_name": "Medea"}, "reason": "r"}
            edits.append({"action": {"type": "revise_sheet", **revision}})
        edit(gm, *edits)
        twin.look("drafted")
        finish(gm, next={"deadline": FAR_OFF})
        twin.look("finished")
    assert_alike(*(twin.seen for twin in twins))
    assert "The GM says: No." in twins[0].seen["finished", "player", "/scenes/1/report"]
