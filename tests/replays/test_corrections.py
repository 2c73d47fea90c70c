import pytest

from domain.refusals import LedgerError
from replays import ask, explain
from replays.campaigns import begin
from replays.correcting import UnresolvedError
from replays.decoding import read_action
from replays.drafts import Draft
from replays.entries import Stamp
from replays.journal import Journal
from tests.support.driver import battle, cast


def award(amount, account="merit", **fields):
    return {
        "type": "adjust",
        "character": "minjun",
        "account": account,
        "amount": amount,
        "reason": "r",
    } | fields


def void(target, **fields):
    return {"type": "void", "target": target, "reason": "r", **fields}


def amend(target, **fields):
    return {"type": "amend", "target": target, "reason": "r", **fields}


def insert(after, action, **fields):
    return {"type": "insert", "after": after, "action": action, "reason": "r", **fields}


def adopt(scope, extends="current", **changes):
    return {
        "type": "adopt_rules",
        "rules": {"extends": extends, **changes},
        "scope": scope,
        "reason": "r",
    }


NIGHT = {"type": "start_scene", "phase": "night"}
BUY = {"type": "buy_item", "actor": "minjun", "item": "crystal_ball", "ref": "buy"}


class Story:
    """A war whose every correction is also checked against a cold load of its stored lines."""

    def __init__(self, *actions):
        setup = cast(azure={"ref": "azure-sheet"})
        war = {"name": "w", "rules": "grail-cards", "actions": [*setup, NIGHT, *actions]}
        self.journal, self.lines = begin(war, Stamp("gm"))

    def post(self, action):
        draft = Draft(self.journal, Stamp("gm"))
        self.receipt = draft.add(read_action(action, self.journal.game))
        draft.commit()
        self.lines += draft.lines
        assert Journal.load(self.lines).present.document() == self.state
        return self.receipt.record.seq

    def fails(self, action):
        before = self.state
        with pytest.raises(LedgerError) as caught:
            self.post(action)
        assert self.state == before
        return caught.value

    @property
    def state(self):
        return self.journal.present.document()

    @property
    def minjun(self):
        return self.state["characters"]["minjun"]

    @property
    def conflicts(self):
        return [(c["type"], c["resolution"]) for c in self.state["conflicts"]]

    def amounts(self, account="merit"):
        present = self.journal.present
        return [p["amount"] for p in explain(present, ask(present, "minjun", account))["postings"]]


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
