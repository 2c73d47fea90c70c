"""The campaign files in `tests/scenarios/`, and what is expected of them."""

import json
from copy import deepcopy
from functools import cache
from pathlib import Path

from ruamel.yaml import YAML

SCENARIOS = Path(__file__).parents[1] / "scenarios"
FUYUKI = SCENARIOS / "fuyuki.yaml"


def load(name):
    return deepcopy(_parsed(name))


@cache
def _parsed(name):
    return YAML(typ="safe", pure=True).load(SCENARIOS / name)


def assert_agrees(state, scenario):
    """The state has every value that the scenario's expected file gives."""
    expected = json.loads((SCENARIOS / f"{scenario}.expected.json").read_text(encoding="utf-8"))
    assert (state["seq"], state["scene"]) == (expected["seq"], expected["scene"])
    conflicts = [{"seq": c["seq"], "resolution": c["resolution"]} for c in state["conflicts"]]
    assert conflicts == expected["conflicts"]
    assert state["characters"].keys() == expected["characters"].keys()
    for character, values in expected["characters"].items():
        values["known_names"].sort()
        assert {field: state["characters"][character][field] for field in values} == values
