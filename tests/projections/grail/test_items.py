"""Buying, selling and using mystic codes, and what owning them does."""

import pytest

from tests.support.driver import War, servant, stats

PRICES = {
    "crystal_ball": 5,
    "cat_claw": 5,
    "mana_necklace": 5,
    "giant_belt": 3,
    "thunder_shield": 3,
    "fairy_shoes": 3,
    "mage_cloak": 5,
    "guard_charm": 2,
    "life_charm": 5,
    "rabbit_foot": 7,
    "box_tape": 2,
}


@pytest.fixture
def war():
    return War.at("night", servant("stray"))


def buy(war, *items):
    for item in items:
        war.give("seoyeon", merit=PRICES[item])
        war.do("buy_item", actor="seoyeon", item=item)


def hp(war, character):
    return war[character]["hp"], war[character]["max_hp"]


@pytest.mark.parametrize(("item", "price"), PRICES.items())
def test_an_item_costs_its_price_in_merit_and_sells_for_half_in_funds(war, item, price):
    war.give("seoyeon", merit=10)
    war.do("buy_item", actor="seoyeon", item=item)
    assert war["seoyeon"]["items"] == {item: 1}
    war.do("sell_item", actor="seoyeon", item=item)
    after = war["seoyeon"]
    assert (after["merit"], after["funds"], after["items"]) == (10 - price, price // 2, {})


@pytest.mark.parametrize(
    ("funds", "own", "partners"), [(0, 0, 0), (1, 1, 0), (3, 2, 3 - 2), (5, 2, 5 - 2)]
)
def test_funds_pay_any_part_from_the_payer_first_and_then_the_partner(war, funds, own, partners):
    war.give("seoyeon", merit=5, funds=2)
    war.give("azure", funds=4)
    war.do("buy_item", actor="seoyeon", item="cat_claw", funds=funds)
    assert war["seoyeon"]["merit"] == 5 - (5 - funds)
    assert (war["seoyeon"]["funds"], war["azure"]["funds"]) == (2 - own, 4 - partners)


@pytest.mark.parametrize(
    ("funds", "rule", "account", "needs", "has"),
    [(1, "items.cat_claw", "merit", 5 - 1, 3), (3, "trade.funds", "funds", 3, 1 + 1)],
)
def test_what_cannot_be_paid_is_refused(war, funds, rule, account, needs, has):
    war.give("seoyeon", merit=3, funds=1)
    war.give("azure", merit=10, funds=1)
    refusal = war.refused("buy_item", actor="seoyeon", item="cat_claw", funds=funds)
    assert refusal.rule == rule
    assert refusal.params == {
        "character": "seoyeon",
        "account": account,
        "needs": needs,
        "has": has,
    }


@pytest.mark.parametrize(
    ("action", "fields", "code"),
    [
        ("buy_item", {"actor": "azure", "item": "box_tape"}, "wrong_role"),
        ("buy_item", {"item": "holy_grail"}, "unknown_item"),
        ("buy_item", {"item": "box_tape", "funds": 3}, "overpaid"),
        ("sell_item", {"item": "box_tape"}, "lacks_item"),
        ("use_item", {"item": "box_tape"}, "lacks_item"),
        ("use_item", {"item": "cat_claw"}, "not_consumable"),
    ],
)
def test_an_impossible_trade_or_use_is_refused(war, action, fields, code):
    buy(war, "cat_claw")
    war.give("seoyeon", merit=10, funds=10)
    war.give("azure", merit=10)
    assert war.refused(action, **{"actor": "seoyeon", **fields}).code == code


@pytest.mark.parametrize(("item", "stat"), [("cat_claw", "combat"), ("mana_necklace", "magic")])
def test_a_masters_stat_is_one_higher_for_each_item_while_it_is_owned(war, item, stat):
    buy(war, item, item)
    assert war["seoyeon"][stat] == 3 + 2 * 1
    war.do("sell_item", actor="seoyeon", item=item)
    assert war["seoyeon"][stat] == 3 + 1


@pytest.mark.parametrize(
    ("item", "card", "damage"),
    [
        ("giant_belt", "smash", 2),
        ("thunder_shield", "counter", 2),
        ("fairy_shoes", "onslaught", 2),
        ("rabbit_foot", "critical", 0),
    ],
)
@pytest.mark.parametrize("count", [1, 2])
def test_card_items_give_the_servant_damage_and_a_card_each(war, item, card, damage, count):
    buy(war, *[item] * count)
    assert war.sheet("azure")["card_bonuses"] == {card: {"damage": count * damage, "cards": count}}


@pytest.mark.parametrize(("own", "cloaks", "rank"), [("C", 1, "B"), ("A", 1, "A+"), ("B", 2, "A+")])
def test_a_mage_cloak_raises_the_mana_stat_a_rank_or_at_a_by_a_plus(own, cloaks, rank):
    war = War.at("night", azure={"stats": stats(mana=own, luck="E")})
    before = war["azure"]["max_mana"]
    buy(war, *["mage_cloak"] * cloaks)
    assert (war.sheet("azure")["stats"]["mana"], war["azure"]["max_mana"]) == (rank, before)


@pytest.mark.parametrize(
    ("charms", "more"),
    [
        (["guard_charm"], 10),
        (["life_charm"], 20),
        (["guard_charm"] * 2 + ["life_charm"], 2 * 10 + 20),
    ],
)
def test_charms_raise_the_servants_hp_and_its_maximum(war, charms, more):
    war.give("azure", hp=-30)
    buy(war, *charms)
    assert (hp(war, "azure"), hp(war, "seoyeon")) == ((80 - 30 + more, 80 + more), (30, 30))


@pytest.mark.parametrize("wound", [0, 5, 50])
def test_losing_a_charm_lowers_only_the_maximum_and_hp_above_it(war, wound):
    buy(war, "life_charm")
    war.give("azure", hp=-wound)
    war.do("sell_item", actor="seoyeon", item="life_charm")
    assert hp(war, "azure") == (min(80 + 20 - wound, 80), 80)


def test_items_stay_with_the_master_and_serve_its_next_servant(war):
    buy(war, "life_charm", "giant_belt")
    war.do("dissolve_contract", actor="azure")
    assert (hp(war, "azure"), war.sheet("azure")["card_bonuses"]) == ((80, 80), {})
    war.scene()
    war.do("form_contract", master="seoyeon", servant="stray")
    assert hp(war, "stray") == (80 + 20, 80 + 20)
    assert war.sheet("stray")["card_bonuses"] == {"smash": {"damage": 2, "cards": 1}}


TAPE = {"type": "use_item", "actor": "seoyeon", "item": "box_tape"}
REST = {"type": "rest", "actor": "azure"}
NEXT = {"type": "start_scene", "phase": "night"}


@pytest.mark.parametrize(
    ("actions", "healed", "mana"),
    [
        pytest.param([TAPE], 20, 10, id="alone"),
        pytest.param([REST, TAPE], 20 + 20 * 2, 20 + 10 * 2, id="after a rest"),
        pytest.param([TAPE, REST], 20 * 2 + 20, 10 * 2 + 20, id="before a rest"),
        pytest.param([TAPE, TAPE, REST], 2 * 20 * 2 + 20, 2 * 10 * 2 + 20, id="two"),
        pytest.param([TAPE, REST | {"actor": "seoyeon"}], 20, 10, id="the Master rests"),
        pytest.param([TAPE, NEXT, REST], 20 + 20, 10 - 5 + 20, id="a later rest"),
        pytest.param([REST, NEXT, TAPE], 20 + 20, 20 - 5 + 10, id="an earlier rest"),
    ],
)
def test_box_tape_is_used_up_and_heals_twice_as_much_in_a_scene_of_rest(actions, healed, mana):
    war = War.at("night", azure={"max_hp": 200, "max_mana": 200})
    war.give("azure", hp=-150, mana=-150)
    war.give_item("seoyeon", "box_tape", 3)
    for action in actions:
        war.do(action)
    assert (war["azure"]["hp"], war["azure"]["mana"]) == (50 + healed, 50 + mana)
    assert war["seoyeon"]["items"] == {"box_tape": 3 - actions.count(TAPE)}


def test_box_tape_stops_at_the_maximum(war):
    buy(war, "box_tape")
    war.give("azure", hp=-3)
    war.do(TAPE)
    assert (war["azure"]["hp"], war["azure"]["mana"]) == (80, 80)


def test_box_tape_needs_a_servant_to_heal(war):
    buy(war, "box_tape")
    war.do("dissolve_contract", actor="azure")
    assert war.refused(TAPE).code == "no_contract"
