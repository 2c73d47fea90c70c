"""Retiring, revising and renaming in a war."""

import pytest

from domain.input.reading import Loose, Typed
from domain.refusals import MalformedError
from domain.wording import Words
from replays import ask, explain
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from tests.support.driver import STAMP, War, blow, overlay, phantasm, release, stats
from tests.support.recasting import dossier, retire, revise, seen, unrevisable

OVER_BUDGET = ["servants.stat_points"]


@pytest.fixture
def war():
    return War.at("night")


def moves(war, character, account):
    now = war.journal.present
    return [
        (p["rule"], p["amount"]) for p in explain(now, ask(now, character, account))["postings"]
    ]


# Retiring


def test_a_retired_master_falls_to_nobodys_credit_and_its_servant_goes_masterless(war):
    result = retire(war, "minjun")
    assert result.postings == []
    assert (war["minjun"]["status"], war["crimson"]["partner"]) == ("fallen", None)
    assert war.scene().changes("mana") == {"azure": -5, "crimson": -5 - 50, "violet": -5}
    assert war.refused("rest", actor="minjun").code == "fallen"


def test_only_its_team_learns_that_it_was_retired_and_nobody_why(war):
    result = retire(war, "minjun")
    assert seen(war, result, "crimson")["action"] == {"type": "retire", "character": "minjun"}
    assert seen(war, result, "azure") == {
        "scene": 1,
        "postings": [],
        "notices": [{"code": "fell", "message": "minjun has fallen.", "character": "minjun"}],
    }
    assert "dropped out" not in str(seen(war, result, "minjun", revealed=True))


def test_nobody_falls_twice(war):
    retire(war, "minjun")
    again = {"type": "retire", "character": "minjun", "reason": "r"}
    assert war.refused(again).code == "fallen"
    assert war.do(again, waive=["cast.fallen"]).notices == []


@pytest.mark.parametrize("on", ["fall", "retire"])
def test_house_rules_follow_a_retirement_and_know_the_partner_that_it_had(on):
    gift = {"on": on, "do": [{"post": "merit", "to": "partner", "amount": 4}]}
    war = War.at("night", rules=overlay(house={"gift": gift}))
    assert retire(war, "minjun").changes("merit") == {"crimson": 4}


# Revising: numbers


def test_a_higher_maximum_heals_nothing_and_a_lower_one_takes_only_what_is_above_it(war):
    war.adjust("azure", "hp", -20)
    assert revise(war, "azure", {"max_hp": 120}).postings == []
    assert (war["azure"]["hp"], war["azure"]["max_hp"]) == (60, 120)
    assert revise(war, "azure", {"max_hp": 70}).postings == []
    assert revise(war, "azure", {"max_hp": 50}).changes("hp") == {"azure": -10}
    revise(war, "azure", {"max_hp": None})
    assert [amount for _, amount in moves(war, "azure", "max_hp")] == [80, 40, -50, -20, 30]
    assert moves(war, "azure", "hp")[-1] == ("cast.revised", -10)


def test_a_maximum_follows_its_stat_unless_the_sheet_states_it():
    war = War.at("night", azure={"max_mana": 33})
    revise(war, "azure", {"stats": {"endurance": "B", "mana": "D"}})
    assert (war["azure"]["max_hp"], war["azure"]["max_mana"]) == (80 + 10, 33)
    assert war.sheet("azure")["stats"] == stats(endurance="B", mana="D")


def test_upgrades_and_items_stay_on_top_of_a_revised_maximum(war):
    war.give("azure", experience=50)
    war.do("spend_experience", actor="azure", upgrade="hp")
    bought = war["azure"]["max_hp"] - 80
    war.give_item("seoyeon", "guard_charm")
    told = revise(war, "azure", {"max_hp": 100}).told("maximum_revised")[0]
    assert (told["before"], told["after"]) == (80 + bought + 10, 100 + bought + 10)
    war.do("sell_item", actor="seoyeon", item="guard_charm")
    assert war["azure"]["max_hp"] == 100 + bought


def test_a_bought_rank_stays_on_top_even_where_a_cuts_it_off_for_a_while(war):
    war.give("azure", experience=99)
    war.do("spend_experience", actor="azure", upgrade="stat_rank", target="strength")
    war.do("spend_experience", actor="azure", upgrade="stat_plus", target="strength")
    ranks = []
    for written in ("D", "A", "C"):
        revise(war, "azure", {"stats": {"strength": written}}, waive=OVER_BUDGET)
        ranks.append(war.sheet("azure")["stats"]["strength"])
    assert ranks == ["C+", "A+", "B+"]


