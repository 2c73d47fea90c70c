"""A campaign file may say which balances it expects."""

import json

import pytest
from click.testing import CliRunner

from api.cli import main
from domain.refusals import RefusedError
from replays.files.journals import open_file
from tests.projections.house.writing import assert_worded
from tests.support import scenarios
from tests.support.server import grail

SAMPLE = scenarios.SCENARIOS / "house-mechanics.yaml"
WAR = """\
name: 시험
rules:
  extends: grail-cards
  accounts: {오염도: {start: 2}}
  marks: {base: {region: true}, wanted: {}}
actions:
  - {type: add_region, id: school}
  - {type: add_master, id: haram, name: 하람}
  - {type: add_master, id: taeo}
  - {type: add_servant, id: blade, class: saber, master: haram, true_name: 척준경,
     stats: {strength: C, endurance: C, agility: C, mana: C, luck: C}}
  - {type: start_scene, phase: night}
  - {type: scout, actor: haram, region: school, found: [taeo]}
  - {type: adjust, character: haram, account: items, subject: box_tape, amount: 2, reason: r}
  - {type: mark, character: haram, mark: base, region: school}
  - {type: battle, region: school, turns: 5, sides: [{front: [blade]}, {front: [taeo]}],
     fallen: [taeo]}
expect:
"""
FIRST = WAR.count("\n") + 1


@pytest.fixture
def expecting(tmp_path):
    def write(*lines):
        file = tmp_path / "war.yaml"
        file.write_text(WAR + "".join(f"  {line}\n" for line in lines), encoding="utf-8")
        return file

    return write


def replay(*arguments):
    return CliRunner().invoke(
        main, ["replay", *map(str, arguments)], env={"GRAIL_LANG": "en"}, catch_exceptions=False
    )


def faults(*arguments):
    result = replay(*arguments, "--json")
    assert result.exit_code == 1
    return json.loads(result.stdout)["faults"]


def test_the_sample_meets_its_expectations():
    result = replay(SAMPLE)
    assert result.exit_code == 0
    assert "12" in result.stdout.splitlines()[-1]
    assert json.loads(replay(SAMPLE, "--json").stdout)["characters"]["haram"]["mana"] == 21


def test_each_value_that_differs_is_reported_with_its_line(expecting):
    file = expecting("haram:", "  mana: 29", "  hp: 30", "  intel:", "    taeo: {encounter: 2}")
    result = grail("replay", file)
    assert result.returncode == 1
    mana, intel = result.stderr.splitlines()
    assert mana.startswith(f"{file}:{FIRST + 1}: ")
    assert "하람, mana: 29 is expected, and it is 30." in mana
    assert intel.startswith(f"{file}:{FIRST + 4}: ")
    assert [(f["code"], f["place"]) for f in faults(file)] == [
        ("not_as_expected", f"{file}:{FIRST + n}") for n in (1, 4)
    ]


def test_the_report_is_in_each_language(expecting):
    opened = open_file(expecting("haram: {mana: 1, marks: {}, partner: ~, known_names: []}"))
    with pytest.raises(RefusedError) as caught:
        opened.check(opened.journal.present)
    assert len(caught.value.refusals) == 4
    for refusal in caught.value.refusals:
        assert_worded(refusal)


@pytest.mark.parametrize(
    ("form", "right", "wrong"),
    [
        ("haram: {mana: %s}", '"30"', "31"),
        ("haram: {마력: %s}", "３０", "0"),
        ("blade: {최대 생명력: %s}", "80", "81"),
        ("blade: {신비은닉도: %s}", "198", "200"),
        ("haram: {오염도: %s}", "2", "0"),
        ("haram: {accounts: {오염도: %s}}", "2", "0"),
        ("blade: {sanctions: %s}", "0", "1"),
        ("blade: {intel: {taeo: {encounter: %s}}}", "1", "0"),
        ("blade: {정보점: {taeo: {소문: %s}}}", "0", "1"),
        ("blade: {intel: {taeo: %s}}", "1", "{}"),
        ("haram: {trust: {blade: %s}}", "5", "0"),
        ("haram: {items: {box_tape: %s}}", "2", "1"),
        ("%s: {items: {}}", "blade", "haram"),
        ("blade: {stats: {luck: %s}}", "3", "2"),
        ("haram: {marks: %s}", "{base: school}", "{}"),
        ("haram: {marks: %s}", "{base: school}", '{base: ""}'),
        ("haram: {marks: %s}", "{base: school}", "{base: school, wanted: }"),
        ("%s: {marks: }", "blade", "haram"),
        ("taeo: {status: %s}", "fallen", "active"),
        ("taeo: {상태: %s}", "탈락", "생존"),
        ("blade: {role: %s}", "서번트", "master"),
        ("haram: {partner: %s}", "blade", "null"),
        ("taeo: {파트너: %s}", '""', "blade"),
        ("haram: {region: %s}", "school", "~"),
        ("haram: {away: %s}", "false", "true"),
        ("haram: {known_names: %s}", "[blade]", "[]"),
    ],
)
def test_what_can_be_expected(expecting, form, right, wrong):
    assert replay(expecting(form % right), "--json").exit_code == 0
    assert [fault["code"] for fault in faults(expecting(form % wrong))] == ["not_as_expected"]


