"""A story's actions under corrections and older rules. `Story` also loads each war cold."""

import pytest

from api.texts import differences, spreadsheets
from domain.wording import Words
from projections.games import resolve_rules
from replays.corrections.what_if import what_if
from replays.journal.decoding import read_action
from replays.journal.journal import Journal
from tests.support.driver import STAMP, War, cast
from tests.support.story import NIGHT, Story, amend, award, insert, void

REST = {"type": "rest", "actor": "azure", "region": "bridge", "ref": "rest"}
RETIRE = {"type": "retire", "character": "azure", "reason": "r"}
GIVE = {"type": "give", "actor": "minjun", "to": "elise", "account": "funds", "amount": 2}
NEW_RULES = ("cast.retired", "cast.revised", "cast.renamed", "cast.npc_sheet", "trade.give")


def revision(patch, character="azure", **fields):
    return {"type": "revise_sheet", "character": character, "patch": patch, "reason": "r", **fields}


def sheet(story, character="azure"):
    now = story.journal.present
    return now.game.sheet(now.state, now.rules, character)


def test_a_retirement_is_voided_and_inserted_like_any_action():
    story = Story(REST, RETIRE | {"ref": "out"})
    story.post(void("out"))
    changed = {(c["character"], c["account"]): c["after"] for c in story.difference["changes"]}
    assert (changed["azure", "status"], changed["seoyeon", "partner"]) == ("active", "azure")
    assert story.fails(insert("azure-sheet", RETIRE)).refusals[0].code == "conflicts"


def test_a_gift_conflicts_when_what_paid_for_it_is_voided():
    story = Story(award(2, "funds", ref="pay"), GIVE)
    story.post(void("pay", on_conflict="skip"))
    assert story.state["characters"]["elise"]["funds"] == story.minjun["funds"] == 0


def test_a_revision_lies_on_top_of_an_amended_sheet():
    story = Story(revision({"stats": {"luck": "E"}}))
    story.post(amend("azure-sheet", patch={"stats": {"민첩": "D"}}))
    assert (sheet(story)["stats"]["luck"], sheet(story)["stats"]["agility"]) == ("E", "D")


def test_a_revision_is_amended_in_any_language_and_each_amendment_can_be_voided():
    story = Story(revision({"stats": {"luck": "E"}, "max_hp": 99, "deified": True}, ref="twist"))
    first = story.post(amend("twist", patch={"patch": {"stats": {"행운": "d"}, "deified": False}}))
    story.post(amend("twist", patch={"patch": {"max_hp": None}}))
    assert (sheet(story)["stats"]["luck"], sheet(story)["max_hp"]) == ("D", 80)
    assert "deified" not in sheet(story)
    story.post(void(first))
    assert (sheet(story)["stats"]["luck"], sheet(story)["max_hp"]) == ("E", 80)
    fault = story.fails(amend("twist", patch={"patch": {"max_hp": -1}})).refusals[0]
    assert fault.pointer == "/patch/patch/max_hp"


def test_a_revision_of_what_has_become_another_kind_of_sheet_is_a_conflict():
    story = Story({"type": "add_master", "id": "x", "ref": "x"}, revision({"groups": ["g"]}, "x"))
    other = cast()[-1] | {"id": "x", "master": None}
    assert story.fails(amend("x", action=other)).conflicts[0].refusals[0].code == "unknown_field"


def test_a_what_if_lists_what_a_revision_changes():
    story = Story()
    tried = read_action(revision({"max_hp": 60, "name": "Saber"}), story.journal.game)
    difference = what_if(story.journal, [tried]).document()
    assert [(c["account"], c["after"]) for c in difference["changes"]] == [("hp", 60)]
    assert {(c["field"], c["after"]) for c in difference["sheets"]} == {
        ("max_hp", 60),
        ("name", "Saber"),
    }
    assert story.state["characters"]["azure"]["name"] == "azure"


def test_mending_an_id_points_to_renaming():
    story = Story({"type": "add_master", "id": "mira", "ref": "mira"}, REST)
    refusals = story.fails(amend(3, patch={"id": "daegyo"})).refusals
    assert [(r.code, r.params.get("id")) for r in refusals] == [
        ("conflicts", None),
        ("id_in_use", "bridge"),
    ]
    story.post(amend("mira", patch={"id": "mila"}))
    assert [warning for warning in story.difference["warnings"] if "`rename`" in warning]


def test_a_region_keeps_its_own_name_in_differences_and_spreadsheets():
    twins = {"type": "add_master", "id": "bridge", "name": "Bridget"}
    name = {"type": "rename", "region": "bridge", "name": "대교", "ref": "name"}
    story = Story(twins, name, REST)
    now = story.journal.present
    assert '"Bridget"' in spreadsheets.export("standings", now, Words()).decode()

    def rows(correction):
        story.post(correction)
        difference = story.receipt.difference
        return list(differences.other_rows(difference.view(Words()), difference.speaking(Words())))

    assert ["대교2", "Name", "대교", "대교2"] in rows(amend("name", patch={"name": "대교2"}))
    assert ["azure", "Region", "대교2", "harbor"] in rows(amend("rest", patch={"region": "harbor"}))


@pytest.mark.parametrize("name", ["grail-cards", "grail-dice"])
def test_it_all_works_under_a_stored_rule_set_that_lacks_the_new_rules(name):
    rules = resolve_rules(name)
    for rule in NEW_RULES:
        rules.basis.pop(rule)
    war = War()
    war.journal, _ = Journal.begin("Old", rules, STAMP)
    for action in (*cast(), NIGHT, award(2, "funds")):
        war.do(action)
    assert war.refused(GIVE, amount=3).code == "not_enough"
    assert war.refused(GIVE, account="items", item="box_tape").code == "not_enough_of"
    assert war.do(GIVE).changes("funds") == {"minjun": -2, "elise": 2}
    assert war.refused(revision({"name": "Roland"})).code == "public_true_name"
    assert war.do(revision({"max_hp": 70})).changes("hp") == {"azure": -10}
    assert war.do(RETIRE).told("fell")
