from random import Random

import pytest

from domain.rules.changes import RuleChange
from replays.files.campaigns import begin
from replays.journal.entries import Stamp
from replays.journal.periods import changes_made
from tests.support import scenarios
from tests.support.story import NIGHT, Story, adopt, award, change, void

ELIXIR = {"elixir": {"price": 6, "heals_hp": 50}}


def moved(difference):
    return [(c["character"], c["account"], c["before"], c["after"]) for c in difference["changes"]]


def demo():
    story = Story()
    story.journal, story.lines = begin(scenarios.load("fuyuki.yaml"), Stamp("gm"))
    return story


def test_a_backward_change_does_not_back_date_an_earlier_one():
    story = demo()
    story.post(change("from_now", contracts={"upkeep": 8}))
    assert story.difference["rules"] == [{"rule": "contracts.upkeep", "before": 5, "after": 8}]
    assert (story.difference["changes"], story.difference["unchanged"]) == ([], False)
    story.post(change("retroactive", secrecy={"recovery": 10}))
    assert moved(story.difference) == [("crimson", "secrecy", 168, 158)]
    assert story.difference["warnings"] == []
    assert story.receipt.record.action.changes == {"secrecy": {"recovery": 10}}


def test_an_adoption_keeps_its_meaning_and_warns_of_what_it_back_dates():
    story = demo()
    story.post(adopt("from_now", contracts={"upkeep": 8}))
    story.post(adopt("retroactive", secrecy={"recovery": 10}))
    assert ("azure", "mana", 18, 6) in moved(story.difference)
    [warning] = story.difference["warnings"]
    assert "back-dates contracts.upkeep: where it was 5" in warning


def test_an_adoption_warns_of_the_house_rules_that_it_drops_and_of_those_on_top_of_it():
    story = Story(rules={"extends": "grail-cards", "secrecy": {"recovery": 10}, "items": ELIXIR})
    story.post(adopt("retroactive", "grail-dice"))
    dropped = [warning.partition(":")[0] for warning in story.difference["warnings"]]
    assert dropped == [
        f"This drops the house rule {r}" for r in ("items.elixir", "secrecy.recovery")
    ]
    story.post(change("retroactive", contracts={"upkeep": 8}))
    story.post(adopt("retroactive", contracts={"upkeep": 7}))
    assert story.rules.contracts.upkeep == 8
    assert "contracts.upkeep is 8, and not 7" in story.difference["warnings"][0]


@pytest.mark.parametrize("scope", ["retroactive", "from_now"])
def test_voiding_the_earlier_of_two_changes_undoes_it_and_nothing_else(scope):
    story = Story()
    first = story.post(change(scope, contracts={"upkeep": 8}))
    story.post(change(scope, secrecy={"recovery": 10}))
    story.post(adopt(scope, experience={"battle": 2}))
    story.post(void(first))
    assert story.difference["rules"] == [{"rule": "contracts.upkeep", "before": 8, "after": 5}]
    assert story.rules.basis["contracts.upkeep"] == "house"  # as it is shipped
    assert (story.rules.secrecy.recovery, story.rules.experience.battle) == (10, 2)


def test_changes_outlast_a_trip_to_the_dice_edition():
    story = Story()
    story.post(change("retroactive", secrecy={"recovery": 10}, items=ELIXIR))
    cards = story.rules
    story.post(adopt("retroactive", "grail-dice"))
    story.post(change("retroactive", dice={"roll": {"sides": 8}}))
    story.post(adopt("retroactive", "grail-cards"))
    assert story.rules == cards
    [warning] = story.difference["warnings"]
    assert "dice.roll.sides has no effect" in warning
    story.post(adopt("retroactive", "grail-dice"))
    assert story.rules.dice.roll.sides == 8


def test_a_change_to_a_house_entry_does_not_bring_it_back():
    story = Story()
    added = story.post(change("retroactive", items=ELIXIR))
    story.post(change("retroactive", items={"elixir": {"price": 3}}))
    story.post(void(added))
    assert "elixir" not in story.rules.items and "items.elixir" not in story.rules.basis
    assert "items.elixir.price has no effect" in story.difference["warnings"][0]


def test_null_empties_a_value_and_removes_a_house_entry():
    story = Story(rules={"extends": "grail-cards", "items": ELIXIR})
    story.post(
        change("from_now", daily_life={"study": {"background": None}}, items={"elixir": None})
    )
    assert story.rules.daily_life.study.background is None and "elixir" not in story.rules.items
    story.post({"type": "daily_life", "actor": "minjun", "activity": "study"})


