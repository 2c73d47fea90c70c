"""The draft on the server, and the request that finishes a scene."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.driver import battle, blow, servant
from tests.support.ordering import (
    adjust,
    draft,
    edit,
    finish,
    line_of,
    message,
    order,
    scout,
    spell,
    war,
)
from tests.support.server import Server

REST = {"type": "rest"}
DUEL = {"region": "bridge", "sides": [{"front": ["azure"]}, {"front": ["crimson"]}]}


@pytest.fixture
def gm(server):
    return server.create(war())


def held(gm, character, account):
    return gm.state()["characters"][character][account]


def test_one_request_records_publishes_and_starts_the_next_scene(gm):
    player = gm.seat("seoyeon")
    gm.post("/actions", adjust("violet", "hp", -30))
    order(player, "seoyeon", scout("bridge"))
    order(gm, "crimson", scout("bridge"))
    done = finish(gm, public_note="Rain falls on the bridge.")
    assert done["next"] == {"scene": 2, "open": True, "deadline": None}
    assert player.state()["scene"] == {"number": 2, "day": 2, "phase": "day"}
    assert player.state()["characters"]["seoyeon"]["intel"] == {"crimson": {"encounter": 1}}
    assert held(gm, "violet", "hp") == 80 - 30 + 20  # it had no orders, and rested
    assert "Rain falls on the bridge." in done["report"]["public"][0]
    assert done["report"]["private"][0]["parts"] == [message(player)]


def test_a_battle_is_recorded_after_the_spell_that_prepares_it(gm):
    edit(gm, {"action": battle(blows=[blow("crimson", "azure", 38)])})
    order(gm, "seoyeon", spell("guard"))
    order(gm, "azure", scout("bridge"))
    finish(gm)
    assert held(gm, "azure", "hp") == 80 + 20 - 38


@pytest.mark.parametrize(
    "change",
    [
        lambda gm: gm.delete("/scenes/1/declarations/seoyeon"),
        lambda gm: order(gm, "seoyeon", scout("bridge"), stance="fight"),
        lambda gm: order(gm, "minjun", text="I wait."),
        lambda gm: edit(gm, {"action": battle()}),
        lambda gm: gm.act("rest", actor="minjun", region="bridge"),
    ],
)
def test_a_stale_version_records_nothing(gm, change):
    order(gm, "seoyeon", scout("bridge"))
    seen = {"version": draft(gm)["version"]}
    change(gm)
    seq = gm.state()["seq"]
    assert gm.post("/scenes/1/finish", seen, 409)["code"] == "stale_draft"
    assert edit(gm, expect=409, **seen)["code"] == "stale_draft"
    assert gm.state()["seq"] == seq and gm.get("/scenes/1/declarations")["open"]


def test_many_tabs_record_an_order_once(gm):
    order(gm, "seoyeon", spell("guard"))
    body = {"version": draft(gm)["version"]}
    with ThreadPoolExecutor(4) as tabs:
        sent = tabs.map(lambda _: gm.send("POST", "/scenes/1/finish", body), range(4))
        assert sorted(answer.status_code for answer in sent) == [201, 409, 409, 409]
    assert (held(gm, "seoyeon", "command_spells"), gm.state()["scene"]["number"]) == (2, 2)


def test_a_repeated_request_gets_the_first_answer(gm):
    order(gm, "seoyeon", spell("guard"))
    body, key = {"version": draft(gm)["version"]}, {"Idempotency-Key": "once"}
    assert gm.post("/scenes/1/finish", body, headers=key) == gm.post(
        "/scenes/1/finish", body, headers=key
    )


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize(
    ("revision", "left"),
    [
        ([spell("guard")], 2),
        ([spell("assault")], 2),  # the same order, changed too late
        ([spell("assault"), spell("guard")], 1),  # one more
    ],
)
def test_revising_a_recorded_order_does_not_record_it_again(gm, by_hand, revision, left):
    order(gm, "seoyeon", spell("guard"))
    if by_hand:
        gm.post("/actions/batch", {"actions": draft(gm)["actions"]})
    else:
        finish(gm, hold=True)
        gm.post("/scenes/1/reopen", None, 200)
    order(gm, "seoyeon", *revision, text="Revised")
    finish(gm)
    assert held(gm, "seoyeon", "command_spells") == left


def test_two_tabs_cannot_post_the_drafted_actions_by_hand_twice(gm):
    order(gm, "seoyeon", spell("guard"), spell("guard"))
    batch = {"actions": draft(gm)["actions"]}
    gm.post("/actions/batch", batch)
    assert gm.post("/actions", batch["actions"][0], 409)["code"] == "order_recorded"
    assert held(gm, "seoyeon", "command_spells") == 1


def test_edits_outlast_other_orders_and_a_restart(database):
    with Server(database) as server:
        gm = server.create(war())
        order(gm, "seoyeon", scout("bridge"))
        order(gm, "minjun", spell("guard"))
        drafted = draft(gm)
        edit(
            gm,
            {"line": line_of(drafted, "seoyeon")["id"], "patch": {"found": ["florist"]}},
            {"line": line_of(drafted, "minjun")["id"], "reject": "Not tonight."},
            {"action": battle()},
        )
        order(gm, "seoyeon", scout("bridge"), text="Only my words have changed.")
        order(gm, "elise", scout("bridge"))
        before = draft(gm)
        server.restart()
        drafted = draft(gm)
    assert drafted == before
    assert line_of(drafted, "seoyeon")["action"]["found"] == ["florist"]
    assert line_of(drafted, "elise")["action"]["found"] == ["seoyeon"]
    assert line_of(drafted, "minjun")["status"] == "rejected"
    assert line_of(drafted, None)["action"]["type"] == "battle"


def test_what_the_gm_did_not_decide_still_follows_the_orders(gm):
    order(gm, "seoyeon", scout("bridge"))
    line = line_of(draft(gm), "seoyeon")
    edit(gm, {"line": line["id"], "action": line["action"] | {"region": "harbor"}})
    order(gm, "minjun", scout("harbor"))
    assert line_of(draft(gm), "seoyeon")["action"]["found"] == ["minjun"]
    edit(gm, {"line": line["id"], "patch": {"found": []}})
    assert "found" not in line_of(draft(gm), "seoyeon")["action"]
    edit(gm, {"line": line["id"], "patch": {"found": None}})
    assert line_of(draft(gm), "seoyeon")["action"]["found"] == ["minjun"]
    assert line_of(edit(gm, {"line": line["id"], "undo": True}), "seoyeon") == line


def test_an_edit_of_a_changed_order_is_kept_and_not_recorded(gm):
    order(gm, "seoyeon", scout("bridge"))
    line = line_of(draft(gm), "seoyeon")["id"]
    edit(gm, {"line": line, "patch": {"found": ["crimson"]}})
    order(gm, "seoyeon", scout("harbor"))
    [outdated] = draft(gm)["outdated"]
    assert (outdated["line"], outdated["action"]["found"]) == (line, ["crimson"])
    assert edit(gm, {"line": line, "reject": "x"}, expect=409)["code"] == "line_gone"
    finish(gm)
    assert held(gm, "seoyeon", "intel") == {}


def test_a_player_gets_the_reason_for_a_rejection_and_nobody_else_does(gm):
    player, partner = gm.seat("seoyeon"), gm.seat("azure")
    order(player, "seoyeon", scout("bridge"))
    finish(gm, edits=[{"line": line_of(draft(gm), "seoyeon")["id"], "reject": "It is closed."}])
    told = "An order for seoyeon was not carried out: Scout (bridge). The GM says: It is closed."
    assert told in message(player)
    assert told in [event["text"] for event in player.events()]
    assert "closed" not in message(partner) + str(partner.events())


def test_a_player_is_told_only_the_causes_that_it_may_know(server):
    knows = [
        adjust("crimson", "intel", 4, subject="azure", track="combat"),
        adjust("seoyeon", "merit", 2),
    ]
    gm = server.create(war(*knows))
    gm.act("guess_name", actor="crimson", subject="azure", guess="Roland")
    player, tape = gm.seat("seoyeon", "azure"), {"type": "buy_item", "item": "box_tape"}
    order(player, "seoyeon", tape, tape)
    order(player, "azure", {"type": "reveal_name", "to": "crimson"})
    assert len(draft(gm)["refused"]) == 2
    finish(gm)
    told = message(player)
    assert "Buy item (box tape). seoyeon needs 2 merit" in told
    assert "Reveal name (crimson). Something that your team does not know of" in told
    assert "knows" not in told + str(player.events())


def test_the_gms_own_line_is_never_dropped(gm):
    order(gm, "seoyeon", spell("guard"))
    edit(gm, {"action": battle("azure", "nobody")})
    seq, problem = gm.state()["seq"], finish(gm, 422)
    assert problem["code"] == "unknown_id" and problem["pointer"].startswith("/lines/")
    assert gm.state()["seq"] == seq and line_of(draft(gm), "seoyeon")["status"] == "ready"


def test_what_the_gm_adds_to_the_cast_or_a_purse_comes_first(gm):
    order(gm, "seoyeon", spell("guard"), {"type": "buy_item", "item": "box_tape"})
    assert line_of(draft(gm), "seoyeon", "buy_item")["status"] == "refused"
    stranger = {"action": battle("azure", "shade")}, {"action": servant("shade", name="A shade")}
    drafted = edit(gm, *stranger, {"action": adjust("seoyeon", "merit", 2)})
    assert {line["status"] for line in drafted["lines"]} == {"ready"}
    assert "against A shade" in drafted["lines"][-1]["text"]


def test_prose_is_given_an_action_by_the_gm(gm):
    order(gm, "seoyeon", text="I look around the bridge.")
    line = line_of(drafted := draft(gm), "seoyeon")
    assert (line["status"], line["text"]) == ("prose", "I look around the bridge.")
    assert "seoyeon" in drafted["warnings"][0]
    order(gm, "minjun", scout("bridge"))
    drafted = edit(gm, {"line": line["id"], "action": scout("bridge", actor="seoyeon")})
    assert (drafted["warnings"], drafted["prose_only"]) == ([], [])
    assert line_of(drafted, "seoyeon")["action"]["found"] == ["minjun"]


@pytest.mark.parametrize(
    ("wanted", "status", "code"),
    [
        ({}, 400, "one_edit"),
        ({"line": "own", "reject": "x", "undo": True}, 400, "one_edit"),
        ({"reject": "x"}, 400, "missing_field"),
        ({"line": "own", "opening": DUEL}, 422, "edit_unfit"),
        ({"action": {"type": "publish"}}, 422, "not_in_a_draft"),
        ({"action": {"type": "void", "target": 1, "reason": "r"}}, 422, "not_in_a_draft"),
        ({"line": "own", "patch": {"regoin": "x"}}, 400, "unknown_field"),
        ({"opening": {"region": "bridge"}}, 400, "missing_field"),
    ],
)
def test_a_bad_edit_changes_nothing(gm, wanted, status, code):
    order(gm, "seoyeon", scout("bridge"))
    before = draft(gm)
    wanted = wanted | ({"line": line_of(before, "seoyeon")["id"]} if "line" in wanted else {})
    problem = edit(gm, {"action": battle()}, wanted, expect=status)
    assert (problem["code"], problem["pointer"][:8], draft(gm)) == (code, "/edits/1", before)


def test_a_recorded_line_is_not_edited_but_a_refused_one_gets_another_try(gm):
    order(gm, "seoyeon", spell("guard"), {"type": "buy_item", "item": "box_tape"})
    finish(gm, hold=True)
    cast, refused = (line_of(draft(gm), "seoyeon", t)["id"] for t in ("command_spell", "buy_item"))
    assert edit(gm, {"line": cast, "reject": "x"}, expect=409)["code"] == "line_recorded"
    edit(gm, {"line": refused, "undo": True}, {"action": adjust("seoyeon", "merit", 2)})
    finish(gm)
    assert held(gm, "seoyeon", "items") == {"box_tape": 1}


def test_a_rejected_override_rewrites_nothing(gm):
    master = gm.seat("seoyeon")
    order(gm, "azure", REST)
    order(master, "seoyeon", spell("override"))
    order(master, "azure", scout("bridge"))
    drafted = edit(gm, {"line": line_of(draft(gm), "seoyeon")["id"], "reject": "No."})
    assert line_of(drafted, "azure")["action"]["type"] == "rest"


def test_a_contract_and_an_outing_for_two_are_recorded_once(server):
    gm = server.create(war(crimson={"master": None}))
    offer = {"type": "form_contract", "master": "minjun", "servant": "crimson"}
    outing = {"type": "daily_life", "activity": "outing", "trust_change": 1}
    for one, other in (("seoyeon", "azure"), ("azure", "seoyeon")):
        order(gm, one, outing | {"companions": [other]})
    order(gm, "minjun", offer, offer)
    assert [r["errors"][0]["code"] for r in draft(gm)["refused"]] == ["one_sided_contract"]
    order(gm, "crimson", offer)
    gm.post("/actions/batch", {"actions": draft(gm)["actions"]})
    finish(gm)
    assert "refuse_order" not in {event["action"]["type"] for event in gm.events()}
    assert (held(gm, "minjun", "partner"), held(gm, "azure", "trust")) == (
        "crimson",
        {"seoyeon": 6},
    )


def test_a_standing_order_stands_in_for_missing_orders(gm):
    player, rival = gm.seat("seoyeon"), gm.seat("minjun")
    work = {"actions": [{"type": "daily_life", "actor": "seoyeon", "activity": "work"}]}
    player.put("/standing-orders/seoyeon", work)
    rival.put("/standing-orders/seoyeon", work, 403)
    assert rival.get("/standing-orders") == {"standing_orders": []}
    assert line_of(draft(gm), "seoyeon")["source"] == "standing_order"
    finish(gm)
    finish(gm)
    order(player, "seoyeon", REST, scene=3)
    finish(gm)
    assert held(gm, "seoyeon", "funds") == 2
    gm.post("/scenes/4/close", None, 200)
    player.delete("/standing-orders/seoyeon")  # too late for this scene
    finish(gm)
    assert line_of(draft(gm), "seoyeon")["source"] == "no_orders"
    assert held(gm, "seoyeon", "funds") == 3


def test_a_played_battle_opens_after_its_spells_and_the_guesses_wait_for_it(gm):
    order(
        gm, "seoyeon", spell("guard"), {"type": "guess_keyword", "subject": "crimson", "guess": "x"}
    )
    done = finish(gm, edits=[{"opening": DUEL}])
    path = f"/battles/{done['battles'][0]}"
    assert "next" not in done and gm.get(path)["fighters"]["azure"]["hp"] == 80 + 20
    body = {"version": done["version"]}
    assert gm.post("/scenes/1/finish", body, 409)["code"] == "battles_running"
    gm.post(f"{path}/end", {})
    gm.post("/scenes/1/finish", body)
    recorded = [event["action"]["type"] for event in gm.events()]
    assert recorded[-4:] == ["publish", "battle", "guess_keyword", "start_scene"]


def test_starting_a_scene_by_hand_warns_of_what_is_left_behind(gm):
    start = {"type": "start_scene", "phase": "day"}
    assert gm.post("/actions", start, 200, dry_run="true")["warnings"] == []
    order(gm, "seoyeon", spell("guard"))
    gm.post("/battles", DUEL)
    running, unrecorded = gm.post("/actions", start, 200, dry_run="true")["warnings"]
    assert "still being played: 1" in running and "not recorded: 1" in unrecorded
    batch = gm.post("/actions/batch", {"actions": [*draft(gm)["actions"], start]})
    assert batch["results"][-1]["warnings"] == [running]


def test_a_session_that_was_not_ended_is_warned_of(server):
    gm = server.create({"name": "w", "rules": "gensou-engi", "actions": [{"type": "start_scene"}]})
    [warning] = draft(gm)["warnings"]
    assert "was not ended" in warning and gm.act("start_scene")["warnings"] == [warning]
    done = finish(gm, edits=[{"action": {"type": "end_session", "success": True}}])
    assert [receipt["warnings"] for receipt in done["results"]] == [[], []]


def by_hand(gm, actions, expect=201):
    return gm.post("/actions/batch", {"actions": actions}, expect)


@pytest.mark.parametrize("source", ["added", "standing", "prose", "retyped"])
def test_any_line_that_is_posted_by_hand_counts_once(gm, source):
    guard = spell("guard", actor="seoyeon")
    if source == "standing":
        gm.put("/standing-orders/seoyeon", {"actions": [guard]})
    elif source == "added":
        edit(gm, {"action": guard})
    else:
        order(gm, "seoyeon", *[REST] * (source == "retyped"), text="Protect him.")
        edit(gm, {"line": line_of(draft(gm), "seoyeon")["id"], "action": guard})
    by_hand(gm, actions := draft(gm)["actions"])
    assert by_hand(gm, actions, 409)["code"] == "order_recorded"
    finish(gm)
    assert held(gm, "seoyeon", "command_spells") == 2


def test_a_tab_of_the_last_scene_cannot_post_its_orders_in_this_one(gm):
    order(gm, "seoyeon", spell("guard"))
    actions = draft(gm)["actions"]
    finish(gm)
    assert by_hand(gm, actions, 409)["code"] == "order_recorded"


def test_an_amended_order_stays_recorded(gm):
    order(gm, "seoyeon", spell("guard"))
    [receipt] = by_hand(gm, draft(gm)["actions"])["results"]
    gm.act("amend", target=receipt["seq"], action=spell("assault", actor="seoyeon"), reason="r")
    finish(gm)
    assert held(gm, "seoyeon", "command_spells") == 2


def test_a_reopened_scene_takes_late_orders_and_says_which_came_too_late(gm):
    player = gm.seat("seoyeon", "azure")
    order(player, "seoyeon", spell("guard"))
    finish(gm, hold=True)
    gm.post("/scenes/1/reopen", None, 200)
    order(player, "seoyeon", spell("assault"))
    order(player, "azure", scout("bridge"))
    assert line_of(draft(gm), "seoyeon")["errors"][0]["code"] == "revised_too_late"
    finish(gm)
    assert "An earlier version of this order" in message(player)
    assert "azure scouts bridge" in message(player)


def test_an_override_holds_although_the_contract_ends_in_its_scene(gm):
    master = gm.seat("seoyeon")
    order(gm, "azure", {"type": "reveal_name", "to": "crimson"})
    order(master, "seoyeon", spell("override"), {"type": "dissolve_contract"})
    order(master, "azure", REST)
    finish(gm, hold=True)
    finish(gm)
    assert held(gm, "crimson", "known_names") == []


def test_the_gms_edit_of_either_order_for_an_outing_counts(gm):
    outing = {"type": "daily_life", "activity": "outing", "trust_change": 1}
    for one, other in (("seoyeon", "azure"), ("azure", "seoyeon")):
        order(gm, one, outing | {"companions": [other]})
    line = line_of(draft(gm), "azure")
    assert line["status"] == "joined"
    finish(gm, edits=[{"line": line["id"], "patch": {"trust_change": -2}}])
    assert held(gm, "azure", "trust") == {"seoyeon": 5 - 2}


def test_a_stance_goes_with_the_standing_order_and_an_unfought_battle_is_warned_of(gm):
    gm.put("/standing-orders/azure", {"actions": [scout("bridge", actor="azure")]})
    order(gm, "azure", stance="fight")
    order(gm, "crimson", scout("bridge"))
    [warning] = draft(gm)["warnings"]
    assert "a battle at bridge" in warning and finish(gm)["warnings"] == [warning]


def test_a_refusal_of_an_order_calls_characters_by_their_names(server):
    player = server.create(war(seoyeon={"name": "Han"})).seat("seoyeon")
    problem = order(player, "seoyeon", {"type": "buy_item", "item": "box_tape"}, expect=422)
    assert problem["detail"].startswith("Han needs 2 merit")
