import pytest

from domain.wording import Words
from replays import ask, explain
from replays.corrections.accepting import UnresolvedError
from tests.support.driver import battle, blow
from tests.support.story import BUY, NIGHT, Story, adopt, amend, award, insert, void


def test_a_void_can_be_voided_and_that_too():
    story = Story(award(5, ref="a"))
    seq = story.post(void("a"))
    assert story.minjun["merit"] == 0
    assert story.fails(void("a")).refusals[0].code == "already_void"
    seq = story.post(void(seq))
    assert story.minjun["merit"] == 5
    story.post(void(seq))
    assert story.minjun["merit"] == 0


def test_of_two_amendments_the_later_holds_and_a_patch_builds_on_the_earlier():
    story = Story(award(5, ref="a"))
    story.post(amend("a", action=award(7, "funds")))
    second = story.post(amend("a", patch={"amount": 9}))
    assert (story.minjun["merit"], story.minjun["funds"]) == (0, 9)
    stored = story.receipt.record.action
    assert (stored.patch, stored.action.account, stored.action.ref) == ({"amount": 9}, "funds", "a")
    story.post(void(second))
    assert story.minjun["funds"] == 7


def test_inserts_keep_their_order_nest_and_outlive_their_anchor():
    story = Story(award(1, ref="a"), award(9))
    first = story.post(insert("a", award(2, ref="inner")))
    story.post(insert("a", award(4)))
    story.post(insert("inner", award(3)))
    assert story.amounts() == [1, 2, 3, 4, 9]
    story.post(amend(first, patch={"amount": 20}))
    story.post(void("a"))
    assert story.amounts() == [20, 3, 4, 9]
    story.post(void(first))
    assert story.amounts() == [3, 4, 9]


def test_refuse_lists_what_would_fail_and_skip_lasts_until_it_passes_again():
    story = Story(award(5, ref="a"), BUY)
    error = story.fails(void("a"))
    assert isinstance(error, UnresolvedError) and [o.action.ref for o in error.conflicts] == ["buy"]
    story.post(void("a", on_conflict="skip"))
    assert (story.conflicts, story.minjun["items"]) == ([("buy_item", "skipped")], {})
    story.post(insert(0, {"type": "add_npc", "id": "x"}, on_conflict="keep"))  # nothing newly fails
    assert story.conflicts == [("buy_item", "skipped")]
    story.post(insert("a", award(6)))
    assert (story.conflicts, story.minjun["merit"]) == ([], 6 - 5)
    assert story.receipt.difference.passing_again == [story.journal.refs["buy"]]


def test_keep_leaves_a_debt_that_later_corrections_do_not_trip_over():
    story = Story(award(5, ref="a"), BUY)
    story.post(void("a", on_conflict="keep"))
    assert (story.conflicts, story.minjun["merit"]) == ([("buy_item", "kept")], -5)
    story.post(insert("a", award(2)))
    assert (story.conflicts, story.minjun["merit"]) == ([("buy_item", "kept")], -3)


def test_voiding_a_sheet_skips_what_cannot_stand_even_with_keep():
    story = Story({"type": "rest", "actor": "azure"})
    story.post(void("azure-sheet", on_conflict="keep"))
    assert story.conflicts == [("rest", "skipped")]
    assert "azure" not in story.state["characters"]
    changes = {(c["character"], c["account"]): c for c in story.receipt.difference.changes}
    assert (changes["azure", "status"]["before"], changes["azure", "status"]["after"]) == (
        "active",
        None,
    )
    assert changes["seoyeon", "partner"]["first_seq"] == story.journal.refs["azure-sheet"]


def test_voiding_a_scenes_start_joins_two_scenes():
    rest = {"type": "rest", "actor": "minjun"}
    story = Story(rest, {"type": "start_scene", "phase": "day", "ref": "dawn"}, rest)
    story.post(void("dawn", on_conflict="skip"))
    assert story.state["scene"] == {"number": 1, "day": 1, "phase": "night"}
    assert story.conflicts == [("rest", "skipped")]
    assert story.state["characters"]["azure"]["mana"] == 80  # no upkeep was paid