@pytest.mark.parametrize("start", [{}, {"secrecy": {"recovery": 15}}])
def test_a_rule_that_is_unchanged_or_set_back_has_its_own_basis(start):
    story = Story(rules={"extends": "grail-cards", **start})
    story.post(change("retroactive", secrecy={"sanction_at": 40, "recovery": 10}))
    assert (story.rules.basis["secrecy.sanction_at"], story.rules.basis["secrecy.recovery"]) == (
        "source",
        "house",
    )
    story.post(change("from_now", secrecy={"recovery": 20}))
    assert story.rules.basis["secrecy.recovery"] == "source"


@pytest.mark.parametrize(
    ("changes", "code", "pointer"),
    [
        ({"extends": "current"}, "change_extends", "/changes/extends"),
        ({"edition": "dice"}, "fixed_key", "/changes/edition"),
        ({"secrecy": {"recovery": None}}, "empty", "/changes/secrecy/recovery"),
        ({"secrecy": {"recovry": None}}, "unknown_field", "/changes/secrecy/recovry"),
        ({"name": "ours"}, "fixed_key", "/changes/name"),
        ({"dice": {"half": 2}}, "no_such_section", "/changes/dice"),
        ({"secrecy": 3}, "wrong_type", "/changes/secrecy"),
        ({"items": {"elixir": None}}, "unknown_field", "/changes/items/elixir"),
        ({"items": {"cat_claw": None}}, "not_removable", "/changes/items/cat_claw"),
        ({"items": {"elixir": {"heals_hp": 1}}}, "missing_field", "/changes/items/elixir/price"),
        ({"trust": {"max": 3}}, "out_of_range", "/changes/trust/start"),
        ({"intel": {"single_track": True}}, "edition_from_now", "/scope"),
    ],
)
def test_a_faulty_change_says_where(changes, code, pointer):
    refusal = Story().fails(change("from_now", **changes)).refusals[0]
    assert (refusal.code, refusal.pointer) == (code, pointer)


def test_changes_may_not_contradict_each_other_at_any_time():
    story = Story()
    wider = story.post(change("from_now", trust={"max": 20}))
    assert story.fails(change("retroactive", trust={"start": 15})).refusals[0].code == "rules_clash"
    story.post(change("from_now", trust={"start": 15}))
    assert story.fails(void(wider)).refusals[0].code == "rules_clash"


def test_the_standing_changes_say_nothing_of_the_void_ones():
    story = Story()
    mistake = story.post(change("from_now", contracts={"upkeep": 999}))
    story.post(change("from_now", contracts={"upkeep": 9}))
    story.post(void(mistake))
    made = changes_made(story.journal.history(story.journal.present.seq).rule_entries)
    assert [rules for _, rules in made] == [[RuleChange("contracts.upkeep", 5, 9)]]


@pytest.mark.parametrize("seed", range(10))
def test_each_upkeep_is_that_of_the_last_standing_change_that_covers_it(seed):
    pick, story, standing, scenes = Random(seed), Story(), {}, []
    for _ in range(12):
        if standing and pick.random() < 0.25:
            standing.pop(gone := pick.choice(list(standing)))
            story.post(void(gone))
        elif pick.random() < 0.2:
            story.post(adopt("retroactive", pick.choice(("grail-cards", "grail-dice"))))
        else:
            scope, upkeep = pick.choice(("retroactive", "from_now")), pick.randint(0, 6)
            standing[story.post(change(scope, contracts={"upkeep": upkeep}))] = (scope, upkeep)
        scenes.append(story.post(NIGHT))
    due = (
        [5, *(n for seq, (scope, n) in standing.items() if scope == "retroactive" or seq < end)][-1]
        for end in scenes
    )
    assert story.state["characters"]["azure"]["mana"] == 80 - sum(due)


def test_a_house_entry_is_back_dated_by_stating_all_of_it():
    story = Story()
    first = story.post(change("from_now", items=ELIXIR))
    story.post(change("retroactive", items={"elixir": {"price": 6}}))
    assert "no effect on the part" in story.difference["warnings"][0]
    story.post(change("retroactive", items=ELIXIR))
    assert "back-dates items.elixir" in story.difference["warnings"][0]
    story.post(void(first))
    assert story.rules.items["elixir"].heals_hp == 50


def test_an_item_that_is_no_more_can_be_taken_from_who_has_it():
    story = Story(change("from_now", items=ELIXIR), award(1, "items", subject="elixir"))
    story.post(change("from_now", items={"elixir": None}))
    story.fails(award(1, "items", subject="elixir"))
    story.post(award(-1, "items", subject="elixir"))
    assert story.minjun["items"] == {}
