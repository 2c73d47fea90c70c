"""What battles and feeding cost in secrecy, and when the Church sanctions."""

import pytest

from tests.support.driver import War, overlay, phantasm, release

TWO_TEAMS = ("azure / seoyeon", "crimson / minjun")


def lost(result, character="azure"):
    return -result.change(character, "secrecy")


def feed(war, victims, actor="azure", region="market"):
    return lost(war.do("feed", actor=actor, region=region, victims=victims), actor)


def armed(*phantasms, phase="night"):
    return War.at(phase, azure={"phantasms": list(phantasms), "max_mana": 500})


def test_masters_and_servants_start_with_two_hundred():
    assert {c["secrecy"] for c in War.at("day").state["characters"].values()} == {200}


@pytest.mark.parametrize(("turns", "full"), [(4, 0), (5, 1), (9, 1), (10, 2), (24, 4)])
def test_each_full_five_turns_cost_one_and_in_the_front_row_two(turns, full):
    result = War.at("night").fight(*TWO_TEAMS, turns=turns)
    assert (lost(result, "azure"), lost(result, "seoyeon")) == (full * 2, full)


@pytest.mark.parametrize(
    ("sides", "front", "back"),
    [
        (("azure / seoyeon", "crimson / minjun violet elise"), 3 * 2, 3),
        (("azure / seoyeon", "crimson violet"), 3 * 2 * 4 // 2, 3 * 4 // 2),
        (("azure / seoyeon", "crimson violet / elise"), 3 * 2 * 5 // 2, (3 * 5 + 1) // 2),
        (("azure / seoyeon", "crimson / minjun", "violet / elise"), 3 * 2 * 6 // 2, 3 * 6 // 2),
    ],
)
def test_more_than_two_in_front_multiply_by_half_the_participants_rounded_up(sides, front, back):
    result = War.at("night").fight(*sides, turns=15)
    assert (lost(result, "azure"), lost(result, "seoyeon")) == (front, back)


def test_each_support_spell_costs_its_caster_one():
    result = War.at("night").fight(*TWO_TEAMS, turns=5, support_spells={"seoyeon": 3})
    assert result.changes("secrecy") == {
        "azure": -2,
        "seoyeon": -(1 + 3),
        "crimson": -2,
        "minjun": -1,
    }


@pytest.mark.parametrize(
    ("sheet", "use", "loss"),
    [
        ({"scale": "anti_unit"}, {}, 3 * 3 * 2),
        ({"scale": "anti_army"}, {}, 3 * 3 * 3),
        ({"scale": "anti_fortress"}, {}, 3 * 3 * 5),
        ({"scale": "anti_country"}, {}, 3 * 3 * 7),
        ({"scale": "anti_world", "rank": "EX"}, {"cards": 2}, 2 * 7 * 10),
        ({"rank": "A+"}, {}, 3 * 5 * 2),
        ({"form": "defense"}, {"cards": 1}, 1 * 3 * 2),
        ({"form": "field"}, {}, 4 * 3),
        ({"form": "field"}, {"turns": 2}, 2 * 3),
        ({"form": "army"}, {}, 5 * (4 // 3)),
        ({"form": "army"}, {"units": 8}, 8 * (4 // 3)),
        ({"form": "army"}, {"turns": 2}, 0),
        ({"form": "army", "rank": "EX"}, {}, 7 * (4 // 3)),
        ({"form": "passive_attack"}, {}, 0),
        ({"form": "passive_defense"}, {}, 0),
    ],
)
def test_a_phantasm_costs_only_its_user(sheet, use, loss):
    war = armed(phantasm("np", **sheet))
    result = war.fight(*TWO_TEAMS, turns=4, phantasms=[release("azure", "np", **use)])
    assert result.changes("secrecy") == ({"azure": -loss} if loss else {})


def test_every_release_is_paid_for():
    war = armed(phantasm("sword"), phantasm("host", "army"))
    uses = [release("azure", "sword"), release("azure", "sword"), release("azure", "host")]
    assert lost(war.fight(turns=9, phantasms=uses)) == 1 * 2 + 2 * (3 * 3 * 2) + 5 * (9 // 3)


@pytest.mark.parametrize(
    ("own", "character", "loss"),
    [
        ("azure / seoyeon", "azure", 2 * 2 * 2 + 30),
        ("azure / seoyeon", "seoyeon", 1 * 2),
        ("seoyeon / azure", "seoyeon", 2 * 2),
        ("seoyeon / azure", "azure", 1 * 2),
    ],
)
def test_day_doubles_and_a_servant_in_front_doubles_again_plus_thirty(own, character, loss):
    assert lost(War.at("day").fight(own, "crimson", turns=5), character) == loss


def test_the_six_steps_apply_in_order_and_the_posting_shows_them():
    war = armed(phantasm("sword", rank="E"), phase="day")
    war.fight("seoyeon", "minjun", magic=True)
    result = war.fight(
        "azure",
        "crimson violet",
        turns=5,
        support_spells={"azure": 1},
        phantasms=[release("azure", "sword")],
    )
    assert lost(result) == ((1 * 2 * 3 // 2 + 1 + 3 * 1 * 2) * 2 * 2 + 30) * 2
    (posting,) = result.posted("azure", "secrecy")
    assert [-step["value"] for step in posting["steps"]] == [1, 2, 6, 3, 4, 10, 20, 40, 70, 140]


def test_each_battle_of_the_war_in_a_region_doubles_the_next_whoever_fought():
    war = War.at("night")
    assert lost(war.fight(turns=5)) == 2
    war.scene()
    assert lost(war.fight("violet", "minjun", turns=5), "violet") == 2 * 2
    assert lost(war.fight(turns=5)) == 2 * 2**2
    assert lost(war.fight(turns=5, region="harbor")) == 2


@pytest.mark.parametrize(("earlier", "factor"), [(9, 2**9), (10, 1024), (11, 1024), (20, 1024)])
def test_the_doubling_stops_at_1024(earlier, factor):
    war = War.at("night", rules=overlay(secrecy={"start": 5000}))
    for _ in range(earlier):
        war.fight()
    assert lost(war.fight(turns=5)) == 2 * factor


@pytest.mark.parametrize(
    ("turns", "loss"), [(0, 12), (5, 12 + 2 * 2), (10, 12 + 2 * 4), (15, 6 * 2), (20, 8 * 2)]
)
def test_a_loss_below_ones_previous_loss_there_becomes_that_plus_twice_step_five(turns, loss):
    war = War.at("night")
    assert lost(war.fight(turns=30)) == 12
    assert lost(war.fight(turns=turns)) == loss


def test_only_ones_own_loss_in_the_regions_previous_battle_counts():
    war = War.at("night")
    war.fight(turns=50)
    assert lost(war.fight("violet", "crimson", turns=5), "violet") == 2 * 2
    assert lost(war.fight(turns=5)) == 2 * 4


def test_the_previous_loss_counts_as_it_was_before_stopping_at_zero():
    war = War.at("night")
    war.give("azure", secrecy=-197)
    assert lost(war.fight(turns=50)) == 3
    war.give("azure", secrecy=100)
    assert lost(war.fight(turns=5)) == 10 * 2 + 2 * 2


def test_a_battle_where_nobody_can_see_costs_nothing():
    war = armed(phantasm("sword"), phase="day")
    result = war.fight(region="forest", turns=50, phantasms=[release("azure", "sword")])
    assert (result.changes("secrecy"), war["azure"]["sanctions"]) == ({}, 0)


@pytest.mark.parametrize(
    ("own", "fields", "loss"),
    [
        ("seoyeon", {}, 0),
        ("seoyeon", {"support_spells": {"seoyeon": 0}}, 0),
        ("seoyeon", {"magic": True}, 2),
        ("seoyeon", {"support_spells": {"seoyeon": 1}}, 2),
        ("seoyeon / azure", {}, 2),
    ],
)
def test_masters_alone_without_magic_cost_nothing(own, fields, loss):
    assert lost(War.at("night").fight(own, "minjun", turns=5, **fields), "minjun") == loss


def test_a_battle_that_costs_nothing_is_neither_counted_nor_the_previous_one():
    war = War.at("night")
    war.fight(turns=50)
    war.fight("seoyeon", "minjun", turns=50)
    result = war.fight("azure", "violet", turns=5)
    assert (lost(result, "violet"), lost(result, "azure")) == (2 * 2, 10 * 2 + 2 * 2)


def test_in_a_secluded_region_day_counts_as_night():
    war = War.at("day")
    assert lost(war.fight(region="temple", turns=5)) == 2
    assert feed(war, 3, region="temple") == 4


@pytest.mark.parametrize(
    ("earlier", "victims", "loss"),
    [
        (0, 1, 0),
        (0, 2, 1),
        (0, 3, 4),
        (1, 1, 2),
        (1, 2, 7),
        (2, 1, 4),
        (2, 2, 13),
        (2, 4, 4 + (4 + 5) + (4 + 5 + 6) + (4 + 5 + 6 + 7)),
    ],
)
@pytest.mark.parametrize(("phase", "factor"), [("night", 1), ("day", 2)])
def test_feeding_grows_with_victims_and_anyones_feedings(earlier, victims, loss, phase, factor):
    war = War.at(phase)
    for other in ("crimson", "violet")[:earlier]:
        feed(war, 2, other, "school")
    assert feed(war, victims) == loss * factor
    assert war["seoyeon"]["secrecy"] == 200


def test_only_servants_feed():
    assert (
        War.at("night").refused("feed", actor="elise", region="market", victims=1).rule
        == "cast.role"
    )


@pytest.mark.parametrize(
    ("had", "loss", "sanctions"),
    [
        (200, 39, 0),
        (200, 40, 1),
        (11, 10, 0),
        (10, 10, 1),
        (5, 10, 1),
        (5, 90, 1),
        (0, 39, 0),
        (0, 40, 1),
    ],
)
def test_the_church_sanctions_once_for_dropping_to_zero_or_losing_forty(had, loss, sanctions):
    war = War.at("night")
    war.give("azure", secrecy=had - 200)
    result = war.fight(support_spells={"azure": loss})
    assert (war["azure"]["secrecy"], war["azure"]["sanctions"]) == (max(0, had - loss), sanctions)
    assert len(result.told("sanction")) == sanctions


def test_losses_in_separate_actions_do_not_add_up_to_a_sanction():
    war = War.at("night")
    for region in ("school", "market"):
        war.fight(region=region, support_spells={"azure": 39})
    assert war["azure"]["sanctions"] == 0


def test_feeding_is_sanctioned_too():
    war = War.at("day")
    assert feed(war, 5) == (0 + 1 + 3 + 6 + 10) * 2
    assert war["azure"]["sanctions"] == 1


def test_an_overlay_sets_the_numbers_by_their_keys():
    numbers = {"start": 100, "sanction_at": 20, "day_factor": 3, "day_front_flat": 8}
    war = War.at("day", rules=overlay(secrecy=numbers))
    war.fight(turns=5)
    assert (war["azure"]["secrecy"], war["azure"]["sanctions"]) == (100 - (2 * 3 * 2 + 8), 1)
