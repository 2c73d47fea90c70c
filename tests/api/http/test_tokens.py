import json
import re

from tests.support.server import Client, Server, grail

EMPTY = {"name": "w", "rules": "grail-cards"}


def test_only_the_operator_creates_and_lists_campaigns(server, gm):
    assert server.http.get("/v1/campaigns").status_code == 401
    Client(server, "nonsense", "/v1").get("/campaigns", 401)
    Client(server, gm.token, "/v1").post("/campaigns", EMPTY, 403)
    assert gm.id in [campaign["id"] for campaign in server.operator.get("/campaigns")["campaigns"]]


def test_a_campaign_with_a_refused_action_is_not_created(server):
    before = server.operator.get("/campaigns")
    actions = [{"type": "add_npc", "id": "a"}, {"type": "add_npc", "id": "a"}]
    assert server.operator.post("/campaigns", EMPTY | {"actions": actions}, 422)["index"] == 1
    assert server.operator.get("/campaigns") == before


def test_a_named_token_signs_its_entries_until_it_is_revoked(server, gm):
    issued = gm.post("/tokens", {"name": "공동 진행자"})
    helper = gm.using(issued["token"])
    assert Client(server, helper.token, "/v1").get("/me")["name"] == "공동 진행자"
    helper.act("publish")
    assert gm.events()[-1]["by"] == "공동 진행자"
    assert issued["token"] not in str(gm.get("/tokens"))
    gm.delete(f"/tokens/{issued['id']}")
    helper.get("/state", 401)
    gm.delete(f"/tokens/{issued['id']}", 404)


def test_a_repeated_request_gets_the_same_id_and_a_fresh_token(server, gm):
    key = {"Idempotency-Key": gm.id}
    first, second = (gm.post("/tokens", {"name": "bot"}, headers=key) for _ in range(2))
    assert first["id"] == second["id"]
    gm.using(first["token"]).get("/state", 401)
    gm.using(second["token"]).get("/state")

    first, second = (server.operator.post("/campaigns", EMPTY, headers=key) for _ in range(2))
    assert first["id"] == second["id"]
    Client(server, first["gm_token"], "/v1").get("/me", 401)
    assert Client(server, second["gm_token"], "/v1").get("/me")["campaign"] == first["id"]


def test_another_campaign_answers_as_one_that_does_not_exist(server, gm):
    other, stranger = server.create(EMPTY), Client(server, gm.token, "/v1/campaigns")
    assert stranger.get(f"/{other.id}/state", 404) == stranger.get("/nothing/state", 404)


def test_the_operators_token_is_made_once_and_the_demo_loaded_once(database):
    with Server(database, "--demo", admin="") as server:
        server.admin, output = re.search(r"once: (\S+)", server.output)[1], server.output
        campaigns = server.operator.get("/campaigns")
        token, url = re.search(r'Bearer (\S+)" (\S+)', output).groups()
        assert (
            server.http.get(url, headers={"Authorization": f"Bearer {token}"}).json()["seq"] >= 59
        )
        token, server.admin = server.admin, ""
        server.restart()
        assert token not in server.output
        assert Client(server, token, "/v1").get("/campaigns") == campaigns


def test_lost_tokens_are_replaced_from_the_command_line(database):
    def reset(*options):
        return json.loads(grail("token", "reset", "--db", database, "--json", *options).stdout)[
            "token"
        ]

    with Server(database, admin="") as server:
        lost, server.admin = re.search(r"once: (\S+)", server.output)[1], reset()
        Client(server, lost, "/v1").get("/campaigns", 401)
        gm = server.create(EMPTY)
        gm.using(reset("--campaign", gm.id)).get("/state")
        gm.get("/state", 401)
