"""What HTTP's standards ask, and what a slow or greedy client may not do to the others."""

import json
import socket
from contextlib import ExitStack

import pytest

from api.service.shares import DAILY_BYTES
from api.service.streams import OWN_STREAMS
from tests.support.driver import servant, side
from tests.support.hosting import WAR
from tests.support.server import Server

OPENING = {"region": "bridge", "sides": [side("azure / seoyeon"), side("crimson")]}


def test_head_is_get_without_the_body(server, gm):
    for path in ("/health", "/join", f"{gm.base}/state", f"{gm.base}/nothing"):
        headers = {"Authorization": f"Bearer {gm.token}"}
        head, get = (
            server.http.request(method, path, headers=headers) for method in ("HEAD", "GET")
        )
        assert (head.status_code, head.content) == (get.status_code, b"")
        for header in ("content-length", "content-type", "etag"):
            assert head.headers.get(header) == get.headers.get(header)
    assert gm.send("HEAD", "/stream").headers["content-type"].startswith("text/event-stream")
    assert gm.send("HEAD", "/players", as_="public").status_code == 403


@pytest.mark.parametrize(("held", "status"), [("*", 304), ('"1", W/"59"', 304), ('"590"', 200)])
def test_if_none_match(gm, held, status):
    response = gm.send("GET", "/state", headers={"If-None-Match": held})
    assert (response.status_code, response.headers["etag"]) == (status, '"59"')


def test_a_quoted_idempotency_key_is_the_bare_one(gm):
    keys = ('"a\\"b"', 'a"b')
    seqs = [gm.post("/actions", {"type": "publish"}, headers={"Idempotency-Key": k}) for k in keys]
    assert [receipt["seq"] for receipt in seqs] == [60, 60]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/tokens", {"name": "mine"}),
        ("/actions", {"type": "publish"}),
        ("/what-if", {"corrections": [{"type": "void", "target": 46, "reason": "r"}]}),
    ],
)
def test_a_body_that_comes_after_its_token_was_revoked_gets_nothing(server, gm, path, body):
    helper, body = gm.post("/tokens", {"name": "helper"}), json.dumps(body).encode()
    head = (
        f"POST {gm.base}{path} HTTP/1.1\r\nHost: here\r\n"
        f"Authorization: Bearer {helper['token']}\r\n"
        f"Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.port), 30) as connection:
        connection.sendall(head.encode())
        assert b" 100 " in connection.recv(1000)  # it has been let in, and its body is awaited
        gm.delete(f"/tokens/{helper['id']}")
        connection.sendall(body)
        assert connection.recv(1000).startswith(b"HTTP/1.1 401")
    assert (len(gm.get("/tokens")["tokens"]), gm.state()["seq"]) == (1, 59)


def test_a_hand_that_the_report_could_not_hold_is_refused_when_it_is_sealed(server):
    gm = server.create(WAR)
    battle, player = f"/battles/{gm.post('/battles', OPENING)['id']}", gm.seat("seoyeon")
    hand = {"plays": [{"support_spells": 1000}, {"support_spells": 1}]}
    refused = player.put(f"{battle}/cards/seoyeon", hand, 422)
    assert (refused["code"], refused["pointer"]) == ("battle_too_large", "/plays/1/support_spells")
    turns = [{"plays": [play | {"actor": "seoyeon"}]} for play in hand["plays"]]
    gm.post(f"{battle}/turns", turns[0])
    assert gm.post(f"{battle}/turns", turns[1], 422)["code"] == "battle_too_large"
    gm.post(f"{battle}/end", {})


def test_what_would_keep_a_battle_from_ending_or_do_nothing_in_it_is_refused_at_once(server):
    spells = {"extends": "grail-cards", "command_spells": {"in_battle": ["guard", "max_damage"]}}
    gm = server.create(WAR | {"rules": spells})
    assert gm.post("/battles", OPENING | {"waive": ["nothing"]}, 422)["code"] == "unknown_rule"
    battle = f"/battles/{gm.post('/battles', OPENING)['id']}"
    gm.put(f"{battle}/cards/seoyeon", {"plays": [{}, {"spells": ["max_damage"]}]}, 422)
    gm.post(f"{battle}/turns", {"plays": [{"actor": "seoyeon", "spells": ["max_damage"]}]}, 422)
    gm.post(f"{battle}/turns", {"plays": [{"actor": "crimson", "card": "normal"}]})  # to be healed
    assert gm.get(f"{battle}/options/seoyeon")["spells"] == ["guard"]


def test_a_text_is_measured_before_it_is_worked_on(server):
    long = "\ufdfa" * 340_000
    phantasm = {"id": "p", "title": "t", "true_name": "n", "rank": "E", "form": long}
    for sheet in (
        servant("s", phantasms=[phantasm]),
        servant("s", class_=long),
        servant("s", stats={long: "A"}),
        {"type": long},
    ):
        response = server.http.post("/v1/sheets/check", json=sheet)
        assert response.status_code == 400 and len(response.content) < 20_000


@pytest.fixture
def alone(tmp_path):
    """Shares are counted in each process, so these tests need just one."""
    with Server(tmp_path / "grail.db") as server:
        yield server.create(WAR)


def test_a_token_has_a_share_of_the_disk(alone, tmp_path):
    battle = f"/battles/{alone.post('/battles', OPENING)['id']}"
    greedy, modest = alone.seat("seoyeon"), alone.seat("crimson")

    def hand(n):
        return {"plays": [{"hold": [f"{n:0100}"] * 100}] * 100}

    for _ in range(6):
        greedy.put(f"{battle}/cards/seoyeon", hand(0))  # the same hand is stored once
    statuses = [
        greedy.send("PUT", f"{battle}/cards/seoyeon", hand(n)).status_code for n in range(1, 8)
    ]
    assert statuses == [200] * 4 + [429] * 3
    assert greedy.put(f"{battle}/cards/seoyeon", hand(8), 429)["code"] == "storage_share"
    modest.put(f"{battle}/cards/crimson", {"plays": [{"card": "magic"}]})
    assert len(alone.server.operator.send("GET", "/backup").content) < 1.5 * DAILY_BYTES


def test_a_token_has_a_share_of_the_streams(alone):
    player = alone.seat("seoyeon")
    relay = alone.using(alone.post("/tokens", {"name": "bot", "players": ["seoyeon"]})["token"])
    with ExitStack() as held:
        streams = [held.enter_context(relay.stream()) for _ in range(OWN_STREAMS)]
        assert all(next(frames) for frames in streams)
        assert relay.get("/stream", 429)["code"] == "too_many_own_streams"
        assert next(held.enter_context(player.stream()))
