"""The journal, its search, and explanations."""

import re

from playwright.sync_api import expect

from api.console.pages.books import MOST_SEARCHED
from tests.support import scenarios
from tests.support.browsing import console
from tests.support.pages import assert_accessible, assert_fits, follow
from tests.support.server import ROOT, Client

CORRECTIONS = [
    *scenarios.load("dispute.yaml")["actions"],
    {"type": "add_region", "id": "docks", "name": "부두", "ref": "slip"},
    {"type": "void", "target": "slip", "reason": "없는 곳"},
    {"type": "amend", "target": "temple", "patch": {"turns": 8}, "reason": "턴 수"},
    {"type": "adjust", "character": "azure", "account": "intel", "subject": "violet"}
    | {"track": "encounter", "amount": 1, "reason": "보정"},
    {"type": "start_scene", "phase": "day", "deadline": "2040-01-01T21:00:00+09:00"},
    {"type": "publish"},
]
WRITTEN_BY_THE_GM = re.compile(
    "Élise Moreau|association|Roland|Orlando|Jumong|Circe|Kirke|swine|island|Aeaea|Jing Ke"
)


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    with page.expect_navigation():
        page.get_by_role("searchbox").press("Enter")
    return page.locator(".entry .seq").all_inner_texts()


def test_the_journal_reads_as_sentences_and_search_finds_what_it_says(gm, visit):
    gm.post("/actions/batch", {"actions": CORRECTIONS})
    page = visit(gm, "/journal", width=375, locale="ko-KR")
    expect(page.locator("#entry-23 .told")).to_have_text(
        "한서연이 대교를 정찰했습니다. 강민준과 붉은 망토의 사수를 발견했습니다."
    )
    expect(page.locator("#entry-60")).to_contain_text("지역: 상점가 → 산사")
    expect(page.locator("#entry-65")).to_contain_text("부두")
    expect(page.locator("#entry-23").get_by_text("지역: 대교")).to_be_hidden()
    page.locator("#entry-23 summary").click()
    expect(page.locator("#entry-23").get_by_text("지역: 대교")).to_be_visible()
    assert_fits(page)
    assert_accessible(page)

    said = page.locator("#events").text_content()
    follow(page, "이전 기록")
    said = WRITTEN_BY_THE_GM.sub("", said + page.locator("#events").text_content())
    assert re.findall(r"\S*[a-z]{2}\S*|\d-\d\dT", said) == []

    visit(gm, "/journal", width=375, locale="ko-KR")
    at_the_bridge = ["#39", "#30", "#25", "#24", "#23", "#20", "#19", "#3"]
    assert search(page, "대교") == search(page, "bridge") == at_the_bridge
    assert search(page, "대교 잔류") == ["#30"]
    assert search(page, "틀렸으므로") == ["#33"]


def test_a_search_of_a_long_journal_goes_back_in_stages(server):
    actions = [{"type": "add_npc", "id": "florist", "name": "Florist"}]
    actions += [{"type": "publish"}] * MOST_SEARCHED
    gm = server.create({"name": "w", "rules": "grail-cards", "actions": actions})
    with console(server, gm.token) as client:
        first = client.get(f"/c/{gm.id}/journal?text=florist").text
        assert "Searched back to entry #2." in first and "before=2" in first
        assert 'id="entry-1"' in client.get(f"/c/{gm.id}/journal?text=florist&before=2").text


def test_an_entry_offers_the_next_step(gm, visit):
    seq = gm.act("rest", actor="azure")["seq"]
    page = visit(gm, f"/journal/{seq}")
    expect(page.locator(".entry .tag")).to_have_text("Not published")
    expect(page.get_by_role("link", name="Another “Rest”")).to_be_visible()
    assert_accessible(page)
    void = gm.act("void", target=seq, reason="Too late")["seq"]
    page.reload()
    expect(page.get_by_role("link", name="Amend")).to_have_count(0)
    page.get_by_role("link", name="Restore").click()
    expect(page).to_have_url(re.compile(f"/journal/{void}/void$"))


def test_an_explanation_says_what_its_number_means(server, gm, visit):
    about = {"character": "ashen", "account": "intel", "subject": "elise", "reason": "r"}
    for track, amount in (("encounter", 3), ("combat", 1)):
        gm.act("adjust", track=track, amount=amount, **about)
    gm.act("adjust", track="workshop", amount=2, **about | {"subject": "minjun"})
    operator = gm.using(server.admin)
    page = visit(operator, "/table")
    row = page.locator(".grid tbody tr", has_text="잿빛 그림자")
    expect(row.locator('[data-label="강민준"]')).to_have_text("0")  # a workshop is no grade
    row.locator('[data-label="Élise Moreau"]').get_by_role("link", name="3").click()
    expect(page.locator("h1")).to_have_text(re.compile(r": encounter 3, combat 1$"))
    expect(page.locator("#grade")).to_contain_text("The grade is 3.")

    rules = {"extends": "current", "marks": {"wanted": {"name": "Wanted"}}}
    gm.act("adopt_rules", rules=rules, scope="from_now", reason="r")
    for remove in (False, True):
        gm.act("mark", character="azure", mark="wanted", remove=remove)
    visit(operator, "/characters/azure/marks?subject=wanted")
    expect(page.locator("h1")).to_contain_text("Wanted: not held")
    expect(page.locator(".posting h3")).to_contain_text(["Wanted: set", "Wanted: removed"])
    expect(page.locator("main")).not_to_contain_text("→")

    lake = server.operator.post(
        "/imports", content=(ROOT / "api/demo/misty-lake.yaml").read_bytes()
    )
    visit(Client(server, server.admin, f"/v1/campaigns/{lake['id']}"), "/characters/akari/tokens")
    beauty = page.locator(".posting", has_text="÷ 3").first.locator("li").first
    expect(beauty).to_contain_text(re.compile(r"\+ 9 → 9.*earns its beauty divided by 3"))
