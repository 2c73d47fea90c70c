"""Orders, from menus and forms."""

import pytest

from tests.support.discord.table import RULES, said, war
from tests.support.driver import cast
from tests.support.ordering import adjust
from tests.support.server import ROOT

MAIN, FREE = "Main action", "Add a free action"
SCOUTING = {"type": "scout", "actor": "seoyeon", "region": "bridge"}


@pytest.fixture
def ann(table):
    return table.seat("Ann", "Seoyeon")


def scouting(table, member, region="bridge"):
    return table.order(member, MAIN, "Scout", ("Region", region))


def test_orders_are_given_revised_and_withdrawn(table, ann):
    panel = scouting(table, ann)
    assert "Not handed in yet" in panel.text and table.held() == {}
    table.hand_in(ann, panel)
    held = table.held()["seoyeon"]
    assert (held["actions"], held["by"]) == ([SCOUTING], "Ann (Discord)")

    panel = ann.choose(scouting(table, ann, "forest"), "If another team", "Keep out")
    assert "the earlier orders hold" in panel.text and table.held()["seoyeon"] == held
    panel = table.hand_in(ann, ann.submit(ann.press(panel, "own words"), "Quietly"))
    held = table.held()["seoyeon"]
    assert held["actions"] == [SCOUTING | {"region": "forest"}]
    assert (held["stance"], held["text"]) == ("avoid", "Quietly")
    assert ann.press(panel, "own words").modal.value == "Quietly"

    panel = ann.press(panel, "Withdraw")
    assert table.held() == {} and "Scout · forest" in panel.text
    panel = ann.choose(panel, "Take an action out", "Scout")
    assert "Scout" not in panel.text and "Quietly" in panel.text
    assert "No orders yet" in ann.press(panel, "Discard").text


def test_what_is_bought_counts_against_what_is_offered(new_table):
    table = new_table(war(adjust("seoyeon", "merit", 5)))
    ann = table.seat("Ann", "Seoyeon")
    panel = scouting(table, ann)
    [ball] = [title for title in panel.message.menus[FREE] if "crystal ball" in title.lower()]
    panel = ann.choose(panel, FREE, ball)
    assert not any("Buy" in title for title in panel.message.menus[FREE])
    table.hand_in(ann, panel)
    assert [action["type"] for action in table.held()["seoyeon"]["actions"]] == [
        "buy_item",
        "scout",
    ]


def test_a_number_that_is_none_comes_back_with_what_was_typed(table, ann):
    form = ann.press(table.order(ann, FREE, "Dark rite", ("Region", "temple")), "Fill in")
    refusal = ann.submit(form, "three").text
    assert "Amount has to be a whole number" in refusal and refusal.endswith("three")
    assert "Dark rite · temple · Amount: 3" in ann.submit(form, "３").text


def test_a_master_writes_the_servants_orders_under_a_command_spell(table, ann):
    bob = table.seat("Bob", "Azure")
    older = table.hand_in(bob, table.write(bob, "I stay"))
    panel = table.hand_in(ann, table.order(ann, FREE, "override"))
    assert "### Azure" in panel.text and "I stay" not in panel.text
    table.hand_in(ann, ann.submit(ann.press(panel, "own words"), "Go"))
    held = table.held()["azure"]
    assert (held["text"], held["overridden_by"]) == ("Go", "seoyeon")
    locked = bob.command(table.channel, "orders")
    assert "with a command spell" in locked.text and not locked.message.parts
    assert "out of date" in bob.press(older, "Withdraw").text


def test_a_button_of_someone_elses_or_of_an_older_panel_changes_nothing(table, ann):
    older = scouting(table, ann).message.copy()
    for other in (table.seat("Bob", "Azure"), table.discord.member("Eve"), table.owner):
        answer = other.press(older, "Hand in")
        assert "shown to someone else" in answer.text and answer.message.readers is other
    scouting(table, ann, "forest")
    assert "have changed since" in ann.press(older, "Hand in").text
    assert table.held() == {}

    form = ann.press(older, "own words")
    table.gm.post("/scenes/1/close", None, 200)
    refusal = ann.submit(form, "A long plan").text
    assert "takes no more orders" in refusal and "A long plan" in refusal
    assert ann.command(table.channel, "orders").message.buttons == []
    table.finish()
    assert "out of date" in ann.press(older, "Hand in").text
    assert table.held() == {}


