"""What each activity needs and gives."""

import pytest

from tests.support.driver import War, battle, overlay

ACTIVITIES = ["study", "work", "chores", "outing", "romance", "mission"]


@pytest.fixture
def war():
    war = War.at("day", seoyeon={"backgrounds": ["student"], "groups": ["association"]})
    war.give("seoyeon", funds=1)
    war.give_intel("seoyeon", "crimson", encounter=1, combat=1)
    return war


def live(activity, actor="seoyeon", **fields):
    company = {"companions": ["florist"]} if activity == "romance" else {}
    return {"type": "daily_life", "actor": actor, "activity": activity, **company, **fields}


def gains(result, character="seoyeon"):
    """What moved, by account, or for intel by track."""
    own = (p for p in result.postings if p["character"] == character and p["amount"])
    return {posting.get("track", posting["account"]): posting["amount"] for posting in own}


@pytest.mark.parametrize("activity", ACTIVITIES)
@pytest.mark.parametrize(("lost", "restored"), [(50, 20), (7, 7)])
def test_every_activity_restores_twenty_secrecy_up_to_the_start(war, activity, lost, restored):
    war.give("seoyeon", secrecy=-lost)
    war.give("azure", secrecy=-lost)
    assert war.do(live(activity)).changes("secrecy") == {"seoyeon": restored}


@pytest.mark.parametrize(
    ("activity", "fields", "expected"),
    [
        ("study", {"reward": "experience"}, {"experience": 1}),
        ("study", {"reward": "rumor", "subject": "crimson"}, {"rumor": 1}),
        ("study", {"reward": "lore", "subject": "crimson"}, {"lore": 1}),
        ("study", {}, {}),
        ("work", {}, {"funds": 1}),
        ("chores", {"reward": "rumor", "subject": "crimson"}, {"rumor": 1}),
        ("chores", {"reward": "item"}, {"items": 1}),
        ("chores", {}, {}),
        (
            "outing",
            {"companions": ["azure"], "reward": "rumor", "subject": "crimson"},
            {"rumor": 1},
        ),
        ("outing", {"companions": ["elise"], "reward": "rumor", "subject": "crimson"}, {}),
        ("outing", {"reward": "rumor", "subject": "crimson"}, {}),
        ("outing", {"companions": ["azure"]}, {}),
        ("romance", {}, {"funds": -1, "encounter": 1}),
        ("mission", {}, {}),
    ],
)
def test_an_activity_gives_its_reward_if_that_is_asked_for(war, activity, fields, expected):
    assert gains(war.do(live(activity, **fields))) == expected


@pytest.mark.parametrize(
    ("action", "code"),
    [
        (live("study", "minjun"), "lacks_background"),
        (live("study", "azure"), "lacks_background"),
        (live("mission", "minjun"), "lacks_group"),
        (live("romance", "minjun"), "not_enough"),
        (live("romance", companions=[]), "needs_companion"),
        (live("study", reward="item"), "no_such_reward"),
        (live("work", reward="experience"), "no_such_reward"),
        (live("chores", reward="lore", subject="crimson"), "no_such_reward"),
        (live("study", reward="rumor"), "missing_field"),
    ],
)
def test_an_activity_is_refused_without_what_it_needs(war, action, code):
    refusal = war.refused(action)
    assert (refusal.rule, refusal.code) == (f"daily_life.{action['activity']}", code)


@pytest.mark.parametrize("actor", ["seoyeon", "azure"])
def test_chores_find_a_consumable_for_the_master_and_the_draw_is_recorded(war, actor):
    war.do(live("chores", actor, reward="item"))
    assert war["seoyeon"]["items"] == {"box_tape": 1}
    assert war.journal.last.action.item == "box_tape"


def test_chores_find_nothing_outside_the_rule_sets_list(war):
    refusal = war.refused(live("chores", reward="item", item="rabbit_foot"))
    assert refusal.rule == "daily_life.consumables"


