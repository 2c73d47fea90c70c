"""A database in the middle of a scene. Never regenerate it.

It has a schedule, a pause, a standing order, a draft that is half recorded, a battle that plays by
itself and that a fighter has joined, and a sheet that waits for the GM.
"""

import json
import shutil
from pathlib import Path

from tests.support.ordering import finish, message
from tests.support.server import Client, Server

STORED = Path(__file__).with_name("v1")


def test_a_scene_goes_on_from_where_it_was_stored(tmp_path):
    held = json.loads((STORED / "scenes-tokens.json").read_text(encoding="utf-8"))
    with Server(shutil.copy(STORED / "scenes.sqlite", tmp_path)) as server:
        gm = Client(server, held["gm"], f"/v1/campaigns/{held['id']}")
        player, schedule = gm.using(held["player"]), gm.get("/schedule")
        assert (schedule["time_zone"], schedule["paused"]) == ("Asia/Seoul", True)
        assert len(player.get("/submissions")["submissions"]) == 1
        path = "/battles/" + gm.get("/battles")["battles"][0]["id"]
        for key in ("violet", "crimson"):
            gm.put(f"{path}/cards/{key}", {"plays": [{"card": "normal"}]})
        assert gm.get(path)["turns"] == 1
        gm.post(f"{path}/end", {})
        finish(gm)
        finish(gm)
        standings = gm.state()["characters"]
        assert standings["seoyeon"]["command_spells"] == 3 - 1
        assert (standings["minjun"]["funds"], standings["elise"]["funds"]) == (7, 2)
        assert "Not tonight." in message(player) and "crimson at market" in message(player)
