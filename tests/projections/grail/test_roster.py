"""Who is in the war: sheets, their budgets and prerequisites, NPCs and the fallen."""

import pytest

from tests.support.driver import War, battle, master, overlay, phantasm, servant, stats

FOUR_SKILLS = {"riding": "E", "instinct": "B", "bravery": "C", "charisma": "D"}


def added(**fields):
    return War(servant("hero", **fields))


def refused(**fields):
    return War().refused(servant("hero", **fields))


def test_a_master_has_threes_and_thirty_hp_and_mana_unless_stated():
    war = War(
        master("plain"), master("odd", stats={"combat": 99, "luck": 0}, max_hp=45, max_mana=0)
    )
    fields = ("combat", "magic", "luck", "conviction", "hp", "mana")
    assert [war["plain"][field] for field in fields] == [3, 3, 3, 3, 30, 30]
    assert [war["odd"][field] for field in fields] == [99, 3, 0, 3, 45, 0]


def test_a_masters_stat_stops_at_ninety_nine():
    refusal = War().refused(master("rin", stats={"magic": 100}))
    assert (refusal.pointer, refusal.params["high"]) == ("/stats/magic", 99)


@pytest.mark.parametrize(
    ("sheet", "hp", "mana"),
    [
        ({"stats": stats(endurance="A", mana="E")}, 50 + 10 * 5, 50 + 10 * 1),
        ({"stats": stats(endurance="E+", mana="B")}, 50 + 10 * 1, 50 + 10 * 4),
        ({"max_hp": 33, "max_mana": 120}, 33, 120),
    ],
)
def test_a_servants_hp_and_mana_follow_its_stats_unless_stated(sheet, hp, mana):
    hero = added(**sheet)["hero"]
    assert (hero["hp"], hero["max_hp"], hero["mana"], hero["max_mana"]) == (hp, hp, mana, mana)


@pytest.mark.parametrize(
    "sheet",
    [
        {"stats": stats(strength="A", luck="E")},
        {"stats": stats(strength="C++", luck="E")},
        {"stats": stats(luck="E")},
        {"skills": FOUR_SKILLS},
        {"skills": {"instinct": "EX"}},
        {
            "lineage": "wraith",
            "skills": {
                "self_modification": "D",
                "presence_concealment": "A",
                "monstrous_strength": "E",
                "vitrification": "D",
            },
        },
    ],
)
def test_a_sheet_may_spend_its_budgets_or_less(sheet):
    assert added(**sheet)["hero"]["status"] == "active"


@pytest.mark.parametrize(
    ("sheet", "rule", "total", "budget"),
    [
        ({"stats": stats(strength="B")}, "stat_points", 4 + 4 * 3, 15),
        ({"stats": stats(strength="C++")}, "stat_points", 5 * 3 + 2, 15),
        ({"skills": FOUR_SKILLS | {"riding": "D"}}, "skill_points", 2 + 4 + 3 + 2, 10),
        ({"skills": {"riding": "A", "instinct": "A+"}}, "skill_points", 5 + 5 + 1, 10),
        ({"skills": {"riding": "EX", "instinct": "E"}}, "skill_points", 10 + 1, 10),
    ],
)
def test_a_sheet_over_budget_is_refused_with_the_sum(sheet, rule, total, budget):
    refusal = refused(**sheet)
    assert refusal.rule == f"servants.{rule}"
    assert (refusal.params["total"], refusal.params["budget"]) == (total, budget)


def test_a_servant_has_at_most_four_skills_with_its_class_skills():
    refusal = refused(skills=dict.fromkeys([*FOUR_SKILLS, "magic_resistance"], "E"))
    assert (refusal.rule, refusal.params) == ("servants.skill_count", {"count": 5, "limit": 4})


@pytest.mark.parametrize("written", [{}, {"magecraft": "A"}])
def test_a_caster_has_magecraft_at_its_mana_rank_for_free_outside_the_four(written):
    war = added(class_="caster", stats=stats(mana="A", luck="E"), skills=FOUR_SKILLS | written)
    assert war.sheet("hero")["skills"] == FOUR_SKILLS | {"magecraft": "A"}


def test_another_class_pays_for_magecraft():
    refusal = refused(skills={"riding": "EX", "magecraft": "C"})
    assert refusal.params["total"] == 10 + 3


@pytest.mark.parametrize(
    ("skill", "needs"),
    [
        ("rune_magic", {"origin": "norse"}),
        ("mana_reactor", {"lineage": "dragon"}),
        ("divinity", {"lineage": "divine"}),
        ("divinity", {"deified": True}),
        ("self_modification", {"lineage": "wraith"}),
    ],
)
def test_a_skill_needs_its_prerequisite(skill, needs):
    refusal = refused(skills={skill: "C"})
    assert (refusal.rule, refusal.pointer) == (f"skills.{skill}", f"/skills/{skill}")
    assert added(skills={skill: "C"}, **needs).sheet("hero")["skills"] == {skill: "C"}


