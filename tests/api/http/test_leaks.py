"""Calls every route of the OpenAPI document as each kind of viewer, and looks for the markers."""

import json
import re
from itertools import product
from pathlib import Path

import pytest

from tests.support.receiver import Receiver
from tests.support.secrets import HOLDINGS, MARKER, OMENS, filled, leaked, seat_players, secret_war
from tests.support.server import Client, Server

QUERIES = [{}, {"scene": 1}, {"at": 20}, {"as": "minjun"}, {"subject": "azur"}, {"preview": "true"}]
QUERIES += [{"table": "true", "parts": "markdown", "wording": "plain"}]
BODIES = [
    {},
    {"text": "x", "actions": [{"type": "use_phantasm", "actor": "crimson", "phantasm": "x"}]},
    {
        "text": "x",
        "actions": [
            {"type": "guess_name", "actor": "azure", "subject": "unpublished", "guess": "x"}
        ],
    },
    {"claim": "x", "character": "crimson", "account": "secrecy"},
    {"claim": "x", "character": "crimson", "account": "taint"},
    {"claim": "x", "target": "gm_ref"},
    {"type": "void", "target": "gm_ref", "reason": "x"},
]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    database = tmp_path_factory.mktemp("leaks") / "grail.db"
    with Server(database, "--allow-private-webhooks") as server, Receiver() as receiver:
        gm = server.create(secret_war())
        seats, disputes = seat_players(gm)
        hook = gm.post("/webhooks", {"url": receiver.url + "ZZhook", "audience": "gm"})
        seats["relay"] = gm.using(
            gm.post("/tokens", {"name": "bot", "players": ["minjun"]})["token"]
        )
        bot = {"name": "bot", "role": "bot", "players": ["azure"]}
        seats["bot"] = gm.using(gm.post("/tokens", bot)["token"])
        seats["stranger"] = gm.using(server.create({"name": "w", "rules": "grail-cards"}).token)
        seats["nobody"] = gm.using("none")
        sides = [{"front": ["crimson"]}, {"front": ["azure"]}]
        battle = gm.post("/battles", {"region": "bridge", "sides": sides})["id"]
        gm.post(f"/battles/{battle}/turns", {"plays": [{"actor": "crimson", "card": "normal"}]})
        gm.put(f"/battles/{battle}/cards/crimson", {"plays": [{"phantasm": "ZZcrimson_attack"}]})
        seats["minjun"].put("/standing-orders/minjun", {"text": "ZZminjun_standing"})
        whisper = {"type": "disclose", "to": ["seoyeon", "azure"], "text": "ZZgm_drafted"}
        gm.post("/scenes/2/draft/edits", {"edits": [{"action": whisper}]}, 200)
        sheet = {"type": "add_master", "id": "ZZminjun_sheet"}
        values = {
            "submission": [seats["minjun"].post("/submissions", sheet)["id"]],
            "battle": [battle],
            "seq": [17],
            "id": [gm.id],
            "n": [0, 1, "current", 3],
            "character": ["seoyeon", "azure", "crimson", "violet", "unpublished"],
            "account": ["secrecy", "intel", "taint", "marks"],
            "dispute": [dispute["id"] for dispute in disputes],
            "player": [seats["minjun"].player],
            "token": ["gm"],
            "webhook": [hook["id"]],
        }
        yield server, gm, seats, values, hook


def sweep(server, token, values, methods):
    """The status and the whole text of every answer."""
    client = Client(server, token, "")
    for template, operations in server.http.get("/schema/openapi.json").json()["paths"].items():
        for method, path in ((m.upper(), p) for m in operations for p in filled(template, values)):
            if method not in methods:
                continue
            for body, query in (
                [(None, q) for q in QUERIES] if method == "GET" else [(b, {}) for b in BODIES]
            ):
                yield template, *answer(client, method, path, body, query)


def answer(client, method, path, body, query):
    headers = {"Authorization": f"Bearer {client.token}"}
    with client.server.http.stream(
        method, path, json=body, params=query, headers=headers
    ) as response:
        text = ""
        for chunk in response.iter_text():
            text += chunk
            if text.endswith(": heartbeat\n\n"):  # a stream's first comes after all that there is
                break
        return response.status_code, f"{response.headers}\n{text}"


def test_the_sweep_finds_the_markers_when_it_is_the_gms(table):
    server, gm, _, values, _ = table
    seen = "".join(text for _, _, text in sweep(server, gm.token, values, {"GET"}))
    assert set(MARKER.findall(json.dumps(secret_war()))) | OMENS <= set(MARKER.findall(seen))
    assert {pattern for held in HOLDINGS.values() for pattern in held} <= leaked(seen, "nobody")