@pytest.mark.parametrize(
    ("line", "nearest"),
    [
        ("harm: {mana: 30}", "haram"),
        ("하람: {}", "haram"),
        ("haram: {manna: 30}", "mana"),
        ("haram: {오염: 2}", "오염도"),
        ("haram: {intell: {}}", "intel"),
        ("haram: {intel: {tao: {encounter: 1}}}", "taeo"),
        ("haram: {intel: {taeo: {encountr: 1}}}", "encounter"),
        ("haram: {items: {box_tap: 2}}", "box_tape"),
        ("haram: {marks: {bsae: school}}", "base"),
    ],
)
def test_a_misspelt_name_is_refused_with_the_nearest(expecting, line, nearest):
    [fault] = faults(file := expecting(line))
    assert (fault["params"]["nearest"], fault["place"]) == (nearest, f"{file}:{FIRST}")


@pytest.mark.parametrize(
    "line",
    [
        "haram: 3",
        "haram: {mana: lots}",
        "haram: {mana: 29.5}",
        "haram: {mana: }",
        "haram: {mana: [30]}",
        "haram: {mana: true}",
        f"haram: {{mana: {'9' * 400}}}",
        "haram: {mana: {taeo: 30}}",
        "haram: {intel: {taeo: {encounter: {deeper: 1}}}}",
        "haram: {marks: [base]}",
        "haram: {marks: {base: {in: school}}}",
        "haram: {status: {of: 1}}",
        "haram: {status: [active]}",
        "haram: {accounts: 2}",
        "haram: {known_names: {}}",
        "haram: {'': 1}",
        "blade: {strategies: 0}",
    ],
    ids=lambda line: line[:40],
)
def test_an_odd_value_is_refused_with_its_line(expecting, line):
    [fault] = faults(file := expecting(line))
    assert fault["place"] == f"{file}:{FIRST}"


def test_a_json_file_has_lines_too(tmp_path):
    campaign, file = scenarios.load("house-mechanics.yaml"), tmp_path / "war.json"
    campaign["expect"]["beast"]["오염도"] = 12
    file.write_text(text := json.dumps(campaign, indent=1), encoding="utf-8")
    [fault] = faults(file)
    assert fault["place"] == f"{file}:{len(text.splitlines()) - 3}"
    assert (fault["params"]["expected"], fault["params"]["found"]) == (12, 10)


def test_other_rules_are_held_to_the_same_expectations(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text('extends = "current"\n[house.berserker]\noff = true\n', encoding="utf-8")
    [fault] = faults(SAMPLE, "--rules", rules)
    assert (fault["pointer"], fault["params"]["found"]) == ("/expect/taeo/mana", 30)
    assert fault["place"].startswith(f"{SAMPLE}:")


OVERLAY = """\
extends = "current"
[[tables."운.수".rows]]
[[tables."운.수".rows.do]]
mark = "wanted"
[[tables."운.수".rows]]
[[tables."운.수".rows.do]]
mark = "wantd"
[[tables."운.수".rows.do]]
post = "mana"
amount = "who.mna"
"""


def test_a_fault_in_an_overlays_house_table_has_its_line_there(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text(OVERLAY, encoding="utf-8")
    found = [(fault["place"], fault["rule"]) for fault in faults(SAMPLE, "--rules", rules)]
    assert found == [(f"{rules}:{line}", "tables.운.수") for line in (7, 10)]


def test_an_earlier_state_is_not_held_to_them(expecting):
    assert replay(expecting("haram: {mana: 1}"), "--at", 5).exit_code == 0
