"""Recording by hand in Chromium: what is booked is what was seen, and it is asked for in words."""

import re

import pytest
import yaml
from playwright.sync_api import expect

from tests.support import scenarios
from tests.support.browsing import console, forms_of
from tests.support.pages import (
    assert_accessible,
    assert_fits,
    assert_in_view,
    enter,
    field,
    follow,
    press,
    said,
)
from tests.support.server import ROOT

LAKE = yaml.safe_load((ROOT / "api/demo/misty-lake.yaml").read_text("utf-8").replace("２０", "20"))
UP_TO_THE_FIRST_ATTACK = 10


def last(gm):
    return gm.events()[-1]


def offered(page, pointer):
    return field(page, pointer).locator("option:not(:empty)")


def assert_held(page, gm, seq, why):
    expect(page.locator("main .error")).to_contain_text(why)
    assert gm.state()["seq"] == seq


@pytest.mark.both_databases
def test_only_what_was_previewed_is_confirmed(gm, visit):
    page, seq = visit(gm, "/rules/contracts.upkeep"), gm.state()["seq"]
    enter(page, {"value": 8, "reason": "r"})
    press(page, "See the difference")
    enter(page, {"value": 6})
    press(page, "Confirm")
    assert_held(page, gm, seq, "changed after its preview")
    expect(page.locator(".preview tr", has_text="Rule")).to_contain_text(re.compile("56$"))

    gm.act("start_scene", phase="day")  # one more upkeep, so another difference
    press(page, "Confirm")
    assert_held(page, gm, seq + 1, "journal has moved on")
    gm.act("add_npc", id="baker")  # which changes nothing about it
    press(page, "Confirm")
    assert last(gm)["action"]["changes"] == {"contracts": {"upkeep": 6}}
    press(page, "Undo", said(page))
    assert gm.get("/rules")["contracts"]["upkeep"] == 5

    for path, number, buttons in (
        ("/journal/46/amend", "action/turns", ("See the difference", "Confirm")),
        ("/actions/adjust?character=azure&account=merit", "amount", ("Preview", "Record")),
    ):
        page, seq = visit(gm, path), gm.state()["seq"]
        enter(page, {number: 7, "reason": "r"})
        press(page, buttons[0])
        enter(page, {number: 8})
        press(page, buttons[1])
        assert_held(page, gm, seq, "changed after its preview")


@pytest.mark.parametrize("server", ["sqlite"], indirect=True)
def test_a_correction_needs_its_preview_and_counts_once(server, gm):
    path, seq = f"/c/{gm.id}/journal/59/void", gm.state()["seq"]
    with console(server, gm.token) as client:
        form = forms_of(client.get(path).text)["action"] | {"/reason": "r", "_do": "record"}
        shown = client.post(path, data=form)
        assert ("Nothing was stored yet" in shown.text, gm.state()["seq"]) == (True, seq)
        form = forms_of(shown.text)["action"] | {"_do": "record"}
        assert [client.post(path, data=form).status_code for _ in range(2)] == [303, 303]
    assert gm.state()["seq"] == seq + 1


def test_open_dice_are_said_to_be_open_and_a_session_may_fail(server, visit):
    gm = server.create(LAKE | {"actions": LAKE["actions"][:UP_TO_THE_FIRST_ATTACK]})
    page = visit(gm, "/actions/attack?actor=shizuku&back=duel")
    enter(page, {"targets/0/target": "akari", "targets/0/damage": 1, "roll": "6 6"})
    press(page, "Preview")
    expect(page.locator(".preview")).to_contain_text("still to be rolled")
    expect(page.locator(".preview .effects")).to_have_count(0)
    enter(page, {"targets/0/roll": "1 1"})
    press(page, "Preview")
    expect(page.locator(".preview .effects")).to_be_visible()
    enter(page, {"targets/0/roll": ""})
    press(page, "Preview")
    press(page, "Record")
    expect(page).to_have_url(re.compile("/duel$"))
    assert len(last(gm)["action"]["targets"][0]["roll"]) == 2

    expect(offered(visit(gm, "/actions/activate_card"), "/card")).to_have_count(5)
    gm.act("end_duel", winner="akari")
    press(visit(gm, "/actions/end_session"), "Record")
    assert last(gm)["action"] == {"type": "end_session", "success": False}


def test_what_cannot_be_undone_or_told_apart_is_asked_about(gm, visit):
    scout = {"type": "scout", "actor": "seoyeon", "region": "bridge"}
    gm.seat("seoyeon").put("/scenes/8/declarations/seoyeon", {"actions": [scout]})
    for path, typed, question in (
        ("publish", {}, "cannot be taken back"),
        ("start_scene", {"phase": "day"}, "They will never happen"),
        ("add_region", {"name": "대 교"}, "There is a “대교” already"),
        ("add_master", {"name": "강민준"}, "There is a “강민준” already"),
        ("end_campaign", None, "Every secret opens"),
    ):
        page, seq = visit(gm, f"/actions/{path}?back=scene"), gm.state()["seq"]
        field(page, "/reveal").check() if typed is None else enter(page, typed)
        press(page, "Record")
        assert_held(page, gm, seq, "Nothing was recorded yet")
        expect(page.locator(".preview")).to_contain_text(question)
        press(page, "Record" if path == "add_master" else "Confirm")
        assert (last(gm)["action"]["type"], page.url.rpartition("/")[2]) == (path, gm.id)
        undoable = path.startswith("add_")
        expect(said(page).get_by_role("button", name="Undo")).to_have_count(int(undoable))


