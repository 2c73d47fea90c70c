"""`grail check` and `grail fight`."""

import json

import pytest

from tests.support.server import ROOT, grail

DEMO = ROOT / "api/demo/bridge-battle.yaml"
SHEET = """\
type: add_servant
id: crimson
class: 아처
true_name: 주몽
stats: {strength: c, endurance: D, agility: Ｂ＋, mana: D, luck: C}
skills: {단독행동: B}
phantasms:
  - {id: bow, title: 활, true_name: 맥궁, form: attack, rank: B, hp_damage: 8, mana_damage: 16}
"""


@pytest.fixture
def run(tmp_path):
    def run(command, text, *options):
        (path := tmp_path / "file.yaml").write_text(text, encoding="utf-8")
        return grail(command, path, *options)

    return run


def test_check_prices_a_sheet(run):
    done = run("check", SHEET, "--json")
    spent = {key: budget["spent"] for key, budget in json.loads(done.stdout)["budgets"].items()}
    assert done.returncode == 0
    assert spent == {"stats": 3 + 2 + (4 + 1) + 2 + 3, "skills": 4, "phantasms": 4 + 4}


def test_check_names_every_fault_with_its_line(run):
    done = run("check", SHEET.replace("luck: C", "luck: A").replace("rank: B", "rank: A"))
    assert done.returncode == 1
    assert all(t in done.stdout for t in ("3 + 2 + 5 + 2 + 5", "yaml:5", "yaml:8", "Faults: 2"))


def test_check_says_what_to_write_for_a_rank_without_a_price(run):
    done = run("check", SHEET.replace("luck: C", "luck: B-"), "--json")
    (fault,) = json.loads(done.stdout)["faults"]
    assert (done.returncode, fault["code"], fault["pointer"]) == (1, "bad_rank", "/stats/luck")


def test_fight_plays_the_demo():
    result = json.loads(grail("fight", DEMO, "--json").stdout)
    fighters = result["fighters"]
    assert (result["action"]["winner"], result["action"]["turns"]) == ("crimson", 6)
    assert fighters["minjun"]["command_spells"] == 3 - 1
    assert fighters["minjun"]["mana"] == 30 - 5 * 3  # five turns in the field
    assert fighters["elise"]["hp"] == 30 - 3 * 1  # three cards of splash
    assert fighters["violet"]["mana"] == 100 - 3 * 3 - (3 * 1 + 3 * 2)  # the chant, two blocks


@pytest.mark.parametrize(("language", "text"), [("ko", "6턴"), ("ja", "第6ターン")])
def test_fight_shows_the_arithmetic_in_the_readers_language(language, text):
    done = grail("fight", DEMO, "--steps", GRAIL_LANG=language)
    assert text in done.stdout and "[cards.critical]" in done.stdout


def test_fight_refuses_a_card_out_of_reach_with_its_line(run):
    text, card = DEMO.read_text(encoding="utf-8"), "{actor: violet, card: critical}"
    line = text[: text.index(card)].count("\n") + 1
    done = run("fight", text.replace(card, "{actor: violet, card: normal, target: minjun}", 1))
    assert done.returncode == 1
    assert f"yaml:{line}" in done.stderr and "out of the reach" in done.stderr
