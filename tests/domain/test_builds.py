"""The sheet check: prices, limits, the rank that follows, and sheets as people write them."""

import pytest

from domain.refusals import MalformedError
from domain.wording import Words
from projections.games import resolve_rules
from projections.views import documents
from replays.queries import sheets
from tests.support.driver import War, master, servant, stats

RULES = resolve_rules("grail-cards")
LOWEST = dict.fromkeys(stats(), "E")
NP = "/phantasms/0"


def check(**fields):
    return sheets.check(servant("azure", **fields), RULES, Words()).as_json()


def faults(**fields):
    return {(fault["code"], fault["pointer"]) for fault in check(**fields)["faults"]}


def build(form, rank, name="np", **fields):
    return {"id": name, "title": "T", "true_name": "N", "form": form, "rank": rank, **fields}


def trait(name, rank, **fields):
    return {"trait": name, "rank": rank, **fields}


def field(rank, *traits, **fields):
    return build("field", rank, traits=list(traits), **fields)


def special(rank, *abilities):
    return build("special", rank, abilities=list(abilities))


@pytest.mark.parametrize(
    ("phantasm", "price"),
    [
        (build("attack", "B", hp_damage=8, mana_damage=16), 4 + 4),  # the source's example
        (build("attack", "E", hp_damage=2), 1),
        (build("attack", "D", hp_damage=3), 2),  # a begun point is paid in full
        (build("attack", "A", hp_damage=2, mana_damage=20), 1 + 5),
        (build("defense", "C", hp_blocked=6, mana_blocked=12), 3 + 3),
        (build("passive_attack", "D", kind="critical", amount=2), 2 * 5),
        (build("passive_defense", "C", kind="normal", amount=3), 3 * 5),
        (build("passive_defense", "C", kind="normal", amount=3, hp_blocked=3), 15 + 15),
        (field("C", trait("attack", 3, kind="magic")), 3 * 3),
        (field("D", trait("phantasm_defense", "D")), 2 * 5),
        (field("C", trait("defense", 1, kind="magic"), trait("defense", 2)), (1 + 2) * 3),
        (field("C", trait("attack", 1), trait("defense", 1)), 3 + 3),  # 6 / 2 = C
        (field("B", trait("attack", 1), trait("phantasm_defense", 1)), 3 + 5),  # 8 / 2 = B
        (field("A", trait("attack", 2), trait("boost", 1, boost="hp")), 6 + 3),  # 9 / 2, up
        (field("A", trait("attack", 4), trait("defense", 4)), 12 + 12),  # never above A
        (field("E", trait("boost", 1, boost="stat", stat="luck")), 3),
        (field("E", trait("boost", 1, boost="skill", skill="instinct")), 3),
        (build("army", "C", units=[{"hp_damage": 3}, {"mana_damage": 1, "hp": 2}]), 3 * 2),
        (build("army", "A", units=[{"hp_damage": 1}]), 5 * 2),  # its rank is chosen
        (special("C", {"rank": "C"}), 3 * 3),
        (special("C", {"rank": "C", "always_on": True}), 3 * 3 * 2),
        (special("C", {"rank": "C", "cost": 7}), 7),
        (special("B", {"rank": "C"}, {"rank": "D"}), 9 + 6),  # 3 + 2 - 1 = B
        (special("A", {"rank": "B"}, {"rank": "B"}), 12 + 12),
        (build("attack", "C", hp_damage=6, abilities=[{"rank": "D"}]), 3 + 2 * 3),
        (build("attack", "C+", hp_damage=6), 3 + 2),
        (build("attack", "B+", hp_damage=8), 4 + 4),
        (build("attack", "A+", hp_damage=10), 5 + 6),
        (build("attack", "A+++", hp_damage=10), 5 + 3 * 6),
        (build("attack", "EX", hp_damage=10, mana_damage=20, scale="anti_world"), 5 + 5 + 20),
        (build("army", "EX", units=[{"hp_damage": 5 + 3}]), 5 * 2 + 20),
    ],
)
def test_a_legal_build_has_its_price(phantasm, price):
    result = check(phantasms=[phantasm])
    assert result["faults"] == []
    assert result["costs"] == {"np": price}
    assert sum(line["points"] for line in result["bill"] if line["part_of"] == "np") == price
    assert result["budgets"]["phantasms"] == {"spent": price, "limit": 30}


