from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import scenarios
from tests.support.generator import WarMaker
from tests.support.server import Server

AWARD = {"type": "adjust", "character": "minjun", "account": "merit", "amount": 3, "reason": "r"}
BALL = {"type": "buy_item", "actor": "minjun", "item": "crystal_ball"}


def test_the_sample_war_posted_action_by_action_survives_a_restart(database):
    war = scenarios.load("fuyuki.yaml")
    with Server(database) as server:
        gm = server.create({"name": war["name"], "rules": war["rules"]})
        for seq, action in enumerate(war["actions"], 1):
            assert gm.post("/actions", action)["seq"] == seq
        state, events = gm.state(), gm.events()
        scenarios.assert_agrees(state, "fuyuki")
        server.restart()
        assert (gm.state(), gm.events()) == (state, events)


def test_a_refusal_gives_the_rule_and_the_numbers(gm):
    gm.post("/actions", AWARD)
    before = gm.state()
    response = gm.send("POST", "/actions", BALL)
    problem = response.json()
    assert response.headers["content-type"] == "application/problem+json"
    assert (problem["status"], problem["code"], problem["rule"]) == (
        422,
        "not_enough",
        "items.crystal_ball",
    )
    assert "needs 5 merit, has 3" in problem["detail"]
    assert gm.state() == before
    gm.post("/actions", BALL | {"waive": [problem["rule"]], "note": "On credit"})
    assert gm.state()["characters"]["minjun"]["merit"] == 3 - 5


def test_refusals_come_in_the_readers_language(gm):
    korean = gm.post("/actions", BALL, 422, headers={"Accept-Language": "en;q=0.5, ko-KR"})
    assert "공적점" in korean["detail"]
    assert "功績" in gm.post("/actions", BALL, 422, lang="ja")["detail"]


@pytest.mark.parametrize(
    ("action", "code", "pointer"),
    [
        ({}, "missing_field", "/type"),
        ({"type": "scuot"}, "unknown_choice", "/type"),
        ({"type": "rest"}, "missing_field", "/actor"),
        ({"type": "rest", "actor": "azure", "regoin": "x"}, "unknown_field", "/regoin"),
        (AWARD | {"amount": "3"}, "wrong_type", "/amount"),
        (AWARD | {"amount": True}, "wrong_type", "/amount"),
        (AWARD | {"amount": 10**12}, "out_of_range", "/amount"),
        (AWARD | {"reason": "x" * 10_001}, "too_long", "/reason"),
        ({"type": "add_npc", "id": "a/b"}, "bad_id", "/id"),
        (
            {"type": "add_master", "id": "x", "strategies": {"a": 0}},
            "out_of_range",
            "/strategies/a",
        ),
        ([], "wrong_type", None),
    ],
)
def test_a_malformed_action_points_at_the_field(gm, action, code, pointer):
    problem = gm.post("/actions", action, 400)
    assert (problem["code"], problem.get("pointer")) == (code, pointer)
    assert gm.state()["seq"] == 59


@pytest.mark.parametrize("content", [b"", b"{", b"\xff\xfe", b"[" * 100_000, b'"\\ud800"'])
def test_a_body_that_is_no_json_is_malformed(gm, content):
    assert gm.post("/actions", None, 400, content=content)["code"] in ("bad_json", "too_deep")


def test_a_huge_body_is_turned_away(gm):
    assert gm.post("/actions", None, 413, content=b" " * 2**21)["code"] == "too_large"


@pytest.mark.parametrize(
    ("typed", "meant"), [("seoyon", "seoyeon"), ("도운", "도윤"), ("한서연", "seoyeon")]
)
def test_an_unknown_id_names_the_nearest(gm, typed, meant):
    problem = gm.act("rest", 422, actor=typed)
    assert (problem["params"]["nearest"], problem["pointer"]) == (meant, "/actor")
    assert meant in problem["detail"]


def test_a_ref_is_used_once(gm):
    assert gm.post("/actions", AWARD | {"ref": "noon"}, 422)["params"]["seq"] == 46


def test_the_same_key_and_body_get_the_first_answer_before_if_match_is_looked_at(gm):
    headers = {"Idempotency-Key": "k", "If-Match": '"59"'}
    first = gm.post("/actions", AWARD, headers=headers)
    gm.post("/actions", AWARD)
    assert gm.post("/actions", dict(reversed(AWARD.items())), headers=headers) == first
    assert gm.post("/actions", AWARD | {"amount": 4}, 422, headers=headers)["code"] == "key_reused"
    assert gm.state()["characters"]["minjun"]["merit"] == 3 + 3


def test_a_refusal_or_a_dry_run_uses_up_no_key(gm):
    headers = {"Idempotency-Key": "k"}
    gm.post("/actions", BALL, 422, headers=headers)
    trial = gm.post("/actions", AWARD, 200, headers=headers, dry_run="true")
    assert gm.state()["seq"] == 59
    assert gm.post("/actions", AWARD, headers=headers)["postings"] == trial["postings"]


def test_a_misspelled_dry_run_records_nothing(gm):
    assert gm.post("/actions", AWARD, 400, dryrun="true")["params"]["nearest"] == "dry_run"
    assert gm.state()["seq"] == 59


def test_if_match_takes_the_states_etag(gm):
    etag = gm.send("GET", "/state").headers["etag"]
    assert etag == '"59"'
    gm.post("/actions", AWARD, headers={"If-Match": etag})
    assert gm.post("/actions", AWARD, 412, headers={"If-Match": etag})["params"] == {"seq": 60}


def test_a_batch_is_all_or_nothing(gm):
    before = gm.state()
    problem = gm.post("/actions/batch", {"actions": [AWARD | {"ref": "a"}, BALL]}, 422)
    assert (problem["index"], problem["pointer"]) == (1, "/actions/1/item")
    assert gm.state() == before
    batch, key = {"actions": [AWARD | {"ref": "a"}, AWARD, BALL]}, {"Idempotency-Key": "b"}
    answer = gm.post("/actions/batch", batch, headers=key)
    assert [result["seq"] for result in answer["results"]] == [60, 61, 62]
    assert gm.post("/actions/batch", batch, headers=key) == answer


def test_concurrent_posts_get_gapless_seqs_and_a_shared_key_records_once(gm):
    def post(n):
        return gm.post("/actions", AWARD, headers={"Idempotency-Key": f"k{n // 2}"})["seq"]

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(post, range(40))) == sorted([*range(60, 80)] * 2)
    assert gm.state()["characters"]["minjun"]["merit"] == 20 * 3


@pytest.mark.parametrize("seed", range(2))
def test_a_refused_or_repeated_request_changes_nothing_in_a_random_war(server, seed):
    maker = WarMaker(seed, teams=3, deadly=True)
    gm = server.create(maker.head)
    for n, (action, accepted) in zip(range(120), maker.attempts(), strict=False):
        key = {"Idempotency-Key": str(n)}
        first = gm.post("/actions", action, headers=key) if accepted else None
        before = gm.state()
        again = gm.post("/actions", action, 201 if accepted else 422, headers=key)
        assert gm.state() == before
        assert again == first or not accepted
