"""An overlay that is accepted does what it says."""

import pytest

from domain.grail import effects
from domain.input.reading import Loose
from domain.refusals import MalformedError
from domain.rules.rule_set import shipped_names
from domain.wording import LANGUAGES, Words
from projections.games import resolve_rules
from tests.support.driver import War, overlay


def effect(**fields):
    return {"skills": {"new": {"effects": [fields]}}}


@pytest.mark.parametrize("name", shipped_names())
def test_the_shipped_rules_have_no_fault(name):
    rules = resolve_rules(name)
    assert [*rules.faults(), *rules.gaps()] == []


@pytest.mark.parametrize(
    ("changes", "code", "place"),
    [
        (
            {"upgrades": {"master": {"stat_rank": {"cost": 1}}}},
            "upgrade_not_for",
            "master/stat_rank",
        ),
        ({"upgrades": {"servant": {"luck": {"cost": 1}}}}, "upgrade_not_for", "servant/luck"),
        ({"upgrades": {"servant": {"stat_rank": {"gain": 2}}}}, "no_effect", "stat_rank/gain"),
        ({"merit_uses": {"restore_luck": {"who": "anyone"}}}, "unknown_choice", "who"),
        ({"merit_uses": {"plus": {"gain": 2}}}, "no_effect", "plus/gain"),
        ({"command_spells": {"in_battle": ["bind"]}}, "unknown_choice", "in_battle/0"),
        ({"command_spells": {"outside_battle": ["summon"]}}, "unknown_choice", "outside_battle/0"),
        ({"scouting": {"direct": {"steps": 2}}}, "no_effect", "direct/steps"),
        ({"items": {"giant_belt": {"card": "smush"}}}, "unknown_choice", "giant_belt/card"),
        ({"items": {"cat_claw": {"damage": 1}}}, "no_effect", "cat_claw/damage"),
        ({"daily_life": {"work": {"experience": 1}}}, "experience_reward", "work/experience"),
        ({"daily_life": {"consumables": ["tape"]}}, "unknown_item", "consumables/0"),
        ({"cards": {"smash": {"beats": ["countr"]}}}, "unknown_choice", "beats/0"),
        ({"cards": {"smash": {"skill": "bravry"}}}, "unknown_choice", "smash/skill"),
        ({"cards": {"smash": {"arm": "armor"}}}, "unknown_choice", "smash/arm"),
        ({"cards": {"phantasm": {"kind": "normal"}}}, "id_taken", "cards/phantasm"),
        (effect(does="add", amount=1, on=["normall"]), "unknown_choice", "0/on/0"),
        (effect(does="absorb", amount=1, on=["smash"]), "unknown_choice", "0/on/0"),
        (effect(does="raise_stat", amount=1), "missing_field", "0/stat"),
        (effect(does="extra_hp", amount=1, times=2), "no_effect", "0/times"),
        (effect(does="reduce", amount=1, to="units"), "unknown_choice", "0/to"),
        (effect(does="shoot", amount=-5), "out_of_range", "0/amount"),
    ],
)
def test_what_would_do_nothing_is_refused_at_its_place(changes, code, place):
    with pytest.raises(MalformedError) as caught:
        resolve_rules(overlay(**changes))
    refusal = caught.value.refusals[0]
    assert refusal.code == code and refusal.pointer.endswith(place)
    assert all(Words(language).refusal(refusal) for language in LANGUAGES)


def test_a_misspelt_kind_is_given_the_nearest():
    with pytest.raises(MalformedError) as caught:
        resolve_rules(overlay(**effect(does="add", on=["normall"])))
    assert caught.value.refusals[0].params["nearest"] == "normal"


def test_a_house_entry_may_have_a_dot_in_its_id():
    rules = resolve_rules(overlay(items={"Mr. Bear": {"price": 1, "text": "A bear."}}))
    assert rules.sentence("items.Mr. Bear", Words()) == "A bear."


@pytest.mark.parametrize(
    ("activity", "asked", "company"),
    [("outing", "lore", "azure"), ("outing", None, "azure"), ("romance", "lore", "florist")],
)
def test_an_activity_pays_the_reward_that_the_overlay_gives_it(activity, asked, company):
    war = War.at("day", rules=overlay(daily_life={activity: {"rewards": ["lore"]}}))
    war.give("seoyeon", funds=1)
    war.give_intel("seoyeon", "crimson", encounter=1, combat=1)
    fields = {"reward": asked, "subject": "crimson", "companions": [company]}
    war.do("daily_life", actor="seoyeon", activity=activity, **fields)
    assert war.intel("seoyeon", "crimson") == {"encounter": 1, "combat": 1, "lore": 1}


def test_a_field_of_another_kind_of_effect_opens_from_a_file_with_a_warning():
    written = effect(Does="extra_hp", amount="1", Times="2", mana="0")
    rules = resolve_rules(Loose({"extends": "grail-cards", **written}))
    faults = [(f.code, f.pointer.rpartition("/")[2]) for f in rules.faults_beyond()]
    assert faults == [("no_effect", "times")]
    (skill,) = written["skills"]
    assert list(rules.skills[skill].in_play()) == [effects.ExtraHp(amount=1)]
