import pytest

from tests.support.driver import cast

NIGHT = {"type": "start_scene", "phase": "night", "ref": "first"}
PATH = "/scenes/1/declarations"


@pytest.fixture
def gm(server):
    return server.create({"name": "w", "rules": "grail-cards", "actions": [*cast(), NIGHT]})


def order(actor, type_, **fields):
    return {"text": f"{actor}'s orders", "actions": [{"type": type_, "actor": actor, **fields}]}


def test_orders_are_sealed_revised_and_closed(gm):
    player, partner, rival = gm.seat("seoyeon"), gm.seat("azure"), gm.seat("minjun")
    for text in ("First", "Second", "Second"):
        player.put(f"{PATH}/seoyeon", {"text": text})
    [declared] = partner.get(PATH)["declarations"]
    assert [revision["text"] for revision in declared["revisions"]] == ["First", "Second"]
    assert rival.get(PATH)["declarations"] == []
    partner.put(f"{PATH}/seoyeon", {"text": "Mine"}, 403)
    gm.put(f"{PATH}/elise", {"text": "Sent by mail"})
    player.delete(f"{PATH}/seoyeon")
    assert gm.post("/scenes/1/close", None, 200)["missing"] == [
        "seoyeon",
        "azure",
        "minjun",
        "crimson",
        "violet",
    ]
    assert player.put(f"{PATH}/seoyeon", {"text": "Late"}, 409)["code"] == "scene_closed"
    assert gm.state()["seq"] == 14  # orders use no seq


def test_a_late_retry_never_lands_in_the_next_scene_and_a_deadline_holds(gm):
    player = gm.seat("seoyeon")
    gm.act("start_scene", phase="day", deadline="2020-01-01T21:00+09:00")
    player.put(f"{PATH}/seoyeon", {"text": "Late"}, 409)
    player.put("/scenes/2/declarations/seoyeon", {"text": "Late"}, 409)
    player.put("/scenes/3/declarations/seoyeon", {"text": "Early"}, 404)
    gm.put("/scenes/2/declarations/seoyeon", {"text": "It reached me in time"})


def test_a_declaration_stays_with_its_scene_when_that_is_renumbered(gm):
    gm.put(f"{PATH}/seoyeon", {"text": "Mine"})
    gm.act("insert", after=13, action={"type": "start_scene", "phase": "day"}, reason="r")
    assert gm.get(PATH)["declarations"] == []
    assert gm.get("/scenes/2/declarations")["declarations"][0]["text"] == "Mine"


def test_orders_are_checked_only_against_what_the_player_knows(gm):
    player, path = gm.seat("seoyeon", "azure"), f"{PATH}/azure"
    gm.act("adjust", character="azure", account="merit", amount=2, reason="Not published")
    assert player.put(path, order("azure", "spend_merit", use="plus"), 422)["params"]["has"] == 0
    gm.act("daily_life", actor="minjun", activity="outing")
    gm.act(
        "adjust",
        character="crimson",
        account="intel",
        subject="azure",
        track="combat",
        amount=4,
        reason="r",
    )
    gm.act("guess_name", actor="crimson", subject="azure", guess="Roland")
    gm.act("publish")
    player.put(path, order("azure", "reveal_name", to="crimson"))  # though Crimson knows it
    declared = player.put(
        path, order("azure", "scout", region="bridge", found=["minjun"], waive=["x"])
    )
    assert declared["actions"] == [{"type": "scout", "actor": "azure", "region": "bridge"}]
    assert [warning["params"]["field"] for warning in declared["warnings"]] == ["waive", "found"]
    assert player.put(path, order("crimson", "rest"), 422)["code"] == "not_own_order"
    assert player.put(path, {"actions": [{"type": "publish"}]}, 422)["code"] == "not_declarable"


def test_a_relay_declares_for_its_players_and_learns_nothing(gm):
    gm.seat("seoyeon")
    relay = gm.using(
        gm.post("/tokens", {"name": "bot", "role": "relay", "players": ["seoyeon"]})["token"]
    )
    assert (
        relay.put(f"{PATH}/seoyeon", order("seoyeon", "buy_item", item="box_tape"))["warnings"]
        == []
    )
    relay.put(f"{PATH}/minjun", {"text": "x"}, 403)
    assert relay.get(PATH)["declarations"] == []
    assert gm.get(PATH)["declarations"][0]["by"] == "bot"


