"""Intel from scouting, battles and hearsay, its caps, and how partners share it."""

import pytest

from tests.support.driver import War, blow, golden_rule, master, overlay, phantasm, release, servant

FIVE_EXCHANGES = [blow("azure", "crimson", exchanges=5)]


@pytest.fixture
def war():
    war = War.at(
        "night",
        master("rin"),
        servant("stray"),
        azure={"skills": {"clairvoyance": "D", "golden_rule": "D"}},
        crimson={
            "phantasms": [
                phantasm("bow"),
                phantasm("host", "army"),
                phantasm("hide", "passive_defense"),
            ]
        },
        violet={"class_": "caster", "workshop": "temple"},
    )
    war.give_item("seoyeon", "crystal_ball")
    return war


def scout(actor="azure", method="direct", *, region="market", found=("crimson",), **fields):
    fields |= {"region": region, "found": list(found)}
    return {"type": "scout", "actor": actor, "method": method, **fields}


METHODS = [
    ("direct", "azure", "encounter", 5),
    ("direct", "seoyeon", "encounter", 5),
    ("search", "azure", "encounter", 2),
    ("search", "seoyeon", "encounter", 2),
    ("residue", "seoyeon", "rumor", 3),
    ("clairvoyance", "azure", "encounter", 5),
    ("crystal_ball", "seoyeon", "encounter", 3),
]


@pytest.mark.parametrize(("method", "actor", "track", "cap"), METHODS)
def test_scouting_gains_the_team_one_point_up_to_the_methods_cap(war, method, actor, track, cap):
    if track == "rumor":
        war.give_intel(actor, "crimson", encounter=5)
    held = []
    for _ in range(6):
        war.do(scout(actor, method))
        war.scene()
        held.append(war.intel("azure", "crimson")[track])
    assert held == [min(n, cap) for n in (1, 2, 3, 4, 5, 6)]
    assert war["seoyeon"]["intel"] == war["azure"]["intel"]


def test_scouting_gains_once_on_each_who_was_found_and_they_gain_nothing(war):
    war.do(scout(found=["crimson", "minjun", "florist", "crimson"]))
    one = {"encounter": 1}
    assert war["azure"]["intel"] == {"crimson": one, "minjun": one, "florist": one}
    assert war["crimson"]["intel"] == {}


def test_pursuit_gains_nothing_and_follows_into_the_region(war):
    war.do(scout("azure", "pursuit"))
    assert (war["azure"]["intel"], war["azure"]["region"]) == ({}, "market")


@pytest.mark.parametrize(
    ("method", "actor", "code"),
    [
        ("residue", "azure", "wrong_role"),
        ("pursuit", "seoyeon", "wrong_role"),
        ("clairvoyance", "seoyeon", "wrong_role"),
        ("clairvoyance", "violet", "lacks_skill"),
        ("crystal_ball", "azure", "wrong_role"),
        ("crystal_ball", "elise", "lacks_item"),
    ],
)
def test_a_method_is_refused_to_those_it_is_not_for(war, method, actor, code):
    refusal = war.refused(scout(actor, method))
    assert (refusal.rule, refusal.code) == (f"scouting.{method}", code)


@pytest.mark.parametrize(
    ("here", "near", "far"), [("school", "bridge", "harbor"), ("harbor", "market", "school")]
)
def test_clairvoyance_reaches_as_many_steps_as_its_rank(war, here, near, far):
    war.fight("azure", "seoyeon", region=here)
    refusal = war.refused(scout("azure", "clairvoyance", region=far))
    assert (refusal.rule, refusal.params["steps"]) == ("scouting.clairvoyance", 2)
    war.do(scout("azure", "clairvoyance", region=near))


def test_clairvoyance_needs_nobody_to_be_found_in_its_own_region(war):
    war.fight("azure", "violet")
    assert war.refused(scout("azure", "clairvoyance")).code == "not_alone"
    war.do("rest", actor="violet", region="forest")
    war.do(scout("azure", "clairvoyance"))


def test_a_crystal_ball_never_shows_the_masters_own_region(war):
    war.fight("seoyeon", "minjun", region="market")
    refusal = war.refused(scout("seoyeon", "crystal_ball"))
    assert (refusal.rule, refusal.code) == ("scouting.crystal_ball", "own_region")


def test_a_cap_never_lowers_what_is_held_and_posts_nothing_as_its_last_step(war):
    war.give_intel("azure", "crimson", encounter=4)
    (posting,) = war.do(scout("azure", "search")).posted("azure", "intel")
    assert (posting["amount"], posting["balance"]) == (0, 4)
    assert (posting["steps"][-1]["op"], posting["steps"][-1]["operand"]) == ("cap", 2)


