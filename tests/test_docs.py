import json
import re
import subprocess
import sys

import httpx
import pytest

from docs import generate
from docs.examples.post_safely import post_safely
from tests.support.server import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_rules_reference_is_current():
    for path, text in generate.pages().items():
        assert path.read_text(encoding="utf-8") == text, "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_example_bot_runs(server, gm):
    script, action = ROOT / "docs/examples/post_safely.py", json.dumps({"type": "publish"})
    command = [sys.executable, script, server.url + gm.base, gm.token, action]
    assert subprocess.check_output(command, text=True) == "Recorded as seq 60\n"


def test_the_example_bot_records_once_when_an_answer_is_lost(server, gm):
    losses = [httpx.ReadError("The answer got lost")]

    def lose_the_first(response):
        if losses:
            raise losses.pop()

    with httpx.Client(
        base_url=server.url + gm.base,
        headers={"Authorization": f"Bearer {gm.token}"},
        event_hooks={"response": [lose_the_first]},
    ) as client:
        assert post_safely(client, {"type": "publish"})["seq"] == gm.state()["seq"] == 60
