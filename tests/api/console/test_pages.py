"""Every page without a browser: what it may show to whom, and what guards its session."""

import html
import json
import re

import pytest
import yaml

from api.console.pages import PAGES
from projections.games import game_of, resolve_rules
from tests.support import scenarios
from tests.support.browsing import forms_of
from tests.support.secrets import MARKER, filled, leaked, seat_players, secret_war
from tests.support.server import ROOT, http_client

QUERIES = [{}, {"scene": 1}, {"at": 20}, {"as": "minjun"}, {"subject": "azur"}, {"after": 17}]
LAKE = (ROOT / "api/demo/misty-lake.yaml").read_text(encoding="utf-8").replace("２０", "20")
SAMPLES = {"war": scenarios.load("fuyuki.yaml"), "lake": yaml.safe_load(LAKE)}


@pytest.fixture
def session(server):
    """Makes a client that has signed in with a token, or has not."""
    clients = []

    def start(token=None):
        clients.append(client := http_client(server.url))
        if token:
            assert client.post("/join", data={"token": token}).status_code == 303
        return client

    yield start
    for client in clients:
        client.close()


def fetch(client, path, query=None):
    """The status and the whole text. A stream is read up to its first heartbeat."""
    with client.stream("GET", path, params=query) as response:
        text = ""
        for chunk in response.iter_text():
            text += chunk
            if text.endswith(": heartbeat\n\n"):
                break
        return response.status_code, f"{response.headers}\n{text}"


def csrf_of(client, path):
    return re.search(r'name="_csrf" value="(\w+)"', client.get(path).text)[1]


def action_types(rules):
    return [kind.__struct_config__.tag for kind in game_of(resolve_rules(rules)).procedures]


@pytest.fixture(scope="module")
def table(server):
    gm = server.create(secret_war())
    seats, disputes = seat_players(gm)
    sides = [{"front": ["crimson"]}, {"front": ["azure"]}]
    battle = gm.post("/battles", {"region": "bridge", "sides": sides})["id"]
    gm.post(f"/battles/{battle}/turns", {"plays": [{"actor": "crimson", "card": "normal"}]})
    gm.put(f"/battles/{battle}/cards/crimson", {"plays": [{"phantasm": "ZZcrimson_attack"}]})
    tokens = {key: seat.token for key, seat in seats.items()} | {
        "gm": gm.token,
        "relay": gm.post("/tokens", {"name": "bot", "players": ["minjun"]})["token"],
        "stranger": server.create({"name": "w", "rules": "grail-cards"}).token,
        "nobody": None,
    }
    values = {
        "id": [gm.id],
        "battle": [battle],
        "seq": [17],
        "character": ["seoyeon", "azure", "crimson", "violet", "unpublished"],
        "account": ["secrecy", "intel", "merit"],
        "dispute": [dispute["id"] for dispute in disputes],
        "type": ["add_master", "add_servant", "use_phantasm", "battle"],
        "rule": ["edition", "servants.stat_points"],
        "table": ["house"],
        "entry": ["none"],
        "item": ["recovery"],
        "file": ["archive", "standings", "postings", "console.js"],
    }
    return gm, tokens, values


def sweep(client, values, queries=QUERIES):
    for template in PAGES:
        for path in filled(template, values):
            for query in queries:
                yield template, *fetch(client, path, query)


def test_the_sweep_finds_the_markers_when_it_is_the_gms(table, session):
    _, tokens, values = table
    answers = list(sweep(session(tokens["gm"]), values))
    assert not {template for template, status, _ in answers if status >= 500}
    seen = set(MARKER.findall("".join(text for _, _, text in answers)))
    assert set(MARKER.findall(json.dumps(secret_war()))) <= seen


@pytest.mark.parametrize("viewer", ["seoyeon", "azure", "relay", "stranger", "nobody"])
def test_no_page_leaks(table, session, viewer):
    _, tokens, values = table
    client = session(tokens[viewer])
    for template, status, text in sweep(client, values):
        assert status < 500 and not leaked(text, viewer), (template, status, leaked(text, viewer))
        if "{id}" in template and viewer in ("stranger", "nobody"):
            assert status == 401, template
    if viewer in ("seoyeon", "azure"):
        assert f"ZZ{viewer}_secret" in client.get(f"/c/{values['id'][0]}").text


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_form_renders_for_the_gm(server, session, sample):
    gm = server.create(SAMPLES[sample])
    client, events = session(gm.token), gm.events()
    paths = [f"/actions/{kind}" for kind in action_types(SAMPLES[sample]["rules"])]
    paths += [f"{path}?after=3" for path in paths]
    plays = [e["seq"] for e in events if e["seq"] and not e.get("history_changed")]
    paths += [f"/journal/{seq}/{page}" for seq in plays for page in ("amend", "void")]
    paths += [f"/rules/{r['id']}" for r in gm.get("/rules")["rules"] if r.get("value") is not None]
    statuses = {path: client.get(f"/c/{gm.id}{path}").status_code for path in paths}
    assert {path: status for path, status in statuses.items() if status != 200} == {}


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_link_leads_to_a_page(server, session, sample):
    gm = server.create(SAMPLES[sample])
    gm.seat(next(iter(gm.state()["characters"])))
    client, home = session(gm.token), f"/c/{gm.id}"
    waiting, seen, broken = [home], {home}, {}
    while waiting:
        response = client.get(path := waiting.pop())
        if response.status_code != 200:
            broken[path] = response.status_code
        for link in map(html.unescape, re.findall(r'href="(/c/[^"]+)"', response.text)):
            # One of each kind of query is enough, and the forms have a test of their own.
            kind = re.sub(r"=[^&]*", "", link)
            if kind not in seen and not re.search(r"/(rules|actions)/|/amend|/void", link):
                seen.add(kind)
                waiting.append(link)
    assert broken == {}