def test_hearsay_gains_rumor_up_to_encounter_and_what_is_stopped_is_lost(war):
    war.give_intel("seoyeon", "crimson", encounter=2)
    for _ in range(3):
        war.do("hear_rumor", actor="seoyeon", subject="crimson", source="elise")
    war.do(scout())
    assert war.intel("azure", "crimson") == {"encounter": 2 + 1, "rumor": 2}


@pytest.mark.parametrize(
    ("subject", "combat", "lore"),
    [("crimson", 0, 0), ("crimson", 1, 1), ("minjun", 1, 0), ("florist", 1, 0)],
)
def test_lore_stays_within_combat_and_is_only_about_servants(subject, combat, lore):
    war = War.at("day", seoyeon={"backgrounds": ["student"]})
    war.give_intel("seoyeon", subject, combat=combat)
    war.do("daily_life", actor="seoyeon", activity="study", reward="lore", subject=subject)
    assert war.intel("seoyeon", subject).get("lore", 0) == lore


def test_naming_ones_own_team_is_no_error_and_gains_nothing(war):
    war.do(scout(found=["azure", "seoyeon"]))
    assert war["azure"]["intel"] == war["seoyeon"]["intel"] == {}


def test_new_partners_both_rise_to_the_higher_value(war):
    war.give_intel("rin", "crimson", encounter=3, combat=1)
    war.give_intel("stray", "crimson", encounter=1, combat=2)
    war.do("form_contract", master="rin", servant="stray")
    pooled = {"encounter": max(3, 1), "combat": max(1, 2)}
    assert war.intel("rin", "crimson") == war.intel("stray", "crimson") == pooled


def test_intel_on_a_new_partner_stays_and_nobody_holds_any_on_itself(war):
    war.give_intel("rin", "stray", encounter=2)
    war.give_intel("stray", "rin", encounter=1)
    war.do("form_contract", master="rin", servant="stray")
    assert war["rin"]["intel"] == {"stray": {"encounter": 2}}
    assert war["stray"]["intel"] == {"rin": {"encounter": 1}}


def test_former_partners_keep_what_they_have_and_share_no_more(war):
    war.give_intel("azure", "crimson", encounter=2)
    war.do("dissolve_contract", actor="seoyeon")
    war.do(scout())
    assert war.intel("seoyeon", "crimson") == {"encounter": 2}
    assert war.intel("azure", "crimson") == {"encounter": 2 + 1}


@pytest.mark.parametrize(
    ("dealt", "taken", "gain"), [(5, 0, 1), (0, 5, 1), (3, 2, 1), (2, 2, 0), (10, 10, 1)]
)
def test_combat_needs_five_exchanges_with_both_directions_added(war, dealt, taken, gain):
    blows = [blow("azure", "crimson", exchanges=dealt), blow("crimson", "azure", exchanges=taken)]
    war.fight(blows=blows)
    expected = {"combat": gain} if gain else {}
    assert war.intel("seoyeon", "crimson") == war.intel("minjun", "azure") == expected


def test_an_overlay_sets_the_exchanges_needed():
    war = War.at("night", rules=overlay(intel={"combat_exchanges": 3}))
    war.fight(blows=[blow("azure", "crimson", exchanges=3)])
    assert war.intel("azure", "crimson") == {"combat": 1}


@pytest.mark.parametrize(
    ("observer", "opponent", "gain"),
    [("seoyeon", "minjun", {"combat": 1}), ("seoyeon", "crimson", {}), ("azure", "minjun", {})],
)
def test_combat_is_gained_only_among_servants_or_among_masters(war, observer, opponent, gain):
    war.fight(observer, opponent, blows=[blow(observer, opponent, exchanges=5)])
    assert war.intel(observer, opponent) == gain


def test_only_the_opponent_need_stand_in_the_front_row(war):
    war.fight("azure", "minjun / crimson", blows=FIVE_EXCHANGES)
    assert (war.intel("azure", "crimson"), war.intel("crimson", "azure")) == ({}, {"combat": 1})


def test_an_ally_is_no_opponent(war):
    war.fight("azure crimson", "violet", blows=FIVE_EXCHANGES)
    assert war["azure"]["intel"] == {}


