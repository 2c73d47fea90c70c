"""A token that acts for players, and what a bot needs to put menus and texts together."""

from itertools import islice

import pytest

from tests.support.driver import master, servant, side
from tests.support.ordering import adjust, finish, order, scout, spell, war

SCOUTING = scout("bridge", actor="seoyeon")


@pytest.fixture
def gm(server):
    melee = {"arms": {"main": "melee"}}
    return server.create(war(adjust("seoyeon", "merit", 5), azure=melee, crimson=melee))


def bot_of(gm, **whose):
    return gm.using(gm.post("/tokens", {"name": "Owl", "role": "bot", **whose})["token"])


def ends(frames):
    """Before the heartbeat after the first."""
    beats = (frame for frame in frames if frame is None)
    return len(list(islice(beats, 2))) < 2


def me(client, **params):
    return client.server.operator.using(client.token).get("/me", **params)


def test_a_bot_acts_as_the_player_that_it_names(gm):
    gm.seat("seoyeon", name="Ann"), gm.seat("minjun", name="Ben")
    bot, path = bot_of(gm, players=["Ann"]), "/scenes/1/declarations/"
    bot.put(path + "seoyeon", {"text": "x"}, as_="Ann")
    assert gm.get(path[:-1])["declarations"][0]["by"] == "Ann (Owl)"
    assert bot.put(path + "seoyeon", {"text": "x"}, 403)["code"] == "not_your_character"
    assert bot.put(path + "minjun", {"text": "x"}, 403, as_="Ann")["code"] == "not_your_character"
    assert bot.get("/state", 403, as_="Ben") == bot.get("/state", 403, as_="Nobody")
    assert bot.get("/state", 403, as_="Ben")["code"] == "not_your_player"
    assert bot.state() == gm.state(as_="public")
    bot.get("/players", 403, as_="Ann")
    own = me(bot, as_="Ann")
    assert (own["role"], own["name"], own["via"], own["characters"]) == (
        "player",
        "Ann",
        "Owl",
        ["seoyeon"],
    )


def test_all_players_means_later_ones_too_until_the_token_is_revoked(gm):
    bot = bot_of(gm, all_players=True)
    ann = gm.seat("seoyeon", name="Ann")
    assert bot.state(as_=ann.player) == ann.state()
    with bot.stream(**{"as": "Ann"}) as frames:
        next(frames)
        gm.delete("/tokens/" + me(bot)["id"])
        assert ends(frames)
    bot.get("/state", 401, as_="Ann")


def test_a_token_says_whose_bot_it_is(gm):
    gm.seat("seoyeon", name="Ann")
    for wanted, code in (
        ({"role": "bot"}, "players_for_bot"),
        ({"role": "bot", "players": ["Ann"], "all_players": True}, "players_for_bot"),
        ({"all_players": True}, "all_players_for_bot"),
    ):
        assert gm.post("/tokens", {"name": "Owl", **wanted}, 422)["code"] == code


def test_a_relay_lists_its_players_and_gains_nothing(gm):
    ann = gm.post("/players", {"name": "Ann", "characters": ["seoyeon"], "external_id": "chat:1"})
    gm.seat("minjun")
    relay = gm.using(gm.post("/tokens", {"name": "Pigeon", "players": ["Ann"]})["token"])
    del ann["token"]
    assert me(relay)["players"] == [ann] and ann["external_id"] == "chat:1"
    relay.get("/state", 403, as_="Ann")
    relay.post("/offers/seoyeon", {}, 403)
    assert relay.get("/briefing")["team"] == relay.get("/scenes/current")["writable"] == []


def test_an_outside_account_is_one_players_and_goes_with_the_seat(gm):
    ann, ben = gm.seat("seoyeon"), gm.seat("minjun")
    path, account = f"/players/{ann.player}", {"external_id": "chat:1"}
    gm.patch(path, account)
    assert gm.patch(path, {"name": "Ann"})["external_id"] == me(ann)["external_id"] == "chat:1"
    assert gm.patch(f"/players/{ben.player}", account, 422)["code"] == "external_id_taken"
    ann.put("/memos/draft", {"value": {"text": "mine"}}, 204)
    assert "external_id" not in gm.patch(path, {"external_id": ""})
    assert ann.get("/memos") == {"memos": {}}
    gm.patch(path, account)
    assert "external_id" not in gm.post(f"{path}/token")


def test_memos_are_their_owners(gm):
    ann, ben, bot = gm.seat("seoyeon"), gm.seat("minjun"), bot_of(gm, all_players=True)
    for n, client in enumerate((gm, ann, bot)):
        client.put("/memos/place", {"value": {"n": n}}, 204)
    held = [client.get("/memos")["memos"] for client in (gm, ann, bot, ben)]
    assert held == [{"place": {"n": 0}}, {"place": {"n": 1}}, {"place": {"n": 2}}, {}]
    bot.delete("/memos/place", as_="seoyeon")
    assert ann.get("/memos")["memos"] == {}
    ann.put("/memos/long", {"value": {"text": "x" * 2**16}}, 413)
    for n in range(100):
        ben.put(f"/memos/{n}", {"value": {}}, 204)
    assert ben.put("/memos/more", {"value": {}}, 422)["code"] == "too_many"


