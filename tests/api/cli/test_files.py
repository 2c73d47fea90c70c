import json

from rich.cells import cell_len

from tests.support.scenarios import FUYUKI, assert_agrees
from tests.support.server import Server, grail


def test_replay_agrees_with_the_expected_state_and_with_the_server(gm):
    state = json.loads(grail("replay", FUYUKI, "--json").stdout)
    assert_agrees(state, "fuyuki")
    assert state == gm.state()


def test_tables_align_with_korean_names():
    lines = grail("replay", FUYUKI, "--at", 24, COLUMNS="80").stdout.split("\n\n")[1].splitlines()
    assert len(lines) == 2 + 8
    assert len({cell_len(line) for line in lines}) == 1


def test_explain_adds_up():
    result = json.loads(grail("explain", FUYUKI, "crimson", "secrecy", "--json").stdout)
    assert result["balance"] == sum(posting["amount"] for posting in result["postings"]) == 168
    assert "신비" in grail("explain", FUYUKI, "crimson", "secrecy", "--lang", "ko").stdout


def test_a_refused_action_ends_with_status_1_and_its_line(tmp_path):
    file = tmp_path / "war.yaml"
    text = FUYUKI.read_text(encoding="utf-8") + "  - {type: rest, actor: azur}\n"
    file.write_text(text, encoding="utf-8")
    result = grail("replay", file, "--json")
    assert result.returncode == 1
    assert f"war.yaml:{len(text.splitlines())}:" in result.stderr and "azure" in result.stderr
    assert json.loads(result.stdout)["faults"][0]["code"] == "unknown_id"


def test_wrong_usage_is_status_2_and_a_missing_file_status_1(tmp_path):
    assert grail("replay").returncode == 2
    result = grail("replay", tmp_path / "none.yaml")
    assert (result.returncode, "Cannot read" in result.stderr) == (1, True)


def test_names_are_neither_markup_nor_escape_codes(tmp_path):
    file = tmp_path / "war.json"
    master = {"type": "add_master", "id": "m", "name": "[/bold]\x1b[2J"}
    file.write_text(json.dumps({"name": "w", "rules": "grail-cards", "actions": [master]}))
    output = grail("replay", file).stdout
    assert "[/bold]" in output and "\x1b" not in output


def test_a_second_server_is_told_why_it_cannot_start(tmp_path):
    with Server(tmp_path / "a.db") as server:
        assert "--port" in grail("serve", "--db", tmp_path / "b.db", "--port", server.port).stderr
        assert "Another" in grail("serve", "--db", tmp_path / "a.db", "--port", 0).stderr


def test_a_file_whose_rules_have_an_idle_part_opens_with_a_warning(tmp_path):
    rules = {"extends": "grail-cards", "items": {"ring": {"price": 3, "damage": 2}}}
    adoption = {"type": "adopt_rules", "scope": "retroactive", "reason": "r"}
    adoption["rules"] = {"extends": "current", "daily_life": {"work": {"experience": 1}}}
    file = tmp_path / "war.json"
    file.write_text(json.dumps({"name": "w", "rules": rules, "actions": [adoption]}))
    done = grail("replay", file, "--json")
    assert (done.returncode, json.loads(done.stdout)["seq"]) == (0, 1)
    assert "/items/ring/damage" in done.stderr and "/daily_life/work/experience" in done.stderr
