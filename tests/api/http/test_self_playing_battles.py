"""Battles that the GM only opens and ends."""

import json

import pytest

from tests.support.driver import cast, phantasm, side
from tests.support.server import Client, Server

MELEE = {"arms": {"main": "melee"}}
ARMED = MELEE | {"phantasms": [phantasm("np")]}
NIGHT = {"type": "start_scene", "phase": "night"}
RETREAT = {"spells": ["retreat"]}


class Table:
    """A battle at the bridge, with a player for each character who asks for one."""

    def __init__(self, server, *sides, rules="grail-cards", auto_play=True, **sheets):
        actions = [*cast(**{"azure": ARMED, "crimson": MELEE, "violet": MELEE} | sheets), NIGHT]
        self.gm = server.create({"name": "Battles", "rules": rules, "actions": actions})
        opening = {"region": "bridge", "sides": [side(s) for s in sides or ("azure", "crimson")]}
        self.path = "/battles/" + self.gm.post("/battles", opening | {"auto_play": auto_play})["id"]
        self._seats = {}

    def seat(self, character):
        if character not in self._seats:
            self._seats[character] = self.gm.seat(character)
        return self._seats[character]

    def hand(self, character, *plays, expect=200):
        body = {"plays": [{"card": p} if isinstance(p, str) else p for p in plays]}
        return self.seat(character).put(f"{self.path}/cards/{character}", body, expect)

    def view(self, character=None):
        return (self.seat(character) if character else self.gm).get(self.path)

    def all_told(self, character):
        """Each answer about the battle that the character's player, or a relay for it, can get."""
        seat = self.seat(character)
        relay = self.gm.post("/tokens", {"name": "bot", "players": [seat.player]})["token"]
        paths = ("/battles", self.path, self.path + "/text", f"{self.path}/options/{character}")
        answers = [c.send("GET", path) for c in (seat, seat.using(relay)) for path in paths]
        battle = self.path.rpartition("/")[2]
        return [(a.status_code, a.text.replace(battle, "").replace(seat.id, "")) for a in answers]


def stalls(view):
    return [(stall["character"], stall["fault"]["code"]) for stall in view["stalls"]]


def test_queued_hands_play_on_until_one_is_missing(server):
    table = Table(server, "azure / seoyeon", "crimson")
    assert table.view()["awaited"] == ["azure", "crimson"]
    table.hand("azure", "smash", "smash", "normal")
    assert table.view("seoyeon")["awaited"] == []
    assert table.hand("crimson", "normal", "normal")["turns_played"] == 2
    view = table.view()
    assert (view["fighters"]["crimson"]["hp"], view["awaited"]) == (80 - 2 * 5, ["crimson"])
    assert table.seat("crimson").get("/battles")["battles"][0]["awaited"] == ["crimson"]
    assert "Turn 2" in table.seat("seoyeon").get(table.path + "/text", format="bbcode")["parts"][0]
    assert table.gm.post(table.path + "/turns", {"turn": 2}, 409)["code"] == "turn_passed"
    assert table.gm.post(table.path + "/turns", {"turn": 3})["turn"] == 3


def test_a_release_goes_on_by_itself_and_a_summoned_servant_is_waited_for(server):
    table = Table(server, "seoyeon", "crimson")
    table.hand("crimson", "normal", *[{}] * 3)
    table.hand("seoyeon", {"spells": ["summon"]}, *[{}] * 3)
    assert table.view("azure")["awaited"] == ["azure"]
    assert table.hand("azure", {"phantasm": "np"})["turns_played"] == 3


def test_the_gm_may_confirm_each_turn_and_change_that(server):
    table = Table(server, auto_play=False)
    table.hand("azure", "normal", "normal")
    assert "turns_played" not in table.hand("crimson", "normal", "normal")
    assert table.gm.post(table.path + "/turns", {})["turn"] == 1
    table.seat("azure").patch(table.path, {"auto_play": True}, 403)
    assert table.gm.patch(table.path, {"auto_play": True})["turn"] == 2


def test_dice_cannot_play_by_themselves(server):
    table = Table(server, rules="grail-dice", auto_play=None)
    assert table.gm.patch(table.path, {"auto_play": True}, 422)["code"] == "no_hands_to_wait_for"


def test_a_queued_play_that_fails_is_its_own_teams_business(server):
    stalled, slow = (Table(server, "azure / seoyeon", "crimson") for _ in range(2))
    for table, queue in ((stalled, ["smash"] * 3 + ["normal"]), (slow, ["smash"] * 2)):
        table.hand("azure", *queue)
        table.hand("crimson", *["normal"] * 4)
    assert stalled.all_told("crimson") == slow.all_told("crimson")
    for view in (stalled.view(), stalled.view("azure"), stalled.view("seoyeon")):
        assert (stalls(view), view["awaited"]) == ([("azure", "card_used_up")], ["azure"])
    assert len(stalled.view("azure")["hands"]["azure"]) == 2
    stalled.hand("seoyeon", {"spells": ["empower"]})
    stalled.hand("azure", "normal")
    assert stalls(stalled.view("azure")) == [("seoyeon", "nothing_to_empower")]
    assert stalled.hand("seoyeon")["turns_played"] == 1