def test_being_deified_stands_in_for_no_other_lineage():
    refusal = refused(skills={"mana_reactor": "C"}, lineage="divine", deified=True)
    assert refusal.rule == "skills.mana_reactor"


@pytest.mark.parametrize(
    "skill",
    [
        "magic_resistance",
        "independent_action",
        "madness",
        "presence_concealment",
        "territory_creation",
        "item_construction",
        "riding",
    ],
)
def test_a_class_skill_whose_chapter_is_missing_is_accepted(skill):
    assert added(skills={skill: "B"}).sheet("hero")["skills"] == {skill: "B"}


def test_a_rule_set_may_define_more_skills():
    assert refused(skills={"voyager": "C"}).rule == "servants.known_skills"
    rules = overlay(skills={"voyager": {"text": "At home on any sea."}})
    war = War(servant("hero", skills={"voyager": "C"}), rules=rules)
    assert war.sheet("hero")["skills"] == {"voyager": "C"}


@pytest.mark.parametrize("armor", ["armor", "magic_armor"])
def test_armor_is_only_a_secondary_arm(armor):
    assert refused(arms={"main": armor}).rule == "servants.arms"
    added(arms={"main": "ranged", "secondary": armor})


@pytest.mark.parametrize(
    ("sheet", "pointer"),
    [
        ({"true_name": "Hero"}, "/id"),
        ({"true_name": "Roland", "name": "ROLAND"}, "/name"),
        ({"true_name": "Roland", "aliases": ["Orlando"], "name": "Orlando"}, "/name"),
    ],
)
def test_neither_the_id_nor_the_display_name_may_be_the_true_name(sheet, pointer):
    refusal = refused(**sheet)
    assert (refusal.rule, refusal.pointer) == ("servants.hidden_name", pointer)


def test_a_check_names_every_fault_at_once_and_each_may_be_waived():
    war = War()
    sheet = servant("hero", stats=stats(luck="A"), skills={"rune_magic": "EX", "riding": "E"})
    faults = {refusal.pointer: refusal.rule for refusal in war.refusals(sheet)}
    assert faults == {
        "/stats": "servants.stat_points",
        "/skills": "servants.skill_points",
        "/skills/rune_magic": "skills.rune_magic",
    }
    war.do(sheet, waive=list(faults.values()))


def test_the_phantasm_stat_is_the_best_phantasms_rank():
    war = added(phantasms=[phantasm("a", rank="C"), phantasm("b", rank="A"), phantasm("c")])
    assert war.sheet("hero")["stats"]["phantasm"] == "A"


def test_naming_a_master_forms_the_contract_at_no_cost():
    war = War.at("night", master("rin"))
    war.do(servant("hero", master="rin"))
    assert (war["rin"]["partner"], war["rin"]["known_names"]) == ("hero", ["hero"])
    war.do("rest", actor="rin")
    assert war.refused(servant("second", master="rin")).rule == "contracts.partners"


@pytest.mark.parametrize(
    "action",
    [master("azure"), servant("florist"), {"type": "add_region", "id": "school"}],
    ids=lambda a: a["type"],
)
def test_an_id_is_used_once(action):
    assert War.at("night").refused(action).rule == "cast.unique"


@pytest.mark.parametrize(
    ("action", "pointer", "nearest"),
    [
        ({"type": "rest", "actor": "azur"}, "/actor", "azure"),
        (battle(region="brige"), "/region", "bridge"),
        (battle("azure", "crimson / minjon"), "/sides/1/back/0", "minjun"),
    ],
)
def test_an_unknown_id_is_refused_with_its_place_and_the_nearest(action, pointer, nearest):
    refusal = War.at("night").refused(action)
    assert (refusal.rule, refusal.pointer) == ("cast.known", pointer)
    assert refusal.params["nearest"] == nearest


@pytest.mark.parametrize(
    "action", [{"type": "rest", "actor": "florist"}, battle("azure", "florist")]
)
def test_an_npc_neither_acts_nor_fights_nor_has_accounts(action):
    war = War.at("night")
    assert war.refused(action).code == "npc"
    assert "florist" not in war.state["characters"]


@pytest.mark.parametrize(
    "action",
    [
        {"type": "rest", "actor": "crimson"},
        battle(),
        {"type": "scout", "actor": "azure", "region": "bridge", "found": ["crimson"]},
        {"type": "hear_rumor", "actor": "azure", "subject": "crimson"},
        {"type": "guess_keyword", "actor": "azure", "subject": "crimson", "guess": "egg"},
        {"type": "daily_life", "actor": "azure", "activity": "outing", "companions": ["crimson"]},
        {"type": "form_contract", "master": "minjun", "servant": "crimson"},
    ],
    ids=lambda a: a["type"],
)
def test_the_fallen_neither_act_nor_are_acted_on(action):
    war = War.at("night")
    war.fight(fallen=["crimson"])
    refusal = war.refused(action)
    assert (refusal.rule, refusal.params) == ("cast.fallen", {"character": "crimson"})
