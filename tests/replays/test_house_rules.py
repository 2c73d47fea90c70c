"""House rules in the journal: adopted, edited, voided, exported, and drawn alike every time."""

import csv
import io

import pytest

from api.texts import spreadsheets
from domain.input.reading import Loose
from domain.rules.house import TABLES
from domain.wording import LANGUAGES, Words
from replays import ask, explain
from replays.corrections.what_if import what_if
from replays.files import archives, expectations
from replays.files.campaigns import begin
from replays.journal.decoding import read_action
from replays.journal.entries import Stamp
from replays.journal.journal import Journal
from replays.queries.rules import described, standing_changes
from tests.projections.house.writing import altering, perform, post, rest, rule
from tests.support import scenarios
from tests.support.driver import overlay
from tests.support.generator import random_war
from tests.support.story import NIGHT, Story, adopt, amend, award, change, insert, void

WORK = {"type": "daily_life", "actor": "minjun", "activity": "work"}  # for 1 in funds
TIP = rule("daily_life", post("funds", 10))
WIDE = {"rows": [{"do": [post(amount=n + 1)]} for n in range(200)]}
LOTTERY = {
    "accounts": {"n": {}},
    "tables": {"t": WIDE},
    "house": {"r": rule("rest", *[{"draw": "t"}] * 5)},
}


def begun(campaign):
    story = Story()
    story.journal, story.lines = begin(Loose(campaign), Stamp("gm"))
    return story


def imported(story):
    return archives.read("war.jsonl", archives.write(story.lines))[0]


def drawn(journal, seq):
    return [n.params["row"] for n in journal.present.outcome(seq).notices if n.code == "drew"]


def played(journal):
    """All that each game action did."""
    outcomes = (o for o in journal.present.outcomes() if o.postings or o.notices)
    return [(o.seq, o.postings, o.sheet_postings, o.notices) for o in outcomes]


# The sample campaign.


def test_the_sample_gives_its_results_from_the_file_and_from_its_archive():
    campaign = scenarios.load("house-mechanics.yaml")
    story = begun(campaign)
    for journal in (story.journal, imported(story)):
        assert expectations.check(campaign["expect"], journal.present) == 12
    assert story.state["characters"]["haram"]["mana"] == 21


@pytest.mark.parametrize(("scope", "after"), [("from_now", 6), ("retroactive", 7)])
def test_and_when_its_rules_arrive_by_a_change(scope, after):
    campaign = scenarios.load("house-mechanics.yaml")
    story = begun(campaign | {"rules": "grail-cards", "actions": campaign["actions"][:after]})
    story.post(change(scope, **{k: v for k, v in campaign["rules"].items() if k in TABLES}))
    for action in campaign["actions"][after:]:
        story.post(action)
    assert expectations.check(campaign["expect"], imported(story).present) == 12


@pytest.mark.parametrize("language", LANGUAGES)
def test_its_rules_are_listed_in_words_and_its_accounts_are_in_the_spreadsheets(language):
    present, words = begun(scenarios.load("house-mechanics.yaml")).journal.present, Words(language)
    view = described(present.rules, [], present.speaking(words)).as_json()
    own = {r["id"]: r for r in view["rules"] if r["id"].partition(".")[0] in TABLES}
    assert (len(own), {r["basis"] for r in own.values()}) == (11, {"house"})
    assert own["house.dark"]["sentence"] == "Battles at night cost no secrecy."
    assert "수배" in own["marks.wanted"]["sentence"]
    assert view["house"]["dark"]["change"] == {"account": "secrecy", "to": 0}

    def sheet(name):
        return io.StringIO(spreadsheets.export(name, present, words).decode("utf-8-sig"))

    beast = list(csv.DictReader(sheet("standings")))[-1]
    assert (beast["오염도"], beast[words.term("account", "marks")]) == ("10", "수배")
    assert ["10", "10", "house.taint"] in [row[8:11] for row in csv.reader(sheet("postings"))]


# Sequences of changes.

