"""When a rule runs, for whom, and in which order."""

import pytest

from tests.projections.house.writing import (
    EVERYONE,
    assert_worded,
    post,
    rest,
    rule,
    war_with,
)
from tests.support.driver import battle, blow, master

SCOUT = {"type": "scout", "actor": "azure", "region": "school"}
FELLING = battle(blows=[blow("azure", "crimson", 80)])


def ran_for(result):
    return [p["character"] for p in result.postings if p["account"] == "n"]


def pairs(result):
    return [notice["message"] for notice in result.told("told")]


@pytest.mark.parametrize(
    ("action", "who"),
    [
        (rest("violet"), ["violet"]),
        (battle("violet / elise", "azure"), ["azure", "elise", "violet"]),
        (
            {
                "type": "daily_life",
                "actor": "azure",
                "activity": "outing",
                "companions": ["seoyeon"],
            },
            ["azure"],
        ),
        (
            {
                "type": "adjust",
                "character": "elise",
                "account": "funds",
                "amount": 1,
                "reason": "r",
            },
            ["elise"],
        ),
        (master("late"), ["late"]),
        ({"type": "add_npc", "id": "priest"}, EVERYONE),
        ({"type": "start_scene", "phase": "day"}, EVERYONE),
    ],
)
def test_a_rule_runs_for_whose_action_it_is_in_the_order_of_the_cast(action, who):
    assert ran_for(war_with(house={"r": rule(action["type"])}).do(action)) == who


def test_on_may_be_a_list_and_other_actions_do_nothing():
    war = war_with(house={"r": rule(["rest", "scout", "rest"])})
    done = [war.do(action) for action in (rest("violet"), SCOUT, battle())]
    assert list(map(ran_for, done)) == [["violet"], ["azure"], []]


def test_a_rule_that_is_off_does_not_run():
    assert ran_for(war_with(house={"r": rule("rest", off=True)}).do(rest())) == []


@pytest.mark.parametrize(
    "fields",
    [{"on": "scene_start"}, {"on": "scene_end"}, {"on": "start_scene", "for_": "everyone"}],
)
def test_a_scene_is_for_the_active_only(fields):
    war = war_with(house={"r": rule(fields["on"], {"tell": "{who}"}, for_=fields.get("for_"))})
    war.do(FELLING)
    assert pairs(war.scene()) == [key for key in EVERYONE if key != "crimson"]


def test_for_everyone_runs_in_someone_elses_action():
    assert ran_for(war_with(house={"r": rule("rest", for_="everyone")}).do(rest())) == EVERYONE


def test_the_first_scene_starts_and_none_ends_before_it():
    war = war_with(house={"a": rule("scene_start"), "b": rule("scene_end", post(amount=100))})
    assert war["azure"]["accounts"] == {"n": 1}


def test_a_scene_ends_after_upkeep_and_before_the_next_begins():
    reading = post(amount='who.mana * 100 + scene.number * 10 + (scene.phase == "day" ? 1 : 0)')
    war = war_with(house={"a": rule("scene_start", reading), "b": rule("scene_end", reading)})
    made = [(p["rule"], p["scene"], p["amount"]) for p in war.scene("day").posted("azure", "n")]
    assert made == [("house.b", 1, 7510), ("house.a", 2, 7521)]


def test_the_end_of_the_campaign_ends_a_scene_and_starts_none():
    house = {on: rule(on) for on in ("scene_start", "scene_end", "end_campaign")}
    war = war_with(house=house, marks={"brief": {"scenes": 1}})
    war.do("mark", character="azure", mark="brief")
    made = war.do("end_campaign").posted("azure", "n")
    assert [p["rule"] for p in made] == ["house.scene_end", "house.end_campaign"]
    assert war["azure"]["marks"] == {}


def test_rules_run_in_the_order_of_their_ids_each_for_all_characters():
    war = war_with(house={key: rule("battle") for key in ("가", "b", "a9", "a10")})
    made = [(p["rule"], p["character"]) for p in war.fight("crimson", "azure").postings[-8:]]
    assert made == [
        (f"house.{k}", who) for k in ("a10", "a9", "b", "가") for who in ("azure", "crimson")
    ]


def test_when_reads_what_the_shipped_effects_and_earlier_rules_have_left():
    war = war_with(
        house={
            "a": rule("rest", when=["who.hp == 70", "who.accounts.n == 0"]),
            "b": rule("rest", post(amount=10), when="who.accounts.n == 1"),
            "c": rule("rest", post(amount=100), when=["true", "who.accounts.n == 1"]),
        }
    )
    war.give("azure", hp=-30)
    assert war.do(rest()).changes("n") == {"azure": 11}