@pytest.mark.parametrize(
    ("correction", "code", "pointer"),
    [
        (void("aa"), "no_such_ref", "/target"),
        (void(999), "no_such_seq", "/target"),
        (void(0), "creation_stands", "/target"),
        (amend("a"), "action_or_patch", "/action"),
        (amend("a", patch={"amount": "5"}), "wrong_type", "/patch/amount"),
        (amend("a", patch={"ref": "b"}), "ref_stays", "/patch/ref"),
        (amend("a", action=void("a")), "unknown_choice", "/action/type"),
        (amend("fix", patch={}), "amends_correction", "/target"),
        (insert(0, award(1), on_conflict="keep"), "unknown_id", "/action/character"),
        (insert("a", award(1, ref="a")), "ref_taken", "/action/ref"),
        (adopt("from_now", "grail-dice"), "edition_from_now", "/scope"),
        (adopt("from_now", secrecy={"recovry": 1}), "unknown_field", "/rules/secrecy/recovry"),
        (adopt("from_now", secrecy={"recovery": "x"}), "wrong_type", "/rules/secrecy/recovery"),
        (adopt("from_now", secrecy={"turns": 0}), "out_of_range", "/rules/secrecy/turns"),
        (adopt("from_now", trust={"max": 3}), "out_of_range", "/rules/trust/start"),
        (adopt("from_now", edition="dice"), "fixed_key", "/rules/edition"),
    ],
)
def test_a_correction_that_fails_says_where_and_changes_nothing(correction, code, pointer):
    story = Story(award(5, ref="a"), amend("a", patch={"amount": 6}, ref="fix"))
    refusal = story.fails(correction).refusals[0]
    assert (refusal.code, refusal.pointer) == (code, pointer)


def test_from_now_applies_from_its_place_until_a_retroactive_adoption_replaces_it():
    fight = battle("minjun", "seoyeon")
    story = Story(fight)
    story.post(adopt("from_now", experience={"battle": 5}))
    assert story.receipt.difference.changes == []
    story.post(fight)
    assert story.amounts("experience") == [1, 1, 5, 1]
    seq = story.post(adopt("retroactive", experience={"master_front": 2}))
    assert story.amounts("experience") == [5, 2, 5, 2]
    story.post(void(seq))
    assert story.amounts("experience") == [1, 1, 5, 1]


def test_the_past_as_it_stood_and_as_corrected():
    story = Story(award(1, ref="a"), award(2, ref="b"), NIGHT, award(4))
    story.post(amend("a", patch={"amount": 10}))
    story.post(insert("a", award(100)))
    story.post(insert("b", award(1000)))

    def merit(**when):
        return story.journal.travel(**when).document()["characters"]["minjun"]["merit"]

    b = story.journal.refs["b"]
    assert (merit(seq=b), merit(seq=b, corrected=True)) == (1 + 2, 10 + 100 + 2)
    assert (merit(scene=1), merit(scene=1, corrected=True)) == (1 + 2, 10 + 100 + 2 + 1000)
    assert merit(scene=2) == merit() == 1116


def test_a_correction_warns_of_what_a_team_has_learnt():
    story = Story({"type": "reveal_name", "actor": "azure", "to": "crimson", "ref": "told"})
    story.post(void("told"))
    difference = story.receipt.difference.document()
    assert difference["disclosures"] == [
        {"character": who, "subject": "azure", "what": "true_name", "change": "lost"}
        for who in ("crimson", "minjun")
    ]
    assert "already learnt by crimson, minjun" in difference["warnings"][0]


def test_an_explanation_names_the_corrections_that_changed_or_removed_a_posting():
    story = Story(award(1, ref="a"), award(2, ref="b"))
    amended, voided = story.post(amend("a", patch={"amount": 3})), story.post(void("b"))
    present = story.journal.present
    result = explain(present, ask(present, "minjun", "merit"), journal=story.journal)
    [changed], [removed] = result["postings"][0]["corrections"], result["removed"][0]["corrections"]
    assert (changed["seq"], changed["before"], changed["after"], changed["by"]) == (
        amended,
        1,
        3,
        "gm",
    )
    assert (removed["seq"], removed["before"], removed["after"]) == (voided, 2, None)


def revised(story, character, account):
    present = story.journal.present
    result = explain(present, ask(present, character, account), journal=story.journal)
    return [
        (entry.get("amount"), [(c["before"], c["after"]) for c in entry["corrections"]])
        for entry in result["postings"][1:] + result["removed"]
    ]


def test_a_correction_is_named_only_on_the_posting_that_it_changed():
    blows = [blow("crimson", "azure", mana=20)]
    story = Story(battle(ref="fight", mana_spent={"azure": 18}, blows=blows))
    story.post(amend("fight", patch={"blows": [blow("crimson", "azure", mana=10)]}))
    assert revised(story, "azure", "mana") == [(-18, []), (-10, [(-20, -10)])]
    dropped = story.post(amend("fight", patch={"mana_spent": None}))
    assert revised(story, "azure", "mana") == [(-10, [(-20, -10)]), (None, [(-18, None)])]
    story.post(void(dropped))
    assert revised(story, "azure", "mana")[0] == (-18, [(-18, None), (None, -18)])


def fought(story):
    action = story.journal.present.outcome(story.journal.refs["fight"]).action
    return action.region, action.turns


def test_patches_compose_and_each_can_be_voided_alone():
    story = Story(battle(ref="fight"))
    first = story.post(amend("fight", patch={"region": "temple"}))
    second = story.post(amend("fight", patch={"turns": 10}))
    assert fought(story) == ("temple", 10)
    story.post(void(first))
    assert fought(story) == ("bridge", 10)
    seq = story.journal.refs["fight"]
    assert story.difference["fields"] == [
        {"seq": seq, "field": "region", "before": "temple", "after": "bridge"}
    ]
    story.post(void(second))
    assert fought(story) == ("bridge", 1)


