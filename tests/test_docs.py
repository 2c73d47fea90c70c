import json
import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest

from docs import generate
from docs.examples.post_safely import post_safely
from replays.files.journals import open_file
from replays.journal.decoding import read_action
from tests.support.server import ROOT

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_rules_reference_is_current():
    for path, text in generate.pages().items():
        assert path.read_text(encoding="utf-8") == text, "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_blocks_on_house_rules_make_a_war_that_is_as_it_expects(tmp_path):
    page = (ROOT / "docs/house-rules.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    (file := tmp_path / "war.yaml").write_text("".join(blocks), encoding="utf-8")
    opened = open_file(file)
    present = opened.journal.present
    assert opened.check(present) == 7
    assert present.document()["characters"]["jun"]["funds"] in (1 + 1, 1 + 3)
    by_day = {"type": "battle", "region": "bridge", "turns": 1}
    by_day["sides"] = [{"front": ["shade"]}, {"front": ["jun"]}]
    refusals = present.resume().check(read_action(by_day, present.game))
    assert [refusal.rule for refusal in refusals] == ["house.truce"]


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


@pytest.mark.skipif(
    not (shutil.which("bash") and shutil.which("curl")), reason="needs bash and curl"
)
def test_the_walk_through_prints_what_it_shows(server, gm, tmp_path):
    page = (ROOT / "docs/disputes.md").read_text(encoding="utf-8")
    script = "\n".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    command = f'set -e; grail() {{ "{sys.executable}" -m api "$@"; }}\n{script}'
    settings = {"WAR": server.url + gm.base, "TOKEN": gm.token, "GRAIL_LANG": "en"}
    settings = os.environ | settings | {"PYTHONPATH": str(ROOT), "no_proxy": "*"}
    output = subprocess.check_output(["bash", "-c", command], cwd=tmp_path, env=settings).decode()
    for line in "".join(re.findall(r"```text\n(.*?)```", page, re.DOTALL)).splitlines():
        assert line in output