@pytest.mark.parametrize("recorded", [True, False])
def test_override_rewrites_the_servants_orders(gm, recorded):
    master, servant = gm.seat("seoyeon"), gm.seat("azure")
    servant.put(f"{PATH}/azure", order("azure", "rest"))
    rewritten = order("azure", "scout", region="bridge")
    master.put(f"{PATH}/azure", rewritten, 403)
    if recorded:
        gm.act("command_spell", actor="seoyeon", kind="override")
    else:
        master.put(f"{PATH}/seoyeon", order("seoyeon", "command_spell", kind="override"))
    master.put(f"{PATH}/azure", rewritten)
    assert servant.put(f"{PATH}/azure", {"text": "No"}, 409)["code"] == "overridden"
    drafted = [action["type"] for action in gm.get("/scenes/1/draft")["actions"]]
    assert drafted == (["scout"] if recorded else ["command_spell", "scout"])


def test_the_draft_says_who_finds_whom_and_is_posted_as_a_batch(gm):
    gm.act("adjust", character="elise", account="merit", amount=2, reason="r")
    for actor, declared in {
        "seoyeon": order("seoyeon", "scout", region="bridge"),
        "azure": order("azure", "scout", region="market"),
        "minjun": order("minjun", "scout", region="bridge", method="search"),
        "crimson": order("crimson", "daily_life", activity="outing", region="bridge"),
        "elise": order("elise", "buy_item", item="box_tape"),
        "violet": {"text": "I wait."},
    }.items():
        gm.put(f"{PATH}/{actor}", declared)
    gm.act("adjust", character="elise", account="merit", amount=-2, reason="r")
    gm.post("/scenes/1/close", None, 200)
    draft = gm.get("/scenes/1/draft")
    found = {a["actor"]: a.get("found", []) for a in draft["actions"] if a["type"] == "scout"}
    assert found == {"seoyeon": ["minjun"], "azure": [], "minjun": ["seoyeon"]}
    assert [a["sensed"] for a in draft["actions"] if "sensed" in a] == [
        [{"character": "minjun", "region": "bridge"}]
    ]
    assert (draft["away"], draft["encounters"]) == (
        ["crimson"],
        [{"region": "bridge", "characters": ["seoyeon", "minjun"]}],
    )
    assert [refused["errors"][0]["code"] for refused in draft["refused"]] == ["not_enough"]
    assert [declared["character"] for declared in draft["prose_only"]] == ["violet"]
    cited = {declared["id"] for declared in gm.get(PATH)["declarations"]}
    assert {action["declaration"] for action in draft["actions"]} < cited
    gm.post("/actions/batch", {"actions": draft["actions"]})
    assert gm.get("/scenes/1/draft")["actions"] == []


def test_an_override_that_cannot_be_cast_rewrites_nothing(gm):
    master = gm.seat("seoyeon")
    gm.put(f"{PATH}/azure", order("azure", "rest"))
    gm.act("adjust", character="seoyeon", account="command_spells", amount=-2, reason="r")
    spells = [
        {"type": "command_spell", "actor": "seoyeon", "kind": k} for k in ("guard", "override")
    ]
    master.put(f"{PATH}/seoyeon", {"actions": spells})
    master.put(f"{PATH}/azure", order("azure", "feed", region="bridge", victims=9))
    assert [a["type"] for a in gm.get("/scenes/1/draft")["actions"]] == ["command_spell", "rest"]
    master.delete(f"{PATH}/seoyeon")
    gm.act("start_scene", phase="day")
    assert [declared["overridden_by"] for declared in gm.get(PATH)["declarations"]] == [None]


def test_a_companion_must_agree_and_a_half_posted_declaration_keeps_its_rest(gm):
    outing = {"type": "daily_life", "activity": "outing"}
    guess = {"type": "guess_keyword", "actor": "violet", "subject": "azure", "guess": "x"}
    gm.put(
        f"{PATH}/seoyeon", {"actions": [outing | {"actor": "seoyeon", "companions": ["violet"]}]}
    )
    gm.put(f"{PATH}/violet", {"actions": [{"type": "rest", "actor": "violet"}, guess]})
    for one, other in (("minjun", "elise"), ("elise", "minjun")):
        gm.put(f"{PATH}/{one}", {"actions": [outing | {"actor": one, "companions": [other]}]})
    draft = gm.get("/scenes/1/draft")
    assert [action["actor"] for action in draft["actions"]] == ["minjun", "violet", "violet"]
    assert [refused["errors"][0]["code"] for refused in draft["refused"]] == ["unwilling"]
    gm.post("/actions", draft["actions"][1])
    assert [a["type"] for a in gm.get("/scenes/1/draft")["actions"]] == [
        "daily_life",
        "guess_keyword",
    ]
