"""Each refusal by its code, beside the nearest thing that is allowed."""

import pytest

from projections.engine.ids import MAX_CAST
from tests.support.driver import War, battle, blow, cast, phantasm, release, servant, spell, stats


def fault(war, action, /, **fields):
    refusal = war.refused(action, **fields)
    return refusal.code, refusal.pointer


def test_nothing_is_done_before_the_first_scene_or_after_the_end():
    war = War(*cast())
    assert war.refused("rest", actor="azure").code == "no_scene"
    war.scene()
    war.do("rest", actor="azure")
    assert war.refused("rest", actor="azure").code == "already_acted"
    war.do("end_campaign")
    assert war.refused("rest", actor="crimson").code == "campaign_ended"


def test_the_map_has_a_limit():
    war = War(*({"type": "add_region", "id": f"r{n}"} for n in range(MAX_CAST)))
    assert fault(war, "add_region", id="one more") == ("cast_full", "/id")


def test_a_name_is_guessed_once_a_scene_with_enough_intel_on_a_stranger():
    war, guess = War.at("night"), {"type": "guess_name", "actor": "azure", "subject": "crimson"}
    war.give_intel("azure", "crimson", encounter=3)
    assert war.refused(guess, guess="Jumong").code == "too_little_intel"
    war.give_intel("azure", "crimson", encounter=1)
    war.do(guess, guess="Arash")
    assert war.refused(guess, guess="Jumong").code == "guessed_already"
    war.scene()
    war.do(guess, guess="Jumong")
    war.scene()
    assert war.refused(guess, guess="Jumong").code == "name_known"
    assert fault(war, "reveal_name", actor="crimson", to="azure") == ("name_known", "/to")
    assert fault(war, "reveal_name", actor="crimson", to="crimson") == ("own_team", "/to")


def test_clairvoyance_reaches_a_step_a_rank():
    war = War.at("night", azure={"skills": {"clairvoyance": "D"}})
    war.do("scout", actor="azure", region="school")
    gaze = {"type": "scout", "actor": "azure", "method": "clairvoyance"}
    codes = {
        region: [r.code for r in war.refusals(gaze, region=region)]
        for region in ("bridge", "harbor")
    }
    assert codes == {"bridge": ["already_acted"], "harbor": ["already_acted", "too_far"]}


def test_a_contract_needs_two_who_were_free_when_the_scene_began():
    war, contract = War.at("night"), {"type": "form_contract", "master": "seoyeon"}
    war.do("dissolve_contract", actor="seoyeon")
    assert "just_dissolved" in {r.code for r in war.refusals(contract, servant="azure")}
    war.scene()
    assert fault(war, contract, servant="crimson") == ("has_contract", "/servant")
    war.do(contract, servant="azure")


def test_a_spell_has_its_time_its_place_and_its_limit():
    war, restore = War.at("night"), {"type": "command_spell", "actor": "seoyeon", "kind": "restore"}
    assert fault(war, restore, kind="summon") == ("spell_not_outside_battle", "/kind")
    bound = battle(command_spells=[spell("seoyeon", "bind")])
    assert fault(war, bound) == ("spell_not_in_battle", "/command_spells/0/kind")
    war.do("scout", actor="azure", region="school")
    war.do("rest", actor="seoyeon", region="market")
    assert war.refused(restore).code == "apart"
    war.scene()
    war.do(restore)
    assert war.refused(restore).code == "spell_used_up"


def test_company_is_for_going_out_with_another():
    war, day = War.at("day"), {"type": "daily_life", "actor": "seoyeon"}
    assert fault(war, day, activity="outing", companions=["seoyeon"])[0] == "own_companion"
    codes = {r.code for r in war.refusals(day, activity="chores", companions=["azure"])}
    assert "no_companions" in codes


def test_an_activity_needs_its_kind_of_region():
    rules = {"extends": "grail-cards", "daily_life": {"outing": {"tags": ["shop"]}}}
    war = War.at("day", rules=rules, market={"tags": ["shop"]})
    outing = {"type": "daily_life", "actor": "seoyeon", "activity": "outing"}
    assert fault(war, outing, region="bridge") == ("wrong_region", "/region")
    war.do(outing, region="market")


def test_an_upgrade_must_add_something():
    war = War.at(
        "day", azure={"stats": stats(strength="A", luck="E"), "waive": ["servants.stat_points"]}
    )
    for buyer in ("azure", "seoyeon"):
        war.give(buyer, experience=1000)
    top = {"actor": "azure", "upgrade": "stat_rank", "target": "strength"}
    assert fault(war, "spend_experience", **top) == ("top_rank", "/target")
    special = {
        "type": "spend_experience",
        "actor": "seoyeon",
        "upgrade": "specialize",
        "target": "hp",
    }
    war.do(special)
    assert fault(war, special) == ("has_already", "/target")


def test_a_phantasm_lasts_no_longer_than_its_battle():
    war = War.at("night", azure={"phantasms": [phantasm("isle", "field")]})
    long = battle(turns=2, phantasms=[release("azure", "isle", turns=3)])
    assert fault(war, long) == ("outlasts_battle", "/phantasms/0/turns")
    war.do(long, turns=3)


@pytest.mark.parametrize(
    ("sheet", "code"),
    [
        ({"stats": stats(luck="EX")}, "ex_stat"),
        ({"skills": {"divinity": "E"}}, "skill_needs_divinity"),
    ],
)
def test_a_sheet_is_refused_for_what_it_may_not_have(sheet, code):
    added = servant("ashen", **sheet)
    assert code in {refusal.code for refusal in War().refusals(added)}


class TestSelfModification:
    @pytest.fixture
    def war(self):
        sheet = {"skills": {"self_modification": "E"}, "lineage": "wraith"}
        return War.at(
            "night",
            azure=sheet,
            crimson={"stats": stats(agility="B", luck="D"), "waive": ["servants.stat_points"]},
        )

    def graft(self, **use):
        return [{"actor": "azure", "skill": "self_modification", "choice": "agility", **use}]

    def test_a_win_raises_a_stat_as_often_as_the_rank(self, war):
        assert war.refused(battle(skill_uses=self.graft())).code == "needs_victory"
        war.fight(winner="azure", skill_uses=self.graft())
        assert war.sheet("azure")["stats"]["agility"] == "B"
        war.scene()
        assert war.refused(battle(winner="azure", skill_uses=self.graft())).code == "skill_used_up"

    def test_only_the_felled_give_up_a_stat(self, war):
        won = battle(winner="azure", skill_uses=self.graft(target="crimson"))
        assert war.refused(won, blows=[blow("azure", "crimson", 79)]).code == "not_felled"
        war.do(won, blows=[blow("azure", "crimson", 80)])
        assert war.sheet("azure")["stats"]["agility"] == "B"
