"""What a character is offered."""

import pytest

from projections.games import GAMES
from projections.views.viewers import Viewer
from replays.files.campaigns import begin
from replays.journal.entries import Stamp
from replays.scenes.offering import Outlook
from tests.support.driver import master, phantasm
from tests.support.ordering import adjust, war

HORN = {"phantasms": [phantasm("horn")]}


def outlook(character, *more, **options):
    campaign = war(*more, **options)
    known = begin(campaign, Stamp("gm"))[0].present
    return Outlook(known, Viewer(frozenset([character])), character)


def offered(view, type_):
    """Each offer of that type by its last term, with what it costs."""
    return {
        offer.terms[-1][1]: {price.account: price.amount for price in offer.prices}
        for offer in view.offers()
        if offer.order["type"] == type_
    }


def options(view, type_, field):
    [offer] = [each for each in view.offers() if each.order["type"] == type_]
    return [o.terms[0][1] for ask in offer.asks if ask.field == field for o in ask.options]


def test_offers_go_by_role():
    mage, servant = outlook("seoyeon"), outlook("azure")
    assert options(mage, "scout", "method") == ["direct", "search", "residue"]
    assert options(servant, "scout", "method") == ["direct", "search", "pursuit"]
    assert (offered(mage, "feed"), offered(servant, "command_spell")) == ({}, {})
    spells = ("assault", "guard", "restore", "bind", "override")
    assert offered(mage, "command_spell") == {kind: {"command_spells": 1} for kind in spells}
    assert list(offered(mage, "daily_life")) == ["work", "chores", "outing"]  # no student


def test_offers_go_by_what_can_be_paid_and_count_earlier_orders_in():
    view = outlook("seoyeon", adjust("seoyeon", "merit", 2), adjust("seoyeon", "experience", 5))
    assert offered(view, "buy_item") == {"guard_charm": {"merit": 2}, "box_tape": {"merit": 2}}
    upgrades = ("luck", "conviction", "hp", "mana", "new_strategy")
    assert offered(view, "spend_experience") == {each: {"experience": 5} for each in upgrades}
    assert offered(view, "use_item") == {}

    assert view.add({"type": "buy_item", "actor": "seoyeon", "item": "box_tape"}) == []
    assert (offered(view, "buy_item"), offered(view, "use_item")) == ({}, {"box_tape": {}})
    rest = {"type": "rest", "actor": "seoyeon"}
    assert [[r.code for r in view.add(rest)] for _ in "12"] == [[], ["already_acted"]]


def test_a_true_name_may_be_guessed_only_from_grade_four():
    intel = [
        adjust("seoyeon", "intel", grade, subject=subject, track="encounter")
        for subject, grade in (("crimson", 4), ("violet", 3))
    ]
    assert options(outlook("seoyeon", *intel), "guess_name", "subject") == ["crimson"]


def test_house_rules_alter_prices_and_add_activities():
    def pay(amount, **more):
        return {"text": "t", "do": [{"pay": "mana", "amount": amount}], **more}

    rules = {
        "extends": "grail-cards",
        "activities": {
            "pray": pay("3"),
            "dear": pay("31"),
            "pour": pay("action.amount", asks=["amount"], main=False),
            "roar": pay("1", who="servant"),
        },
        "house": {
            "sale": {"text": "t", "on": "buy_item", "change": {"account": "merit", "to": "-1"}}
        },
    }
    view = outlook("seoyeon", adjust("seoyeon", "merit", 1), rules=rules)
    assert offered(view, "perform") == {"pray": {"mana": 3}, "pour": {}}
    assert offered(view, "buy_item")["rabbit_foot"] == {"merit": 1}


def test_offers_do_not_tell_which_region_has_a_secret_tag():
    rules = {"extends": "grail-cards", "daily_life": {"work": {"tags": ["shop"]}}}
    twins = [
        outlook("seoyeon", rules=rules, **{region: {"tags": ["shop"]}}).offers()
        for region in ("market", "harbor")
    ]
    assert twins[0] == twins[1]
    assert any(offer.order.get("activity") == "work" for offer in twins[0])


@pytest.mark.parametrize("rules", ["grail-cards", "grail-complete"])
def test_every_order_that_a_player_may_give_has_an_offer(rules):
    tape = adjust("seoyeon", "items", 1, subject="box_tape")
    found = {
        offer.order["type"]
        for key in ("seoyeon", "azure", "stray")
        for offer in outlook(key, tape, master("stray"), rules=rules, azure=HORN).proposed()
    }
    declarable = {kind.__struct_config__.tag for kind in GAMES["grail"].declarable}
    assert found | {"perform"} == declarable
