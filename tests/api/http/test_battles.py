"""Sheets and played battles, through a real server."""

import json

import pytest

from tests.support.driver import cast, phantasm, servant, side, stats
from tests.support.server import Client, Server

MELEE = {"arms": {"main": "melee"}}
CRIMSON = MELEE | {
    "skills": {"monstrous_strength": "E"},
    "phantasms": [phantasm("fang", "passive_attack", "E")],
}
WAR = {
    "name": "Battles",
    "rules": "grail-cards",
    "actions": [*cast(azure=MELEE, crimson=CRIMSON), {"type": "start_scene", "phase": "night"}],
}
OPENING = {"region": "bridge", "sides": [side("azure / seoyeon"), side("crimson / minjun")]}
SMASH = 3 + 2
FANGED = (3 + 1) + 2 + 1  # strength a rank up, Monstrous Strength, the passive Phantasm


@pytest.fixture
def gm(server):
    return server.create(WAR)


@pytest.fixture
def battle(gm):
    return open_battle(gm)


def open_battle(gm):
    return f"/battles/{gm.post('/battles', OPENING)['id']}"


def hand(*cards):
    return {"plays": [{"card": card} for card in cards]}


def turn(**cards):
    return {"plays": [{"actor": actor, "card": card} for actor, card in cards.items()]}


def rules_shown(log):
    return {s.get("rule") for t in log["log"] for hit in t["hits"] for s in hit["steps"]}


def test_anyone_may_check_a_sheet(server):
    def check(**fields):
        return server.http.post("/v1/sheets/check", json=servant("azure", **fields))

    good = check(phantasms=[phantasm("sword", rank="B", mana_damage=16)]).json()
    assert (good["ok"], good["costs"]) == (True, {"sword": 4 + 4})
    bad = check(stats=stats(luck="a"), skills={"룬 마술": "C"}).json()
    assert [fault["pointer"] for fault in bad["faults"]] == ["/stats", "/skills/rune_magic"]
    unpriced = check(stats=stats(luck="B-"))
    assert unpriced.is_client_error and "from E to A" in unpriced.text


def test_a_sheet_is_checked_under_the_campaigns_rules(server):
    rules = {"extends": "grail-cards", "servants": {"stat_points": 17}}
    player = server.create(WAR | {"rules": rules}).seat("seoyeon")
    assert player.post("/sheets/check", servant("new", stats=stats(luck="A")), 200)["ok"]


def test_only_the_gm_runs_a_battle(gm, battle):
    player = gm.seat("seoyeon", "azure")
    player.post("/battles", OPENING, 403)
    player.post(battle + "/turns", {}, 403)
    player.post(battle + "/end", {}, 403)
    player.delete(battle, 403)
    player.put(battle + "/cards/crimson", hand("normal"), 403)
    player.get(battle + "/options/crimson", 403)


def test_nobody_is_in_two_battles(gm, battle):
    gm.post("/battles", OPENING, 409)
    gm.delete(battle)
    gm.post("/battles", OPENING)


def test_sealed_cards_are_unseen_and_played_in_order(gm, battle):
    one, other = gm.seat("seoyeon", "azure"), gm.seat("minjun", "crimson")
    before = other.get(battle), other.events(), other.get(battle + "/options/crimson")
    one.put(battle + "/cards/azure", hand("smash", "counter"))
    assert (other.get(battle), other.events(), other.get(battle + "/options/crimson")) == before
    assert [play["card"] for play in one.get(battle)["hands"]["azure"]] == ["smash", "counter"]
    other.put(battle + "/cards/crimson", hand("normal"))
    assert gm.post(battle + "/turns", {})["fighters"]["crimson"]["hp"] == 80 - SMASH
    assert "counter" not in json.dumps([m for t in other.get(battle)["log"] for m in t["moves"]])
    assert other.get(battle)["hands"] == {}
    log = gm.post(battle + "/turns", turn(crimson="smash"))
    assert (log["fighters"]["crimson"]["hp"], log["hands"]) == (80 - 2 * SMASH, {})
    one.put(battle + "/cards/azure", hand("normal") | {"turn": 2}, 409)


def test_a_used_up_card_is_no_option_and_is_refused_without_a_trace(gm, battle):
    player = gm.seat("seoyeon", "azure")

    def left():
        return {c["card"]: c["left"] for c in player.get(battle + "/options/azure")["cards"]}

    assert left()["smash"] == 2  # half of C, rounded up
    assert "force_attack" in player.get(battle + "/options/seoyeon")["spells"]
    for _ in range(2):
        gm.post(battle + "/turns", turn(azure="smash", crimson="normal"))
    assert "smash" not in left()
    before = gm.get(battle)
    assert "card_used_up" in str(player.put(battle + "/cards/azure", hand("smash"), 422))
    assert "card_used_up" in str(
        gm.post(battle + "/turns", turn(crimson="normal", azure="smash"), 422)
    )
    far = {"plays": [{"card": "normal", "target": "minjun"}]}
    assert "out_of_reach" in str(player.put(battle + "/cards/azure", far, 422))
    assert gm.get(battle) == before


def test_the_last_turn_is_taken_back_once(gm, battle):
    gm.put(battle + "/cards/azure", hand("smash", "counter"))
    first = gm.post(battle + "/turns", turn(crimson="normal"))
    gm.post(battle + "/turns", turn(crimson="normal"))
    gm.delete(battle + "/turns/1", 409)
    gm.delete(battle + "/turns/2")
    gm.delete(battle + "/turns/2", 409)
    assert gm.get(battle) == first