def test_a_skill_is_gained_raised_and_lost_with_what_was_bought_for_it():
    war = War.at("night", azure={"skills": {"bravery": "D"}})
    war.give("azure", experience=99)
    war.do("spend_experience", actor="azure", upgrade="skill_rank", target="bravery")
    revise(war, "azure", {"skills": {"instinct": "E+"}})
    assert war.sheet("azure")["skills"] == {"bravery": "C", "instinct": "E+"}
    result = revise(war, "azure", {"skills": {"bravery": None, "instinct": "D"}})
    assert [n["message"] for n in result.notices] == [
        "azure: Bravery C → none.",
        "azure: Instinct E+ → D.",
    ]
    revise(war, "azure", {"skills": {"bravery": "E"}})
    assert war.sheet("azure")["skills"] == {"bravery": "E", "instinct": "D"}


def test_a_grafted_skill_stays_until_a_patch_names_it():
    grafter = {"lineage": "demon", "skills": {"self_modification": "C"}}
    rules = overlay(skills={"self_modification": {"lineage": "demon"}})
    war = War.at("night", rules=rules, azure=grafter, crimson={"skills": {"instinct": "B"}})
    use = {"actor": "azure", "skill": "self_modification", "target": "crimson"}
    blows = [blow("azure", "crimson", 80)]
    war.fight(blows=blows, winner="azure", skill_uses=[use | {"choice": "instinct"}])
    revise(war, "azure", {"skills": {"bravery": "E"}})
    assert war.sheet("azure")["skills"]["instinct"] == "B"
    revise(war, "azure", {"skills": {"instinct": None}})
    assert war.sheet("azure")["skills"] == {"self_modification": "C", "bravery": "E"}


def test_a_masters_stats_and_strategies_are_revised():
    war = War.at("night", seoyeon={"strategies": {"ambush": 2}})
    revise(war, "seoyeon", {"stats": {"luck": 5, "combat": 1}, "strategies": {"ambush": None}})
    assert (war["seoyeon"]["luck"], war["seoyeon"]["max_luck"]) == (3, 5)
    assert (war["seoyeon"]["combat"], war.sheet("seoyeon")["strategies"]) == (1, {})


def test_a_stated_maximum_holds_though_the_rules_have_come_to_give_the_same(war):
    war.do("change_rules", changes={"masters": {"hp": 40}}, scope="from_now", reason="r")
    revise(war, "seoyeon", {"secret": "An heir"})
    assert war["seoyeon"]["max_hp"] == 30
    revise(war, "seoyeon", {"max_hp": 40})
    assert war["seoyeon"]["max_hp"] == 40


def test_a_workshop_moves():
    war = War.at("night", violet={"class_": "caster", "workshop": "temple"})
    revise(war, "violet", {"workshop": "bridge"})
    war.fight("azure", "violet", region="temple")
    assert "workshop" not in war.intel("azure", "violet")
    war.fight("azure", "violet", region="bridge")
    assert war.intel("azure", "violet")["workshop"] == 1
    assert unrevisable(war, "violet", {"workshop": "moon"}).pointer == "/patch/workshop"


def test_a_house_rule_alters_a_revision_only_if_it_names_it():
    mercy = {"change": {"account": "hp", "to": "0"}}
    for on, lost in (({}, -30), ({"on": "revise_sheet"}, 0)):
        war = War.at("night", rules=overlay(house={"mercy": mercy | on}))
        assert revise(war, "azure", {"max_hp": 50}).change("azure", "hp") == lost


# Revising: the patch


def test_a_patch_from_a_file_is_stored_as_it_was_understood():
    typed = {"stats": {"근력": Typed("b"), "幸運": Typed("Ｄ")}, "max_hp": Typed("１２０")}
    patch = typed | {"skills": {"용맹": None}, "class": Typed("랜서"), "deified": Typed("아니오")}
    war = War.at("night", azure={"skills": {"bravery": "C"}, "deified": True})
    action = Loose(type="revise_sheet", character="azure", patch=patch, reason="r")
    draft = Draft(war.journal, STAMP)
    stored = draft.add(read_action(action, war.journal.game)).record.action
    draft.commit()
    assert stored.patch == {
        "stats": {"strength": "B", "luck": "D"},
        "max_hp": 120,
        "skills": {"bravery": None},
        "class": "lancer",
        "deified": False,
    }
    assert war.sheet("azure")["skills"] == {}