def test_a_patch_keeps_what_it_names_even_where_that_was_so_already():
    story = Story(battle(ref="fight", magic=True))
    first = story.post(amend("fight", patch={"region": "temple", "magic": False}))
    story.post(amend("fight", patch={"region": "temple", "magic": False, "turns": 10}))
    story.post(void(first))
    assert story.difference["unchanged"]


def test_patches_compose_within_a_field_and_by_terms():
    story = Story()
    first = story.post(
        amend("azure-sheet", patch={"stats": {"luck": "e"}, "skills": {"기승": "E"}})
    )
    story.post(amend("azure-sheet", patch={"stats": {"mana": "D"}, "skills": {"대마력": "d"}}))
    story.post(void(first))
    azure = story.journal.present.state.characters["azure"]
    assert (azure.stats["luck"], azure.stats["mana"]) == ("C", "D")
    assert azure.skills == {"magic_resistance": "D"}


def test_a_patch_keeps_its_draw():
    chores = {"type": "daily_life", "actor": "minjun", "activity": "chores", "ref": "chores"}
    story = Story(chores)
    first = story.post(amend("chores", patch={"reward": "item"}))
    story.post(amend("chores", patch={"reward": "item", "region": "school"}))
    assert story.minjun["items"] == {"box_tape": 1}
    story.post(void(first))
    assert story.minjun["items"] == {"box_tape": 1}


def test_a_patch_that_no_longer_fits_keeps_its_whole_action_and_says_so():
    story = Story(award(1, ref="a"))
    whole = story.post(amend("a", action={"type": "rest", "actor": "minjun"}))
    patched = story.post(amend("a", patch={"region": "temple"}))
    story.post(void(whole))
    assert story.minjun["region"] == "temple"
    assert f"amendment at seq {patched} builds on" in story.difference["warnings"][0]
    story.post(void(patched))
    assert story.minjun["merit"] == 1


def test_a_voided_amendment_takes_its_waiver_along():
    story = Story(award(1, ref="a"))
    first = story.post(amend("a", patch={"amount": 2}, waive=["scenes.first"]))
    story.post(amend("a", patch={"reason": "other"}, waive=["cast.fallen"]))
    story.post(void(first))
    assert story.journal.present.outcome(story.journal.refs["a"]).action.waive == ("cast.fallen",)


def test_a_difference_lists_a_true_name_and_the_stat_that_an_upgrade_raised():
    upgrade = {"type": "spend_experience", "actor": "azure", "upgrade": "stat_rank"}
    story = Story(
        award(20, "experience", character="azure"), upgrade | {"target": "luck", "ref": "u"}
    )
    story.post(amend("azure-sheet", patch={"true_name": "Orlando"}))
    assert story.difference["sheets"] == [
        {"character": "azure", "field": "true_name", "before": "Roland", "after": "Orlando"}
    ]
    assert not story.difference["unchanged"] and "Nothing" not in story.difference["summary"]
    story.post(amend("u", patch={"target": "agility"}))
    [stats] = story.difference["sheets"]
    assert [(stats[then]["luck"], stats[then]["agility"]) for then in ("before", "after")] == [
        ("B", "C"),
        ("C", "B"),
    ]


def test_a_difference_lists_the_map_and_whereabouts():
    rest = {"type": "rest", "actor": "minjun", "region": "school", "ref": "rest"}
    story = Story({"type": "add_npc", "id": "baker", "ref": "baker"}, rest)
    story.post(void("baker"))
    assert story.difference["situation"] == [
        {"thing": "npc", "id": "baker", "field": "id", "before": "baker", "after": None}
    ]
    story.post(void("rest"))
    assert [(c["id"], c["field"], c["after"]) for c in story.difference["situation"]] == [
        ("minjun", "region", None)
    ]


def test_a_waiver_that_sets_nothing_aside_is_said_to_have_no_effect():
    story = Story({"type": "rest", "actor": "minjun"})

    def warnings(action):
        story.post(action)
        return story.receipt.view(Words()).warnings

    [said] = warnings(battle(waive=["secrecy.exposed"], ref="fight"))
    assert "secrecy.exposed had no effect" in said and "`adjust`" in said
    assert warnings({"type": "rest", "actor": "minjun", "waive": ["scenes.main_action"]}) == []
    assert warnings(amend("fight", patch={"turns": 2})) == [said]
    assert warnings(void("fight", waive=["secrecy.exposed"])) == [said]


def test_more_waivers_than_an_action_may_have_are_refused():
    story = Story()
    rules = list(story.rules.basis)
    error = story.fails(insert(0, award(1, waive=rules[:100]), waive=rules[100:200]))
    assert (error.refusals[0].code, error.refusals[0].pointer) == ("too_long", "/waive")