EDITS = [
    # An edit, and what one day's work then earns minjun and azure.
    ({"do": [post("funds", 20), post("funds", 2)]}, (23, 0)),
    ({"when": 'who.role == "servant"'}, (1, 0)),
    ({"for": "everyone"}, (1, 22)),
    ({"when": ["true", "who.max_hp > 0"]}, (23, 22)),
    ({"off": True}, (1, 0)),
    ({"off": False, "when": None}, (23, 22)),
    ({"for": None, "on": ["rest", "daily_life"]}, (23, 0)),
    ({"do": None, "change": {"account": "funds", "to": "amount * 7"}}, (7, 0)),
    ({"change": {"to": 3}}, (3, 0)),
    ({"change": None, "do": [post("funds", 4)]}, (5, 0)),
    (None, (1, 0)),
    (TIP, (11, 0)),
]


def funds(story):
    return tuple(story.state["characters"][key]["funds"] for key in ("minjun", "azure"))


def test_each_backward_edit_rewrites_the_war_and_its_void_takes_that_back():
    story = Story(WORK)
    made, earlier = [story.post(change("retroactive", house={"r": TIP}))], [(1, 0), (11, 0)]
    for edit, earned in EDITS:
        made.append(story.post(change("retroactive", house={"r": edit})))
        assert funds(story) == earned, edit
        earlier.append(earned)
    for seq, earned in zip(made[::-1], earlier[-2::-1], strict=True):
        story.post(void(seq))
        assert funds(story) == earned, seq
    assert "house.r" not in story.rules.basis


def test_each_edit_from_now_on_leaves_the_past():
    story, total = Story(WORK, rules=overlay(house={"r": TIP})), (11, 0)
    for edit, (mine, theirs) in EDITS:
        story.post(change("from_now", house={"r": edit}))
        assert funds(story) == total
        story.post(NIGHT)
        story.post(WORK)
        assert funds(story) == (total := (total[0] + mine, total[1] + theirs)), edit
    assert imported(story).present.document() == story.state


@pytest.mark.parametrize("scope", ["retroactive", "from_now"])
def test_a_text_becomes_a_table_of_languages_and_back(scope):
    story = Story(rules=overlay(house={"r": TIP | {"text": "One."}}))
    for text, said in [
        ({"en": "Two.", "ko": "둘."}, ["Two.", "둘.", "Two."]),
        ({"ja": "三。", "ko": None}, ["Two.", "Two.", "三。"]),
        ("Four.", ["Four."] * 3),
        ({"ko": "다섯."}, ["다섯."] * 3),
        (None, ["r"] * 3),
    ]:
        story.post(change(scope, house={"r": {"text": text}}))
        assert [story.rules.sentence("house.r", Words(each)) for each in LANGUAGES] == said


@pytest.mark.parametrize("key", ["a.b", "r.text", "오염", "name", "text", "value", "basis", "do"])
def test_an_entry_with_an_odd_id_is_added_edited_and_removed(key):
    story = Story(WORK, rules=overlay(house={"r": TIP}))
    for edit, earned in ((TIP, 21), ({"do": [post("funds", 5)]}, 16), (None, 11)):
        story.post(change("retroactive", house={key: edit}))
        assert story.minjun["funds"] == earned
        assert [changed["rule"] for changed in story.difference["rules"]] == [f"house.{key}"]


def test_a_field_that_is_set_back_to_its_default_stays_so():
    story = Story(rules=overlay(accounts={"n": {"start": 3, "max": 5, "who": "servant"}}))
    story.post(change("retroactive", accounts={"n": {"start": 0, "max": None, "who": "anyone"}}))
    story.post(award(9, "n"))
    assert (story.minjun["accounts"], story.rules.basis["accounts.n"]) == ({"n": 9}, "house")


def test_changes_stay_on_top_of_a_new_base():
    story = Story(WORK, rules=overlay(house={"base": TIP}))
    story.post(change("retroactive", house={"mine": TIP, "base": {"when": "true"}}))
    seq = story.post(adopt("retroactive", "grail-dice"))
    assert (list(story.rules.house), story.minjun["funds"]) == (["mine"], 11)
    story.post(void(seq))
    assert story.minjun["funds"] == 21


def test_an_edit_is_idle_once_what_it_edits_is_void():
    story = Story(WORK)
    added = story.post(change("retroactive", house={"r": TIP}))
    story.post(change("retroactive", house={"r": {"for": "everyone"}}))
    story.post(void(added))
    assert (story.rules.house, funds(story)) == ({}, (1, 0))