@pytest.mark.parametrize(
    ("patch", "code", "pointer"),
    [
        ({"secrt": None}, "unknown_field", "/patch/secrt"),
        ({"true_name": None}, "missing_field", "/patch/true_name"),
        ({"stats": {"luck": "F"}}, "bad_rank", "/patch/stats/luck"),
        ({"stats": {"luck": "D", "행운": "E"}}, "duplicate_key", "/patch/stats/luck"),
        ({"max_hp": 0}, "out_of_range", "/patch/max_hp"),
        ({"id": "azure"}, "empty", "/patch"),
    ],
)
def test_a_malformed_patch_is_refused_at_its_place(war, patch, code, pointer):
    with pytest.raises(MalformedError) as caught:
        revise(war, "azure", patch)
    assert [(r.code, r.pointer) for r in caught.value.refusals] == [(code, pointer)]


@pytest.mark.parametrize("patch", [{"id": "blue"}, {"type": "add_master"}, {"master": "elise"}])
def test_who_it_is_and_whom_it_serves_cannot_be_revised(war, patch):
    assert unrevisable(war, "azure", patch).code == "not_revisable"
    revise(war, "azure", {"type": "add_servant", "id": "azure", "master": "seoyeon", "upkeep": 1})
    assert war.scene().change("azure", "mana") == -1


def test_a_revised_sheet_is_checked_and_what_was_waived_stays_waived(war):
    refusal = unrevisable(war, "azure", {"stats": {"luck": "A"}})
    assert (refusal.code, refusal.pointer) == ("over_budget", "/patch/stats")
    revise(war, "azure", {"stats": {"luck": "A"}}, waive=OVER_BUDGET)
    revise(war, "azure", {"appearance": "Smug"})
    assert unrevisable(war, "azure", {"stats": {"mana": "A"}}).code == "over_budget"
    assert unrevisable(war, "nobody", {"name": "N"}).code == "unknown_id"


def test_the_gm_is_told_of_a_revision_that_changes_nothing(war):
    result = revise(war, "azure", {"stats": {"luck": "C"}})
    assert result.told("nothing_revised") and not seen(war, result, "azure")["notices"]


# Revising: who learns what


def test_a_revision_is_seen_as_far_as_the_sheet_is(war):
    both = revise(war, "azure", {"secret": "A traitor", "max_hp": 90})
    assert seen(war, both, "azure")["action"]["patch"] == {"secret": "A traitor", "max_hp": 90}
    assert seen(war, both, "seoyeon")["action"]["patch"] == {"max_hp": 90}
    assert seen(war, both, "crimson") is None
    assert seen(war, revise(war, "azure", {"mission": "Betray her"}), "seoyeon") is None


def test_a_dossier_shows_the_revised_sheet_by_grade(war):
    war.give_intel("crimson", "azure", encounter=1)
    revise(war, "azure", {"appearance": "Scarred", "alignment": "chaotic_evil"})
    known = dossier(war, "crimson", "azure")
    assert (known["appearance"], "alignment" in known) == ("Scarred", False)


def test_who_knew_the_old_true_name_is_not_handed_the_new_one(war):
    war.do("reveal_name", actor="azure", to="crimson")
    result = revise(war, "azure", {"true_name": "Astolfo"})
    assert "true_name" not in dossier(war, "minjun", "azure")
    assert (war["crimson"]["known_names"], war["seoyeon"]["known_names"]) == ([], ["azure"])
    assert [n["what"] for n in seen(war, result, "crimson")["notices"]] == [["true_name"]]
    assert "Astolfo" not in str(seen(war, result, "crimson"))
    assert seen(war, result, "violet") is None


@pytest.mark.parametrize(
    "patch", [{"true_name": "ROLAND"}, {"true_name": "롤랑", "aliases": ["Roland"]}]
)
def test_another_spelling_of_the_name_stays_known(war, patch):
    war.do("reveal_name", actor="azure", to="crimson")
    assert not revise(war, "azure", patch).told("outdated")
    assert dossier(war, "minjun", "azure")["true_name"] == patch["true_name"]