def test_a_rule_set_may_tie_an_activity_to_tagged_regions():
    rules = overlay(daily_life={"work": {"tags": ["shops"]}})
    war = War.at("day", rules=rules, market={"tags": ["shops"]})
    assert war.refused(live("work", region="forest")).rule == "daily_life.work"
    war.do(live("work", region="market"))
    war.do(live("chores", "minjun", region="forest"))


def test_an_overlay_sets_the_recovery():
    war = War.at("day", rules=overlay(secrecy={"recovery": 35}))
    war.give("seoyeon", secrecy=-50)
    assert war.do(live("work")).change("seoyeon", "secrecy") == 35


def test_a_romance_costs_one_fund_and_gains_on_each_companion(war):
    result = war.do(live("romance", companions=["azure", "elise", "florist"], trust_change=2))
    assert result.changes("funds") == {"seoyeon": -1}
    assert war["seoyeon"]["trust"] == {"azure": 5 + 2, "elise": 5 + 2, "florist": 5 + 2}
    assert war.intel("seoyeon", "elise") == war.intel("seoyeon", "florist") == {"encounter": 1}
    assert war.intel("seoyeon", "azure") == war["elise"]["intel"] == {}
    assert war["elise"]["trust"] == {"seoyeon": 5 + 2}


def test_the_partners_funds_pay_for_a_romance(war):
    assert war.do(live("romance", "azure")).changes("funds") == {"seoyeon": -1}


@pytest.mark.parametrize("stat", ["luck", "conviction"])
@pytest.mark.parametrize(("spent", "restored"), [(2, 1), (0, 0)])
def test_a_romance_restores_one_spent_point_to_its_actor(war, stat, spent, restored):
    war.adjust("seoyeon", stat, -spent)
    war.adjust("elise", stat, -2)
    war.do(live("romance", companions=["elise"], restore=stat))
    assert (war["seoyeon"][stat], war["elise"][stat]) == (3 - spent + restored, 3 - 2)


def test_a_servant_has_nothing_to_restore(war):
    assert war.do(live("romance", "azure", restore="luck")).changes("luck") == {}


@pytest.mark.parametrize("activity", ["outing", "romance"])
def test_companions_spend_their_main_action_leave_and_recover_secrecy(war, activity):
    war.give("elise", secrecy=-50)
    war.do(live(activity, companions=["elise"]))
    assert (war["elise"]["secrecy"], war["elise"]["away"]) == (200 - 50 + 20, True)
    assert war.refused("rest", actor="elise").rule == "scenes.main_action"


def test_a_companion_must_have_its_main_action_left_unless_it_is_an_npc(war):
    war.do(live("outing", "elise", companions=["florist"]))
    refusal = war.refused(live("outing", companions=["florist", "elise"]))
    assert (refusal.rule, refusal.pointer) == ("scenes.main_action", "/companions/1")


@pytest.mark.parametrize("activity", ACTIVITIES)
def test_only_an_outing_or_a_romance_leaves_the_scene(war, activity):
    war.do(live(activity))
    assert war["seoyeon"]["away"] == (activity in ("outing", "romance"))


@pytest.mark.parametrize(
    "action",
    [
        battle("azure / seoyeon", "crimson"),
        {"type": "scout", "actor": "minjun", "region": "school", "found": ["seoyeon"]},
    ],
    ids=["fight", "be found"],
)
def test_who_has_left_cannot_fight_or_be_found_until_the_next_scene(war, action):
    war.do(live("outing"))
    refusal = war.refused(action)
    assert (refusal.rule, refusal.params) == ("scenes.away", {"character": "seoyeon"})
    war.scene()
    war.do(action)


def test_who_has_left_is_found_by_residue_and_may_guess_and_spend(war):
    war.give("seoyeon", experience=5)
    war.do(live("outing"))
    war.do("scout", actor="minjun", region="school", method="residue", found=["seoyeon"])
    war.do("guess_keyword", actor="seoyeon", subject="crimson", guess="egg")
    war.do("spend_experience", actor="seoyeon", upgrade="luck")
