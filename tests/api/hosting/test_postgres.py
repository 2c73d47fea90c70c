"""PostgreSQL as hosts provide it."""

import os

import pytest

from tests.support.hosting import WAR, assert_holds, marked
from tests.support.postgres import pooler
from tests.support.server import Server, grail


def assert_serves(database, tmp_path):
    with Server(database) as server:
        gm = server.create(WAR | {"name": "성배전쟁"})
        written = {"one": marked(gm, "one")}
        server.restart()
        assert_holds(gm, written)
    assert "성배전쟁" in grail("rebuild", "--db", database).stdout
    assert grail("backup", "--db", database, "--out", tmp_path / "backup.db").returncode == 0
    assert "성배전쟁" in grail("rebuild", "--db", tmp_path / "backup.db").stdout


def test_through_pgbouncer_in_session_mode(cluster, tmp_path):
    if not pooler():
        (pytest.fail if os.environ.get("GRAIL_REQUIRE_ALL") else pytest.skip)("needs pgbouncer")
    with cluster.pooled(cluster.new_database()) as database:
        assert_serves(database, tmp_path)


def test_on_a_sql_ascii_database(cluster, tmp_path):
    options = "ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0"
    assert_serves(cluster.new_database(options), tmp_path)
