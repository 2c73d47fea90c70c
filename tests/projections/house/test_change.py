"""`change` alters what a shipped rule is about to post."""

import pytest

from tests.projections.house.writing import altering, post, rest, rule, steps, war_with
from tests.support.driver import battle, blow, master, phantasm, release, spell

SCOUT = {"type": "scout", "actor": "azure", "region": "school", "found": ["crimson"]}
WORK = {"type": "daily_life", "actor": "azure", "activity": "work"}
OUTING = WORK | {"activity": "outing", "companions": ["seoyeon"], "trust_change": 2}
BUY = {"type": "buy_item", "actor": "seoyeon", "item": "cat_claw"}  # for 5


def changing(account, to, *, phase="night", cast=None, **fields):
    return war_with(phase=phase, cast=cast, house={"r": altering(account, to, **fields)})


def test_changes_are_one_more_step_each_in_the_order_of_their_ids_and_before_the_cap():
    war = war_with(house={"b": altering("hp", "amount * 2"), "a": altering("hp", "amount + 1")})
    war.give("azure", hp=-30)
    [posting] = war.do(rest()).posted("azure", "hp")
    assert posting["rule"] == "vitals.servant_rest"
    assert steps(posting)[1:] == [
        ("house.a", "set", 21),
        ("house.b", "set", 42),
        ("vitals.maximum", "cap", 30),
    ]


def test_a_change_that_changes_nothing_leaves_no_step():
    [posting] = changing("funds", "amount").do(WORK).posted("azure", "funds")
    assert len(posting["steps"]) == 1


def test_amount_is_signed_and_rule_names_the_shipped_rule():
    war = changing("mana", "amount / 2", when=['rule == "contracts.upkeep"', "amount == -5"])
    assert war.fight(mana_spent={"azure": 5}).change("azure", "mana") == -5
    assert war.scene().change("azure", "mana") == -2  # toward zero


def test_it_comes_before_a_floor():
    [posting] = changing("mana", -500).scene().posted("azure", "mana")
    assert steps(posting)[1:] == [("house.r", "set", -500), ("vitals.mana_floor", "floor", -80)]


@pytest.mark.parametrize(("phase", "to", "sanctions"), [("day", -39, 0), ("night", -40, 1)])
def test_it_comes_before_a_sanction(phase, to, sanctions):
    war = changing("secrecy", to, phase=phase)
    war.fight(turns=10)  # 46 by day and 4 by night, as shipped
    assert (war["azure"]["secrecy"], war["azure"]["sanctions"]) == (200 + to, sanctions)


def test_later_battles_remember_the_altered_loss():
    war = changing("secrecy", -30, when="battle.turns == 10")
    war.fight(turns=10)
    # 1 × 2, doubled, is less than the last loss: so that, and twice the 2.
    assert war.fight(turns=5).change("azure", "secrecy") == -34


def test_a_loss_that_was_altered_away_does_not_escalate_the_next():
    war = changing("secrecy", 0, when="battle.turns == 50")
    war.fight(turns=50)
    assert war.fight(turns=5).change("azure", "secrecy") == -4


def test_on_narrows_it_to_that_action_and_to_whose_action_it_is():
    war = changing("secrecy", 3, on="daily_life")
    for key in ("azure", "seoyeon"):
        war.give(key, secrecy=-50)
    assert war.do(OUTING).changes("secrecy") == {"azure": 3, "seoyeon": 20}
    assert war.fight("violet", "crimson", turns=5).change("violet", "secrecy") == -2


@pytest.mark.parametrize(
    ("on", "mana"), [("scene_end", [0, 4]), ("scene_start", [-5, 0]), ("start_scene", [0, 0])]
)
def test_it_can_be_for_a_scenes_end_or_start(on, mana):
    dragon = {"azure": {"lineage": "dragon", "skills": {"mana_reactor": "D"}}}
    war = changing("mana", 0, on=on, cast=dragon)
    war.adjust("azure", "mana", -40)
    assert [p["amount"] for p in war.scene().posted("azure", "mana")] == mana


def test_the_gms_own_numbers_are_altered_only_if_on_names_them():
    war = changing("mana", "amount / 2")
    assert war.adjust("azure", "mana", -10).change("azure", "mana") == -10
    assert war.do(master("late")).change("late", "mana") == 30
    war = changing("mana", "amount / 2", on=["adjust", "add_master"])
    assert war.adjust("azure", "mana", -10).change("azure", "mana") == -5
    assert war["seoyeon"]["mana"] == 15


def test_what_a_house_rule_posts_is_not_altered():
    war = war_with(
        house={"a": altering("funds", "amount * 10"), "b": rule("daily_life", post("funds", 2))}
    )
    assert [p["amount"] for p in war.do(WORK).posted("azure", "funds")] == [10, 2]


def test_shared_intel_is_changed_once_for_the_one_who_earned_it():
    war = changing("intel", "amount * 2")
    assert war.do(SCOUT).changes("intel") == {"azure": 2, "seoyeon": 2}
    war = changing("intel", "amount * 2", when='who.role == "master"')
    assert war.do(SCOUT).changes("intel") == {"azure": 1, "seoyeon": 1}
    assert war.do(SCOUT, actor="seoyeon").changes("intel") == {"azure": 2, "seoyeon": 2}


