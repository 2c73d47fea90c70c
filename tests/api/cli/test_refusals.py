"""Scripts read a failure's code from `--json`, so each is held here."""

import errno
import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from api.cli import main
from domain.wording import Words
from replays.files.source import MAX_BYTES, MAX_YAML_BYTES
from replays.store import TABLE
from tests.support.hosting import WAR, sql
from tests.support.server import Server, grail


def run(line):
    return CliRunner().invoke(main, [*line.split(), "--json"], catch_exceptions=False)


def code_of(line):
    done = run(line)
    assert done.exit_code == 1, done.output
    return json.loads(done.stdout)["faults"][0]["code"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "war.json": json.dumps(WAR),
        "keyed.yaml": "[name]: w",
        "bare.toml": "secrecy.start = 1",
        "crossed.toml": 'extends = "current"\ntrust.min = 11',
        "moved.db-wal": "the last writes",
    }.items():
        Path(name).write_text(text)
    for name, size in (("huge.json", MAX_BYTES + 1), ("long.yaml", MAX_YAML_BYTES + 1)):
        with Path(name).open("wb") as file:
            file.write(b"# " * MAX_YAML_BYTES if name == "long.yaml" else b"")
            file.truncate(size)
    sql("theirs.db", "CREATE TABLE recipes (name)")
    for line in (
        "import war.json --db one.db",
        "export Hosted --db one.db --out war.jsonl",
        *["import war.json --db two.db"] * 2,
    ):
        assert run(line).exit_code == 0
    sql(shutil.copy("one.db", "empty.db"), f"DELETE FROM {TABLE}")


FAILURES = {
    "replay absent.yaml": "unreadable_file",
    "replay huge.json": "file_too_large",
    "replay long.yaml": "yaml_too_large",
    "replay keyed.yaml": "bad_key",
    "replay war.json --rules bare.toml": "no_extends",
    "replay war.json --rules crossed.toml": "bounds_crossed",
    "verify war.jsonl --head abc": "bad_hash",
    "export Hosted --db one.db --out absent/war.jsonl": "unwritable_file",
    "export Hosted --db one.db --out one.db": "output_is_input",
    "export Hosted --db one.db --out two.db": "output_is_database",
    "export Hosted --db one.db --out .": "not_a_file",
    "export Hosted --db two.db --out new.jsonl": "ambiguous_campaign",
    "export Hosted --db absent.db --out new.jsonl": "no_database",
    "import war.json --db theirs.db": "foreign_database",
    "import war.json --db moved.db": "orphaned_log",
    "import war.json --db mysql://db/x": "unknown_database",
    "import war.json --db host=db": "bad_database_url",
    "backup --db one.db --out two.db": "output_holds_more",
    "restore war.json --db new.db": "unreadable_backup",
    "restore empty.db --db new.db": "not_a_backup",
}


def test_each_failure_has_its_code():
    assert {line: code_of(line) for line in FAILURES} == FAILURES


def test_postgresql_without_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "replays.store.postgres", None)
    assert code_of("rebuild --db postgresql:///absent") == "no_postgres_extra"


def test_a_server_shares_neither_its_database_nor_its_port():
    def says(code, *options, **params):
        done = grail("serve", *options)
        assert (done.returncode, done.stderr.strip()) == (
            1,
            Words().say(f"refusal.{code}", **params),
        )

    with Server(path := Path("one.db").absolute()) as server:
        says("database_in_use", "--db", path, "--port", 0, path=str(path))
        place = {"host": "127.0.0.1", "port": server.port, "cause": os.strerror(errno.EADDRINUSE)}
        says("port_in_use", "--db", "two.db", "--port", server.port, **place)
