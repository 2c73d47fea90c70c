"""HP and mana: rest, feeding, blows, and what Noble Phantasms cost."""

import pytest

from tests.support.driver import War, battle, blow, phantasm, release, spell

SWORD, HORN, HOST = 3 * 3, 4 * 5, 2 * 5  # C anti-unit, B anti-army, a D army
ARSENAL = [
    phantasm("sword"),
    phantasm("horn", rank="B", scale="anti_army"),
    phantasm("host", "army", "D"),
]


def armed(*phantasms, **sheet):
    return War.at("night", azure={"phantasms": list(phantasms), "max_mana": 1000, **sheet})


def using(*uses, empowered=0, turns=20):
    uses = [release("azure", use) if isinstance(use, str) else use for use in uses]
    spells = [spell("seoyeon", "empower")] * empowered
    return battle("azure / seoyeon", "crimson", turns=turns, phantasms=uses, command_spells=spells)


def cost(war, *uses, **fields):
    return -war.do(using(*uses, **fields)).change("azure", "mana")


def isle(turns):
    return release("azure", "isle", turns=turns)


@pytest.mark.parametrize(
    ("actor", "lost", "healed"),
    [("azure", 25, 20), ("azure", 3, 3), ("seoyeon", 25, 5), ("seoyeon", 3, 3)],
)
def test_rest_heals_a_servant_twenty_and_a_master_five_up_to_the_maximum(actor, lost, healed):
    war = War.at("night")
    war.give(actor, hp=-lost, mana=-lost)
    result = war.do("rest", actor=actor)
    assert result.changes("hp") == result.changes("mana") == {actor: healed}


def test_healing_takes_nothing_from_what_is_above_the_maximum():
    war = War.at("night", azure={"lineage": "dragon", "skills": {"mana_reactor": "A"}})
    war.do("command_spell", actor="seoyeon", kind="guard")
    war.do("rest", actor="azure")
    assert (war["azure"]["hp"], war["azure"]["mana"]) == (80 + 20, 80 + 5 * 2)


@pytest.mark.parametrize(("stated", "gained"), [(0, 0), (15, 15), (99, 30)])
def test_feeding_gives_the_mana_that_the_gm_states_up_to_the_maximum(stated, gained):
    war = War.at("night")
    war.give("azure", mana=-30)
    war.do("feed", actor="azure", region="market", victims=2, mana_gained=stated)
    assert war["azure"]["mana"] == 80 - 30 + gained


@pytest.mark.parametrize(
    ("damage", "listed", "hp", "status"),
    [
        (79, [], 1, "active"),
        (80, [], 0, "fallen"),
        (95, [], 80 - 95, "fallen"),
        (10, ["azure"], 0, "fallen"),
        (95, ["azure"], 80 - 95, "fallen"),
    ],
)
def test_a_character_falls_at_zero_hp_or_less_or_when_listed(damage, listed, hp, status):
    war = War.at("night")
    war.fight(blows=[blow("crimson", "azure", damage)], fallen=listed)
    assert (war["azure"]["hp"], war["azure"]["status"]) == (hp, status)


@pytest.mark.parametrize(("damage", "left"), [(20, 80 - 15 - 20), (500, 0)])
def test_mana_spent_and_mana_damage_stop_at_zero(damage, left):
    war = War.at("night")
    war.fight(blows=[blow("crimson", "azure", mana=damage)], mana_spent={"azure": 15})
    assert (war["azure"]["mana"], war["azure"]["hp"], war["azure"]["status"]) == (
        left,
        80,
        "active",
    )


@pytest.mark.parametrize(
    ("sheet", "mana"),
    [
        ({"scale": "anti_unit"}, 3 * 3),
        ({"scale": "anti_army"}, 3 * 5),
        ({"scale": "anti_fortress"}, 3 * 10),
        ({"scale": "anti_country"}, 3 * 12),
        ({"scale": "anti_world", "rank": "EX"}, 7 * 15),
        ({"rank": "E"}, 1 * 3),
        ({"rank": "A+"}, 5 * 3),
        ({"form": "defense", "rank": "B"}, 4 * 3),
        ({"form": "passive_attack"}, 0),
        ({"form": "passive_defense"}, 0),
    ],
)
def test_a_release_costs_its_rank_times_its_scale(sheet, mana):
    assert cost(armed(phantasm("np", **sheet)), "np") == mana


@pytest.mark.parametrize(
    ("turns", "shares"),
    [(1, 1), (3, 1), (4, 1 + 2), (7, 1 + 2 + 3), (12, 1 + 2 + 3 + 4), (13, 1 + 2 + 3 + 4 + 5)],
)
def test_a_field_costs_a_chant_and_more_for_each_begun_block_of_three_turns(turns, shares):
    war = armed(phantasm("isle", "field", "B"))
    assert cost(war, isle(turns)) == cost(war, "isle", turns=turns) == 4 * 3 + 4 * shares


def test_a_second_field_costs_five_times_its_rank_and_double_upkeep():
    war = armed(phantasm("isle", "field", "B"), phantasm("mist", "field", "D"))
    mist = release("azure", "mist", turns=4)
    assert cost(war, isle(3), mist) == (4 * 3 + 4 * 1) + (2 * 5 + 2 * (1 + 2) * 2)


