"""The form for orders, in Chromium."""

import json
import re

import httpx
import pytest
from playwright.sync_api import expect

import api  # noqa: F401 (it has the words of these refusals)
from domain.refusals import Refusal
from domain.wording import Words
from tests.support import ordering
from tests.support.order_form import add, answer, choose, declare, part, prose, status, unfold
from tests.support.ordering import adjust, after, order, scout, spell, war
from tests.support.pages import assert_accessible, assert_in_view, follow, press, said, settle


def declared(gm, scene=1):
    listed = gm.get(f"/scenes/{scene}/declarations")["declarations"]
    return {each["character"]: each for each in listed}


def founded(server, *more):
    gm = server.create(war(*more))
    gm.act("publish")
    return gm


def doings(declaration):
    return [{k: v for k, v in each.items() if k != "actor"} for each in declaration["actions"]]


@pytest.mark.both_databases
def test_a_team_declares_at_once_and_never_over_what_it_has_not_seen(server, sign_in):
    gm = founded(server)
    seat = gm.seat("seoyeon", "azure")
    page = sign_in(seat.token, width=375)

    # All or none: the Servant's order lacks its region.
    choose(page, "seoyeon", "work")
    prose(page, "seoyeon").fill("At the florist's.")
    choose(page, "azure", "Scout")
    declare(page)
    assert_in_view(part(page, "azure").locator(".asks .error"))
    expect(prose(page, "seoyeon")).to_have_value("At the florist's.")
    assert declared(gm) == {}

    answer(part(page, "azure"), Region="bridge")
    part(page, "azure").get_by_text("If another team is there").first.click()
    part(page, "azure").get_by_label("Keep out of any fight").check()
    declare(page)
    expect(status(page, "azure")).to_contain_text("Scout · bridge")
    expect(page.locator("#tasks")).to_have_count(0)
    first = declared(gm)
    assert doings(first["seoyeon"]) == [{"type": "daily_life", "activity": "work"}]
    assert (doings(first["azure"]), first["azure"]["stance"]) == ([scout("bridge")], "avoid")

    # A tab that has gone stale touches only what was changed in it.
    unfold(page)
    prose(page, "seoyeon").fill("At the bakery.")
    order(seat, "azure", {"type": "rest"})
    declare(page)
    assert declared(gm)["seoyeon"]["text"] == "At the bakery."
    assert doings(declared(gm)["azure"]) == [{"type": "rest"}]

    # What was changed in both is replaced only once the newer order has been shown.
    unfold(page)
    prose(page, "seoyeon").fill("Nowhere.")
    choose(page, "azure", "Scout", Region="temple")
    order(seat, "azure", scout("harbor"))
    declare(page)
    overtaken = Words().refusal(Refusal("orders_changed", {"character": "azure"}))
    expect(part(page, "azure").locator(".error")).to_have_text(
        f"{overtaken} It now says: Scout · harbor"
    )
    assert declared(gm)["seoyeon"]["text"] == "At the bakery."
    declare(page)
    assert doings(declared(gm)["azure"]) == [scout("temple")]

    press(page, "Undo", said(page))
    assert declared(gm)["seoyeon"]["text"] == "At the bakery."
    assert doings(declared(gm)["azure"]) == [scout("harbor")]

    # An Undo that another order has overtaken is refused.
    press(page, "Withdraw", status(page, "azure"))
    order(seat, "azure", scout("harbor"))
    said(page).get_by_role("button", name="Undo").click()
    expect(said(page)).to_contain_text(Words().refusal(Refusal("orders_moved_on")))
    settle(page)

    # Withdrawing one leaves what is being typed for the other.
    unfold(page)
    prose(page, "seoyeon").fill("Half a thought")
    press(page, "Withdraw", status(page, "azure"))
    assert "azure" not in declared(gm)
    expect(prose(page, "seoyeon")).to_have_value("Half a thought")
    press(page, "Undo", said(page))
    assert doings(declared(gm)["azure"]) == [scout("harbor")]


