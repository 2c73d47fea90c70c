"""The Table at full size, and pages that show the past."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from api.console import region_map
from projections.engine.answers import RegionView
from tests.support.full_war import NAMES, REGIONS, SCENES, full_war
from tests.support.pages import assert_accessible, assert_fits, follow, settle

# Of the text itself, which may spill out of its element.
INK = """(elements) => elements.map((element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return (element.tagName === "text" ? element : range).getBoundingClientRect().toJSON();
})"""


@pytest.fixture
def war(server):
    return server.create(full_war())


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return across > 0 and min(one["bottom"], other["bottom"]) > max(one["top"], other["top"])


def assert_apart(locator, count):
    boxes = locator.evaluate_all(INK)
    assert len(boxes) == count and all(box["width"] for box in boxes)
    assert [pair for pair in combinations(boxes, 2) if overlap(*pair)] == []


def assert_uncut(section, cells):
    frame = section.bounding_box()
    boxes = [box for box in section.locator(cells).evaluate_all(INK) if box["width"]]
    assert min(box["left"] for box in boxes) >= frame["x"]
    assert max(box["right"] for box in boxes) <= frame["x"] + frame["width"]


def test_nothing_is_cut_off_and_no_labels_collide(war, visit):
    page = visit(war, "/table", locale="ko-KR")
    for width in (1280, 1060, 800, 375):
        page.set_viewport_size({"width": width, "height": 800})
        assert_fits(page)
        for section, cells in (("standings", "th, td"), ("intel", "th, td"), ("map", ".place b")):
            assert_uncut(page.locator(f"#{section}"), cells)
        assert_apart(page.locator(".grid thead th"), len(NAMES))
        assert_apart(page.locator(".place b"), len(REGIONS))
        assert_apart(page.locator("#chart-secrecy .plot").first.locator("text"), 10)
    assert_accessible(page)

    # A line to a chart, on a scale that runs from 0 to the 200 that everyone starts with.
    plots = page.locator("#chart-secrecy .plot")
    expect(plots.locator("polyline")).to_have_count(len(NAMES))
    expect(plots.last.locator(".value")).to_have_text(["0", "50", "100", "150", "200"])
    expect(plots.last.locator(".scene")).to_have_text(["0", "5", "10", "15", "20"])
    assert plots.last.locator("text").first.bounding_box()["height"] >= 10
    start = plots.last.locator("polyline").get_attribute("points").split()[0]
    assert plots.last.locator(".rule").last.get_attribute("d").startswith(f"M32 {start[5:]}")

    # Nobody has moved in scene 20, so the map has all 14 where scene 19 left them.
    expect(page.locator("#map .note")).to_contain_text("장면 19")
    assert sum(int(text[:-1]) for text in page.locator(".heads").all_inner_texts()) == len(NAMES)


def test_a_road_between_regions_that_are_drawn_apart_keeps_to_the_gaps():
    keys = [f"r{n}" for n in range(12)]  # more neighbors than a cell has
    spokes = [RegionView(id=key, adjacent=["hub"]) for key in keys]
    drawn = region_map.laid_out([RegionView(id="hub", adjacent=keys), *spokes])
    assert sorted(filter(None, drawn.cells)) == sorted(["hub", *keys])
    far = [road for road in drawn.roads if road.is_far]
    assert (len(drawn.roads), len(far)) == (12, 12 - 8)
    assert all("." not in corner for road in far for corner in road.points.split()[1:-1])


def test_a_sanction_is_a_warning_only_until_the_next_scene_has_passed(war, visit):
    # A daylight battle of 10 turns costs a Servant in front 2 x 2 x 2 x 2 + 30, above the limit.
    page, black = visit(war, "/table?scene=18"), NAMES["black"]
    expect(page.locator("#warnings")).to_contain_text(f"sanctioned {black} in scene 17")
    follow(page, "Later scene")
    expect(page.locator("h1")).to_contain_text("Scene 19")
    expect(page.locator("#warnings")).not_to_contain_text(black)
    row = page.locator(".standings tr", has=page.get_by_role("link", name=black, exact=True))
    expect(row.locator('[data-label="sanctions"]')).to_have_text("1")


def test_the_slider_steps_by_scene_and_its_end_stays_the_present(war, visit):
    page = visit(war, "/table")
    slider, title, past = page.get_by_role("slider"), page.locator("h1"), page.locator("#past")
    slider.press("ArrowLeft")
    expect(title).to_contain_text(f"Scene {SCENES - 1}")
    expect(past).to_contain_text(f"the end of scene {SCENES - 1}")
    slider.press("ArrowRight")
    expect(past).to_have_count(0)

    war.act("start_scene", phase="day")
    settle(page)
    expect(title).to_contain_text(f"Scene {SCENES + 1}")
    expect(slider).to_have_value(str(SCENES + 1))
    page.reload()
    expect(title).to_contain_text(f"Scene {SCENES + 1}")
    expect(past).to_have_count(0)


def test_an_old_link_into_the_past_stays_there_and_says_so(gm, visit):
    page = visit(gm, "?at=25")  # right after the first battle, which cost Azure 40
    expect(page.get_by_role("slider")).to_have_value("2")
    for link, heading in (
        ("푸른 갑주의 기사", "푸른 갑주의 기사"),
        ("푸른 갑주의 기사 secrecy 160", "푸른 갑주의 기사 · secrecy: 160"),
    ):
        expect(page.locator("#past")).to_contain_text("after entry #25")
        follow(page, link)
        expect(page.locator("h1")).to_have_text(heading)
    page.mouse.wheel(0, 2000)
    expect(page.locator("#past")).to_be_in_viewport()
    follow(page, "Back to the present")
    expect(page.locator("h1")).to_have_text("푸른 갑주의 기사 · secrecy: 0")
    expect(page.locator("#past")).to_have_count(0)

    player = visit(gm.seat("azure"), "/characters/azure?scene=2", width=375)
    follow(player, "푸른 갑주의 기사 secrecy 160")
    expect(player.locator("h1")).to_contain_text("160")
    expect(player.locator("#past")).to_contain_text("the end of scene 2")