def test_a_battle_survives_a_restart(database):
    with Server(database) as server:
        battle = open_battle(gm := server.create(WAR))
        gm.put(battle + "/cards/azure", hand("smash", "smash"))
        before = gm.post(battle + "/turns", turn(crimson="normal"))
        server.restart()
        assert gm.get(battle) == before
        after = gm.post(battle + "/turns", turn(crimson="normal"))
        assert after["fighters"]["crimson"]["hp"] == 80 - 2 * SMASH


def test_the_end_posts_one_action_whose_evidence_shows_the_arithmetic(server, gm, battle):
    gm.post(battle + "/turns", turn(azure="normal", crimson="normal"))
    played = gm.post(battle + "/turns", turn(azure="smash", crimson="normal"))
    seq = gm.post(battle + "/end", {"winner": "azure"})["seq"]
    gm.post(battle + "/end", {}, 409)
    assert len([e for e in gm.events() if e.get("action", {}).get("type") == "battle"]) == 1
    now = gm.state()["characters"]
    assert (now["azure"]["hp"], now["crimson"]["hp"]) == (80 - FANGED, 80 - SMASH)
    assert now["azure"]["mana"] == 80 - 2 * 2
    archive = gm.send("GET", "/archive").content
    founded = server.operator.post("/imports", content=archive)
    copy = Client(server, founded["gm_token"], f"/v1/campaigns/{founded['id']}")
    for client in (gm, copy):
        log = client.get(f"/events/{seq}/battle")["log"]
        assert log == played["log"]
        assert log[0]["hits"][0]["steps"][-1]["value"] == FANGED
    gm.get("/events/1/battle", 404)
    gm.get("/events/9999/battle", 404)


def test_the_log_hides_what_a_viewer_has_not_learnt(gm, battle):
    player, owner = gm.seat("seoyeon", "azure"), gm.seat("minjun", "crimson")
    gm.post(battle + "/turns", turn(azure="normal", crimson="normal"))
    secrets = {"skills.monstrous_strength", "builds.passive_attack"}
    assert secrets <= rules_shown(owner.get(battle))
    seen = player.get(battle)
    assert seen["fighters"]["azure"]["hp"] == 80 - FANGED
    assert "hp" not in seen["fighters"]["crimson"]
    assert not any(word in json.dumps(seen).lower() for word in ("monstrous", "fang", "passive"))
    intel = {"character": "azure", "account": "intel", "subject": "crimson", "track": "combat"}
    gm.act("adjust", amount=4, reason="a test", **intel)
    gm.act("start_scene", phase="day")
    assert secrets & rules_shown(player.get(battle)) == {"skills.monstrous_strength"}


def test_a_passive_phantasm_shows_once_it_is_learnt(gm):
    player = gm.seat("seoyeon", "azure")
    for known in (False, True):  # its second use on the same opponent tells its title
        gm.post((battle := open_battle(gm)) + "/turns", turn(azure="normal", crimson="normal"))
        gm.post(battle + "/end", {})
        gm.act("start_scene", phase="night")
        assert ("builds.passive_attack" in rules_shown(player.get(battle))) is known


def test_to_a_bystander_a_battle_does_not_exist(gm, battle):
    bystander = gm.seat("elise", "violet")
    assert bystander.get("/battles") == {"battles": []}
    assert bystander.get(battle, 404)["code"] == bystander.get("/battles/none", 404)["code"]
    bystander.get(battle + "/options/violet", 404)
    bystander.put(battle + "/cards/violet", hand("normal"), 404)


def test_nobody_is_retired_or_revised_in_the_middle_of_a_battle(gm, battle):
    revision = {"character": "azure", "patch": {"max_hp": 9}, "reason": "r"}
    assert gm.act("revise_sheet", 409, **revision)["code"] == "still_fighting"
    assert gm.act("retire", 409, character="seoyeon", reason="r")["code"] == "still_fighting"
    gm.post(f"{battle}/end", {})
    gm.act("retire", character="seoyeon", reason="r")


def test_a_guard_is_not_taken_for_a_servant_that_is_unhurt(gm, battle):
    guard = {"plays": [{"spells": ["guard"]}]}
    assert gm.put(f"{battle}/cards/seoyeon", guard, 422)["code"] == "unhurt"
    gm.post(f"{battle}/turns", turn(crimson="normal"))
    gm.put(f"{battle}/cards/seoyeon", guard)


def test_who_flees_is_not_told_how_many_turns_followed(gm):
    sides = [side("azure"), side("crimson"), side("violet")]
    battle = gm.post("/battles", {"region": "bridge", "sides": sides, "auto_play": True})["id"]
    for one, other in (("crimson", "violet"), ("violet", "crimson")):
        gm.put(
            f"/battles/{battle}/cards/{one}", {"plays": [{"card": "normal", "target": other}] * 4}
        )
    fled = gm.seat("azure").put(f"/battles/{battle}/cards/azure", {"plays": [{"flee": True}]})
    assert (fled["turns_played"], gm.get(f"/battles/{battle}")["turns"]) == (1, 4)


def test_the_preview_says_that_a_master_may_still_retreat(gm):
    gm.act("adjust", character="azure", account="hp", amount=-79, reason="r")
    sides = [side("azure"), side("crimson")]
    battle = "/battles/" + gm.post("/battles", {"region": "bridge", "sides": sides})["id"]
    gm.post(f"{battle}/turns", turn(crimson="normal"))
    [warning] = gm.post(f"{battle}/end", {}, 200, dry_run="true")["warnings"]
    assert warning.startswith("seoyeon may still pull")
