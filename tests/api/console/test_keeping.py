"""Nothing typed is lost: the forms that all pages share, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import answered, assert_in_view, enter, field, follow, press, said, worded

STATS = {f"stats/{stat}": "C" for stat in ("strength", "endurance", "agility", "mana", "luck")}


def add_rows(page, pointer, count):
    for _ in range(count):
        page.locator(f'[value="add {pointer}"]').click()
        answered(page)


def values(page, ending):
    return page.locator(f'[name$="{ending}"]').evaluate_all("all => all.map((e) => e.value)")


def test_rows_are_removed_as_asked_and_a_doubtful_one_is_asked_about(gm, visit):
    page = visit(gm, "/actions/add_servant", width=375)
    enter(page, STATS | {"name": "Lancer", "class": "lancer", "true_name": "Scathach"})
    add_rows(page, "/skills", 3)
    skills = ("instinct", "charisma", "clairvoyance")
    for n, skill in enumerate(skills):
        enter(page, {f"skills/{n}/key": skill, f"skills/{n}/value": "E"})
    for _ in skills[:2]:
        page.locator('[value^="drop /skills/"]').first.click()
    add_rows(page, "/skills", 1)
    assert values(page, "/key") == ["clairvoyance", ""]

    enter(page, {"skills/1/key": "clairvoyance", "skills/1/value": "D"})
    press(page, "Record")
    twice = field(page, "/skills/1/key")
    expect(twice).to_have_accessible_description(worded("repeated_row"))
    assert_in_view(twice)
    assert values(page, "/value") == ["E", "D"]

    # Back and a reload bring back even the rows that were drawn later.
    follow(page, "Rules")
    page.go_back()
    expect(twice).to_have_value("clairvoyance")
    page.reload()
    expect(twice).to_have_value("clairvoyance")
    expect(field(page, "/true_name")).to_have_value("Scathach")
    page.get_by_role("button", name="Discard what I typed").click()
    expect(field(page, "/true_name")).to_have_value("")
    expect(twice).to_have_count(0)


def test_a_blank_row_among_others_is_not_dropped(gm, visit):
    page, before = visit(gm, "/actions/battle"), len(gm.events())
    add_rows(page, "/blows", 2)
    enter(page, {"blows/1/from": "azure"})
    press(page, "Record")
    expect(page.locator(".row .error")).to_have_text(worded("blank_row"))
    assert values(page, "/from") == ["", "azure"] and len(gm.events()) == before


@pytest.mark.both_databases
def test_neither_back_nor_a_reload_nor_a_lost_answer_records_twice(gm, visit):
    page = visit(gm, "/actions/adjust?character=azure&account=merit", width=375)
    enter(page, {"amount": 2, "reason": "A gift"})

    def lose_the_answer(route):
        route.fetch()
        route.fulfill(status=502, body="<h1>Bad Gateway</h1>", content_type="text/html")

    page.expected_statuses.add(502)
    page.route("**/adjust?*", lose_the_answer, times=1)
    page.get_by_role("button", name="Record", exact=True).click()
    expect(said(page)).to_contain_text("cannot be reached")
    assert_in_view(said(page))
    page.reload()
    expect(page.locator("[data-notice]")).to_contain_text("no answer came")
    expect(field(page, "/reason")).to_have_value("A gift")
    with page.expect_response(lambda response: response.request.method == "POST") as posted:
        press(page, "Record")
    assert posted.value.status == 303
    assert_in_view(said(page).get_by_role("button", name="Undo"))
    page.reload()
    page.go_back()
    expect(field(page, "/reason")).to_have_value("")
    assert sum(e["action"].get("reason") == "A gift" for e in gm.events()) == 1
