from tests.support.server import Client

VOID = {"type": "void", "target": "tape", "reason": "Too late"}
FIX = {"type": "amend", "target": "noon", "patch": {"region": "temple"}, "reason": "Wrong region"}


def test_a_conflict_is_a_409_that_lists_it_and_a_what_if_predicts_the_correction(gm):
    before = gm.state()
    assert [conflict["seq"] for conflict in gm.post("/actions", VOID, 409)["conflicts"]] == [55]
    predicted = gm.post("/what-if", {"corrections": [VOID]}, 200)
    assert gm.state() == before
    receipt = gm.post("/actions", VOID | {"on_conflict": "skip"})
    assert {field: receipt[field] for field in predicted} == predicted
    assert gm.post("/what-if", {"corrections": []}, 200)["summary"] == "Nothing changes."


def test_the_original_stays_in_the_journal_with_who_corrected_it_and_why(gm):
    gm.post("/actions", FIX)
    events = gm.events()
    assert (events[46]["action"]["region"], events[46]["amended_action"]["region"]) == (
        "market",
        "temple",
    )
    assert (events[46]["amended_by"]["by"], events[46]["amended_by"]["reason"]) == (
        "gm",
        "Wrong region",
    )
    assert events[60]["history_changed"]


def test_a_repeated_request_gets_its_first_answer_after_a_correction(gm):
    study = {"type": "daily_life", "actor": "azure", "activity": "work"}
    first = gm.post("/actions", study, headers={"Idempotency-Key": "a"})
    fixed = gm.post("/actions", FIX, headers={"Idempotency-Key": "b"})
    gm.act("void", target=first["seq"], reason="r")
    assert gm.post("/actions", study, headers={"Idempotency-Key": "a"}) == first
    assert gm.post("/actions", FIX, headers={"Idempotency-Key": "b"}) == fixed


def test_earlier_states_and_the_difference_between_two(gm):
    then = gm.state(at=46)
    gm.post("/actions", FIX)
    assert gm.state(at=46) == then
    # At the temple day counts as night: 2 in the front row, instead of 38.
    assert gm.state(at=46, corrected="true")["characters"]["azure"]["secrecy"] == 28 - 2
    assert gm.state(scene=5)["seq"] == 46
    assert gm.get("/state", 404, at=61)["params"]["last"] == 60
    assert gm.get("/difference", from_=57, to=58)["changes"][0]["after"] == 1


def test_why_a_battle_gave_no_intel_in_each_language(gm):
    path = "/characters/azure/accounts/intel"
    notices = {
        lang: gm.get(path, subject="crimson", lang=lang)["why_not"][0]
        for lang in ("en", "ko", "ja")
    }
    assert "takes 5 exchanges, and they had 4" in notices["en"]["message"]
    assert len({notice["message"] for notice in notices.values()}) == 3


def test_a_dispute_on_an_action_is_closed_once_and_its_text_stays_text(gm):
    dispute = gm.post("/disputes", {"target": "noon", "claim": "# <b>Wrong</b> | [x](y)"})
    path = f"/disputes/{dispute['id']}"
    assert "no ruling yet" in gm.get(f"{path}/page")
    seq = gm.post("/actions", FIX)["seq"]
    assert (
        gm.post(f"{path}/close", {"ruling": "r", "corrections": [46]}, 422)["code"]
        == "not_a_correction"
    )
    gm.post(f"{path}/close", {"ruling": "Upheld", "corrections": [seq]}, 200)
    gm.post(f"{path}/close", {"ruling": "Again"}, 409)
    page = gm.get(f"{path}/page")
    assert r"\# \<b\>Wrong\</b\> \| \[x\](y)" in page
    assert "| 푸른 갑주의 기사 | secrecy | 0 | 26 |" in page and "Wrong region" in page
    assert [d["status"] for d in gm.get("/disputes")["disputes"]] == ["closed"]
    assert gm.state()["seq"] == seq  # a dispute is no part of the story


def test_an_archive_is_imported_over_http_with_its_head(server, gm):
    archive = gm.send("GET", "/archive").content
    founded = server.operator.post("/imports", content=archive)
    copy = Client(server, founded["gm_token"], f"/v1/campaigns/{founded['id']}")
    assert (copy.state(), copy.events()) == (gm.state(), gm.events())
    assert server.operator.post("/imports", None, 400, content=archive[:-40])["place"] == "body:60"
    assert "한서연" in gm.get("/standings.csv")


def test_sheets_accounts_and_differences_travel_too(gm):
    assert gm.get("/characters/azure", at=15)["max_hp"] == 90
    assert (
        gm.seat("azure").get("/characters/azure/accounts/secrecy", scene=2)["balance"] == 200 - 40
    )
    loss = {
        "type": "adjust",
        "character": "minjun",
        "account": "secrecy",
        "amount": -3,
        "reason": "r",
    }
    gm.act("insert", after=20, action=loss, reason="r")
    changes = gm.get("/difference", from_=22, to=26, corrected="true")["changes"]
    assert [
        c["first_seq"] for c in changes if (c["character"], c["account"]) == ("minjun", "secrecy")
    ] == [25]