def test_a_backward_edit_of_a_rule_from_now_on_does_not_back_date_it():
    story = Story(WORK, NIGHT)
    story.post(change("from_now", house={"r": TIP}))
    story.post(WORK)
    story.post(change("retroactive", house={"r": {"do": [post("funds", 20)]}}))
    assert story.amounts("funds") == [1, 1, 20]


def test_what_a_rule_needs_cannot_be_taken_from_under_it():
    story = Story(rules=overlay(marks={"m": {}}))
    opened = story.post(change("retroactive", accounts={"n": {}}))
    story.post(change("from_now", house={"r": rule("rest", post(), {"mark": "m"})}))
    removal = story.fails(change("from_now", accounts={"n": None}))
    assert [(r.code, r.rule) for r in removal.refusals] == [("unknown_choice", "house.r")]
    for correction in (void(opened), adopt("retroactive", "grail-cards")):
        assert story.fails(correction).refusals[0].code == "rules_clash"


def test_from_now_on_an_account_opens_and_closes_and_a_mark_is_taken_away():
    story = Story()
    story.post(change("from_now", accounts={"n": {"start": 4}}, marks={"m": {}}))
    story.post({"type": "mark", "character": "minjun", "mark": "m"})
    assert (story.minjun["accounts"], story.minjun["marks"]) == ({"n": 4}, {"m": ""})
    removal = story.post(change("from_now", accounts={"n": None}, marks={"m": None}))
    assert not story.minjun.get("accounts") and not story.minjun.get("marks")
    story.post(change("from_now", accounts={"n": {"start": 1}}, marks={"m": {}}))
    assert (story.amounts("n"), story.amounts("marks")) == ([4, -4, 1], [1, -1])
    story.post(void(removal))
    assert (story.minjun["accounts"], story.minjun["marks"]) == ({"n": 4}, {"m": ""})


def test_actions_that_a_backward_rule_forbids_or_leaves_without_an_entry_are_conflicts():
    story = Story(WORK, perform("azure"), rules=overlay(activities={"a": {}}))
    ban = change("retroactive", house={"r": {"on": "daily_life", "forbid": True}})
    assert story.fails(ban).refusals[0].code == "conflicts"
    story.post(ban | {"on_conflict": "keep"})
    story.post(change("retroactive", activities={"a": None}) | {"on_conflict": "skip"})
    assert story.conflicts == [("daily_life", "kept"), ("perform", "skipped")]
    assert story.minjun["funds"] == 1


def test_a_what_if_lists_accounts_marks_and_where_each_new_rule_fires():
    story = Story(WORK, rest("azure", region="school"), NIGHT, rest("violet"))
    last = story.journal.present.seq
    house = {
        "camp": rule("rest", post(amount=2), {"mark": "camp"}),
        "never": rule("feed"),
        "wage": altering("funds", 3),
    }
    wanted = change(
        "retroactive", accounts={"n": {}}, marks={"camp": {"region": True}}, house=house
    )
    difference = what_if(story.journal, [read_action(wanted, story.journal.game)]).document()
    moved = {
        (c["character"], c["account"], c["after"], c["first_seq"]) for c in difference["changes"]
    }
    assert moved == {
        ("minjun", "funds", 3, last - 3),
        ("azure", "n", 2, last - 2),
        ("azure", "marks", "school", last - 2),
        ("violet", "n", 2, last),
        ("violet", "marks", "", last),
    }
    fired = {
        f["rule"]: (f["count"], [(p["seq"], p["characters"]) for p in f["places"]])
        for f in difference["firings"]
    }
    assert fired == {
        "house.camp": (2, [(last - 2, ["azure"]), (last, ["violet"])]),
        "house.never": (0, []),
        "house.wage": (1, [(last - 3, ["minjun"])]),
    }
    story.post(wanted)
    assert story.difference["changes"] == difference["changes"]
    [standing] = standing_changes(story.journal, last + 1, signed=False)
    assert len(standing.rules) == 5


# Draws.