@pytest.mark.parametrize(
    ("phantasm", "code", "pointer"),
    [
        (build("attack", "A", hp_damage=5 * 2 + 1), "over_rank_limit", "/hp_damage"),
        (build("attack", "A", mana_damage=5 * 4 + 1), "over_rank_limit", "/mana_damage"),
        (build("attack", "EX", hp_damage=14), "over_rank_limit", "/hp_damage"),
        (build("defense", "A", hp_blocked=11), "over_rank_limit", "/hp_blocked"),
        (build("defense", "A", mana_blocked=21), "over_rank_limit", "/mana_blocked"),
        (build("passive_attack", "A", kind="magic", amount=6), "over_rank_limit", "/amount"),
        (build("passive_defense", "A", kind="magic", amount=6), "over_rank_limit", "/amount"),
        (build("passive_attack", "E", amount=1), "missing_field", "/kind"),
        (build("attack", "A", hp_damage=8), "wrong_rank", "/rank"),
        (build("attack", "EX", hp_damage=8), "wrong_rank", "/rank"),
        (special("A", {"rank": "C"}, {"rank": "D"}), "wrong_rank", "/rank"),
        (field("D", trait("attack", 1), trait("defense", 1)), "wrong_rank", "/rank"),
        (build("attack", "D+", hp_damage=4), "no_plus_at_rank", "/rank"),
        (build("attack", "A", hp_damage=10, scale="anti_world"), "scale_needs_ex", "/scale"),
        (build("attack", "E", hp_damage=2, hp_blocked=2), "not_of_form", "/hp_blocked"),
        (build("army", "C", units=[{"hp_damage": 2, "hp": 2}]), "over_budget", "/units/0"),
        (build("army", "EX", units=[{"hp_damage": 5 + 3 + 1}]), "over_budget", "/units/0"),
        (field("E", trait("attack", 1), scale="anti_unit"), "choose_one", "/scale"),
        (field("E", trait("attack", 1, kind="technique")), "choose_one", "/traits/0/kind"),
        (field("E", trait("defense", 1, kind="critical")), "choose_one", "/traits/0/kind"),
        (field("E", trait("boost", 1, boost="stat")), "missing_field", "/traits/0/stat"),
        (
            field("D", trait("boost", 2, boost="skill", skill="instinct")),
            "skill_raised_twice",
            "/traits/0",
        ),
        (
            build("attack", "E", hp_damage=2, abilities=[{"rank": "D"}]),
            "ability_outranks",
            "/abilities/0/rank",
        ),
    ],
)
def test_a_build_has_its_fault(phantasm, code, pointer):
    assert faults(phantasms=[phantasm]) == {(code, NP + pointer)}


def test_no_passive_phantasm_is_ex():
    passive = build("passive_attack", "EX", kind="normal", amount=5)
    assert ("passive_ex", NP + "/rank") in faults(phantasms=[passive])


def test_a_wrong_rank_names_the_one_that_follows():
    (fault,) = check(phantasms=[build("attack", "A", hp_damage=2, mana_damage=9)])["faults"]
    assert fault["params"]["follows"] == "C"  # 9 is over D's 2 * 4


@pytest.mark.parametrize(
    ("fields", "budget", "spent"),
    [
        ({}, "stats", 5 * 3),
        ({"stats": LOWEST | {"strength": "A++"}}, "stats", 5 + 2 + 4 * 1),
        ({"skills": {"instinct": "EX"}}, "skills", 10),
        ({"skills": {"instinct": "B+", "riding": "E"}}, "skills", 4 + 1 + 1),
        (
            {
                "lineage": "wraith",
                "skills": {
                    "self_modification": "D",
                    "presence_concealment": "A",
                    "monstrous_strength": "E",
                    "vitrification": "D",
                },
            },
            "skills",
            2 + 5 + 1 + 2,
        ),
    ],
)
def test_stats_and_skills_cost_their_count(fields, budget, spent):
    result = check(**fields)
    assert (result["ok"], result["budgets"][budget]["spent"]) == (True, spent)


def test_a_casters_magecraft_is_free_and_outside_the_four():
    four = {"instinct": "B", "riding": "D", "charisma": "D", "bravery": "D"}
    five = four | {"magecraft": "C"}
    assert faults(class_="caster", skills=five) == set()
    assert faults(skills=five) == {("too_many_skills", "/skills"), ("over_budget", "/skills")}
    assert {"magecraft": 0}.items() <= {
        line["what"]: line["points"] for line in check(class_="caster")["bill"]
    }.items()