@pytest.mark.parametrize(
    ("used", "blows", "gain"),
    [
        ("bow", FIVE_EXCHANGES, {"combat": 1, "lore": 1}),
        ("host", FIVE_EXCHANGES, {"combat": 1, "lore": 1}),
        ("hide", FIVE_EXCHANGES, {"combat": 1}),
        ("bow", [], {}),
    ],
)
def test_lore_follows_combat_if_the_opponent_released_a_phantasm(war, used, blows, gain):
    war.fight(blows=blows, phantasms=[release("crimson", used)])
    assert war.intel("azure", "crimson") == gain


def test_direct_scouting_at_a_workshop_gains_up_to_one(war):
    for _ in range(2):
        war.do(scout(region="temple", found=[]))
        war.scene()
        assert war.intel("seoyeon", "violet") == {"workshop": 1}


@pytest.mark.parametrize(
    ("method", "region"), [("search", "temple"), ("clairvoyance", "temple"), ("direct", "harbor")]
)
def test_no_other_scouting_shows_a_workshop(war, method, region):
    war.do(scout("azure", method, region=region, found=[]))
    assert war["azure"]["intel"] == {}


def test_fighting_a_caster_in_its_workshop_gains_each_team_one_point_up_to_two(war):
    for expected in (1, 2, 2):
        war.fight("violet", "azure / seoyeon", "minjun", region="temple")
        shown = {"workshop": expected}
        assert war.intel("azure", "violet") == war.intel("crimson", "violet") == shown


@pytest.mark.parametrize(
    ("sides", "region"),
    [
        (("violet", "azure"), "bridge"),
        (("elise", "azure"), "temple"),
        (("violet azure", "crimson"), "temple"),
    ],
    ids=["elsewhere", "without the Caster", "on its side"],
)
def test_no_other_battle_shows_a_workshop(war, sides, region):
    war.fight(*sides, region=region)
    assert war["azure"]["intel"] == {}


def test_golden_rule_doubles_all_the_intel_of_one_action_within_the_caps(war):
    war.give_intel("azure", "minjun", encounter=4)
    war.do(scout(found=["crimson", "minjun"], skill_uses=[golden_rule("azure", "intel")]))
    assert war.intel("seoyeon", "crimson") == {"encounter": 1 * 2}
    assert war.intel("seoyeon", "minjun") == {"encounter": min(4 + 1 * 2, 5)}
    assert war["azure"]["experience"] == 1


def test_golden_rule_doubles_only_the_intel_that_the_servant_earns_itself(war):
    result = war.fight(
        "azure seoyeon",
        "crimson minjun",
        winner="azure",
        blows=[*FIVE_EXCHANGES, blow("seoyeon", "minjun", exchanges=5)],
        phantasms=[release("crimson", "bow")],
        skill_uses=[golden_rule("azure", "intel")],
    )
    assert war["azure"]["intel"] == {"crimson": {"combat": 2, "lore": 2}, "minjun": {"combat": 1}}
    assert result.change("azure", "merit") == 1


def test_golden_rule_works_as_often_as_its_rank_whatever_funds_it_gave(war):
    doubled = scout(skill_uses=[golden_rule("azure", "intel")])
    for _ in range(2):
        war.scene("day")
        war.do(doubled)
    war.scene("day")
    refusal = war.refused(doubled)
    assert (refusal.rule, refusal.params["limit"]) == ("skills.golden_rule", 2)
    assert (war["azure"]["funds"], war.intel("azure", "crimson")) == (2, {"encounter": 2 * 2})


@pytest.mark.parametrize(
    ("actor", "uses", "code"),
    [
        ("violet", [golden_rule("violet", "intel")], "lacks_skill"),
        ("seoyeon", [golden_rule("azure", "intel")], "not_the_actor"),
        ("azure", [golden_rule("azure", "intel"), golden_rule("azure", "merit")], "once_an_action"),
        ("azure", [golden_rule("azure", None)], "choose_one"),
    ],
)
def test_golden_rule_is_one_choice_by_the_servant_who_has_it(war, actor, uses, code):
    assert war.refused(scout(actor, skill_uses=uses)).code == code


def test_direct_scouting_opens_a_regions_notes_to_a_master():
    war = War.at("night", bridge={"notes": "A ley line"})
    told = war.do("scout", actor="seoyeon", region="bridge").told("region_notes")
    assert [notice["notes"] for notice in told] == ["A ley line"]
    assert not war.do("scout", actor="crimson", region="bridge").told("region_notes")


def test_a_servants_direct_scouting_tells_who_is_in_the_adjacent_regions():
    war = War.at("night")
    for actor, region in (("minjun", "market"), ("elise", "temple"), ("seoyeon", "harbor")):
        war.do("rest", actor=actor, region=region)
    assert war.do("scout", actor="azure", region="bridge").told("nearby")[0]["nearby"] == ["minjun"]
