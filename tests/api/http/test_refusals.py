"""Bots branch on a refusal's status and code, so each is held here."""

from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from api.service.disputes import MAX_OPEN
from api.service.orders import MAX_REVISIONS
from api.service.streams import MAX_STREAMS
from tests.support.driver import battle, side
from tests.support.hosting import WAR
from tests.support.server import Server

OPENING = {"region": "bridge", "sides": [side("azure / seoyeon"), side("crimson")]}
ORDERS = "/scenes/1/declarations/seoyeon"
CLAIM = {"claim": "Too little", "character": "seoyeon", "account": "secrecy"}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("refusals") / "grail.db") as server:
        yield server


@pytest.fixture
def gm(service):
    return service.create(WAR)


def refusal(client, method, path, body=None, **options):
    response = client.send(method, path, body, **options)
    return response.status_code, response.json().get("code")


def acting(**fields):
    return "POST", "/actions", {"type": "rest", "actor": "azure"} | fields


def test_who_may_not(gm):
    player, service = gm.seat("seoyeon"), gm.server
    relay = gm.using(gm.post("/tokens", {"name": "bot", "players": ["seoyeon"]})["token"])
    assert service.http.get("/v1/me").json()["code"] == "no_token"
    assert refusal(gm.using("made-up"), "GET", "/state") == (401, "bad_token")
    assert refusal(service.operator.using(gm.token), "POST", "/campaigns", WAR) == (
        403,
        "not_operator",
    )
    assert refusal(player, *acting()) == (403, "not_gm")
    assert refusal(player, "GET", "/state", at=1) == (403, "seq_for_gm")
    assert refusal(relay, "POST", "/disputes", CLAIM) == (403, "not_player")
    assert refusal(player, "PUT", "/scenes/1/declarations/minjun", {}) == (
        403,
        "not_your_character",
    )
    assert refusal(service.create(WAR).using(gm.token), "GET", "/state") == (404, "not_found")


@pytest.mark.parametrize(
    ("request_", "status", "code"),
    [
        (("GET", "/state?at=1&scene=1"), 400, "at_or_scene"),
        (("GET", "/state?scene=2"), 404, "no_such_scene"),
        (("GET", "/events?after=soon"), 400, "bad_cursor"),
        (("GET", "/events/1/battle"), 404, "no_evidence"),
        (("POST", "/disputes", {"claim": "Of nothing"}), 400, "account_or_target"),
        (("POST", "/players", {"name": "public"}), 422, "name_taken"),
        (
            ("POST", "/tokens", {"name": "x", "role": "gm", "players": ["x"]}),
            422,
            "players_for_relay",
        ),
        (
            ("POST", "/actions", {"type": "start_scene", "phase": "day", "deadline": "soon"}),
            400,
            "bad_time",
        ),
        (("POST", "/actions", battle("azure")), 400, "too_short"),
        (
            ("POST", "/actions", {"type": "add_npc", "id": "e" + "\u0301" * 150}),
            400,
            "too_many_marks",
        ),
        (
            (
                "POST",
                "/actions",
                {
                    "type": "adopt_rules",
                    "rules": "gensou-engi",
                    "scope": "from_now",
                    "reason": "r",
                },
            ),
            422,
            "other_game_rules",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_asked(gm, request_, status, code):
    assert refusal(gm, *request_) == (status, code)


def test_the_headers_of_a_write(gm):
    assert refusal(gm, *acting(), headers={"If-Match": '"1"'}) == (412, "stale")
    assert refusal(gm, *acting(), headers={"Idempotency-Key": "k" * 256}) == (
        400,
        "bad_idempotency_key",
    )


def test_a_dispute_is_closed_once(gm):
    path = f"/disputes/{gm.post('/disputes', CLAIM)['id']}/close"
    gm.post(path, {"ruling": "It stands"}, 200)
    assert refusal(gm, "POST", path, {"ruling": "It falls"}) == (409, "dispute_closed")


def test_open_disputes_and_revisions_have_limits(gm):
    player = gm.seat("seoyeon")
    for _ in range(MAX_OPEN):
        player.post("/disputes", CLAIM)
    assert refusal(player, "POST", "/disputes", CLAIM) == (422, "too_many")
    for n in range(MAX_REVISIONS):
        player.put(ORDERS, {"text": str(n)})
    assert refusal(player, "PUT", ORDERS, {"text": "Once more"}) == (422, "too_many_revisions")


def test_what_is_left_out_of_orders_is_named(gm):
    scout = {"type": "scout", "actor": "seoyeon", "region": "bridge", "found": ["crimson"]}
    warnings = gm.seat("seoyeon").put(ORDERS, {"actions": [scout]})["warnings"]
    assert [(w["code"], w["pointer"]) for w in warnings] == [("gm_decides", "/actions/0/found")]
    gm.act("dissolve_contract", actor="elise")
    gm.act("start_scene", phase="day")
    offer = {"type": "form_contract", "master": "elise", "servant": "violet"}
    gm.put("/scenes/2/declarations/elise", {"actions": [offer]})
    assert "one_sided_contract" in gm.send("GET", "/scenes/2/draft").text
    assert refusal(gm, "GET", "/scenes/1/draft") == (409, "scene_over")


def test_a_battle_moves_on(gm):
    path = f"/battles/{gm.post('/battles', OPENING)['id']}"
    assert refusal(gm, "POST", "/battles", OPENING) == (409, "in_another_battle")
    for _ in range(2):
        gm.post(f"{path}/turns", {"plays": [{"actor": "azure", "card": "normal"}]})
    late = {"turn": 2, "plays": [{"card": "normal"}]}
    assert refusal(gm, "PUT", f"{path}/cards/azure", late) == (409, "turn_passed")
    assert refusal(gm, "DELETE", f"{path}/turns/1") == (409, "not_last_turn")
    gm.post(f"{path}/end", {})
    assert refusal(gm, "POST", f"{path}/turns", {}) == (409, "battle_over")


def test_in_the_dice_edition_nobody_hands_in_cards(service):
    gm = service.create(WAR | {"rules": "grail-dice"})
    path = f"/battles/{gm.post('/battles', OPENING)['id']}"
    assert refusal(gm, "PUT", f"{path}/cards/azure", {"plays": []}) == (409, "gm_states_rolls")


def test_evidence_that_the_ledger_did_not_make(gm):
    evidence = {"lineup": {"region": "bridge"}, "opened_at": 1, "turns": []}
    seq = gm.post("/actions", battle(evidence=evidence))["seq"]
    assert refusal(gm, "GET", f"/events/{seq}/battle")[1] == "bad_evidence"


def test_a_campaign_has_a_limit_of_streams(gm):
    second = gm.using(gm.post("/tokens", {"name": "second"})["token"])
    player, address = gm.seat("seoyeon"), ("127.0.0.1", gm.server.port)
    with ExitStack() as held:
        for client in [gm, second] * (MAX_STREAMS // 2):
            stream = held.enter_context(closing(HTTPConnection(*address)))
            stream.request(
                "GET",
                f"{gm.base}/stream?after=14",
                headers={"Authorization": f"Bearer {client.token}"},
            )
            assert held.enter_context(stream.getresponse()).readline()
        assert refusal(player, "GET", "/stream") == (429, "too_many_streams")