@pytest.mark.parametrize(
    ("about", "met"),
    [
        ("opponents", ["crimson", "violet"]),
        ("fighters", ["seoyeon", "azure", "crimson", "violet"]),
        ("everyone", ["seoyeon", "minjun", "crimson", "elise", "violet"]),
    ],
)
def test_about_runs_once_for_each_other(about, met):
    meeting = rule("battle", {"tell": "{other}"}, about=about, when='who.id == "azure"')
    assert (
        pairs(war_with(house={"r": meeting}).fight("azure / seoyeon", "violet", "crimson")) == met
    )


def test_the_found_may_be_npcs_or_nobody():
    war = war_with(house={"r": rule("scout", {"tell": "{other}"}, post(to="other"), about="found")})
    result = war.do(SCOUT, found=["florist", "violet", "minjun"])
    assert (pairs(result), ran_for(result)) == (
        ["minjun", "violet", "florist"],
        ["minjun", "violet"],
    )
    assert pairs(war.do(SCOUT, actor="violet")) == []


def test_bystanders_can_hear_about_the_fighters():
    noticing = rule(
        "battle",
        post("intel", subject="other", track="encounter"),
        for_="everyone",
        about="fighters",
        when="steps(who.region, region.id) == 1",
    )
    war = war_with(house={"r": noticing})
    war.do(rest("violet", region="market"))
    war.do(rest("minjun", region="forest"))
    war.fight()
    assert war["elise"]["intel"] == {"azure": {"encounter": 1}, "crimson": {"encounter": 1}}
    assert war["minjun"]["intel"] == {}


def test_a_sanction_and_a_fall_are_for_the_one_who_suffers_it():
    war = war_with(
        phase="day",
        house={
            "a": rule("sanction"),
            "b": rule("fall", post(amount=10, to="partner"), {"tell": "{who}"}),
        },
    )
    result = war.do(
        FELLING, turns=10, sides=[{"front": ["azure"], "back": ["elise"]}, {"front": ["crimson"]}]
    )
    # By day each Servant loses 2 × 2 × 2 × 2 + 30, and elise 2 × 2. The fallen gain nothing.
    assert result.changes("n") == {"azure": 1, "minjun": 10}
    assert pairs(result) == ["crimson"]


def test_what_a_rule_does_sets_off_a_sanction_or_a_fall_at_the_end_of_the_action():
    war = war_with(
        house={
            "m": rule("rest", post("secrecy", -40), {"fall": True, "to": "partner"}),
            "z": rule("rest", {"tell": "rest"}),
            "a": rule("fall", {"tell": "fall of {who}"}),
            "b": rule("sanction", {"tell": "sanction of {who}"}),
        }
    )
    assert pairs(war.do(rest())) == ["rest", "fall of seoyeon", "sanction of azure"]


def test_and_that_only_once():
    war = war_with(
        house={
            "a": rule("rest", {"fall": True}),
            "b": rule(
                "fall",
                {"tell": "{who}"},
                post("secrecy", -50, to="partner"),
                {"fall": True, "to": "partner"},
            ),
            "c": rule("sanction", {"tell": "sanction"}),
        }
    )
    assert pairs(war.do(rest())) == ["azure"]
    assert (war["seoyeon"]["status"], war["seoyeon"]["sanctions"]) == ("fallen", 1)


def test_a_mark_that_a_rule_sets_is_no_mark_action():
    war = war_with(marks={"m": {}}, house={"a": rule("rest", {"mark": "m"}), "b": rule("mark")})
    assert ran_for(war.do(rest())) == []
    assert ran_for(war.do("mark", character="violet", mark="m")) == ["violet"]


def test_forbid_refuses_waivably_with_the_rules_text():
    ban = {"on": "rest", "when": 'who.role == "servant"', "forbid": True, "text": "No rest."}
    war = war_with(house={"r": ban})
    refusal = war.refused(rest())
    assert (refusal.code, refusal.rule, refusal.waivable) == ("house_rule", "house.r", True)
    assert refusal.params["text"] == "No rest."
    assert_worded(refusal)
    war.do(rest("seoyeon"))
    assert war.do(rest(), waive=["house.r"]).posted("azure", "hp")


def test_a_battle_is_forbidden_once_if_any_pair_of_its_fighters_is():
    ban = {"on": "battle", "about": "opponents", "when": "who.role != other.role", "forbid": True}
    war = war_with(house={"r": ban})
    assert war.refused(battle("azure", "crimson / minjun")).rule == "house.r"
    assert war.fight().postings


def test_forbid_reads_the_state_before_the_action_and_a_failure_forbids_nothing():
    bans = {"a": 'who.region == "school"', "b": "1 / who.merit > 0"}
    war = war_with(
        house={key: {"on": "rest", "when": when, "forbid": True} for key, when in bans.items()}
    )
    assert [n["rule"] for n in war.do(rest(region="school")).told("house_failed")] == ["house.b"]
