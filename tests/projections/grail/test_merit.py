"""How merit is earned and spent."""

import pytest

from tests.support.driver import War, battle, blow, golden_rule, overlay, spell

VICTORY = DEFEAT = 1


@pytest.fixture
def war():
    return War.at("night", azure={"skills": {"golden_rule": "C"}})


@pytest.mark.parametrize(("winner", "paid"), [("seoyeon", {"azure": VICTORY}), (None, {})])
def test_only_winning_in_the_front_row_pays(war, winner, paid):
    assert war.fight("azure / seoyeon", "crimson / minjun", winner=winner).changes("merit") == paid


@pytest.mark.parametrize(
    ("sides", "shortfall"),
    [
        pytest.param(("azure", "crimson minjun"), 0, id="no alliance"),
        pytest.param(("azure / seoyeon", "crimson violet"), 0, id="no more heads"),
        pytest.param(("azure / seoyeon", "crimson violet / elise"), 2 - 1, id="more heads"),
        pytest.param(("azure", "crimson / violet elise"), 1 - 1, id="only front rows count"),
        pytest.param(("azure seoyeon", "crimson / violet elise"), 0, id="never below 0"),
        pytest.param(("azure", "crimson violet", "minjun elise seoyeon"), 3 - 1, id="the largest"),
    ],
)
def test_beating_a_larger_alliance_adds_the_shortfall_in_the_front_row(war, sides, shortfall):
    assert war.fight(*sides, winner="azure").change("azure", "merit") == VICTORY + shortfall


def test_each_opponent_felled_pays_whoever_dealt_it_the_most_win_or_lose(war):
    blows = [
        blow("violet", "crimson", 30),
        blow("azure", "crimson", 50),
        blow("azure", "minjun", 30),
    ]
    result = war.fight("violet / azure", "crimson minjun", blows=blows)
    assert result.changes("merit") == {"azure": 2 * DEFEAT}


def test_a_retreat_pays_no_merit(war):
    result = war.fight(
        blows=[blow("azure", "crimson", 80)], command_spells=[spell("minjun", "retreat")]
    )
    assert result.changes("merit") == {}


@pytest.mark.parametrize(
    ("sides", "winner", "felled", "merit"),
    [
        (("seoyeon", "crimson"), "seoyeon", [], VICTORY * 2),
        (("seoyeon", "crimson violet"), "seoyeon", [], (VICTORY + 2 - 1) * 2),
        (("seoyeon", "crimson"), "seoyeon", ["crimson"], VICTORY * 2 + DEFEAT * 2),
        (("seoyeon", "crimson minjun"), "seoyeon", ["minjun"], VICTORY * 2 + DEFEAT),
        (("seoyeon", "minjun / crimson"), "seoyeon", ["crimson"], VICTORY + DEFEAT),
        (("azure / seoyeon", "crimson"), "seoyeon", ["crimson"], DEFEAT),
        (("seoyeon", "crimson minjun"), "minjun", ["crimson"], DEFEAT),
    ],
)
def test_a_master_doubles_only_by_winning_in_front_against_a_servant_in_front(
    war, sides, winner, felled, merit
):
    blows = [blow("seoyeon", victim, 80) for victim in felled]
    assert war.fight(*sides, winner=winner, blows=blows).change("seoyeon", "merit") == merit


def test_a_masters_doubling_is_its_own(war):
    result = war.fight("seoyeon azure", "crimson", winner="azure")
    assert result.changes("merit") == {"seoyeon": VICTORY * 2, "azure": VICTORY}


def test_golden_rule_doubles_all_of_a_servants_own_merit_after_other_bonuses(war):
    result = war.fight(
        "azure seoyeon",
        "crimson violet minjun",
        winner="azure",
        blows=[blow("azure", "crimson", 80, exchanges=5)],
        skill_uses=[golden_rule("azure", "merit")],
    )
    victory = VICTORY + (3 - 2)
    assert result.changes("merit") == {"azure": (victory + DEFEAT) * 2, "seoyeon": victory * 2}
    assert war.intel("azure", "crimson") == {"combat": 1}


def test_golden_rule_doubles_the_merit_for_a_true_name_but_not_the_experience(war):
    war.give_intel("azure", "crimson", combat=4)
    uses = [golden_rule("azure", "merit")]
    war.do("guess_name", actor="azure", subject="crimson", guess="Jumong", skill_uses=uses)
    assert (war["azure"]["merit"], war["azure"]["experience"]) == (1 * 2, 2)


def test_an_overlay_sets_the_points_by_their_keys():
    war = War.at("night", rules=overlay(merit={"victory": 10, "defeat": 20}))
    war.fight(winner="azure", blows=[blow("azure", "crimson", 80)])
    assert war["azure"]["merit"] == 10 + 20


@pytest.mark.parametrize(
    ("actor", "use", "cost"),
    [
        ("azure", "plus", 2),
        ("seoyeon", "restore_luck", 2),
        ("seoyeon", "restore_conviction", 2),
        ("seoyeon", "restore_stat", 3),
    ],
)
def test_a_use_costs_the_spenders_own_merit(war, actor, use, cost):
    war.give(actor, merit=cost - 1)
    war.give(war[actor]["partner"], merit=10)
    refusal = war.refused("spend_merit", actor=actor, use=use)
    assert refusal.rule == f"merit_uses.{use}"
    assert (refusal.params["needs"], refusal.params["has"]) == (cost, cost - 1)
    war.give(actor, merit=1)
    assert war.do("spend_merit", actor=actor, use=use).changes("merit") == {actor: -cost}


@pytest.mark.parametrize(
    ("use", "stat"),
    [
        ("restore_luck", "luck"),
        ("restore_conviction", "conviction"),
        ("restore_stat", "combat"),
        ("restore_stat", "magic"),
    ],
)
@pytest.mark.parametrize(("spent", "restored"), [(2, 1), (0, 0)])
def test_a_master_restores_one_point_if_one_is_missing(war, use, stat, spent, restored):
    war.give("seoyeon", merit=3, **{stat: -spent})
    war.do("spend_merit", actor="seoyeon", use=use)
    assert war["seoyeon"][stat] == 3 - spent + restored


def test_a_target_chooses_between_two_lowered_stats(war):
    war.give("seoyeon", merit=3, combat=-1, magic=-1)
    war.do("spend_merit", actor="seoyeon", use="restore_stat", target="magic")
    assert (war["seoyeon"]["combat"], war["seoyeon"]["magic"]) == (3 - 1, 3)


@pytest.mark.parametrize(
    ("actor", "use", "rule"),
    [
        ("seoyeon", "plus", "merit_uses.plus"),
        ("azure", "restore_luck", "merit_uses.restore_luck"),
        ("azure", "master_strike", "merit.uses"),
    ],
)
def test_a_use_of_the_other_role_or_edition_is_refused(war, actor, use, rule):
    war.give(actor, merit=10)
    assert war.refused("spend_merit", actor=actor, use=use).rule == rule


def test_merit_spent_in_a_battle_must_be_there_before_it(war):
    fought = battle(winner="azure", merit_spent={"azure": 2})
    war.give("azure", merit=1)
    refusal = war.refused(fought)
    assert (refusal.rule, refusal.params["needs"], refusal.params["has"]) == (
        "merit.in_battle",
        2,
        1,
    )
    war.give("azure", merit=1)
    war.do(fought)
    assert war["azure"]["merit"] == 2 - 2 + VICTORY
