"""How experience is earned."""

import pytest

from tests.support.driver import War, blow, overlay, spell

BATTLE = FRONT = VICTORY = 1
DEFEAT = 3


@pytest.fixture
def war():
    return War.at("night", azure={"skills": {"clairvoyance": "C"}})


def earned(result, character, rule):
    postings = result.posted(character, "experience")
    return sum(p["amount"] for p in postings if p["rule"] == f"experience.{rule}")


@pytest.mark.parametrize(
    ("method", "actor", "points"),
    [
        ("direct", "seoyeon", 1),
        ("direct", "azure", 1),
        ("search", "seoyeon", 0),
        ("residue", "seoyeon", 0),
        ("pursuit", "azure", 0),
        ("clairvoyance", "azure", 1),
        ("crystal_ball", "seoyeon", 1),
    ],
)
def test_scouting_pays_its_actor_by_method_however_many_were_found(war, method, actor, points):
    war.give_item("seoyeon", "crystal_ball")
    war.give_intel("seoyeon", "crimson", encounter=1)
    result = war.do(
        "scout", actor=actor, region="school", method=method, found=["crimson", "elise"]
    )
    assert result.changes("experience") == ({actor: points} if points else {})


@pytest.mark.parametrize("found", [[], ["seoyeon"], ["crimson"]], ids=["none", "partner", "capped"])
def test_scouting_that_gained_no_intel_pays_nothing(war, found):
    war.give_intel("azure", "crimson", encounter=5)
    assert war.do("scout", actor="azure", region="school", found=found).changes("experience") == {}


@pytest.mark.parametrize(("winner", "won"), [("azure", VICTORY), ("seoyeon", VICTORY), (None, 0)])
def test_a_battle_pays_for_taking_part_for_the_front_row_and_for_winning(war, winner, won):
    result = war.fight("azure / seoyeon", "crimson / minjun", winner=winner)
    assert result.changes("experience") == {
        "azure": BATTLE + FRONT + won,
        "seoyeon": BATTLE + won,
        "crimson": BATTLE + FRONT,
        "minjun": BATTLE,
    }


@pytest.mark.parametrize(
    ("sides", "odds"),
    [
        pytest.param(("azure", "crimson minjun"), 0, id="one team is no alliance"),
        pytest.param(("azure", "crimson violet / minjun elise"), 4 - 1, id="heads"),
        pytest.param(("azure / seoyeon", "crimson violet"), 2 - 1, id="teams"),
        pytest.param(("azure / seoyeon", "crimson / elise"), 2 - 1, id="an ally in the back"),
        pytest.param(("azure crimson violet", "minjun elise"), 0, id="never below 0"),
        pytest.param(("azure", "crimson violet", "minjun elise seoyeon"), 3 - 1, id="the largest"),
        pytest.param(("azure", "crimson", "violet"), 0, id="two sides are no alliance"),
    ],
)
def test_the_odds_are_the_shortfall_in_heads_or_teams_against_an_alliance(war, sides, odds):
    assert war.fight(*sides).change("azure", "experience") == BATTLE + odds + FRONT


def test_only_the_front_row_adds_the_odds_again_for_winning(war):
    result = war.fight("azure / seoyeon", "crimson violet / minjun elise", winner="azure")
    odds = 4 - 2
    assert result.change("azure", "experience") == (BATTLE + odds) + FRONT + (VICTORY + odds)
    assert result.change("seoyeon", "experience") == (BATTLE + odds) + VICTORY


@pytest.mark.parametrize(
    ("sides", "servants"),
    [
        (("seoyeon", "minjun"), 0),
        (("seoyeon", "minjun / crimson"), 0),
        (("seoyeon azure", "crimson"), 1),
        (("seoyeon", "crimson violet"), 2),
        (("seoyeon", "crimson", "violet"), 2),
    ],
)
def test_a_master_in_front_earns_one_more_for_each_opposing_servant_in_front(war, sides, servants):
    assert earned(war.fight(*sides), "seoyeon", "master_front") == 1 + servants


@pytest.mark.parametrize(
    ("blows", "victor"),
    [
        ([blow("azure", "crimson", 10), blow("violet", "crimson", 11)], "violet"),
        ([blow("violet", "crimson", 10), blow("azure", "crimson", 10)], "violet"),
        (
            [blow("azure", "crimson", 9, mana=50, exchanges=9), blow("violet", "crimson", 10)],
            "violet",
        ),
        ([blow("violet", "crimson", 10), *[blow("azure", "crimson", 6)] * 2], "azure"),
        ([blow("minjun", "crimson", 50), blow("azure", "crimson", 1)], "azure"),
        ([], None),
    ],
    ids=["most", "first on a tie", "only HP counts", "blows add up", "no ally", "no blows"],
)
def test_felling_pays_the_opponent_who_dealt_the_most_hp_damage(war, blows, victor):
    result = war.fight("azure violet", "crimson minjun", blows=blows, fallen=["crimson"])
    paid = {name: earned(result, name, "defeat") for name in ("azure", "violet", "minjun")}
    assert paid == {name: DEFEAT if name == victor else 0 for name in paid}


def test_felling_pays_for_each_opponent(war):
    blows = [blow("azure", "crimson", 80), blow("azure", "minjun", 30)]
    assert (
        earned(war.fight("azure", "crimson minjun", blows=blows), "azure", "defeat") == 2 * DEFEAT
    )


def test_forcing_a_retreat_pays_like_felling(war):
    result = war.fight(
        blows=[blow("azure", "crimson", 80)], command_spells=[spell("minjun", "retreat")]
    )
    assert earned(result, "azure", "defeat") == DEFEAT


def test_an_overlay_sets_the_points_by_their_keys():
    points = {"battle": 10, "servant_front": 20, "master_front": 40, "victory": 80, "defeat": 160}
    war = War.at("night", rules=overlay(experience=points))
    result = war.fight("azure", "minjun", winner="azure", blows=[blow("azure", "minjun", 30)])
    assert result.changes("experience") == {"azure": 10 + 20 + 80 + 160, "minjun": 10 + 40 + 1}
