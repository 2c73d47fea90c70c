"""Pasting a sheet into the API, and handing one in."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.scenarios import SCENARIOS
from tests.support.server import grail

KO = (SCENARIOS / "sheets/sheet-ko.txt").read_text(encoding="utf-8")
MASTER = {"type": "add_master", "id": "haram", "name": "윤하람"}
STATS = dict.fromkeys(("strength", "endurance", "agility", "mana", "luck"), "C")
SERVANT = {
    "type": "add_servant",
    "id": "s",
    "class": "saber",
    "true_name": "Roland",
    "stats": STATS,
}
OPAQUE = re.compile(r"servant-\d+|\b[0-9a-f]{16}\b|\d{4}-\d\d-\d\dT[\d:.]+Z")


def war(server, *actions, rules="grail-cards"):
    return server.create({"name": "w", "rules": rules, "actions": actions})


@pytest.fixture
def table(server):
    gm = war(server, MASTER, {"type": "publish"})
    return gm, gm.seat(name="Mina")


def test_the_command_reads_a_post(tmp_path):
    (path := tmp_path / "sheet.txt").write_bytes(f"{KO}잘 부탁드립니다\n".encode("cp949"))
    done = grail("check", path, "--json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["sheet"]["true_name"]) == (0, "척준경")
    assert (answer["unread"], answer["unread_lines"][0]["line"]) == (["잘 부탁드립니다"], 19)
    shown = grail("check", path, "--lang", "ko").stdout
    assert all(text in shown for text in ("클래스: 세이버", "16행", "19행: 잘 부탁드립니다"))


def test_both_checks_read_a_paste(server, table):
    gm, player = table
    alone = server.operator.using("none").post("/sheets/check", {"text": KO}, 200)
    checked = player.post("/sheets/check", {"text": KO}, 200)
    assert (alone["sheet"]["master"], checked["sheet"]["master"]) == ("윤하람", "haram")
    gm.post("/actions", checked["sheet"])
    assert gm.post("/sheets/check", {"text": KO}, 200)["sheet"]["id"] != checked["sheet"]["id"]
    incomplete = player.post("/sheets/check", {"text": "클래스: 세이버\n안녕"}, 200)
    assert (incomplete["ok"], incomplete["unread"]) == (False, ["안녕"])
    assert player.post("/sheets/check", {"text": "x" * 30_001}, 400)["code"] == "too_long"


def test_a_sheet_is_sent_back_replaced_and_approved_once(table):
    gm, player = table
    key = {"Idempotency-Key": "k"}
    first = player.post("/submissions", {"text": KO.replace("근력 A", "근력 A+")}, headers=key)
    path = f"/submissions/{first['id']}"
    assert player.post("/submissions", {"text": first["text"]}, headers=key) == first
    assert gm.post(f"{path}/approve", {"version": 1}, 422)["code"] == "over_budget"
    gm.post(f"{path}/return", {"version": 1, "reason": "16점입니다"}, 200)
    assert (player.get(path)["status"], player.get(path)["reason"]) == ("returned", "16점입니다")
    second = player.put(path, {"text": KO})
    assert (second["status"], second["version"]) == ("pending", 2)
    assert player.put(path, {"text": KO}) == second
    assert gm.post(f"{path}/approve", {"version": 1}, 409)["code"] == "submission_changed"
    player.post(f"{path}/approve", {"version": 2}, 403)
    assert gm.state()["seq"] == 2 and gm.get("/players")["players"][0]["characters"] == []

    approval = {"version": 2, "patch": {"id": "azure", "note": "ZZgm"}}
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: gm.post(f"{path}/approve", approval, 200), range(3)))
    assert {(a["status"], a["character"], a["seq"]) for a in answers} == {("approved", "azure", 3)}
    assert (gm.state()["seq"], gm.state()["characters"]["azure"]["partner"]) == (3, "haram")
    assert gm.get("/players")["players"][0]["characters"] == ["azure"]
    assert "ZZgm" not in json.dumps(seen := player.get(path)) and "seq" not in seen
    assert player.put(path, SERVANT, 409)["code"] == "submission_approved"
    player.delete(path, 409)
    gm.post(f"{path}/approve", {"version": 2}, 409)


def test_what_is_the_gms_to_decide_is_left_out(table):
    gm, player = table
    ability = {"rank": "E", "cost": 0}
    phantasm = {"id": "p", "title": "t", "true_name": "n", "form": "special", "rank": "E"}
    own = SERVANT | {"phantasms": [phantasm | {"abilities": [{"rank": "E"}]}]}
    gms = {"waive": ["servants.stat_points"], "npc": True, "note": "n", "public_note": "p"}
    gms |= {"ref": "r", "declaration": "d", "max_hp": 999, "upkeep": 0}
    sent = own | gms | {"phantasms": [phantasm | {"abilities": [ability]}]}
    check = player.post("/submissions", sent)["check"]
    assert check["sheet"] == own and len(check["warnings"]) == len(gms) + 1
    assert gm.post("/submissions", SERVANT, 403)["code"] == "not_seated"
    assert player.post("/submissions", {"text": "클래스: 세이버"}, 400)["code"] == "missing_field"
    player.post("/submissions", {"type": "publish"}, 400)


def test_a_player_has_ten_open_and_they_go_with_its_seat(table):
    gm, player = table
    ids = [player.post("/submissions", SERVANT)["id"] for _ in range(10)]
    assert player.post("/submissions", SERVANT, 422)["code"] == "too_many"
    player.delete(f"/submissions/{ids[0]}")
    assert [each["id"] for each in gm.get("/submissions")["submissions"]] == ids[1:]
    gm.delete(f"/players/{player.player}")
    assert gm.get("/submissions") == {"submissions": []}


def test_a_duelist_hands_in_its_deck(server):
    gm = war(server, rules="gensou-engi")
    player = gm.seat(name="Aya")
    text = (
        "タイプ: 決闘者の追加\nid: akari\n最大SP: 999\n"
        "能力値: {命中: 8, 回避: 8, 運命: 7, 霊力: 7}\n"
        "デッキ:\n  - {名前: 灯符「宵」, タイプ: 通常, 命中: 20, HP: 10, 美しさ: 6}\n"
    )
    handed = player.post("/submissions", {"text": text})
    assert handed["check"]["ok"] and "max_sp" not in handed["check"]["sheet"]
    gm.post(f"/submissions/{handed['id']}/approve", {"version": 1}, 200)
    gm.act("publish")
    assert player.get("/characters/akari")["cards"][0]["name"] == "灯符「宵」"


def test_nothing_hidden_shows_in_a_check_or_a_submission(server):
    """In the second war the id is taken, the Master bound, and another has handed a sheet in."""
    told, faults = [], []
    for hidden in (False, True):
        gm = war(server, MASTER, {"type": "publish"})
        player, other = gm.seat(name="Mina"), gm.seat(name="Jun")
        relay = gm.using(gm.post("/tokens", {"name": "bot", "players": ["Jun"]})["token"])
        made = player.post("/sheets/check", {"text": KO}, 200)["sheet"]["id"]
        path = "/submissions/" + (other.post("/submissions", SERVANT)["id"] if hidden else "0" * 16)
        if hidden:
            gm.post("/actions", SERVANT | {"id": made, "master": "haram"})
            gm.post("/actions", MASTER | {"id": "hidden", "name": "서연"})
        bodies = [
            {"text": KO},
            {"text": KO.replace("윤하람", "서연").replace("90", "80")},
            SERVANT | {"id": "hidden"},
        ]
        asked = [("POST", to, body) for to in ("/sheets/check", "/submissions") for body in bodies]
        asked += [("GET", "/submissions", None), ("GET", path, None), ("PUT", path, SERVANT)]
        asked += [("DELETE", path, None), ("POST", f"{path}/approve", {"version": 1})]
        answers = [client.send(*each) for client in (player, relay) for each in asked]
        told.append([(answer.status_code, OPAQUE.sub("", answer.text)) for answer in answers])
        listed = gm.get("/submissions")["submissions"]
        faults.append([{fault["code"] for fault in each["check"]["faults"]} for each in listed])
    assert told[0] == told[1]
    assert faults[0] == [set(), {"unknown_id"}, set()]
    assert faults[1] == [set(), {"id_taken", "has_contract"}, set(), {"id_taken"}]


def test_a_rival_cannot_work_out_the_id_that_a_guessed_sheet_would_get(table):
    gm, player = table
    posts = [{"text": KO.replace("90", weight)} for weight in ("70", "80", "90")]
    own, rivals = (
        [client.post("/sheets/check", post, 200)["sheet"]["id"] for post in posts]
        for client in (player, gm.seat(name="Jun"))
    )
    assert own != rivals


def test_a_voided_sheets_player_does_not_get_the_next_character_with_its_id(table):
    gm, first = table
    second = gm.seat(name="Jun")
    for player in (first, second):
        submitted = player.post("/submissions", SERVANT | {"secret": player.player})
        gm.post(f"/submissions/{submitted['id']}/approve", {"version": submitted["version"]}, 200)
        if player is first:
            gm.act("void", target=gm.state()["seq"], reason="r")
    gm.act("publish")
    assert ["secret" in player.get("/characters/s") for player in (first, second)] == [False, True]
