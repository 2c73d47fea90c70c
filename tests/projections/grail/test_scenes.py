"""Days and nights, the main action, whereabouts, and what happens between scenes."""

import pytest

from tests.support.driver import War, battle, blow, cast, master, servant, spell

MAIN_ACTIONS = [
    {"type": "scout", "actor": "azure", "region": "school"},
    {"type": "daily_life", "actor": "azure", "activity": "work"},
    {"type": "rest", "actor": "azure"},
    {"type": "feed", "actor": "azure", "region": "school", "victims": 1},
    {"type": "dissolve_contract", "actor": "azure"},
]
each_main_action = pytest.mark.parametrize("action", MAIN_ACTIONS, ids=lambda a: a["type"])


def with_reactor(rank):
    return War.at("night", azure={"lineage": "dragon", "skills": {"mana_reactor": rank}})


@pytest.mark.parametrize(
    ("phases", "day"),
    [
        ("day", 1),
        ("night", 1),
        ("day night", 1),
        ("day night night", 1),
        ("night day", 2),
        ("day day", 2),
        ("day night day night day", 3),
    ],
)
def test_the_first_scene_is_on_day_one_and_each_later_day_scene_starts_a_day(phases, day):
    war, phases = War(), phases.split()
    for phase in phases:
        war.scene(phase)
    assert war.state["scene"] == {"number": len(phases), "day": day, "phase": phases[-1]}


@pytest.mark.parametrize(
    "action",
    [
        *MAIN_ACTIONS,
        battle(),
        {"type": "command_spell", "actor": "seoyeon", "kind": "override"},
        {"type": "hear_rumor", "actor": "seoyeon", "subject": "crimson"},
        {"type": "reveal_name", "actor": "azure", "to": "crimson"},
    ],
    ids=lambda a: a["type"],
)
def test_nobody_acts_before_the_first_scene(action):
    assert War(*cast()).refused(action).rule == "scenes.first"


def test_the_gm_may_act_before_the_first_scene():
    war = War(*cast())
    war.give("seoyeon", funds=2)
    war.do("disclose", to=["seoyeon"], text="Welcome.")
    war.do("publish")
    assert (war.state["scene"], war["seoyeon"]["funds"]) == (None, 2)


@each_main_action
def test_a_main_action_is_refused_after_another(action):
    war = War.at("night")
    war.do("rest", actor="azure")
    refusal = war.refused(action)
    assert (refusal.rule, refusal.params) == ("scenes.main_action", {"character": "azure"})


@each_main_action
def test_a_main_action_uses_up_only_its_actor_and_only_this_scene(action):
    war = War.at("night")
    war.do(action)
    assert war.refused("rest", actor="azure").rule == "scenes.main_action"
    war.do("rest", actor="seoyeon")
    war.scene()
    war.do("rest", actor="azure")


@pytest.mark.parametrize(
    "action",
    [
        battle("seoyeon", "minjun"),
        {"type": "command_spell", "actor": "seoyeon", "kind": "override"},
        {"type": "guess_keyword", "actor": "seoyeon", "subject": "crimson", "guess": "egg"},
        {"type": "spend_experience", "actor": "seoyeon", "upgrade": "luck"},
        {"type": "spend_merit", "actor": "seoyeon", "use": "restore_luck"},
        {"type": "buy_item", "actor": "seoyeon", "item": "box_tape"},
    ],
    ids=lambda a: a["type"],
)
@pytest.mark.parametrize("order", [1, -1], ids=["before", "after"])
def test_battles_spells_guesses_and_spending_are_free(action, order):
    war = War.at("night")
    war.give("seoyeon", experience=5, merit=2)
    for step in [action, {"type": "rest", "actor": "seoyeon"}][::order]:
        war.do(step)


def test_a_character_is_at_its_latest_action_or_battle_in_this_scene():
    war = War.at("night")
    war.do("scout", actor="azure", region="school")
    assert (war["azure"]["region"], war["seoyeon"]["region"]) == ("school", None)
    war.fight(region="harbor")
    assert war["azure"]["region"] == "harbor"
    war.scene()
    assert war["azure"]["region"] is None


@pytest.mark.parametrize(
    ("actor", "method"), [("azure", "clairvoyance"), ("seoyeon", "crystal_ball")]
)
def test_remote_scouting_moves_nobody(actor, method):
    war = War.at("night", azure={"skills": {"clairvoyance": "C"}})
    war.give_item("seoyeon", "crystal_ball")
    war.do("scout", actor=actor, region="school", method=method)
    assert war[actor]["region"] is None


def test_who_was_found_is_not_checked_against_whereabouts():
    war = War.at("night")
    war.do("rest", actor="crimson", region="forest")
    war.do("scout", actor="azure", region="school", found=["crimson"])
    assert war.intel("azure", "crimson") == {"encounter": 1}


def test_sides_are_not_checked_against_teams():
    war = War.at("night")
    assert war.fight("azure", "seoyeon", winner="azure").changes("merit") == {"azure": 1}


@pytest.mark.parametrize(("rank", "count"), [("E", 1), ("C+", 3), ("A", 5), ("EX", 5)])
def test_a_mana_reactor_gives_twice_its_rank_even_above_the_maximum(rank, count):
    assert with_reactor(rank)["azure"]["mana"] == 80 + count * 2


@pytest.mark.parametrize(("wound", "healed"), [(20, 5 * 2 - 5), (2, 2), (0, 0)])
def test_what_upkeep_leaves_of_a_reactors_surplus_turns_into_hp(wound, healed):
    war = with_reactor("A")
    war.give("azure", hp=-wound)
    war.scene()
    assert (war["azure"]["hp"], war["azure"]["mana"]) == (80 - wound + healed, 80 + 5 * 2)


def test_a_reactors_surplus_comes_in_time_to_save_a_servant_who_retreated():
    war = with_reactor("A")
    war.fight(blows=[blow("crimson", "azure", 89)], command_spells=[spell("seoyeon", "retreat")])
    war.scene()
    war.scene()
    assert (war["azure"]["hp"], war["azure"]["status"]) == (80 - 89 + 2 * (10 - 5), "active")


def test_golden_rule_gives_a_fund_by_day_on_as_many_days_as_its_rank():
    war = War(*cast(crimson={"skills": {"golden_rule": "D"}}))
    paid = [war.scene(phase).change("crimson", "funds") for phase in ["night", "day"] * 3]
    assert paid == [0, 1, 0, 1, 0, 0]


def test_ending_the_campaign_ends_its_last_scene():
    war = War(master("m"), servant("s", master="m"))
    war.scene()
    war.do("end_campaign", reveal=False)
    assert (war.state["status"], war["s"]["mana"]) == ("ended", 80 - 5)
    assert war.refused("rest", actor="s").rule == "campaign.ended"
