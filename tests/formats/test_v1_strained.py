"""What format version 1 stored past its own limits, or under rules that it should have refused."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.server import Client, Server, grail

STORED = Path(__file__).with_name("v1")
TOKENS = json.loads((STORED / "strained-tokens.json").read_text())  # of this database alone
# Nothing for two turns, and 1 for each of 1,001 support spells.
LOSS = -1001


@pytest.fixture(scope="module")
def gms(tmp_path_factory):
    copy = shutil.copy(STORED / "strained.sqlite", tmp_path_factory.mktemp("strained"))
    with Server(copy) as server:
        yield {k: Client(server, t["token"], f"/v1/campaigns/{t['id']}") for k, t in TOKENS.items()}


def battle_of(gm):
    return f"/battles/{gm.get('/battles')['battles'][0]['id']}"


def loss_of(postings, character):
    [lost] = [p for p in postings if (p["character"], p["account"]) == (character, "secrecy")]
    return lost["steps"][-2]["value"]


def test_an_archive_past_a_limit_opens_and_can_be_corrected(server):
    archive = STORED / "will-not-open.jsonl"
    assert grail("verify", archive).returncode == 0
    founded = server.operator.post("/imports", content=archive.read_bytes())
    gm = Client(server, founded["gm_token"], f"/v1/campaigns/{founded['id']}")
    assert loss_of(gm.events()[9]["postings"], "m0") == LOSS
    assert gm.get("/archive").encode() == archive.read_bytes()
    assert len(gm.get("/events/9/battle")["log"]) == 2
    gm.act("amend", target=9, patch={"region": "r1"}, reason="r")
    gm.act("amend", 400, target=9, patch={"support_spells": {"m0": 1002}}, reason="r")
    gm.act("void", target=9, reason="r")
    assert gm.state()["characters"]["m0"]["secrecy"] == 200


def test_a_battle_that_ended_past_a_limit_opens(gms):
    assert loss_of(gms["ended"].events()[-1]["postings"], "seoyeon") == LOSS
    assert gms["ended"].get(battle_of(gms["ended"]))["turns"] == 2


def test_a_running_battle_past_a_limit_can_be_ended(gms):
    gm = gms["running"]
    assert gm.post(battle_of(gm) + "/turns", {}, 422)["code"] == "battle_too_large"
    assert loss_of(gm.post(battle_of(gm) + "/end", {})["postings"], "seoyeon") == LOSS


def test_a_turn_with_more_rolls_than_could_be_read_goes_on(gms):
    gm = gms["rolls"]
    gm.post(battle_of(gm) + "/end", {})
    assert gm.get(battle_of(gm))["fighters"]["minjun"]["hp"] <= 30 - 150


def test_an_action_with_two_lists_of_waivers_opens(gms):
    assert "baker" in gms["waivers"].get("")["npcs"]


def test_faulty_rules_stand_but_take_nobodys_points(gms):
    gm = gms["table"]
    assert gm.state()["characters"]["azure"]["experience"] == 5 - 1 + 2  # and a battle's
    assert (
        gm.act("spend_experience", 422, actor="azure", upgrade="luck")["code"] == "upgrade_not_for"
    )
    gm.act("spend_experience", 422, actor="seoyeon", upgrade="stat_rank", target="luck")
    mend = {"type": "change_rules", "scope": "from_now", "reason": "r"}
    for changes in ({"secrecy": {"recovery": 10}}, {"upgrades": {"servant": {"luck": None}}}):
        assert gm.post("/what-if", {"corrections": [mend | {"changes": changes}]}, 200)["rules"]


def test_a_patch_that_was_stored_whole_keeps_its_meaning(gms):
    [fought] = [e["amended_action"] for e in gms["table"].events() if "amended_action" in e]
    assert (fought["region"], fought["turns"]) == ("temple", 10)


@pytest.mark.parametrize("key", ['"quoted"', "quoted"])
def test_a_key_that_was_stored_in_its_quotes_still_holds(gms, key):
    last = gms["table"].state()["seq"]
    again = gms["table"].post("/actions", {"type": "publish"}, headers={"Idempotency-Key": key})
    assert again["seq"] == last


def test_the_webhook_of_a_link_that_was_replaced_is_stopped(gms):
    [webhook] = gms["table"].get("/webhooks")["webhooks"]
    assert webhook["stopped"] and "link was replaced" in webhook["reason"]
