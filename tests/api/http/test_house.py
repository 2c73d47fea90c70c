"""A house activity and a house account go everywhere that a shipped one does."""

import csv
import io
import json

import pytest

from tests.support.browsing import console
from tests.support.driver import cast
from tests.support.receiver import Receiver
from tests.support.server import Server

RULES = {
    "extends": "grail-cards",
    "accounts": {"taint": {"name": "Corruption", "who": "servant", "start": 1, "max": 10}},
    "activities": {
        "rite": {
            "name": {"en": "Dark Rite", "ko": "어둠의 의식"},
            "who": "master",
            "asks": ["amount"],
            "needs": [{"when": "action.amount > 0", "text": "A rite takes some mana."}],
            "do": [
                {"pay": "mana", "amount": "action.amount"},
                {"post": "taint", "to": "partner", "amount": "action.amount / 4"},
            ],
        }
    },
}
PATH = "/scenes/1/declarations"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    database = tmp_path_factory.mktemp("house") / "grail.db"
    with Server(database, "--allow-private-webhooks") as running:
        yield running


@pytest.fixture
def gm(server):
    actions = [*cast(), {"type": "start_scene", "phase": "night"}]
    return server.create({"name": "w", "rules": RULES, "auto_publish": True, "actions": actions})


def rite(actor, amount):
    return {"type": "perform", "actor": actor, "activity": "rite", "amount": amount}


def test_an_activity_is_declared_drafted_refused_recorded_and_told(gm):
    player = gm.seat("seoyeon")
    refusal = player.put(f"{PATH}/seoyeon", {"actions": [rite("seoyeon", 0)]}, 422)
    assert "A rite takes some mana." in refusal["detail"]
    player.put(f"{PATH}/seoyeon", {"actions": [rite("seoyeon", 12)]})
    gm.put(f"{PATH}/minjun", {"actions": [rite("minjun", 30)]})
    gm.act("adjust", character="minjun", account="mana", amount=-1, reason="r")

    draft = gm.get("/scenes/1/draft")
    [drafted], [[error]] = draft["actions"], [each["errors"] for each in draft["refused"]]
    assert rite("seoyeon", 12).items() <= drafted.items()
    assert (error["code"], error["rule"]) == ("not_enough", "activities.rite")

    with Receiver() as receiver:
        gm.post("/webhooks", {"url": receiver.url, "audience": "seoyeon", "format": "discord"})
        gm.post("/actions", drafted)
        gm.act("publish", public_note="the end")
        assert any(b"Dark Rite" in delivery.body for delivery in receiver.until("the end"))
    team = player.state()["characters"]
    assert (team["seoyeon"]["mana"], team["azure"]["accounts"]) == (30 - 12, {"taint": 1 + 3})
    assert gm.post("/actions", rite("seoyeon", 1), 422)["code"] == "already_acted"

    assert rite("seoyeon", 12) in [event.get("action") for event in player.events()]

    rival = gm.seat("elise")
    with console(gm.server, player.token) as client:
        assert "Dark Rite" in client.get(f"/c/{gm.id}").text
    for language, name in RULES["activities"]["rite"]["name"].items():
        for client, is_told in ((gm, True), (player, True), (rival, False)):
            for path in ("/scenes/1/report", "/chronicle"):
                told = json.dumps(client.get(path, lang=language), ensure_ascii=False)
                assert (name in told) == is_told, (path, language)


def rows(gm, sheet):
    return list(csv.DictReader(io.StringIO(gm.get(f"/{sheet}.csv").removeprefix("\ufeff"))))


def test_an_account_is_adjusted_listed_explained_and_disputed(gm):
    player, award = gm.seat("azure"), {"account": "taint", "amount": 4, "reason": "r"}
    gm.post("/actions", rite("seoyeon", 12))
    mistake = gm.act("adjust", character="azure", **award)["seq"]
    assert gm.act("adjust", 422, character="seoyeon", **award)["code"] == "wrong_role"

    standings = [row["Corruption"] for row in rows(gm, "standings")]
    assert standings == ["", "8", "", "1", "", "1"]
    assert sum("Corruption" in row.values() for row in rows(gm, "postings")) == 3 + 2

    explained = player.get("/characters/azure/accounts/taint")["postings"]
    assert [posting["amount"] for posting in explained] == [1, 3, 4]
    assert [posting["steps"][0]["rule"] for posting in explained[:2]] == [
        "accounts.taint",
        "activities.rite",
    ]

    claim = {"claim": "Too much", "character": "azure", "account": "taint"}
    path = f"/disputes/{player.post('/disputes', claim)['id']}"
    void = gm.act("void", target=mistake, reason="r")
    assert [(c["account"], c["before"], c["after"]) for c in void["changes"]] == [("taint", 8, 4)]
    gm.post(f"{path}/close", {"ruling": "Upheld", "corrections": [void["seq"]]}, 200)
    assert all(text in player.get(f"{path}/page") for text in ("Corruption", "Upheld"))


def test_a_page_of_events_ends_early_when_house_rules_fill_it(server):
    rule = {"on": "publish", "about": "everyone", "do": [{"post": "funds", "amount": 1}] * 20}
    rules = {"extends": "grail-cards", "house": {f"r{n}": rule for n in range(45)}}
    actions = [*cast(), *[{"type": "publish"}] * 3]  # each 45 x 6 x 5 x 20 = 27,000 postings
    gm = server.create({"name": "w", "rules": rules, "actions": actions})
    first = gm.get("/events", limit=1000)
    assert (first["next"], first["has_more"]) == (len(actions) - 1, True)
    rest = gm.get("/events", limit=1000, after=first["next"])
    assert ([event["seq"] for event in rest["events"]], rest["has_more"]) == ([len(actions)], False)


def test_a_free_activity_prepares_the_main_action_and_is_no_way_to_slip_off(server):
    actions = [*cast(), {"type": "start_scene", "phase": "night"}]
    gm = server.create({"name": "w", "rules": "grail-complete", "actions": actions})
    perform = {"type": "perform", "actor": "seoyeon"}
    rest = {"type": "rest", "actor": "seoyeon", "region": "school"}
    base = perform | {"activity": "build_base", "region": "forest"}
    supply = perform | {"activity": "supply", "amount": 1}
    gm.put(f"{PATH}/seoyeon", {"actions": [rest, base, supply]})
    gm.put(
        f"{PATH}/minjun", {"actions": [{"type": "scout", "actor": "minjun", "region": "school"}]}
    )
    drafted = gm.get("/scenes/1/draft")["actions"]
    assert [a.get("activity", a["type"]) for a in drafted] == [
        "build_base",
        "rest",
        "supply",
        "scout",
    ]
    assert drafted[-1]["found"] == ["seoyeon"]