def test_a_draft_that_missed_the_deadline_is_kept(table, ann):
    table.gm.put("/standing-orders/seoyeon", {"text": "As ever"})
    assert "your standing order holds" in table.write(ann, "A long plan").text
    assert "draft is not handed in" in ann.command(table.channel, "status").text
    assert "Seoyeon (Standing order)" in table.command("missing").text
    table.gm.post("/scenes/1/close", None, 200)
    assert (
        "A long plan”\n**This draft was not handed in" in ann.command(table.channel, "orders").text
    )
    table.finish()
    panel = ann.command(table.channel, "orders")
    assert "left from scene 1" in panel.text and table.held() == {}
    table.hand_in(ann, panel)
    assert table.held()["seoyeon"]["text"] == "A long plan"


def test_withdrawing_loses_neither_the_orders_nor_a_draft(table, ann):
    older = table.hand_in(ann, table.write(ann, "First")).message.copy()
    assert "Withdraw" not in table.write(ann, "Second").message.buttons
    assert "Second" in ann.press(older, "Withdraw").text
    assert table.held()["seoyeon"]["text"] == "First"


def test_a_menu_of_more_than_25_has_pages(new_table):
    table = new_table(war(*({"type": "add_region", "id": f"street {n:02}"} for n in range(50))))
    ann = table.seat("Ann", "Seoyeon")
    panel, seen = ann.choose(ann.command(table.channel, "orders"), MAIN, "Scout"), []
    for _ in range(3):
        seen += panel.message.menus["Region"][:-1]
        last, panel = panel.message.copy(), ann.choose(panel, "Region", "More")
    assert len(set(seen)) == 56 and panel.message.menus["Region"][0] == seen[0]
    table.hand_in(ann, ann.press(ann.choose(last, "Region", "street 49"), "as it is"))
    assert table.held()["seoyeon"]["actions"] == [SCOUTING | {"region": "street 49"}]


def test_words_that_the_form_would_cut_are_not_put_into_it(table, ann):
    table.gm.put("/scenes/1/declarations/seoyeon", {"text": "가" * 4001})
    panel = ann.command(table.channel, "orders")
    assert "4000 characters" in ann.press(panel, "own words").text
    table.hand_in(ann, scouting(table, ann))
    assert table.held()["seoyeon"]["text"] == "가" * 4001


def rich(rules):
    grants = [
        adjust(key, account, 60)
        for key in ("seoyeon", "azure")
        for account in ("merit", "experience")
    ]
    start = {"type": "start_scene", "phase": "day"}
    return {"name": "w", "rules": rules, "actions": [*cast(), *grants, start]}


@pytest.mark.parametrize(
    ("campaign", "character", "locale"),
    [
        (rich(RULES), "seoyeon", "ko"),
        (rich("grail-dice"), "azure", "ja"),
        ((ROOT / "api/demo/misty-lake.yaml").read_bytes(), None, "en-GB"),
    ],
    ids=["cards", "dice", "spell cards"],
)
def test_each_kind_of_offer_leads_to_an_order(new_table, campaign, character, locale):
    table = new_table(campaign)
    character = character or next(iter(table.gm.state()["characters"]))
    ann, hall = table.seat("Ann", character, locale=locale), table.channel
    offers = table.gm.post(f"/offers/{character}", {}, 200, lang=locale[:2], wording="plain")[
        "offers"
    ]
    kinds = {(o["order"]["type"], *(q["field"] for q in o["questions"])): o for o in offers}
    assert len(kinds) > 2
    for offer in kinds.values():
        panel = ann.command(hall, "orders")
        menus = list(panel.message.menus)
        menu = menus[any(each["main"] for each in offers) and not offer["main"]]
        while (title := " ".join(offer["title"].split())) not in panel.message.menus[menu]:
            panel = ann.choose(panel, menu, "…")
        panel = ann.choose(panel, menu, title)
        while said(ann, "discord.back") in panel.message.buttons:
            if panel.message.menus:
                [(question, answers)] = panel.message.menus.items()
                panel = ann.choose(panel, question, answers[:2][-1])
            else:
                form = ann.press(panel, panel.message.buttons[0])
                panel = ann.submit(form, *(each.get("value") or "1" for each in form.modal.inputs))
        assert offer["title"] in panel.text, panel
        ann.press(panel, said(ann, "discord.orders.discard"))


def test_a_draft_gives_way_to_orders_from_the_console(table, ann):
    def panel():
        return ann.command(table.channel, "orders").text

    table.write(ann, "Older")
    table.gm.put("/scenes/1/declarations/seoyeon", {"text": "Newer"})
    assert "handed in elsewhere" in panel()
    table.gm.put("/scenes/1/declarations/seoyeon", {"text": "Older"})
    assert "are handed in" in panel() and "draft" not in ann.command(table.channel, "status").text
    table.finish()
    assert "No orders yet" in panel()
