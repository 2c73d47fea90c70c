"""Command spells. `bind` is with trust, and the arithmetic of `empower` with the vitals."""

import pytest

from tests.support.driver import War, battle, blow, overlay, phantasm, release, spell

TOGETHER = ["assault", "guard", "restore"]
FELLED = [blow("crimson", "azure", 90)]


@pytest.fixture
def war():
    return War.at(
        "night", azure={"phantasms": [phantasm("sword"), phantasm("hide", "passive_defense")]}
    )


def outside(kind, **fields):
    return {"type": "command_spell", "actor": "seoyeon", "kind": kind, **fields}


def inside(*kinds, own="azure", **fields):
    spells = [spell("seoyeon", kind) for kind in kinds]
    return battle(own, "crimson", command_spells=spells, **fields)


SPELLS = {
    "summon": inside("summon", own="seoyeon azure"),
    "retreat": inside("retreat", blows=FELLED),
    "assault": outside("assault"),
    "empower": inside("empower", own="azure / seoyeon", phantasms=[release("azure", "sword")]),
    "guard before": outside("guard"),
    "guard in battle": inside("guard"),
    "restore": outside("restore"),
    "force_attack": inside("force_attack"),
    "absolute_defense": inside("absolute_defense", own="violet / azure"),
    "bind": outside("bind", trust_to="max"),
    "override": outside("override"),
}
each_spell = pytest.mark.parametrize("action", SPELLS.values(), ids=SPELLS)


@each_spell
def test_each_spell_costs_one_of_three(war, action):
    war.do(action)
    assert war["seoyeon"]["command_spells"] == 3 - 1


@each_spell
def test_no_spell_is_cast_with_none_left(war, action):
    war.give("seoyeon", command_spells=-3)
    refusal = war.refused(action)
    assert refusal.rule == "command_spells.count"
    assert (refusal.params["needs"], refusal.params["has"]) == (1, 0)


@each_spell
def test_no_spell_is_cast_without_a_servant_under_contract(war, action):
    war.do("dissolve_contract", actor="azure")
    assert war.refused(action).rule == "command_spells.contract"


def test_the_spells_of_one_battle_are_counted_together(war):
    refusal = war.refused(inside(*["force_attack"] * 4))
    assert (refusal.params["needs"], refusal.params["has"]) == (4, 3)


def test_an_overlay_sets_how_many_spells_a_master_has():
    war = War.at("night", rules=overlay(command_spells={"count": 5}))
    assert war["seoyeon"]["command_spells"] == 5


def test_in_battle_the_servant_must_take_part(war):
    refusal = war.refused(inside("guard", own="seoyeon"))
    assert (refusal.rule, refusal.code) == ("command_spells.contract", "not_fighting")


@pytest.mark.parametrize(
    "kind", ["summon", "retreat", "empower", "force_attack", "absolute_defense", "max_damage"]
)
def test_a_battle_spell_is_refused_outside_battle(war, kind):
    assert war.refused(outside(kind)).rule == "command_spells.outside_battle"


@pytest.mark.parametrize("kind", ["assault", "restore", "bind", "override", "max_damage"])
def test_any_other_spell_is_refused_in_battle(war, kind):
    assert war.refused(inside(kind)).rule == "command_spells.in_battle"


@pytest.mark.parametrize(
    ("kind", "fields", "code"),
    [
        ("summon", {}, "master_absent"),
        ("empower", {"phantasms": [release("azure", "sword")]}, "master_absent"),
        ("empower", {"own": "azure seoyeon"}, "nothing_to_empower"),
        (
            "empower",
            {"own": "azure seoyeon", "phantasms": [release("azure", "hide")]},
            "nothing_to_empower",
        ),
        ("retreat", {"own": "azure / seoyeon", "blows": FELLED}, "master_present"),
        ("retreat", {"blows": [blow("crimson", "azure", 79)]}, "does_not_fall"),
    ],
)
def test_a_spell_whose_condition_fails_is_refused(war, kind, fields, code):
    refusal = war.refused(inside(kind, **fields))
    assert (refusal.rule, refusal.code) == (f"command_spells.{kind}", code)


def test_each_empower_needs_a_use_of_its_own(war):
    twice = inside("empower", "empower", own="azure seoyeon", phantasms=[release("azure", "sword")])
    assert war.refused(twice).code == "nothing_to_empower"