@pytest.mark.parametrize(
    ("skill", "needed"),
    [
        ("rune_magic", {"origin": "norse"}),
        ("mana_reactor", {"lineage": "dragon"}),
        ("divinity", {"lineage": "divine"}),
        ("divinity", {"deified": True}),
        ("self_modification", {"lineage": "wraith"}),
    ],
)
def test_a_skill_needs_its_prerequisite(skill, needed):
    assert [pointer for _, pointer in faults(skills={skill: "C"})] == [f"/skills/{skill}"]
    assert faults(skills={skill: "C"}, **needed) == set()


def test_every_fault_comes_at_once_with_its_rule_and_sum():
    four = [build("army", "B", name, units=[{"hp": 1}]) for name in "abcd"]
    result = check(
        name="roland",
        stats=stats(luck="B"),
        skills={"rune_magic": "A", "instinct": "A+", "instinkt": "E"},
        arms={"main": "armor"},
        phantasms=four,
    )
    assert {(fault["code"], fault["pointer"]) for fault in result["faults"]} == {
        ("public_true_name", "/name"),
        ("over_budget", "/stats"),
        ("over_budget", "/skills"),
        ("skill_needs", "/skills/rune_magic"),
        ("unknown_skill", "/skills/instinkt"),
        ("armor_as_main", "/arms/main"),
        ("too_many_phantasms", "/phantasms"),
        ("over_budget", "/phantasms"),
    }
    assert all(fault["rule"] in RULES.basis for fault in result["faults"])
    messages = " ".join(fault["message"] for fault in result["faults"])
    assert all(s in messages for s in ("3 + 3 + 3 + 3 + 4", "5 + 6 + 1", "8 + 8 + 8 + 8"))


def test_the_gm_may_waive_a_rule():
    assert check(stats=stats(luck="A"), waive=["servants.stat_points"])["ok"]


@pytest.mark.parametrize(("combat", "ok"), [(0, True), (99, True), (100, False)])
def test_a_masters_stats_end_at_99(combat, ok):
    assert sheets.check(master("elise", stats={"combat": combat}), RULES, Words()).ok is ok


@pytest.mark.parametrize(
    ("written", "stored", "price"),
    [("a", "A", 5), ("Ａ＋", "A+", 6), ("A++", "A++", 7), ("A+++", "A+++", 8), ("ex", "EX", 10)],
)
def test_a_rank_is_read_as_people_write_it(written, stored, price):
    assert check(skills={"instinct": written})["budgets"]["skills"]["spent"] == price
    war = War(servant("azure", skills={"instinct": written}))
    assert war.journal.records[war.journal.present.seq].action.skills == {"instinct": stored}


def test_ranks_without_a_price_are_all_refused_with_what_to_write():
    with pytest.raises(MalformedError) as caught:
        check(stats=stats(strength="B-", agility="E～A", luck="?"))
    found = [documents.refusal(refusal, Words()).as_json() for refusal in caught.value.refusals]
    assert [(fault["code"], fault["pointer"]) for fault in found] == [
        ("bad_rank", f"/stats/{stat}") for stat in ("strength", "agility", "luck")
    ]
    assert all("from E to A" in fault["message"] for fault in found)


@pytest.mark.parametrize(
    ("class_", "skills", "form", "scale", "stat"),
    [
        ("아처", ("단독행동", "대 마력"), "공격형", "대군보구", "근력"),
        ("궁병", ("단독 행동", "대마력"), "공격", "대군 보구", "근 력"),
        ("アーチャー", ("単独行動", "対 魔力"), "攻撃型", "対軍宝具", "筋力"),
    ],
)
def test_korean_and_japanese_terms_are_stored_as_ids(class_, skills, form, scale, stat):
    bow = build(form, "E", hp_damage=2, scale=scale, abilities=[{"rank": "E", "stat": stat}])
    war = War(servant("azure", class_=class_, skills=dict.fromkeys(skills, "C"), phantasms=[bow]))
    sheet = war.journal.records[war.journal.present.seq].action
    assert (sheet.class_, *sheet.skills) == ("archer", "independent_action", "magic_resistance")
    (bow,) = sheet.phantasms
    assert (bow.form, bow.scale, bow.abilities[0].stat) == ("attack", "anti_army", "strength")


@pytest.mark.parametrize(
    "names", [("근력", "내구", "민첩", "마력", "행운"), ("筋力", "耐久", "敏捷", "魔力", "幸運")]
)
def test_stats_may_be_named_in_korean_and_japanese(names):
    bill = check(stats=dict(zip(names, "ABCDE", strict=True)))["bill"]
    assert {line["what"]: line["points"] for line in bill} == dict(
        zip(stats(), (5, 4, 3, 2, 1), strict=True)
    )
