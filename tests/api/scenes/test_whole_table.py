"""Fourteen players play three scenes by their own tokens, and the GM's requests are counted."""

from tests.support.driver import REGIONS, master, servant
from tests.support.ordering import message, order, scout, spell
from tests.support.server import Client

TEAMS = {f"m{n}": f"s{n}" for n in range(7)}


class Counted(Client):
    requests = 0

    def send(self, *arguments, **options):
        self.requests += 1
        return super().send(*arguments, **options)

    def finish(self, **fields):
        drafted = self.get("/scenes/current/draft")
        proposed = [e for e in drafted["encounters"] if "sides" in e]
        assert not drafted["open"] and len(drafted["warnings"]) == len(proposed)
        edits = [{"opening": {"region": e["region"], "sides": e["sides"]}} for e in proposed]
        body = {"version": drafted["version"], "edits": edits, **fields}
        return self.post(f"/scenes/{drafted['scene']}/finish", body)


def seven_teams():
    actions = [{"type": "add_region", "id": region} for region in REGIONS]
    for one, other in TEAMS.items():
        sheet = {"master": one, "arms": {"main": "melee"}, "appearance": f"The looks of {other}"}
        actions += [master(one), servant(other, **sheet, max_hp=12 if other == "s1" else None)]
    actions.append({"type": "start_scene", "phase": "night"})
    return {"name": "Seven", "rules": "grail-cards", "time_zone": "Asia/Tokyo", "actions": actions}


def all_declare(players, scene, **special):
    for key, player in players.items():
        action, fields = special.get(key, ({"type": "daily_life", "activity": "work"}, {}))
        order(
            player, key, *(action if isinstance(action, list) else [action]), scene=scene, **fields
        )


def test_the_gm_makes_two_requests_a_scene_and_two_more_for_a_battle(server):
    host = server.create(seven_teams())
    players = {key: host.seat(key) for pair in TEAMS.items() for key in pair}
    host.put("/schedule", {"time_of_day": "21:00", "close_when_all_in": True})
    gm = Counted(server, host.token, host.base)

    # The first night: two teams cross paths, and keep their distance.
    wary = (scout("bridge"), {"stance": "avoid"})
    all_declare(players, 1, s0=wary, s1=wary)
    gm.finish(public_note="The war begins.")
    assert gm.requests == 2
    told = message(players["m0"])
    assert "class: Saber · looks: The looks of s1" in told
    assert "Orders for scene 2 are due by" in told and told.endswith("21:00 (JST).")
    assert "s1" not in message(players["m2"])

    all_declare(players, 2)
    gm.finish()
    assert gm.requests == 4

    # The second night: they fight it out, card by card.
    all_declare(
        players,
        3,
        s0=(scout("forest"), {"stance": "fight"}),
        m0=([spell("assault"), scout("forest")], {"stance": "fight", "row": "back"}),
        s1=(scout("forest"), {}),
    )
    held = gm.finish()
    [battle] = players["s0"].get("/battles")["battles"]
    path, turns = f"/battles/{battle['id']}", 0
    while not players["s0"].get(path)["decided"]:
        players["s0"].put(f"{path}/cards/s0", {"plays": [{"card": "smash"}]})
        players["s1"].put(f"{path}/cards/s1", {"plays": [{"card": "normal"}]})
        turns += 1
    assert turns == 2  # a smash of 3 + 2, and 2 for the assault, against 12 HP
    ended = gm.post(f"{path}/end", {})
    done = gm.post("/scenes/3/finish", {"version": held["version"]})
    assert gm.requests == 3 * 2 + 2

    assert [n["character"] for n in ended["notices"] if n["code"] == "fell"] == ["s1"]
    assert done["next"]["scene"] == 4 and "s1 has fallen." in done["report"]["public"][0]
    fought = {key for key in players if "Turn 2" in message(players[key], scene=3)}
    assert fought == {"m0", "s0", "m1", "s1"}
    assert players["m6"].state()["characters"]["m6"]["funds"] == 3