def test_a_mended_name_stays_with_its_player_and_leads_back_to_the_dispute(gm, visit):
    player = gm.seat("seoyeon")
    dispute = player.post("/disputes", {"character": "seoyeon", "account": "hp", "claim": "x"})
    page = visit(gm, f"/journal/6/amend?dispute={dispute['id']}")
    enter(page, {"action/name": "한서윤", "reason": "A typo"})
    press(page, "See the difference")
    press(page, "Confirm")
    expect(page).to_have_url(re.compile(f"/disputes/{dispute['id']}$"))
    assert last(gm)["action"]["patch"] == {"name": "한서윤"}
    gm.act("publish")
    assert player.get("/characters/seoyeon")["name"] == "한서윤"


def test_voiding_names_its_entry_and_explains_each_way_out(gm, visit):
    page = visit(gm, "/journal/52/void", width=375, locale="ko-KR")
    expect(page.locator("h1")).to_have_text("#52 예장 구입 무효 처리")
    expect(page.locator("#entry")).to_contain_text("박스테이프")
    expect(page.locator(".explained li")).to_have_text(
        [re.compile(f"^{w} .+다") for w in ("거부", "건너뛰기", "유지")]
    )
    enter(page, {"reason": "오기"})
    press(page, "차이 보기")
    expect(page.locator(".preview")).to_contain_text("이대로는 확정할 수 없습니다")
    press(page, "확정")
    assert_in_view(page.get_by_text("뒤의 기록 1건(#55)"))
    assert_fits(page)
    enter(page, {"on_conflict": "skip"})
    press(page, "차이 보기")
    press(page, "확정")
    assert last(gm)["action"] == {
        "type": "void",
        "target": 52,
        "reason": "오기",
        "on_conflict": "skip",
    }


def test_ranks_phantasms_targets_and_waivers_are_picked(gm, visit):
    page = visit(gm, "/actions/use_phantasm")
    own = field(page, "/phantasm").locator('optgroup[label="푸른 갑주의 기사"] option')
    expect(own).to_have_text(["부러지지 않는 검", "마지막 외침"])

    page = visit(gm, "/actions/adjust")
    expect(field(page, "/subject")).to_have_count(0)
    enter(page, {"account": "items"})
    expect(offered(page, "/subject").first).to_have_text("Crystal ball", ignore_case=True)

    gm.act("adjust", character="azure", account="experience", amount=-1000, reason="r")
    page = visit(gm, "/actions/spend_experience?actor=azure")
    enter(page, {"upgrade": "skill_rank"})
    expect(offered(page, "/target")).to_have_text(["Magic Resistance", "Bravery", "Instinct"])
    enter(page, {"target": "instinct"})
    press(page, "Record")
    waiver = page.locator('.field:has([name="/upgrade"])').get_by_role("checkbox")
    expect(waiver).to_have_accessible_name(re.compile("Waive this rule.*experience"))
    assert_accessible(page)
    waiver.check()
    press(page, "Record")
    assert last(gm)["action"]["waive"] == ["upgrades.servant.skill_rank"]

    page = visit(gm, "/actions/add_region")
    enter(page, {"name": "Cave"})
    page.get_by_text("More", exact=True).click()
    page.get_by_label("leyline").check()
    page.get_by_placeholder("Others").fill("damp")
    press(page, "Record")
    assert last(gm)["action"]["tags"] == ["leyline", "damp"]


def test_a_sheet_is_revised_in_its_own_form_also_in_the_past(gm, visit):
    page = visit(gm, "/actions")
    expect(page.locator("section", has_text="The cast and the map")).to_contain_text("from now on")
    for link in ("Revise sheet", "푸른 갑주의 기사"):
        follow(page, link)
    expect(offered(page, "/patch/stats/luck")).to_have_count(5 * 4 + 1)  # up to three +, or EX
    enter(page, {"patch/stats/luck": "D", "patch/stats/strength": "B", "reason": "r"})
    press(page, "Record")
    seq = last(gm)["seq"]
    assert last(gm)["action"]["patch"] == {"stats": {"strength": "B", "luck": "D"}}
    for path, title in (
        (f"/journal/{seq}/amend", "빛"),
        ("/actions/revise_sheet?after=14&character=azure", "검"),
    ):
        page = visit(gm, path)
        enter(page, {"patch/secret": title, "reason": "r"})
        press(page, "See the difference")
        press(page, "Confirm")
    amended, inserted = (event["action"] for event in gm.events()[-2:])
    assert (amended["patch"], inserted["after"]) == ({"patch": {"secret": "빛"}}, 14)
    assert inserted["action"]["patch"] == {"secret": "검"}


def test_a_player_searches_the_rules_and_reads_a_chance_table(server, visit):
    gm = server.create(scenarios.load("fuyuki.yaml") | {"auto_publish": True})
    rows = [{"weight": 3}, {"do": [{"post": "funds", "amount": 2}, {"tell": "{who} 당첨!"}]}]
    rows[1]["do"].append({"tell": "비밀", "audience": "gm"})
    table = {"tables": {"lots": {"name": "복권", "rows": rows}}}
    gm.act("change_rules", changes=table, scope="from_now", reason="r")
    page = visit(gm.seat("seoyeon"), "/rules", width=375, locale="ko-KR")
    cells = ["1", "75%", "아무 일도 없음", "2", "25%", "자금 +2 · “{본인} 당첨!”"]
    expect(page.get_by_role("article", name="복권").locator("td")).to_have_text(cells)
    assert_fits(page)
    page.get_by_role("searchbox").fill("령주 획입니다")
    press(page, "검색")
    expect(page.locator(".rules li")).to_have_text([re.compile("마스터의 령주는 3획입니다.$")])
    assert_accessible(page)