def test_only_the_gm_sees_why_two_teams_plays_clash(server):
    field = phantasm("np", "field", "EX", traits=[{"trait": "defense", "rank": 5}])
    sheet = {"phantasms": [field], "waive": ["builds.points"]}
    table = Table(server, azure=sheet, crimson=MELEE | {"max_mana": 4})
    table.hand("azure", {"phantasm": "np"}, {}, {"end_field": True})  # whose end burns 4 mana
    assert table.hand("crimson", {}, {}, "normal")["turns_played"] == 2
    assert stalls(table.view()) == [("crimson", "not_enough")]
    assert stalls(table.view("crimson")) == stalls(table.view("azure")) == []


def test_a_turn_that_is_taken_back_waits_for_the_gm_who_sees_what_changed(server):
    changed, same = tables = Table(server), Table(server)
    for table in tables:
        table.hand("azure", "normal", "normal")
        table.hand("crimson", "smash")
        table.gm.delete(table.path + "/turns/1")
    assert "turns_played" not in changed.hand("azure", "counter", "normal")
    assert changed.all_told("crimson") == same.all_told("crimson")
    told = changed.view("crimson")
    assert (told["turn"], told["taken_back"], told["on_hold"]) == (0, [1], True)
    assert "took turn 1 back" in changed.seat("azure").get(changed.path + "/text")["parts"][0]
    (change,) = changed.view()["changed_plays"]
    assert (change["before"]["card"], change["after"]["card"]) == ("normal", "counter")
    assert same.view()["changed_plays"] == []
    changed.gm.post(changed.path + "/turns", {})
    assert changed.hand("crimson", "normal")["turns_played"] == 1


@pytest.mark.parametrize(
    ("sides", "before", "after"),
    [
        ((), [], [RETREAT]),
        ((), [{}, {}, {"spells": ["guard", "retreat"]}], []),
        (("azure", "crimson", "violet"), [], [RETREAT]),
    ],
)
def test_a_sealed_retreat_is_honored_at_the_end(server, sides, before, after):
    table = Table(server, *sides, azure={"max_hp": 3})
    gm, blow = table.gm, {"actor": "crimson", "card": "normal", "target": "azure"}
    table.hand("seoyeon", *before)
    gm.post(table.path + "/turns", {"plays": [blow]})
    assert table.view("seoyeon")["awaited"] == ["seoyeon"] * (not sides and not before)
    if after:
        table.hand("seoyeon", *after)
    state, view = gm.state(), table.view()
    preview = gm.post(table.path + "/end", {}, 200, dry_run="true")
    assert (gm.state(), table.view(), preview["dry_run"]) == (state, view, True)
    receipt = gm.post(table.path + "/end", {})
    assert receipt["postings"] == preview["postings"]
    now = gm.state()["characters"]
    assert (now["azure"]["status"], now["seoyeon"]["command_spells"]) == ("active", 3 - 1)
    assert gm.get(f"/events/{receipt['seq']}/battle")["fighters"]["seoyeon"]["command_spells"] == 2


def test_a_fighter_joins_and_another_flees_across_a_restart(tmp_path):
    with Server(tmp_path / "db") as server:
        table = Table(server)
        gm, fighters = table.gm, table.path + "/fighters"
        table.hand("azure", "normal", {"flee": True})
        table.hand("crimson", "smash")
        table.seat("violet").post(fighters, {"front": ["violet"]}, 403)
        gm.post(fighters, {"front": ["elise"]})
        assert gm.delete(fighters + "/azure", 409)["code"] == "not_last_to_join"
        gm.delete(fighters + "/elise")
        table.seat("violet").get(table.path, 404)
        gm.post(fighters, {"front": ["violet"], "beside": "azure"})
        table.hand("violet", "normal", "normal")
        table.hand("crimson", {"card": "smash", "target": "azure"})
        gone = table.all_told("azure")
        table.hand("crimson", "normal")
        server.restart()
        assert table.all_told("azure") == gone
        assert table.hand("azure", "normal", expect=409)["code"] == "has_fled"
        assert [turn["turn"] for turn in table.view("violet")["log"]] == [2, 3]
        assert gm.post(table.path + "/end", {"turns": 9})["warnings"]


def test_a_battle_is_joined_and_ended_a_scene_later(server):
    table = Table(server)
    gm, key = table.gm, {"Idempotency-Key": "end"}
    gm.act("start_scene", phase="day")
    joined = gm.post(table.path + "/fighters", {"front": ["violet"], "beside": "crimson"})
    assert joined["fighters"]["violet"]["mana"] == 80  # before that night's upkeep
    gm.post(
        table.path + "/turns", {"plays": [{"actor": "azure", "phantasm": "np", "target": "violet"}]}
    )
    receipt = gm.post(table.path + "/end", {}, headers=key)
    assert gm.post(table.path + "/end", {}, headers=key) == receipt
    assert gm.state()["characters"]["azure"]["secrecy"] == 200 - 1 * 3 * 2
    gm.act("publish")
    assert '"type": "battle"' in json.dumps(table.seat("azure").events())
    founded = server.operator.post("/imports", content=gm.send("GET", "/archive").content)
    copy = Client(server, founded["gm_token"], f"/v1/campaigns/{founded['id']}")
    assert copy.state()["characters"] == gm.state()["characters"]
    assert copy.get(f"/events/{receipt['seq']}/battle")["log"] == table.view()["log"]
