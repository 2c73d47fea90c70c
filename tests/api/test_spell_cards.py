import json

import pytest
import yaml

from tests.support.server import ROOT, grail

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