@pytest.mark.parametrize("viewer", ["seoyeon", "azure", "relay", "bot", "stranger", "nobody"])
def test_no_route_leaks(table, viewer):
    server, gm, seats, values, _ = table
    before = gm.events(), gm.get("/players"), gm.get("/tokens"), gm.get("/webhooks")
    methods = {"GET", "POST", "PUT", "PATCH", "DELETE"}
    for template, status, text in sweep(server, seats[viewer].token, values, methods):
        assert status < 500 and not leaked(text, viewer), (template, status, leaked(text, viewer))
        if "{id}" in template:
            assert not re.search(r'"(seq|hash|ref|note|reason|conflicts)":', text), template
            assert status in {"stranger": (404,), "nobody": (401,)}.get(viewer, (status,))
    assert (gm.events(), gm.get("/players"), gm.get("/tokens"), gm.get("/webhooks")) == before


@pytest.mark.parametrize("borrower", ["gm", "bot"])
def test_looking_as_a_player_gives_that_players_answers(table, borrower):
    server, gm, seats, values, _ = table
    for template, operations in server.http.get("/schema/openapi.json").json()["paths"].items():
        for path in filled(template, values) if "get" in operations and "{id}" in template else ():
            own = answer(seats["azure"], "GET", path, None, {})
            borrowed = answer(seats.get(borrower, gm), "GET", path, None, {"as": "azure"})
            assert (own[0], own[1].partition("\n")[2]) == (
                borrowed[0],
                borrowed[1].partition("\n")[2],
            )


def test_a_bot_that_names_a_player_may_write_what_that_player_may(table):
    server, _, seats, values, _ = table
    for template, operations in server.http.get("/schema/openapi.json").json()["paths"].items():
        writes = [m.upper() for m in operations if m != "get"]
        for method, path, body in product(writes, filled(template, values), BODIES[:4:3]):
            own = answer(seats["azure"], method, path, body, {})
            borrowed = answer(seats["bot"], method, path, body, {"as": "azure"})
            assert own[0] == borrowed[0] and not leaked(borrowed[1], "azure"), (method, path)


@pytest.mark.parametrize("style", ["json", "discord"])
@pytest.mark.parametrize("audience", ["seoyeon", "public"])
def test_no_webhook_leaks(table, audience, style):
    server, war = table[0], secret_war()
    gm = server.create(war | {"actions": war["actions"][:13]})
    gm.seat("seoyeon")
    with Receiver() as receiver:
        gm.post(
            "/webhooks", {"url": receiver.url, "audience": audience, "format": style, "table": True}
        )
        gm.post("/actions/batch", {"actions": war["actions"][13:]})
        for delivery in receiver.until("The end of the public story"):
            assert not leaked(delivery.body.decode().replace("\\", ""), audience)


def test_no_token_is_kept_in_clear_and_no_webhook_is_logged_or_archived(table):
    server, gm, seats, _, hook = table
    told = server.output + gm.get("/archive")
    stored = b"".join(path.read_bytes() for path in Path(server.database).parent.iterdir())
    for token in (
        server.admin,
        gm.token,
        *(seat.token for seat in seats.values() if len(seat.token) > 9),
    ):
        assert token not in told and token.encode() not in stored
    assert hook["secret"] not in told and "ZZhook" not in told


def test_the_reveal_opens_everything_but_the_gms_notes(table):
    gm = table[0].create(secret_war())
    player = gm.seat("seoyeon")
    gm.act("end_campaign", reveal=True)
    events = player.events()
    assert events[-1]["history_changed"]
    seen = set(
        MARKER.findall(json.dumps([events, player.state(), player.get("/characters/crimson")]))
    )
    told_to_teams = {"ZZazure_omen", "ZZcrimson_omen"}  # a `tell` to the GM is like its notes
    planted = set(MARKER.findall(json.dumps(secret_war()))) | told_to_teams
    assert seen == {marker for marker in planted if not marker.startswith(("ZZgm", "ZZvoided"))}


def test_a_dispute_has_a_page_for_each_audience(table):
    gm = table[0].create(secret_war())
    seats, disputes = seat_players(gm)
    scouted = {"type": "adjust", "character": "minjun", "account": "secrecy", "amount": -77}
    seq = gm.post("/actions", scouted | {"reason": "ZZgm_reason"})["seq"]
    gm.act("publish")
    for dispute in disputes[:2]:
        path = f"/disputes/{dispute['id']}"
        gm.post(f"{path}/close", {"ruling": "Upheld", "corrections": [seq]}, 200)
        pages = {name: gm.get(f"{path}/page", for_=name) for name in ("gm", "public", *seats)}
        assert all("Upheld" in page for page in pages.values())
        assert [name for name, page in pages.items() if "77" in re.sub(r"\S+Z", "", page)] == [
            "gm",
            "minjun",
        ]
        assert [name for name, page in pages.items() if "ZZgm" in page] == ["gm"]
        assert pages["gm"] == gm.get(f"{path}/page") and "Do not post" in pages["gm"]
        for name in ("public", "seoyeon", "azure"):
            assert not leaked(pages[name], name) and "minjun" not in pages[name]
    own = f"/disputes/{disputes[0]['id']}/page"
    assert seats["minjun"].get(own, for_="public") == gm.get(own, for_="public")
    for name in ("gm", "seoyeon"):
        seats["minjun"].get(own, 403, for_=name)