def test_altered_intel_keeps_to_the_methods_cap():
    assert changing("intel", 9).do(SCOUT, method="search").change("seoyeon", "intel") == 2


def test_about_is_the_subject_of_the_posting():
    war = changing("intel", 3, on="scout", about="found", when='other.role == "master"')
    war.do(SCOUT, found=["crimson", "minjun"])
    assert war["azure"]["intel"] == {"crimson": {"encounter": 1}, "minjun": {"encounter": 3}}


@pytest.mark.parametrize("when", ["true", 'who.role == "master"', 'who.role == "servant"'])
def test_trust_is_altered_once_for_the_pair(when):
    war = changing("trust", "amount * 2", when=when)
    war.do(OUTING)
    assert (war["azure"]["trust"], war["seoyeon"]["trust"]) == ({"seoyeon": 9}, {"azure": 9})


def test_a_loss_turned_into_a_gain_has_the_gains_cap():
    war = changing("secrecy", "-amount")
    war.give("azure", secrecy=-3)
    assert war.fight(turns=10).changes("secrecy") == {"azure": 3}


def test_a_gain_turned_into_a_loss_has_the_losses_floor_and_sanction():
    assert changing("mana", -500).do(rest()).change("azure", "mana") == -80
    war = changing("secrecy", -45)
    war.do(WORK)
    assert (war["azure"]["secrecy"], war["azure"]["sanctions"]) == (155, 1)


def test_a_gain_that_fills_up_stays_within_the_maximum():
    war = changing("hp", "amount * 2", when="amount > 0")
    war.give("azure", hp=-30)
    war.do("command_spell", actor="seoyeon", kind="restore")
    war.give("seoyeon", merit=2)
    war.do(BUY, item="guard_charm")
    assert (war["azure"]["hp"], war["azure"]["max_hp"]) == (90, 90)


@pytest.mark.parametrize(("to", "price"), [("amount * 2", 10), ("amount + 4", 1)])
def test_a_price_is_checked_as_altered(to, price):
    war = changing("merit", to, on="buy_item")
    war.give("seoyeon", merit=price - 1)
    assert war.refused(BUY).params["needs"] == price
    war.give("seoyeon", merit=1)
    assert war.do(BUY).changes("merit") == {"seoyeon": -price}


@pytest.mark.parametrize(
    ("to", "own", "paid"),
    [
        ("amount * 2", 5, {"seoyeon": -5, "azure": -5}),
        ("0", 2, {}),
        ("amount + 1", 2, {"seoyeon": -2, "azure": -2}),
    ],
)
def test_a_price_is_altered_before_the_partner_helps_out(to, own, paid):
    war = changing("funds", to, on="buy_item")
    war.give("seoyeon", funds=own)
    war.give("azure", funds=9)
    assert war.do(BUY, funds=5).changes("funds") == paid


def test_each_release_is_checked_at_its_own_altered_price():
    owner = {"azure": {"phantasms": [phantasm("one", rank="E"), phantasm("two", rank="E")]}}
    war = changing("mana", -41, cast=owner)
    both = battle(phantasms=[release("azure", "one"), release("azure", "two")])
    assert war.refused(both).params["needs"] == 82


def test_a_command_spell_is_checked_at_its_altered_price():
    war = changing("command_spells", "amount * 2")
    war.do("command_spell", actor="seoyeon", kind="guard")
    refusal = war.refused("command_spell", actor="seoyeon", kind="guard")
    assert (refusal.params["needs"], refusal.params["has"]) == (2, 1)


def test_altered_damage_decides_a_fall_and_whether_a_retreat_is_needed():
    retreat = {"command_spells": [spell("minjun", "retreat")]}
    war = changing("hp", "amount / 2")
    assert (
        war.refused(battle(blows=[blow("azure", "crimson", 100)], **retreat)).code
        == "does_not_fall"
    )
    war = changing("hp", "amount * 2")
    assert war.fight(blows=[blow("azure", "crimson", 40)], **retreat).told("retreated")
    assert war.fight("azure", "violet", blows=[blow("azure", "violet", 40)]).told("fell")


def test_a_fall_that_the_gm_reports_is_not_altered():
    war = changing("hp", 0)
    war.fight(fallen=["crimson"])
    assert (war["crimson"]["hp"], war["crimson"]["status"]) == (0, "fallen")


def test_a_failing_change_leaves_the_posting_to_the_next():
    war = war_with(
        house={"a": altering("funds", "amount / who.merit"), "b": altering("funds", "amount + 1")}
    )
    result = war.do(WORK)
    assert (result.change("azure", "funds"), len(result.told("house_failed"))) == (2, 1)


def test_an_altered_amount_stops_at_a_million():
    assert changing("funds", "amount * 5000000").do(WORK).change("azure", "funds") == 1_000_000


def test_the_dice_edition_alters_its_one_track_and_its_pooled_merit():
    house = {
        "a": altering("intel", 5),
        "b": altering("merit", "amount * 3", when='who.role == "master"'),
    }
    war = war_with(extends="grail-dice", house=house)
    war.do(SCOUT)
    assert (war.intel("seoyeon", "crimson"), war["seoyeon"]["known_names"]) == (
        {"general": 5},
        ["azure", "crimson"],
    )
    assert war.fight(winner="azure").changes("merit") == {"seoyeon": 3}