def test_the_current_scene_says_what_it_wants_of_the_caller(server, gm):
    ann = gm.seat("seoyeon", "azure")
    order(ann, "azure", text="x")
    assert ann.get("/scenes/current") == {
        "scene": 1,
        "open": True,
        "deadline": None,
        "title": "Scene 1 · Day 1, night",
        "ended": False,
        "missing": ["seoyeon"],
        "writable": ["seoyeon", "azure"],
    }
    assert len(gm.get("/scenes/current")["missing"]) == 5
    finish(gm)
    assert (ann.get("/scenes/1")["closed_by"], ann.get("/scenes/1")["writable"]) == ("gm", [])
    ann.get("/scenes/3", 404)
    unbegun = server.create({"name": "w", "rules": "grail-cards"}).get("/scenes/current")
    assert (unbegun["scene"], unbegun["open"]) == (0, False)


def test_offers_count_what_is_chosen_and_record_nothing(gm):
    ann, before = gm.seat("seoyeon"), gm.events(table="true")

    def offers(*actions, expect=200):
        return ann.post("/offers/seoyeon", {"actions": actions}, expect)

    [ball] = [each for each in offers()["offers"] if each["order"].get("item") == "crystal_ball"]
    assert (ball["price"], ball["main"]) == ("merit −5", False)
    then = offers(ball["order"], ball["order"], SCOUTING)
    assert [(c["main"], len(c["warnings"])) for c in then["chosen"]] == [
        (False, 0),
        (False, 1),
        (True, 0),
    ]
    kinds = [each["order"]["type"] for each in then["offers"]]
    assert "buy_item" not in kinds and "rest" in kinds
    assert offers({"type": "scout"}, expect=400)["pointer"].startswith("/actions/0")
    assert offers(SCOUTING | {"actor": "minjun"}, expect=422)["code"] == "not_own_order"
    ann.post("/offers/azure", {}, 403)
    assert gm.events(table="true") == before


def test_a_number_is_explained_in_words(gm):
    ann = gm.seat("seoyeon")
    briefing = ann.get("/briefing", lang="ko")
    assert {
        "character": "seoyeon",
        "account": "merit",
        "subject": None,
        "label": "seoyeon · 공적점",
    } in briefing["numbers"]
    assert "Roland" in briefing["dossiers"][1]["parts"][0] and "Jumong" not in str(briefing)
    assert "merit +5 → 5" in ann.get("/characters/seoyeon/accounts/merit/text")["parts"][0]
    path = "/characters/minjun/accounts/merit"
    assert ann.send("GET", path + "/text").json() == ann.send("GET", path).json()


def test_plain_wording_names_no_field(gm):
    wrong = {"deadline": 5}
    assert "`deadline`" in gm.put("/scenes/1/deadline", wrong, 400)["detail"]
    assert "`" not in gm.put("/scenes/1/deadline", wrong, 400, wording="plain")["detail"]


def test_each_choice_in_a_battle_is_a_play_that_passes(gm):
    ann, sides = gm.seat("azure"), [side("azure"), side("crimson")]
    path = "/battles/" + gm.post("/battles", {"region": "bridge", "sides": sides})["id"]
    [fighter] = ann.get(f"{path}/choices")["fighters"]
    assert len(fighter["picks"]) > 5
    for pick in fighter["picks"]:
        play = pick["play"] | ({"target": "crimson"} if pick["targets"] else {})
        ann.put(f"{path}/cards/azure", {"plays": [play]})
        assert ann.get(f"{path}/choices")["fighters"][0]["handed_in"][0].startswith(pick["title"])
    for _ in range(2):
        gm.post(f"{path}/turns", {"plays": [{"actor": "crimson", "card": "normal"}]})
    [last] = ann.get(f"{path}/text", from_turn=2)["parts"]
    assert "Turn 2" in last and "Turn 1" not in last and ann.get(f"{path}/choices")["turn"] == 3


def test_a_new_link_ends_what_the_seats_last_holder_had(gm):
    ann, bot = gm.seat("seoyeon"), bot_of(gm, all_players=True)
    for value in (1, True):
        ann.put("/memos/draft", {"value": {"n": value}}, 204)
    gm.put("/memos/draft", {"value": {}}, 400, as_="seoyeon")
    assert ann.get("/memos")["memos"]["draft"]["n"] is True
    with bot.stream(**{"as": "seoyeon"}) as frames:
        next(frames)
        gm.post(f"/players/{ann.player}/token")
        assert ends(frames)
    assert bot.get("/memos", as_="seoyeon")["memos"] == {}


def test_what_is_not_published_shows_in_no_list(gm):
    gm.post("/actions/batch", {"actions": [master("solo"), servant("stray"), {"type": "publish"}]})
    solo = gm.seat("solo")
    order(solo, "solo", {"type": "rest"}, spell("override"))
    gm.act("form_contract", master="solo", servant="stray")
    assert solo.get("/scenes/current")["writable"] == ["solo"]
    solo.post("/offers/stray", {}, 403)
    gm.post("/actions", servant("hidden"))
    gm.seat("elise", "hidden")
    relay = gm.using(gm.post("/tokens", {"name": "Pigeon", "players": ["elise"]})["token"])
    assert me(relay)["players"][0]["characters"] == ["elise"]


def test_nothing_is_offered_for_a_servant_that_has_left(gm):
    ann = gm.seat("seoyeon")
    gm.act("command_spell", actor="seoyeon", kind="override")
    gm.act("publish")
    order(ann, "azure", text="Go")
    assert ann.post("/offers/azure", {}, 200)["offers"]
    gm.act("dissolve_contract", actor="seoyeon")
    gm.act("publish")
    ann.post("/offers/azure", {}, 403)