@pytest.mark.parametrize("sample", SAMPLES)
def test_no_page_fails_in_either_game(server, session, sample):
    gm = server.create(SAMPLES[sample])
    character = next(iter(gm.state()["characters"]))
    values = dict.fromkeys(("battle", "dispute", "type", "rule", "file"), ("none",))
    values |= {"id": [gm.id], "seq": [0, 3, 999, "x"], "character": [character], "account": ["hp"]}
    empty = server.create(SAMPLES[sample] | {"actions": []})
    for viewer in (gm, gm.seat(character), empty):
        answers = sweep(session(viewer.token), values | {"id": [viewer.id]}, [{}, {"lang": "ko"}])
        assert not {template for template, status, _ in answers if status >= 500}


def test_the_cookie_is_hidden_from_scripts_and_is_not_the_token(gm, session):
    cookie = session().post("/join", data={"token": gm.token}).headers["set-cookie"]
    assert "httponly" in cookie.lower() and gm.token not in cookie
    gm.using(cookie.partition(";")[0].partition("=")[2]).get("/state", 401)


def test_a_post_needs_the_csrf_token_and_the_same_origin(server, gm, session):
    client, path = session(gm.token), f"/c/{gm.id}/manage"
    form = {"_form": "player", "/name": "Mina", "/characters": "seoyeon"}
    signed = form | {"_csrf": csrf_of(client, path)}
    assert client.post(path, data=form).status_code == 403
    assert client.post(path, data=form | {"_csrf": "wrong"}).status_code == 403
    for headers in (
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert client.post(path, data=signed, headers=headers).status_code == 403
        assert client.post("/join", data={"token": gm.token}, headers=headers).status_code == 403
    assert "Mina" not in json.dumps(gm.get("/players"))
    assert client.post(path, data=signed, headers={"Origin": server.url}).status_code == 303
    assert "Mina" in json.dumps(gm.get("/players"))


def test_pages_carry_a_strict_content_security_policy(gm, session):
    client = session(gm.token)
    for path in ("/join", f"/c/{gm.id}", f"/c/{gm.id}/journal/9999"):
        policy = client.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert set(re.findall(r" ([^ ;]+)(?=;|$)", policy)) == {"'none'", "'self'"}
        assert "unsafe" not in policy


def test_revoking_a_token_ends_its_session(gm, session):
    helper, player = gm.post("/tokens", {"name": "helper", "role": "gm"}), gm.seat("seoyeon")
    for token, path in (
        (helper["token"], f"/tokens/{helper['id']}"),
        (player.token, f"/players/{player.player}"),
    ):
        client = session(token)
        assert client.get(f"/c/{gm.id}").status_code == 200
        gm.delete(path)
        assert client.get(f"/c/{gm.id}").status_code == 401


def test_pages_survive_an_odd_id_and_a_voided_sheet(server, session):
    made, gone = "0123456789abcdef", "(a removed character)"
    cast = [{"type": "add_master", "id": key, "name": key[:3]} for key in ("A~B", made)]
    start = {"type": "start_scene", "phase": "day"}
    gm = server.create({"name": "w", "rules": "grail-cards", "actions": [*cast, start]})
    player, home = session(gm.seat("A~B", made).token), f"/c/{gm.id}"
    form = forms_of(player.get(home).text)["orders"]
    typed = {name: "I wait." for name in form if name.endswith("/text")}
    blank = {name: "" for name in form if name.endswith(("/main", "/stance", "/row"))}
    assert player.post(home, data=form | blank | typed | {"_do": "send"}).status_code == 303
    assert len(gm.get("/scenes/1/declarations")["declarations"]) == 2

    gm.act("void", target=2, reason="A mistake")
    gm.act("publish")
    assert player.get(f"{home}/story?scene=1").status_code == 200
    assert gone in session(gm.token).get(home).text