def test_what_was_typed_outlasts_a_rule_a_deadline_closing_and_the_scene(server, sign_in):
    gm = founded(server, adjust("seoyeon", "merit", 2))
    page = sign_in(gm.seat("seoyeon").token, width=375)
    choose(page, "seoyeon", "Scout", Region="harbor")
    add(page, "seoyeon", "Guess keyword", About="crimson", Guess="egg")
    prose(page, "seoyeon").fill("I wait in the fog.")

    def assert_kept():
        expect(prose(page, "seoyeon")).to_have_value("I wait in the fog.")
        expect(prose(page, "seoyeon")).to_be_visible()
        expect(page.locator(".extra input:visible")).to_have_value("egg")
        expect(page.locator(".asks:visible select :checked").first).to_have_text("harbor")

    follow(page, "Rules")
    page.go_back()
    assert_kept()

    reason = page.locator("#orders-closed")
    gm.put("/scenes/1/deadline", {"deadline": after(minutes=-1)})
    settle(page)
    expect(reason).to_contain_text("The deadline has passed")
    declare(page)
    assert_in_view(page.locator("#form-orders > .error", has_text="The deadline has passed"))
    assert_kept()

    gm.post("/scenes/1/reopen", expect=200)
    gm.post("/scenes/1/close", expect=200)
    page.reload()
    expect(page.locator("[data-notice]")).to_be_visible()
    expect(reason).to_contain_text("The GM has closed this scene")
    assert_kept()

    ordering.finish(gm)
    declare(page)
    expect(page.locator("#form-orders > .error")).to_contain_text("written for scene 1")
    settle(page)
    assert_kept()
    assert declared(gm) == declared(gm, 2) == {}
    declare(page)
    guess = {"type": "guess_keyword", "subject": "crimson", "guess": "egg"}
    assert doings(declared(gm, 2)["seoyeon"]) == [guess, scout("harbor")]

    # The form is folded away once it is sent, and comes back with the next scene.
    expect(prose(page, "seoyeon")).to_be_hidden()
    ordering.finish(gm)
    settle(page)
    expect(prose(page, "seoyeon")).to_be_visible()
    expect(prose(page, "seoyeon")).to_have_value("")


def test_only_what_can_be_paid_is_offered_and_each_doubt_stays_beside_its_action(server, sign_in):
    gm = founded(server, adjust("seoyeon", "merit", 10))
    page = sign_in(gm.seat("seoyeon").token, width=375)
    offered = part(page, "seoyeon").locator('[name$="/add"]')
    tape = "box tape (merit −2)"
    for _ in range(5):
        add(page, "seoyeon", tape)
    expect(offered).not_to_contain_text("merit −")  # all ten are spoken for

    # Eight merit are taken away before it is sent, so only the first can be paid for.
    gm.post("/actions", adjust("seoyeon", "merit", -8))
    gm.act("publish")
    declare(page)
    expect(said(page)).to_contain_text("4 of the actions cannot be carried out")
    assert_in_view(status(page, "seoyeon").locator(".doubt").first)
    for _ in ("after the redirect", "after a reload"):
        for lines in (status(page, "seoyeon").locator("li"), page.locator(".extra")):
            expect(lines).to_have_count(5)
            assert [line.locator(".doubt").count() for line in lines.all()] == [0, 1, 1, 1, 1]
        expect(page.locator("#orders .good")).to_have_count(0)
        page.reload()
    assert_accessible(page)

    # Two rows are removed before the first answer has come.
    page.evaluate("[1, 2].forEach((n) => document.querySelectorAll('.extra button')[n].click())")
    expect(page.locator(".extra")).to_have_count(3)
    assert page.locator('[name$="/extra#"]').evaluate_all("all => all.map((x) => x.value)") == [
        *"034"
    ]


def test_an_action_that_was_chosen_and_not_yet_drawn_is_declared(server, sign_in):
    gm = founded(server)
    page = sign_in(gm.seat("seoyeon").token)
    page.locator('[name$="/add"]').evaluate(
        "list => (list.value = [...list.options].find((o) => o.text.startsWith('guard')).value)"
    )
    declare(page)
    assert doings(declared(gm)["seoyeon"]) == [spell("guard")]


def test_a_master_overrides_and_the_servants_open_page_follows(server, sign_in):
    gm = founded(server)
    seat = gm.seat("azure")
    order(seat, "azure", {"type": "rest"}, text="Let me sleep.")
    master, servant = sign_in(gm.seat("seoyeon").token), sign_in(seat.token, width=375)
    expect(status(master, "azure")).to_contain_text("Let me sleep.")
    expect(part(master, "azure")).to_have_count(0)

    add(master, "seoyeon", "override (command spells −1)")
    choose(master, "azure", "Scout", Region="temple")
    declare(master)
    settle(servant)
    expect(status(servant, "azure")).to_contain_text("Written by seoyeon, with a command spell.")
    expect(status(servant, "azure")).to_contain_text("Scout · temple")
    unfold(servant)
    choose(servant, "azure", "Rest")
    declare(servant)
    expect(part(servant, "azure").locator(".error").first).to_contain_text("has rewritten")
    assert doings(declared(gm)["azure"]) == [scout("temple")]

    press(master, "Undo", said(master))
    assert list(declared(gm)) == ["azure"]
    gm.delete("/scenes/1/declarations/azure")
    gm.put("/scenes/1/deadline", {"deadline": "2100-03-04T12:00:00Z"})
    settle(servant)
    expect(servant.locator("#task-orders")).to_contain_text("Orders are missing for azure.")
    expect(servant.locator("#task-orders time")).to_contain_text("2100")
    gm.put("/pause", None)
    settle(servant)
    expect(servant.locator("#task-orders")).to_contain_text("paused")


