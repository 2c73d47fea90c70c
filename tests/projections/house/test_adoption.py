"""What is wrong with a house rule is said when it is adopted, with its place."""

import json
import unicodedata

import pytest

from domain.refusals import LedgerError
from projections.games import resolve_rules
from replays.files.journals import parse_journal
from tests.projections.house.writing import (
    altering,
    assert_worded,
    explained,
    pay,
    perform,
    post,
    rule,
    war_with,
)
from tests.support.driver import overlay
from tests.support.server import ROOT
from tests.support.story import Story, adopt, change

KNOWN = {"accounts": {"n": {}}, "marks": {"wanted": {}}, "tables": {"luck": {"rows": [{}]}}}


def with_known(tables):
    return {key: KNOWN.get(key, {}) | tables.get(key, {}) for key in KNOWN | tables}


def faults(**tables):
    with pytest.raises(LedgerError) as caught:
        resolve_rules(overlay(**with_known(tables)))
    for refusal in caught.value.refusals:
        assert_worded(refusal)
    return caught.value.refusals


def found(refusal):
    return (refusal.code, refusal.pointer, refusal.params.get("nearest"))


@pytest.mark.parametrize(
    ("when", "code", "nearest"),
    [
        ("who.mna > 0", "unknown_fact", "who.mana"),
        ("patner.hp > 0", "unknown_fact", "partner.hp"),
        ("action.victims > 0", "unknown_fact", ...),
        ("amount > 0", "unknown_fact", ...),
        ("who.class == saber", "unknown_fact", ...),
        ("who == partner", "unknown_fact", ...),
        ("True", "unknown_fact", "true"),
        ('step("a", "b") > 0', "unknown_fact", "steps"),
        ("timestamp(0) > timestamp(1)", "unknown_fact", ...),
        ("dyn(1) == 1", "unknown_fact", ...),
        ("who.skills.ridng > 0", "unknown_name", "riding"),
        ('who.accounts["m"] > 0', "unknown_name", "n"),
        ('"wantd" in who.marks', "unknown_name", "wanted"),
        ("has(who.marks.wantd)", "unknown_name", "wanted"),
        ('scene.phase in ["day", "nigth"]', "unknown_name", "night"),
        ('"세이버" == who.class', "unknown_name", "saber"),
        ('"학생" in who.backgrounds', "unknown_name", "student"),
        ("who.mana >", "expression_syntax", None),
        ("who.mana = 3", "expression_syntax", None),
        ("who.id == “azure”", "expression_syntax", None),
        ("who.accounts.오염도 > 0", "expression_syntax", None),
        ("// only a comment", "expression_syntax", None),
        ("who.?mana", "expression_syntax", None),
        ('"\\ud800" == ""', "expression_syntax", None),
        ("9223372036854775808 > 0", "expression_syntax", None),
        ("(" * 240 + "true" + ")" * 240, "expression_syntax", None),
        ("1+" * 240 + "1>0", "expression_syntax", None),
        ('who.mana > "3"', "expression_types", None),
        ("who.mana.x > 0", "expression_types", None),
        ('steps("school") > 0', "expression_types", None),
        ("who.mana", "expression_gives", None),
        ('[true, "a"][0]', "expression_gives", None),
        ("1.5 > 1.0", "expression_value", None),
        ("1u > 0u", "expression_value", None),
        ('b"a" == b"a"', "expression_value", None),
        ("null == null", "expression_value", None),
        ("int == int", "expression_value", None),
        ("google.protobuf.NullValue.NULL_VALUE == 0", "expression_value", None),
        ("google.protobuf.Int64Value{value: 1} == 1", "expression_value", None),
        *(
            (f"who.groups.{m}(g, true)", "looping_macro", None)
            for m in ("all", "exists", "exists_one")
        ),
        *((f"who.groups.{m}(g, true) == []", "looping_macro", None) for m in ("map", "filter")),
        ("who.id.matches(who.id)", "slow_pattern", None),
        ('who.id.matches("(a{9}){9}")', "slow_pattern", None),
        ('who.id.matches("(")', "bad_pattern", None),
        ("true" + " " * 496 + "!", "too_long", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_expression(when, code, nearest):
    [refusal] = faults(house={"r": rule("rest", when=when)})
    assert found(refusal)[:2] == (code, "/house/r/when")
    assert nearest in (..., refusal.params.get("nearest"))


@pytest.mark.parametrize(
    ("effect", "code", "field", "nearest"),
    [
        (post("manna"), "unknown_choice", "/post", "mana"),
        ({"raise": "max_mna", "amount": 1}, "unknown_choice", "/raise", "max_mana"),
        ({"mark": "wantd"}, "unknown_choice", "/mark", "wanted"),
        ({"unmark": "wantd"}, "unknown_choice", "/unmark", "wanted"),
        ({"draw": "lukc"}, "unknown_choice", "/draw", "luck"),
        (post(to="partnr"), "unknown_choice", "/to", "partner"),
        (post("items", item="box_tap"), "unknown_choice", "/item", "box_tape"),
        (post("intel", subject="other", track="rumr"), "unknown_choice", "/track", "rumor"),
        ({"tell": "x", "audience": "publik"}, "unknown_choice", "/audience", "public"),
        (post(amout=1), "unknown_field", "/amout", "amount"),
        ({"post": "n"}, "missing_field", "/amount", None),
        (post("intel", track="rumor"), "missing_field", "/subject", None),
        (post("intel", subject="other"), "missing_field", "/track", None),
        (post("items"), "missing_field", "/item", None),
        (post(subject="other"), "not_kept_by", "/subject", None),
        (post(amount="true"), "expression_gives", "/amount", None),
        (post(amount=1.5), "wrong_type", "/amount", None),
        (post(when=["true", "1"]), "expression_gives", "/when/1", None),
        ({"mark": "wanted", "amount": 1}, "no_effect", "/amount", None),
        ({}, "exactly_one", "", None),
        (post(fall=True), "exactly_one", "", None),
        (pay("mana", 1), "pay_outside_activity", "/pay", None),
    ],
)
def test_a_faulty_effect(effect, code, field, nearest):
    [refusal] = faults(house={"r": rule("rest", post(), effect)})
    assert found(refusal) == (code, f"/house/r/do/1{field}", nearest)


@pytest.mark.parametrize(
    ("table", "entry", "code", "field", "nearest"),
    [
        ("house", rule("batle"), "unknown_choice", "/on", "battle"),
        ("house", rule(["rest", "scene_strat"]), "unknown_choice", "/on/1", "scene_start"),
        ("house", {"do": [post()]}, "missing_field", "/on", None),
        ("house", {"on": "rest"}, "exactly_one", "", None),
        ("house", rule("rest", forbid=True), "exactly_one", "", None),
        ("house", {"on": "scene_end", "forbid": True}, "not_an_action", "/on", None),
        ("house", altering("hp", 0, on="fall"), "not_an_action", "/on", None),
        ("house", rule("rest", about="opponents"), "nobody_about", "/about", None),
        ("house", rule("rest", for_="everyon"), "unknown_choice", "/for", "everyone"),
        ("house", rule("rest", off=True, when="1"), "expression_gives", "/when", None),
        ("house", altering("secrcy", 0), "unknown_choice", "/change/account", "secrecy"),
        ("house", altering("hp", "amont"), "unknown_fact", "/change/to", "amount"),
        (
            "house",
            altering("mana", 0, when='rule == "contracts.upkep"'),
            "unknown_name",
            "/when",
            "contracts.upkeep",
        ),
        ("house", rule("rest", *[post()] * 21), "too_long", "/do", None),
        ("accounts", {"who": "servnt"}, "unknown_choice", "/who", "servant"),
        ("accounts", {"min": 1}, "start_out_of_bounds", "/start", None),
        ("accounts", {"min": 1, "max": 0}, "bounds_crossed", "/min", None),
        ("marks", {"scenes": 0}, "out_of_range", "/scenes", None),
        ("activities", {"asks": ["regoin"]}, "unknown_choice", "/asks/0", "region"),
        (
            "activities",
            {"needs": [{"when": "who.mna > 0"}]},
            "unknown_fact",
            "/needs/0/when",
            "who.mana",
        ),
        ("tables", {"rows": [{"do": [{"draw": "luck"}]}]}, "row_draws", "/rows/0/do/0/draw", None),
        (
            "tables",
            {"rows": [{"do": [pay("mana", 1)]}]},
            "pay_outside_activity",
            "/rows/0/do/0/pay",
            None,
        ),
        ("tables", {"rows": [{"weight": 0}]}, "no_weight", "/rows", None),
        ("tables", {"rows": []}, "empty", "/rows", None),
        ("tables", {"rows": [{}] * 201}, "too_long", "/rows", None),
    ],
)
def test_a_faulty_entry(table, entry, code, field, nearest):
    [refusal] = faults(**{table: {"r": entry}})
    assert found(refusal) == (code, f"/{table}/r{field}", nearest)


def test_a_table_holds_200_entries_and_a_rule_20_effects():
    most = {f"r{n}": rule("rest", *[post()] * 20) for n in range(200)}
    assert len(resolve_rules(overlay(**KNOWN, house=most)).house) == 200
    assert [found(r) for r in faults(house=most | {"more": rule("rest")})] == [
        ("too_long", "/house", None)
    ]


def test_all_faults_come_at_once_each_with_its_rule():
    refusals = faults(house={"a": rule("batle"), "b": rule("rest", post("manna"), when="1")})
    assert [refusal.rule for refusal in refusals] == ["house.a", "house.b", "house.b"]
    assert not any(refusal.waivable for refusal in refusals)


@pytest.mark.parametrize(("correction", "within"), [(adopt, "/rules"), (change, "/changes")])
@pytest.mark.parametrize("scope", ["retroactive", "from_now"])
def test_a_correction_is_refused_with_the_rule_the_place_and_the_nearest_name(
    correction, within, scope
):
    [refusal] = (
        Story()
        .fails(correction(scope, house={"밤": rule("rest", post("mana", "who.mna"))}))
        .refusals
    )
    assert (refusal.rule, *found(refusal)) == (
        "house.밤",
        "unknown_fact",
        f"{within}/house/밤/do/0/amount",
        "who.mana",
    )


def test_a_file_is_refused_with_the_line():
    text = (ROOT / "tests/scenarios/house-mechanics.yaml").read_text(encoding="utf-8")
    typos = {"who.max_mana / 10": "who.max_mna / 10", "{mark: wanted}": "{mark: wantd}"}
    lines = [text[: text.index(right)].count("\n") + 1 for right in typos]
    for right, wrong in typos.items():
        text = text.replace(right, wrong)
    with pytest.raises(LedgerError) as caught:
        parse_journal("war.yaml", text.encode())
    assert caught.value.places == [f"war.yaml:{line}" for line in lines]
    assert [(r.rule, r.params["nearest"]) for r in caught.value.refusals] == [
        ("house.recovery", "who.max_mana"),
        ("house.wanted", "wanted"),
    ]


@pytest.mark.parametrize("key", ["mana", "마나", "HP", "max_hp", "marks", "status", "sanctions"])
def test_an_account_cannot_have_a_shipped_ones_name(key):
    assert [found(r) for r in faults(accounts={key: {}})] == [
        ("id_taken", f"/accounts/{key}", None)
    ]


@pytest.mark.parametrize("key", ["", "..", "a\nb", "x" * 81])
def test_an_id_must_be_one(key):
    assert faults(marks={key: {}})[0].code in ("empty", "bad_id", "too_long")


ODD_IDS = [
    "a.b",
    "n.name",
    "오염도",
    "拠点",
    "😀",
    "0",
    "{who}",
    '"',
    "name",
    "text",
    "value",
    "basis",
    "accounts",
    "role",
    "id",
    "rest",
    "휴식",
    "sp",
    "SP",
    "x" * 80,
]


@pytest.mark.parametrize("key", [*ODD_IDS, unicodedata.normalize("NFD", "한글")])
def test_any_other_id_works_in_all_five_tables_at_once(key):
    stored, quoted = unicodedata.normalize("NFC", key), json.dumps(key, ensure_ascii=False)
    doubling = post(key, f"who.accounts[{quoted}]", when=f"{quoted} in who.marks")
    war = war_with(
        accounts={key: {"start": 1}},
        marks={key: {}},
        tables={key: {"rows": [{"do": [{"mark": key}]}]}},
        activities={key: {"do": [{"draw": key}], "needs": [{"when": "false"}]}},
        house={key: rule("perform", doubling, when=f"action.activity == {quoted}")},
    )
    war.do(perform("azure", key), waive=[f"activities.{stored}"])
    war.adjust("azure", key, 3)
    war.do("mark", character="violet", mark=key)
    assert (war["azure"]["accounts"][stored], war["violet"]["marks"]) == (5, {stored: ""})
    assert (war["azure"]["name"], war["azure"]["role"]) == ("azure", "servant")
    assert [p["rule"] for p in explained(war, "azure", key)["postings"]] == [
        f"accounts.{stored}",
        f"house.{stored}",
        "campaign.adjust",
    ]
    assert explained(war, "azure", "marks", key)["balance"] == 1


def test_korean_terms_stand_for_keywords():
    war = war_with(
        accounts={"t": {"who": "서번트"}}, house={"r": rule("휴식", post("공적점", 2), post("t"))}
    )
    war.do("rest", actor="azure")
    assert (
        war["azure"]["merit"],
        war["azure"]["accounts"]["t"],
        "t" in war["seoyeon"]["accounts"],
    ) == (2, 1, False)
