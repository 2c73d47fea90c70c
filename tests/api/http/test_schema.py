"""Generated requests against the OpenAPI document, and the limits on what a request may hold."""

import json
import os
import subprocess
import sys
import time

import pytest

from tests.support.server import ADMIN, Server

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)
FEED = {"type": "feed", "actor": "azure", "region": "school"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("schema") / "grail.db", "--access-log") as running:
        yield running


def test_generated_requests_get_documented_answers(server, gm, tmp_path):
    document = server.http.get("/schema/openapi.json").json()
    # Taken out of the document, so that no setting of the tool can bring them back.
    del document["paths"]["/v1/campaigns/{id}/stream"]  # it never ends
    del document["paths"]["/v1/campaigns/{id}/webhooks"]["post"]  # its URL would be contacted
    (tmp_path / "openapi.json").write_text(json.dumps(document), encoding="utf-8")
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.id" = "{gm.id}"\n')
    options = {
        "url": server.url,
        "header": f"Authorization: Bearer {ADMIN}",
        "checks": ",".join(CHECKS),
        "phases": "fuzzing",
        "max-examples": os.environ.get("GRAIL_SCHEMA_EXAMPLES", 15),
        "seed": 1,
        "suppress-health-check": "all",
        "max-redirects": 0,
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", "openapi.json", "--no-shrink"]
    run = subprocess.run(
        [*command, *(f"--{name}={value}" for name, value in options.items())],
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    reached = [json.loads(line) for line in server.output.splitlines() if gm.id in line]
    assert "/v1/campaigns/{id}/state" in {line["route"] for line in reached}
    assert gm.using(ADMIN).get("/webhooks")["webhooks"] == []  # the GM's token may be revoked


@pytest.mark.parametrize(
    ("path", "body", "status", "code"),
    [
        ("/actions", json.dumps({"type": "publish", "note": "x" * 2**20}), 413, "too_large"),
        ("/actions", "[" * 100_000 + "]" * 100_000, 400, "too_deep"),
        ("/actions/batch", '{"actions": [' * 40 + "]}" * 40, 400, "too_deep"),
        ("/actions/batch", json.dumps({"actions": [{"type": "publish"}] * 5_001}), 400, "too_long"),
        ("/actions", json.dumps(FEED | {"victims": 1_000_000_000}), 400, "out_of_range"),
    ],
    ids=["size", "nested lists", "nested objects", "batch length", "huge number"],
)
def test_what_is_over_a_limit_is_refused_quickly(gm, path, body, status, code):
    before, started = gm.state()["seq"], time.monotonic()
    assert gm.post(path, expect=status, content=body)["code"] == code
    assert time.monotonic() - started < 2
    assert gm.state()["seq"] == before