def test_a_standing_order_is_set_before_the_first_scene_and_carried_out(server, sign_in):
    campaign = war()
    gm = server.create(campaign | {"actions": campaign["actions"][:-1]})
    gm.act("publish")
    page = sign_in(gm.seat("seoyeon").token, width=375)
    expect(page.locator("#situation")).to_contain_text("The first scene has not begun")
    follow(page, "Standing orders")
    choose(page, "seoyeon", "Scout", Region="market")
    declare(page, "Save")
    press(page, "Withdraw")
    assert gm.get("/standing-orders")["standing_orders"] == []
    press(page, "Undo", said(page))
    assert_accessible(page)

    gm.act("start_scene", phase="night")
    gm.act("publish")
    follow(page, "My page")
    expect(status(page, "seoyeon")).to_contain_text("the standing order holds: Scout · market")
    assert ordering.line_of(ordering.draft(gm), "seoyeon")["action"]["region"] == "market"


def test_the_gm_enters_orders_and_tells_the_revisions_apart(server, sign_in):
    gm = founded(server)
    seat = gm.seat("minjun", name="Jun")
    order(seat, "minjun", scout("bridge"), text="Quietly.")
    order(seat, "minjun", scout("temple"), text="Quietly.")
    page = sign_in(gm.token)
    page.goto(here := f"{server.url}/c/{gm.id}/scene/orders/minjun")
    gm.put("/scenes/1/deadline", {"deadline": after(minutes=-1)})
    choose(page, "minjun", "Rest")
    declare(page)
    expect(page).to_have_url(f"{server.url}/c/{gm.id}/scene")
    assert doings(declared(gm)["minjun"]) == [{"type": "rest"}]
    press(page, "Undo", said(page))

    page.goto(here)
    revisions = page.locator("#revisions article")
    assert [each.locator("ins").all_inner_texts() for each in revisions.all()] == [
        ["Scout · temple"],
        ["Rest"],
        ["Scout · temple"],
        ["Scout · bridge", "“Quietly.”"],
    ]
    expect(revisions.nth(2).locator("del")).to_have_text("Scout · bridge")
    expect(revisions.nth(2).locator("h3")).to_have_text("Revision 2 · Jun")
    expect(revisions.first.locator("h3")).to_contain_text("holds")
    expect(revisions.locator("time")).to_have_count(4)
    assert_accessible(page)


def test_a_mangled_form_is_refused_and_nobody_elses_orders_can_be_touched(server):
    gm = founded(server)
    theirs = order(gm, "minjun", scout("bridge"))["id"]
    partners = order(gm, "azure", scout("bridge"))["id"]
    rest = json.dumps({"type": "rest", "actor": "seoyeon"})
    row = {"/seoyeon/extra#": "0", "/seoyeon/0": rest}
    odd = ["{", "[]", "{}", '{"type": []}', '{"a":' * 5_000, rest.replace("seoyeon", "minjun")]
    posts = [
        *({"/seoyeon/add": each} for each in odd),
        *(row | {"/seoyeon/0/pick/region": each} for each in ('{"region": 7}', '{"x": 1e999}')),
        row | {"/seoyeon/0/number/" + "a/" * 2_000: "9" * 5_000, "/seoyeon/stance": "dance"},
        row | {"/seoyeon/0/number/region": "9" * 400},
        {"/seoyeon/main": "nothing"},
        {"/seoyeon/text": "x" * 500_000},
        {
            "/azure/shown": "x",
            "/azure/seen": partners,
            "/azure/text": "Obey.",
            "/seoyeon/shown": "",
        },
        *({"_form": "undo_orders", "id": each} for each in (theirs, partners, "")),
        *(
            {"_form": "withdraw_orders", "id": each}
            for each in (f"{theirs} minjun", f"{partners} azure", "")
        ),
    ]
    before = declared(gm)
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        client.post("/join", data={"token": gm.seat("seoyeon").token})
        csrf = re.search(r'name="_csrf" value="(\w+)"', client.get(f"/c/{gm.id}").text)[1]
        form = {"_form": "orders", "_csrf": csrf, "_number": 1, "/seoyeon/shown": "x"}
        for fields in posts:
            status_code = client.post(f"/c/{gm.id}", data=form | fields).status_code
            assert 400 <= status_code < 500, str(fields)[:100]
        assert declared(gm) == before
        assert client.post(f"/c/{gm.id}", data=form | row).status_code == 303