def test_under_the_dice_edition_full_intel_gives_the_new_name_too():
    war = War.at("night", rules="grail-dice")
    war.give_intel("crimson", "azure", general=5)
    assert revise(war, "azure", {"true_name": "Astolfo"}).told("name_learnt")
    assert dossier(war, "minjun", "azure")["true_name"] == "Astolfo"


def test_a_new_keyword_can_be_found_in_place_of_one_that_is_gone():
    war = War.at("night", azure={"keywords": ["horn", "pass"]})
    for guess in ("horn", "pass"):
        war.do("guess_keyword", actor="crimson", subject="azure", guess=guess)
        war.scene()
    revise(war, "azure", {"keywords": ["horn", "moon"]})
    assert dossier(war, "crimson", "azure")["keywords"] == ["horn"]
    assert war.do("guess_keyword", actor="crimson", subject="azure", guess="moon").postings


def test_a_phantasm_stays_known_unless_it_is_replaced():
    war = War.at("night", azure={"phantasms": [phantasm("horn", rank="E")]})
    war.fight(phantasms=[release("azure", "horn")])
    revise(war, "azure", {"phantasms": [phantasm("horn", rank="D")]})
    assert dossier(war, "crimson", "azure")["phantasms"][0]["true_name"] == "horn name"
    revise(war, "azure", {"phantasms": [phantasm("horn", title="Secret", true_name="Durandal")]})
    assert "phantasms" not in dossier(war, "crimson", "azure") | dossier(war, "violet", "azure")


# Renaming


@pytest.mark.parametrize(
    "action",
    [
        {"type": "rename", "character": "azure", "name": "Saber"},
        {"type": "revise_sheet", "character": "azure", "patch": {"name": "Saber"}, "reason": "r"},
    ],
)
def test_a_new_name_is_public_and_holds_for_the_past(war, action):
    past = war.do("dissolve_contract", actor="azure")
    result = war.do(action)
    assert seen(war, result)["notices"][0]["message"] == "“azure” is now called “Saber”."
    assert war["azure"]["name"] == war.sheet("azure")["name"] == "Saber"
    assert dossier(war, "violet", "azure")["name"] == "Saber"
    assert "azure" not in str([n["message"] for n in seen(war, past, "seoyeon")["notices"]])


def test_a_region_and_a_character_with_one_id_are_renamed_apart(war):
    war.do("add_npc", id="bridge", name="Bridget")
    war.do("rename", region="bridge", name="대교")
    war.do("revise_sheet", character="bridge", patch={"name": "Brigid"}, reason="r")
    words = war.journal.present.speaking(Words())
    assert (words.who("bridge"), words.where("bridge")) == ("Brigid", "대교")
    assert unrevisable(war, "bridge", {"max_hp": 9}).code == "npc"


def test_the_public_name_is_never_the_true_name(war):
    refusal = war.refused("rename", character="azure", name="roland")
    assert (refusal.code, refusal.pointer) == ("public_true_name", "/name")
    assert unrevisable(war, "azure", {"name": "Roland"}).code == "public_true_name"
    war.do("rename", character="azure", name="Astolfo")
    assert unrevisable(war, "azure", {"true_name": "Astolfo"}).code == "public_true_name"
    war.do("rename", character="azure", name="Roland", waive=["servants.hidden_name"])


def test_a_renaming_names_one_thing_and_says_if_it_is_idle(war):
    assert war.refused("rename", name="N").code == "exactly_one"
    assert war.refused("rename", name="N", character="azure", region="bridge").code == "exactly_one"
    assert war.do("rename", region="bridge", name="bridge").told("same_name")


def test_what_a_house_rule_told_is_worded_with_todays_names():
    rumor = {"on": "rest", "do": [{"tell": "{who} sleeps at {region}.", "audience": "public"}]}
    war = War.at("night", rules=overlay(house={"rumor": rumor}))
    seq = war.do("rest", actor="azure", region="bridge").seq
    war.do("rename", character="azure", name="{region}")
    war.do("rename", region="bridge", name="대교")
    now = war.journal.present
    assert now.outcome(seq).notices[0].text_in(now.speaking(Words())) == "{region} sleeps at 대교."


def test_a_name_is_not_blank(war):
    assert war.refused("rename", character="azure", name=" ").code == "empty"
