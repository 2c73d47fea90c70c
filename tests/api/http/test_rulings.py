"""When a player gets a ruling, and which numbers come with it."""

CLAIM = {"claim": "It was at the temple", "character": "violet", "account": "secrecy"}
FIX = {"target": "noon", "patch": {"region": "temple"}, "reason": "Wrong region"}


def moved(dispute):
    return [(c["character"], c["account"], c["before"], c["after"]) for c in dispute["outcome"]]


def claimed(gm, claim=CLAIM):
    player = gm.seat("violet")
    return player, f"/disputes/{player.post('/disputes', claim)['id']}"


def lose(gm, amount):
    return gm.act("adjust", character="violet", account="secrecy", amount=-amount, reason="r")


def test_a_held_ruling_comes_with_its_number_and_without_later_play(gm):
    player, path = claimed(gm)
    before = player.get(path), player.get("/disputes"), player.get(f"{path}/page")
    lose(gm, 7)
    gm.act("amend", target="tape", patch={"note": "No part of it"}, reason="r")
    fix = gm.act("amend", **FIX)["seq"]
    ruled = gm.post(f"{path}/close", {"ruling": "Upheld", "hold": True}, 200)
    assert ([each["seq"] for each in ruled["cited"]], ruled["published"]) == ([fix], False)
    assert (player.get(path), player.get("/disputes"), player.get(f"{path}/page")) == before
    assert "Upheld" not in gm.get(f"{path}/page", for_="public")

    lose(gm, 11)
    gm.act("publish")
    for told in (player.get(path), gm.get(path)):
        assert (told["ruling"], moved(told)) == ("Upheld", [("violet", "secrecy", 96, 161)])
        assert told["after"]["balance"] == 161
    assert "96 → 161" in player.get(f"{path}/page")


def test_a_ruling_publishes_once_however_often_it_is_sent(gm):
    player, path = claimed(gm)
    fix = gm.act("amend", **FIX)["seq"]
    for _ in range(2):
        ruling = {"ruling": "Upheld", "publish": True}
        assert gm.post(f"{path}/close", ruling, 200, headers={"Idempotency-Key": "k"})["published"]
    assert gm.state()["seq"] == fix + 1
    assert moved(player.get(path)) == [("violet", "secrecy", 96, 161)]


def test_a_cited_adjustment_counts_from_the_disputed_number(gm):
    player, path = claimed(gm)
    lose(gm, 7)
    ruling = {"ruling": "r", "corrections": [lose(gm, 20)["seq"]], "publish": True}
    for told in (gm.post(f"{path}/close", ruling, 200), player.get(path)):
        assert moved(told) == [("violet", "secrecy", 96, 76)]
        assert told["after"]["postings"][-1]["balance"] == told["after"]["balance"] == 76


def test_a_voided_action_leaves_each_balance_as_it_found_it(gm):
    seq = lose(gm, 6)["seq"]
    path = f"/disputes/{gm.post('/disputes', {'claim': 'Twice', 'target': seq})['id']}"
    gm.act("void", target=seq, reason="r")
    ruled = gm.post(f"{path}/close", {"ruling": "Upheld"}, 200)
    assert moved(ruled) == [("violet", "secrecy", 90, 96)]


def test_an_adjustment_that_a_client_did_not_cite_still_counts_for_the_gm(gm):
    _, path = claimed(gm)
    lose(gm, 7)
    gm.post(f"{path}/close", {"ruling": "Worse than you thought"}, 200)
    lose(gm, 11)
    assert gm.get(path)["after"]["balance"] == 96 - 7
