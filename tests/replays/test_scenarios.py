import json

import pytest

from tests.support.scenarios import FUYUKI, SCENARIOS, assert_agrees, load
from tests.support.server import grail


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((FUYUKI, "--rules", SCENARIOS / "house-rules.toml"), "house-rules"),
        ((FUYUKI, "--rules", "grail-dice"), "grail-dice"),
        ((SCENARIOS / "dice-war.json",), "dice-war"),
    ],
)
def test_a_replay_agrees_with_its_expected_state(arguments, expected):
    assert_agrees(json.loads(grail("replay", *arguments, "--json").stdout), expected)


def test_the_dispute_agrees_with_its_expected_state(gm, tmp_path):
    gm.post("/actions/batch", load("dispute.yaml"))
    assert_agrees(gm.state(), "dispute")
    war = load("fuyuki.yaml")
    war["actions"] += load("dispute.yaml")["actions"]
    (file := tmp_path / "war.json").write_text(json.dumps(war))
    assert json.loads(grail("replay", file, "--json").stdout) == gm.state()
