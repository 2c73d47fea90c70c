import pytest

from tests.support.driver import War, battle, blow, spell


def dice(**changes):
    return War.at("night", rules="grail-dice", **changes)


def test_every_gain_goes_to_one_track_with_only_the_methods_caps():
    war = dice()
    for _ in range(3):
        war.do("hear_rumor", actor="seoyeon", subject="crimson")  # no encounter is needed
    war.do("scout", actor="seoyeon", region="school", method="search", found=["crimson"])
    assert war.intel("azure", "crimson") == {"general": 3}


def test_five_intel_gives_the_true_name_without_reward():
    war = dice()
    for _ in range(5):
        result = war.do("hear_rumor", actor="seoyeon", subject="crimson")
    assert war["azure"]["known_names"] == ["crimson"]
    assert result.changes("experience") == result.changes("merit") == {}


def test_victory_merit_goes_to_the_master_and_felling_to_the_servant():
    result = dice().fight("azure", "crimson", winner="azure", blows=[blow("azure", "crimson", 80)])
    assert result.changes("merit") == {"seoyeon": 1, "azure": 1}


def test_the_outnumbered_earn_their_shortfall_win_or_lose_and_no_alliance_bonus():
    assert dice().fight("azure", "crimson violet elise").changes("merit") == {"azure": 3 - 1}
    won = dice().fight("azure", "crimson violet elise", winner="azure")
    assert won.changes("merit") == {"azure": 3 - 1, "seoyeon": 1}


def test_a_revealed_name_pays_in_the_first_battle_against_each_servant_told():
    war = dice()
    war.do("reveal_name", actor="azure", to="crimson")
    assert war.fight("azure", "violet").changes("merit") == {}
    assert [war.fight("azure", "crimson").changes("merit") for _ in range(2)] == [{"azure": 1}, {}]


@pytest.mark.parametrize(("use", "cost"), [("luck", 1), ("plus", 2), ("master_strike", 5)])
def test_a_servant_spends_its_own_merit_first_and_then_its_masters(use, cost):
    war = dice()
    war.give("azure", merit=1)
    war.give("seoyeon", merit=4)
    war.do("spend_merit", actor="azure", use=use)
    assert (war["azure"]["merit"], war["seoyeon"]["merit"]) == (0, 5 - cost)


def test_only_four_command_spells_and_retreat_has_no_limits():
    war = dice()
    assert war.refused("command_spell", actor="seoyeon", kind="restore")
    assert war.refused(battle(command_spells=[spell("seoyeon", "guard")]))
    war.fight(command_spells=[spell("seoyeon", "max_damage")])
    for _ in range(2):
        war.fight(
            blows=[blow("crimson", "azure", 80)], command_spells=[spell("seoyeon", "retreat")]
        )
        war.scene()
    war.scene()
    assert (war["azure"]["status"], war["azure"]["hp"]) == ("active", -80)