def test_a_third_field_is_refused():
    refusal = armed(phantasm("isle", "field")).refused(using(isle(1), isle(1), isle(1)))
    assert (refusal.rule, refusal.params["limit"]) == ("phantasms.field_limit", 2)


def test_fields_are_kept_up_one_at_a_time():
    war = armed(phantasm("isle", "field"))
    refusal = war.refused(using(isle(4), isle(3), turns=6))
    assert (refusal.rule, refusal.params) == ("phantasms.field_limit", {"turns": 4 + 3, "limit": 6})
    war.do(using(isle(4), isle(3), turns=7))
    war.do(using("isle", "isle", turns=6))  # no turns stated, so no overlap is known


def test_a_field_cannot_outlast_its_battle():
    refusal = armed(phantasm("isle", "field")).refused(using(isle(7), turns=6))
    assert (refusal.rule, refusal.params) == ("battle.report", {"turns": 7, "limit": 6})


@pytest.mark.parametrize(
    ("rank", "units", "mana"),
    [
        ("C", None, 3 * 5),
        ("C", 2, 3 * 5),
        ("C", 5, 3 * 5),
        ("C", 8, 3 * 5 + (8 - 5) * 3 * 2),
        ("EX", 7, 7 * 5),
        ("EX", 8, 7 * 5 + (8 - 7) * 7 * 2),
    ],
)
def test_an_army_costs_five_times_its_rank_and_more_for_further_units(rank, units, mana):
    war = armed(phantasm("host", "army", rank))
    assert cost(war, release("azure", "host", units=units)) == mana


@pytest.mark.parametrize(
    ("uses", "empowered", "mana"),
    [
        ("sword sword", 0, SWORD + (SWORD + SWORD) * 2),
        ("sword horn", 0, SWORD + (SWORD + HORN) * 2),
        ("horn sword", 0, HORN + (HORN + SWORD) * 2),
        ("host sword", 0, HOST + (HOST + SWORD) * 2),
        ("sword horn host", 0, SWORD + (SWORD + HORN) * 2 + (SWORD + HOST) * 4),
        ("sword", 1, 0),
        ("sword horn", 1, 0 + (SWORD + HORN) * 2),
        ("sword horn", 2, 0 + (SWORD + HORN) * 2 - HORN),
    ],
)
def test_repeated_use_doubles_and_empower_takes_off_only_the_own_cost(uses, empowered, mana):
    assert cost(armed(*ARSENAL), *uses.split(), empowered=empowered) == mana


def test_fields_and_passive_phantasms_are_no_repeated_use():
    war = armed(phantasm("sword"), phantasm("isle", "field"), phantasm("hide", "passive_defense"))
    assert cost(war, "hide", isle(3), "sword") == 0 + (3 * 3 + 3 * 1) + SWORD
    assert cost(war, "sword", isle(3), "hide") == SWORD + (3 * 3 + 3 * 1) + 0


def test_repeated_use_is_counted_for_one_servant_in_one_battle():
    war = War.at("night", azure={"phantasms": ARSENAL}, crimson={"phantasms": ARSENAL})
    for _ in range(2):
        result = war.do(using("sword", release("crimson", "sword")))
        assert result.changes("mana") == {"azure": -SWORD, "crimson": -SWORD}


def test_phantasm_mana_must_be_there_unless_the_use_is_empowered():
    war = armed(*ARSENAL, max_mana=HORN - 1)
    refusal = war.refused(using("horn"))
    assert refusal.rule == "phantasms.mana"
    assert (refusal.params["needs"], refusal.params["has"]) == (HORN, HORN - 1)
    assert cost(war, "horn", empowered=1) == 0


def test_phantasm_mana_is_paid_before_the_blows_land():
    war = armed(*ARSENAL, max_mana=HORN)
    war.do(using("horn"), blows=[blow("crimson", "azure", mana=10)])
    assert war["azure"]["mana"] == 0


@pytest.mark.parametrize("rank", ["B", "A", "EX"])
@pytest.mark.parametrize("form", ["attack", "defense", "field", "army"])
def test_madness_of_b_or_more_forbids_a_release(rank, form):
    war = armed(phantasm("np", form), skills={"madness": rank})
    assert war.refused(using("np")).rule == "phantasms.madness"


@pytest.mark.parametrize(
    ("rank", "form", "mana"), [("C+", "attack", 3 * 3), ("A", "passive_attack", 0)]
)
def test_less_madness_or_a_passive_phantasm_is_no_obstacle(rank, form, mana):
    assert cost(armed(phantasm("np", form), skills={"madness": rank}), "np") == mana


@pytest.mark.parametrize(
    ("report", "code"),
    [
        (battle("azure", "crimson azure"), "fights_twice"),
        (battle(winner="violet"), "not_fighting"),
        (battle(fallen=["violet"]), "not_fighting"),
        (battle(blows=[blow("violet", "azure", 5)]), "not_fighting"),
        (battle(blows=[blow("azure", "azure", 5)]), "own_blow"),
    ],
)
def test_a_report_that_contradicts_itself_is_refused(report, code):
    refusal = War.at("night").refused(report)
    assert (refusal.rule, refusal.code) == ("battle.report", code)