def test_a_draw_survives_reloading_amending_and_other_corrections():
    story = Story(award(1, ref="first"), rules=overlay(**LOTTERY))
    seq = story.post(rest())
    rows = drawn(story.journal, seq)
    assert len(rows) == 5
    for correction in (
        amend(seq, patch={"region": "school"}),
        amend(seq, action=rest(region="temple")),
        insert("first", rest("violet")),
        void("first"),
        change("retroactive", house={"a": rule("rest", post())}),
        change("retroactive", house={"r": {"text": "Luck."}}),
        adopt("retroactive", contracts={"upkeep": 1}),
    ):
        story.post(correction)
        assert drawn(story.journal, seq) == rows, correction
    story.post(void(story.post(void(seq))))
    for journal in (story.journal, Journal.load(story.lines), imported(story)):
        assert drawn(journal, seq) == rows


def test_an_inserted_action_draws_in_its_receipt_what_it_draws_ever_after():
    story = Story(award(1, ref="first"), award(2), rules=overlay(**LOTTERY))
    seq = story.post(insert("first", rest()))
    [told] = [c["after"] for c in story.difference["changes"] if c["account"] == "n"]
    assert told == sum(drawn(Journal.load(story.lines), seq))


def test_a_backward_adoption_draws_what_its_preview_showed():
    story = Story()
    story.post(rest())
    wanted = change("retroactive", **LOTTERY)
    preview = what_if(story.journal, [read_action(wanted, story.journal.game)]).document()
    story.post(wanted)
    assert story.difference["changes"] == preview["changes"] != []


def test_a_file_draws_by_its_name_and_seq_and_a_server_does_not(server):
    setup = [{"type": "add_master", "id": "azure"}, NIGHT]
    campaign = {"name": "Luck", "rules": overlay(**LOTTERY), "actions": [*setup, rest()]}
    first, again, renamed = (
        drawn(begun(campaign | {"name": name}).journal, 3) for name in ("Luck", "Luck", "Fate")
    )
    assert first == again != renamed
    posted = [server.create(campaign | {"actions": setup}).post("/actions", rest()) for _ in "ab"]
    rows = [[notice["row"] for notice in receipt["notices"]] for receipt in posted]
    assert len({tuple(each) for each in (*rows, first)}) == 3


# Properties of random wars. These rules only give, so that no action comes to be refused.

GIVING = {
    "accounts": {"fame": {"start": 1, "min": 0, "max": 30}, "taint": {"who": "servant"}},
    "marks": {"seen": {"scenes": 2, "region": True}},
    "tables": {
        "t": {
            "rows": [
                {"weight": 2, "do": [post("fame", 3), {"mark": "seen"}]},
                {"do": [post("funds", 1, to="partner"), {"tell": "{who} and {other}"}]},
                {"do": [post("fame", -5), post("taint", "10 / (scene.number % 3)")]},
            ]
        }
    },
    "house": {
        "clash": rule("battle", {"draw": "t"}, about="opponents"),
        "dawn": rule("scene_start", {"draw": "t"}, when='!("seen" in who.marks)'),
        "eyes": altering("intel", "amount * 2", when='who.class == "assassin"'),
        "growth": rule("rest", {"raise": "max_mana", "amount": "who.accounts.fame"}),
        "loud": altering("secrecy", "amount - who.accounts.fame", on="battle"),
        "shame": rule("sanction", post("fame", -9), {"unmark": "seen"}),
    },
}


@pytest.mark.parametrize("seed", range(4))
def test_a_backward_adoption_equals_having_started_so_and_its_void_restores_the_war(seed):
    base = ("grail-cards", "grail-dice")[seed % 2]
    war = random_war(seed, 150, teams=4, rules=base)
    story, started = begun(war), begun(war | {"rules": {"extends": base, **GIVING}})
    plain, before = played(story.journal), story.journal.present.state
    seq = story.post((change, adopt)[seed // 2]("retroactive", **GIVING))
    assert all(firing["count"] for firing in story.difference["firings"][:2])
    for journal in (story.journal, imported(story)):
        assert played(journal) == played(started.journal)
        assert journal.present.state == started.journal.present.state
    present = story.journal.present
    for key, standing in story.state["characters"].items():
        for account, balance in (*standing["accounts"].items(), ("marks", len(standing["marks"]))):
            postings = explain(present, ask(present, key, account))["postings"]
            assert sum(posting["amount"] for posting in postings) == balance
    story.post(void(seq))
    assert (played(story.journal), story.journal.present.state) == (plain, before)
