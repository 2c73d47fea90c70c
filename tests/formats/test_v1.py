"""What format version 1 stored must open for good. Never regenerate the files in `v1/`."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.scenarios import assert_agrees
from tests.support.server import ROOT, Client, Server, grail

STORED = Path(__file__).with_name("v1")
TOKENS = json.loads((STORED / "tokens.json").read_text())  # they open nothing but this database


def client(server, name):
    return Client(server, TOKENS[name]["token"], f"/v1/campaigns/{TOKENS[name]['id']}")


def assert_whole(server):
    for name in ("fuyuki", "dispute", "dice_war"):
        assert_agrees(client(server, name).state(), name.replace("_", "-"))
    assert client(server, "gensou_engi").get("/archive") == (
        STORED / "gensou-engi.jsonl"
    ).read_text(encoding="utf-8")
    gm, player = client(server, "table"), client(server, "player")
    client(server, "revoked").get("/state", 401)
    assert [seated["name"] for seated in gm.get("/players")["players"]] == ["서연"]
    [orders] = player.get("/scenes/1/declarations")["declarations"]
    assert orders["revisions"][0]["text"] == "다리에서 기다린다"
    assert [dispute["claim"] for dispute in gm.get("/disputes")["disputes"]] == ["Too low"]
    [battle] = gm.get("/battles")["battles"]
    running = player.get(f"/battles/{battle['id']}")
    assert len(running["log"]) == 1
    assert [play["card"] for play in running["hands"]["azure"]] == ["counter"]
    seq = gm.state()["seq"]
    again = gm.post("/actions", {"type": "publish"}, headers={"Idempotency-Key": "first"})
    assert (again["seq"], gm.act("publish")["seq"]) == (seq, seq + 1)


@pytest.fixture
def copy(tmp_path):
    return shutil.copy(STORED / "database.sqlite", tmp_path)


def test_the_database_opens_whole(copy):
    with Server(copy) as server:
        assert_whole(server)


def test_the_database_is_a_backup_too(copy, database):
    assert grail("restore", copy, "--db", database).returncode == 0
    with Server(database) as server:
        assert_whole(server)


def replayed(file):
    return json.loads(grail("replay", file, "--json").stdout)


def test_the_archives_replay():
    assert_agrees(replayed(STORED / "dispute.jsonl"), "dispute")
    assert replayed(STORED / "gensou-engi.jsonl") == replayed(ROOT / "api/demo/misty-lake.yaml")