@pytest.mark.parametrize("kind", TOGETHER)
@pytest.mark.parametrize("regions", [(None, None), ("school", None), ("school", "school")])
def test_a_pair_is_together_unless_known_to_be_apart(war, kind, regions):
    for actor, region in zip(("seoyeon", "azure"), regions, strict=True):
        war.do("rest", actor=actor, region=region)
    war.do(outside(kind))


@pytest.mark.parametrize("kind", TOGETHER)
def test_a_pair_at_two_regions_is_apart(war, kind):
    war.do("rest", actor="seoyeon", region="school")
    war.do("rest", actor="azure", region="market")
    assert war.refused(outside(kind)).rule == "scenes.together"


@pytest.mark.parametrize("kind", TOGETHER)
@pytest.mark.parametrize("leaver", ["seoyeon", "azure"])
def test_a_pair_is_apart_once_either_has_left_the_scene(war, kind, leaver):
    war.do("daily_life", actor=leaver, activity="outing")
    assert war.refused(outside(kind)).rule == "scenes.together"


@pytest.mark.parametrize("kind", ["bind", "override"])
def test_bind_and_override_work_from_afar(war, kind):
    war.do("daily_life", actor="azure", activity="outing")
    war.do(SPELLS[kind])


@pytest.mark.parametrize(("healed", "status"), [(0, "fallen"), (10, "fallen"), (11, "active")])
def test_after_a_retreat_a_servant_needs_hp_above_zero_when_the_next_scene_ends(
    war, healed, status
):
    war.do(SPELLS["retreat"])
    war.scene()
    assert (war["azure"]["status"], war["azure"]["hp"]) == ("active", 80 - 90)
    war.give("azure", hp=healed)
    ending = war.scene()
    assert war["azure"]["status"] == status
    assert war["seoyeon"]["partner"] == ("azure" if status == "active" else None)
    assert ending.changes("experience") == ending.changes("merit") == {}


def test_a_retreat_saves_a_servant_that_the_gm_lists_as_fallen(war):
    war.do(inside("retreat", fallen=["azure"]))
    assert (war["azure"]["status"], war["azure"]["hp"]) == ("active", 0)


@pytest.mark.parametrize("kind", ["retreat", "restore"])
def test_retreat_and_restore_are_once_for_each_master(war, kind):
    war.do(SPELLS[kind])
    war.scene()
    refusal = war.refused(SPELLS[kind])
    assert (refusal.rule, refusal.params["limit"]) == (f"command_spells.{kind}", 1)


@pytest.mark.parametrize(("damage", "left"), [(0, 80), (15, 80), (30, 80 + 20 - 30)])
def test_guard_before_battle_gives_twenty_above_the_maximum_for_the_scene(war, damage, left):
    war.give("azure", hp=-50)
    war.do(outside("guard"))
    war.fight(blows=[blow("crimson", "azure", damage)])
    assert war["azure"]["hp"] == 80 + 20 - damage
    war.scene()
    assert war["azure"]["hp"] == left


@pytest.mark.parametrize(("wound", "healed"), [(70, 30), (10, 10), (0, 0)])
def test_guard_in_battle_heals_thirty_up_to_the_maximum_before_the_blows(war, wound, healed):
    war.give("azure", hp=-wound)
    war.do(inside("guard", blows=[blow("crimson", "azure", 25)]))
    assert (war["azure"]["hp"], war["azure"]["status"]) == (80 - wound + healed - 25, "active")


def test_stated_healing_replaces_guards_thirty_and_counts_after_the_blows(war):
    war.do(inside("guard", blows=FELLED, healed={"azure": 12}))
    assert (war["azure"]["hp"], war["azure"]["status"]) == (80 - 90 + 12, "active")


def test_restore_fills_hp_and_mana(war):
    war.give("azure", hp=-70, mana=-75)
    war.do(outside("restore"))
    assert (war["azure"]["hp"], war["azure"]["mana"]) == (80, 80)


@pytest.mark.parametrize("kind", ["summon", "force_attack", "absolute_defense"])
def test_reported_damage_already_includes_what_a_spell_did_to_the_cards(war, kind):
    war.do(outside("assault"))
    blows = [blow("azure", "crimson", 10), blow("crimson", "azure", 7)]
    result = war.do(inside(kind, own="azure / seoyeon", blows=blows))
    assert result.changes("hp") == {"azure": -7, "crimson": -10}
