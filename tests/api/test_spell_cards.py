import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from tests.api.http.test_indistinguishable import OPAQUE
from tests.support.server import ROOT, Server, grail

SAMPLE = ROOT / "api/demo/misty-lake.yaml"
MAZE, MIRROR = "霧符「白い迷路」", "雨符「水鏡の万華」"


def answer(*arguments):
    done = grail(*arguments, "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def sample(upto=None):
    """As JSON, which takes no numbers in full width."""
    campaign = yaml.safe_load(SAMPLE.read_text(encoding="utf-8").replace("２０", "20"))
    return campaign | {"actions": campaign["actions"][:upto]}


def test_the_sample_ends_with_the_balances_of_the_rules():
    state = answer("replay", SAMPLE)
    akari = state["characters"]["akari"]
    # The NPC spent 5 + 3 + 4 tokens, of which a fifth, rounded up, is 3.
    assert (akari["sp"], akari["stat_points"], akari["hp"]) == (150 + 10 + 3, 3 - 2, 30 + 2)
    assert (akari["tokens"], state["characters"]["shizuku"]["sp"]) == (0, 150)
    assert state["conflicts"] == []


def test_the_first_blow_as_it_stood_and_as_corrected():
    assert answer("replay", SAMPLE, "--at", 11)["characters"]["akari"]["hp"] == 30 - 21
    corrected = answer("replay", SAMPLE, "--at", 11, "--corrected")
    assert corrected["characters"]["akari"]["hp"] == 30 - 12


def test_tokens_are_explained():
    postings = answer("explain", SAMPLE, "akari", "tokens")["postings"]
    assert [posting["amount"] for posting in postings] == [5, 9 // 3, 6 // 3, -(5 + 3 + 2)]


def test_dearer_beauty_names_the_illegal_card(tmp_path):
    (dear := tmp_path / "dear.toml").write_text('extends = "current"\n[types.normal]\nbeauty = 4\n')
    shown = grail("diff", SAMPLE, "--rules", dear).stdout
    assert "灯符「宵の提灯」: 60 + 24 + 36 + 36 = 156 SP" in shown


def test_an_archive_keeps_the_session(database, tmp_path):
    archive = tmp_path / "lake.jsonl"
    answer(
        "export",
        answer("import", SAMPLE, "--db", database)["id"],
        "--db",
        database,
        "--out",
        archive,
    )
    assert answer("import", archive, "--db", tmp_path / "other.db")["id"]
    assert answer("replay", archive) == answer("replay", SAMPLE)
    assert "影符「ＮＩＧＨＴ　ＷＡＬＫ」" in archive.read_text(encoding="utf-8")


def test_an_opponents_card_is_unknown_until_declared_or_played(server):
    gm = server.create(sample(upto=9))
    player = gm.seat("akari")
    paths = ["", "/state", "/events", "/rules", "/chronicle", "/scenes/1/report", "/archive"]
    paths += ["/standings.csv", "/postings.csv", "/difference?from=0", "/disputes", "/players"]
    paths += ["/scenes/1/declarations", "/scenes/1/draft", "/battles", "/events/2/battle"]
    for key in ("akari", "shizuku"):
        paths += [f"/characters/{key}{end}" for end in ("", "/accounts/sp", "/accounts/tokens")]

    def seen():
        gm.act("publish")
        responses = [player.send("GET", path) for path in paths]
        assert all(response.status_code < 500 for response in responses)
        return "".join(response.text for response in responses)

    text = seen()
    assert "灯符「宵の提灯」" in text and MAZE not in text and MIRROR not in text
    gm.act("activate_card", actor="shizuku", card=MAZE)
    text = seen()
    assert MAZE in text and "restriction" in json.dumps(player.get("/characters/shizuku"))
    assert MIRROR not in text
    gm.act("end_duel")
    gm.act("start_duel", sides=[{"duelists": ["akari"]}, {"duelists": ["shizuku"]}])
    gm.act("declare_cards", actor="shizuku", count=1, names=[MIRROR])
    assert MIRROR in seen() and "fractal" not in json.dumps(player.get("/characters/shizuku"))


def test_an_order_cannot_probe_an_opponents_deck(server):
    gm = server.create(sample(upto=9))
    gm.act("publish")
    order = {"type": "activate_card", "actor": "shizuku", "card": MIRROR[:-1]}
    response = gm.seat("akari").send(
        "PUT", "/scenes/1/declarations/akari", {"text": "A guess", "actions": [order]}
    )
    assert 400 <= response.status_code < 500 and MIRROR not in response.text


@pytest.mark.parametrize(
    ("lang", "result"),
    [("en", "The duel is won by"), ("ko", "결투의 승자는"), ("ja", "決闘の勝者は")],
)
def test_the_report_tells_the_duel_and_no_unplayed_card(lang, result):
    post = grail("report", SAMPLE, "--public", "--lang", lang).stdout
    assert result in post and MAZE in post and "影符" not in post


def test_the_other_games_actions_are_refused(server, gm):
    lake = server.create(sample(upto=3))
    for client, kind in ((lake, "rest"), (gm, "take_turn")):
        response = client.send("POST", "/actions", {"type": kind, "actor": "akari"})
        assert (response.status_code // 100, response.json()["code"]) == (4, "other_game_action")


def test_the_other_games_rules_are_refused():
    done = grail("replay", SAMPLE, "--rules", "grail-cards")
    assert done.returncode and "game" in done.stderr and "Traceback" not in done.stderr


# Duels that players play by themselves.

MOVES = "/play/moves"
REROLL = {"type": "reroll", "actor": "akari"}
STATS = {"hit": 12, "evade": 3, "fate": 8, "spirit": 7}


def sharp(name):
    """Its attack of at least 12 + 20 + 2 beats any evasion of 3 + 12 and a boost of 15."""
    return {"name": name, "type": "normal", "hit": 20, "hp": 10, "beauty": 6}


def lake(spare="Spare"):
    decks = {"akari": ["Lantern"], "hotaru": ["Glow", spare], "mist": ["Maze"]}
    sheets = [
        {"type": "add_duelist", "id": key, "npc": key == "mist", "stats": STATS}
        | {"cards": list(map(sharp, names))}
        for key, names in decks.items()
    ]
    return {"name": "Lake", "rules": "gensou-engi", "actions": [*sheets, {"type": "start_scene"}]}


def move(client, kind, actor=None, expect=201, headers=None, version=None, **fields):
    body = {"type": kind, **({"actor": actor} if actor else {}), **fields}
    query = {"version": version} if version else {}
    return client.post(MOVES, body, expect, headers=headers, **query)


def at_akaris_turn(server, war=None):
    """With the GM's dice for turn order, so that twins are alike."""
    gm = server.create(war or lake())
    start = [{"type": "start_duel", "sides": [{"duelists": ["akari"]}, {"duelists": ["hotaru"]}]}]
    for key, roll in (("akari", [6, 6]), ("hotaru", [1, 1])):
        start.append({"type": "declare_cards", "actor": key, "count": 1})
        start.append({"type": "roll_order", "actor": key, "roll": roll})
    start += [{"type": "take_turn", "actor": "akari"}, {"type": "publish"}]
    gm.post("/actions/batch", {"actions": [{"type": "set_duel_terms", "damage": 10}, *start]})
    return gm, gm.seat("akari"), gm.seat("hotaru")


def test_two_players_play_a_whole_duel_against_each_other_and_an_npc(server):
    gm = server.create(lake())
    clients = {"akari": gm.seat("akari"), "hotaru": gm.seat("hotaru"), "mist": gm}
    move(clients["akari"], "add_card", "akari", card=sharp("Dawn"))
    move(gm, "set_duel_terms", damage=30, as_rolled=["mist"], publish_moves=True)
    view = move(gm, "start_duel", sides=[{"duelists": [key]} for key in clients])
    by_gm = Counter(["set_duel_terms", "start_duel"])
    while view["stage"]:
        assert not view["awaits_gm"]
        who = view["awaited"][0]
        view = clients[who].get("/play")
        option = next(each for each in view["options"] if each.get("actor") == who)
        choice = {
            "declare_cards": {"count": option.get("most")},
            "activate_card": {"card": option.get("cards", [""])[0]}
            | {"last_barrier": option.get("last_barrier", False)},
            "attack": {"targets": option.get("targets")},
            "settle": {"boost": option.get("most")},
        }.get(option["type"], {})
        view = move(clients[who], option["type"], who, version=view["version"], **choice)
        by_gm.update([option["type"]] * (who == "mist"))
    events = gm.events()
    entries = [(event["by"], event["action"]) for event in events[5:]]
    turns = sum(
        action["type"] == "take_turn" and action["actor"] == "mist" for _, action in entries
    )
    # The GM opens the duel and plays the NPC: its declaration, its roll, its card and its attacks.
    attacks, card = by_gm.pop("attack", 0), by_gm.pop("activate_card", 0)
    assert by_gm == Counter(["set_duel_terms", "start_duel", "declare_cards", "roll_order"])
    assert attacks == turns <= 2 and card <= 1
    assert {by for by, action in entries if action["type"] == "settle_check"} >= {"akari", "hotaru"}
    assert {by for by, action in entries if action["type"] == "roll_check" and "reroll" in action}
    # The GM published nothing, and the players' own feeds have the result.
    for key in ("akari", "hotaru"):
        told = [notice["code"] for event in clients[key].events() for notice in event["notices"]]
        assert told[-1] == "duel_won"
    assert gm.state()["conflicts"] == []


def test_who_may_make_which_move(server, gm):
    keeper, akari, _ = at_akaris_turn(server)
    relay = keeper.using(keeper.post("/tokens", {"name": "bot", "players": ["akari"]})["token"])
    before = keeper.state()
    assert move(akari, "pass", "hotaru", 403)["code"] == "not_your_character"
    assert move(akari, "set_duel_terms", expect=403, damage=999)["code"] == "not_gm"
    assert move(akari, "take_turn", "akari", 400)["code"] == "unknown_choice"
    assert (
        move(akari, "attack", "akari", 400, targets=["hotaru"], roll=[6, 6])["pointer"] == "/roll"
    )
    assert move(relay, "pass", "akari", 403)["code"] == "not_player"
    assert keeper.state() == before
    assert gm.get("/play", 422)["code"] == gm.get("/play/stream", 422)["code"] == "no_live_play"
    assert move(keeper, "pass", "akari")["awaited"] == ["hotaru"]


def test_a_move_is_made_once_however_it_is_repeated(server):
    gm, akari, hotaru = at_akaris_turn(server)
    version, key = akari.get("/play")["version"], {"Idempotency-Key": "first"}
    attack = {"type": "attack", "actor": "akari", "targets": ["hotaru"]}
    with ThreadPoolExecutor(4) as pool:
        sent = pool.map(lambda _: akari.post(MOVES, attack, headers=key, version=version), range(4))
        first, *others = sent
        assert others == [first] * 3
        rerolls = pool.map(akari.send, ["POST"] * 4, [MOVES] * 4, [REROLL] * 4)
        assert sorted(response.status_code for response in rerolls) == [201, 422, 422, 422]
    assert [event["action"]["type"] for event in gm.events()].count("roll_check") == 2
    move(akari, "settle", "akari")
    move(hotaru, "settle", "hotaru")
    move(hotaru, "pass", "hotaru")
    assert akari.post(MOVES, attack, 412, version=version)["code"] == "play_went_on"


def test_an_open_attack_survives_a_restart(tmp_path):
    with Server(tmp_path / "grail.db") as server:
        gm, akari, hotaru = at_akaris_turn(server)
        gm.act("disclose", to=["hotaru"], text="Not yet")
        move(akari, "activate_card", "akari", card="Lantern")
        move(akari, "attack", "akari", targets=["hotaru"])
        move(akari, "settle", "akari", boost=2)
        before = hotaru.get("/play")
        server.restart()
        assert hotaru.get("/play") == before and before["awaited"] == ["hotaru"]
        assert move(hotaru, "settle", "hotaru")["characters"]["hotaru"]["hp"] == 30 - 10


def test_a_stream_shows_each_move_at_once_and_nothing_of_what_is_hidden(server):
    gm, akari, hotaru = at_akaris_turn(server)
    with hotaru.stream("/play/stream") as frames:
        views = filter(None, frames)
        assert next(views)["awaited"] == ["akari"]
        gm.act("adjust", character="hotaru", account="tokens", amount=9, reason="Later")
        move(akari, "pass", "akari")
        assert next(views) == hotaru.get("/play") | {"cursor": None}
        assert hotaru.get("/play")["characters"]["hotaru"]["tokens"] == 5


def test_twin_duels_give_a_player_and_a_relay_the_same_answers(server):
    seen = []
    for second in (False, True):
        gm, akari, hotaru = at_akaris_turn(server, lake("Other" if second else "Spare"))
        relay = gm.using(gm.post("/tokens", {"name": "bot", "players": ["akari"]})["token"])
        move(gm, "set_duel_terms", damage_by={"hotaru": 7 + second})
        if second:
            gm.act("adjust", character="hotaru", account="tokens", amount=-5, reason="r")
            gm.act("publish")
            gm.act("adjust", character="akari", account="tokens", amount=-5, reason="r")
            gm.act("add_duelist", id="boss", npc=True, stats=STATS)
            move(gm, "strengthen_card", "mist", card=sharp("Maze") | {"hit": 21})
        else:
            gm.act("publish")
        # As moves, but with dice that are the same in both.
        gm.act("open_attack", actor="akari", targets=["hotaru"], declaration="move")
        gm.act("roll_check", actor="akari", roll=[2, 3], declaration="move")
        tried = [
            {"type": "settle", "actor": "akari", "boost": 6},
            {"type": "settle", "actor": "akari", "spirit_strike": True},
            {"type": "attack", "actor": "akari", "targets": ["boss"]},
            {"type": "add_card", "actor": "akari", "card": sharp("Other")},
            {"type": "settle", "actor": "hotaru", "boost": 5},
            {"type": "settle", "actor": "boss"},
        ]
        found = [c.send("POST", MOVES, body).text for c in (akari, relay) for body in tried]
        move(gm, "set_duel_terms")
        gm.act("settle_check", actor="akari", boost=5, declaration="move")
        gm.act("roll_check", actor="hotaru", roll=[6, 6], declaration="move")
        found.append(move(akari, "settle", "akari", 409)["code"])
        move(hotaru, "settle", "hotaru")
        found += [c.send("GET", p).text for c in (akari, relay) for p in ("/play", "/events")]
        assert gm.get("/play", as_="akari") == akari.get("/play")
        seen.append([OPAQUE.sub("…", text) for text in found])
    assert seen[0] == seen[1] and '"stage":"damage"' in seen[0][-2]


def test_a_deck_is_handed_in_while_no_session_is_running(server):
    gm = server.create(lake() | {"actions": [*lake()["actions"][:-1], {"type": "publish"}]})
    akari = gm.seat("akari")
    move(akari, "add_card", "akari", card=sharp("Dawn"))
    for kind, fields in (("start_scene", {}), ("end_session", {"success": True}), ("publish", {})):
        gm.act(kind, **fields)
    move(akari, "raise_stat", "akari", stat="evade", points=3)
    gm.act("publish")
    sheet = akari.get("/characters/akari")
    assert (sheet["cards"][1]["name"], sheet["stats"]["evade"]) == ("Dawn", 3 + 3)
    # Nor does an order give its player the GM's leave.
    rebuild = {"type": "rebuild_card", "actor": "akari", "replaces": "Dawn", "card": sharp("Dusk")}
    order = {"actions": [rebuild | {"leave": True}]}
    assert akari.put("/scenes/1/declarations/akari", order, 422)["code"] == "needs_leave"
