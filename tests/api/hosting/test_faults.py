"""Real processes that are killed, lose their database or their disk, or find a damaged row."""

import json
import random
import resource
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest

from replays.store import TABLE, is_postgres
from tests.support.hosting import (
    SET_UP,
    WAR,
    assert_holds,
    backlog,
    damage,
    kill,
    mark,
    marked,
    on,
    sql,
    wait_until,
)
from tests.support.mangling import LONGER
from tests.support.postgres import Cluster
from tests.support.server import Client, Server, grail, http_client

KILLS = 10 * LONGER


def assert_unavailable(response, code="database_failed"):
    assert response.status_code == 503, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert (response.json()["code"], response.headers["retry-after"]) == (code, "1")


class Steady:
    """Stands for a server, with connections that outlast its restarts."""

    def __init__(self, server):
        self.http = http_client(server.url, timeout=30)


@contextmanager
def load(server, gms):
    """Two clients a campaign, which repeat each key until it is acknowledged.

    Gives a function that waits for more acknowledgments, and checks them all at the end.
    """
    acknowledged, done, steady = {gm.id: {} for gm in gms}, threading.Event(), Steady(server)

    def attempt(gm, key):
        try:
            response = mark(gm, key)
        except httpx.TransportError:
            return False
        assert response.status_code in (201, 503), response.text
        if response.status_code == 201:
            acknowledged[gm.id][key] = response.json()["seq"]
        return response.status_code == 201

    def write(number, gm):
        for count in range(100_000):
            if done.is_set():
                return
            wait_until(lambda key=f"{number}-{count}": attempt(gm, key), 60)

    def progress():
        before = {campaign: len(keys) for campaign, keys in acknowledged.items()}
        wait_until(lambda: all(len(acknowledged[c]) >= n + 3 for c, n in before.items()))

    with steady.http, ThreadPoolExecutor(2 * len(gms)) as pool:
        clients = [Client(steady, gm.token, gm.base) for gm in 2 * gms]
        writers = [pool.submit(write, *numbered) for numbered in enumerate(clients)]
        try:
            yield progress
        finally:
            done.set()
            for writer in writers:
                writer.result()
    for gm in gms:
        assert_holds(gm, acknowledged[gm.id])


def test_nothing_acknowledged_is_lost_or_doubled_by_kill_9(database):
    moments = random.Random(9)
    with Server(database) as server, load(server, [server.create(WAR) for _ in "ab"]) as progress:
        for _ in range(KILLS):
            progress()
            time.sleep(moments.uniform(0, 0.05))
            kill(server)
            server.restart()
        progress()
    assert grail("rebuild", "--db", database).returncode == 0


@pytest.mark.usefixtures("cluster")  # only to skip where PostgreSQL is not installed
def test_the_service_outlives_a_crash_of_postgres():
    with Cluster() as own, Server(own.new_database()) as server:
        gm, idle = server.create(WAR), server.create(WAR)
        with load(server, [gm]) as progress:
            progress()
            own.crash()
            try:
                assert_unavailable(mark(idle, "meanwhile"))
                assert_unavailable(ready := server.http.get("/ready"))
                assert ready.json()["params"] == {"cause": "the server's log says why"}
                assert server.http.get("/health").status_code == 200
            finally:
                own.start()
            wait_until(lambda: server.http.get("/ready").status_code == 200)
            progress()
        assert_holds(idle, {"meanwhile": marked(idle, "meanwhile")})


@contextmanager
def full_disk(server):
    """SQLite's files really cannot grow. PostgreSQL's full disk is simulated, by a trigger that
    raises what the server would: SQLSTATE 53100."""
    if is_postgres(database := server.database):
        sql(
            database,
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE 'No space left on device' USING ERRCODE = '53100'; END $$;"
            f"CREATE TRIGGER no_room BEFORE INSERT ON {TABLE} EXECUTE FUNCTION no_room()",
        )
        yield
        sql(database, f"DROP TRIGGER no_room ON {TABLE}")
        return
    if not hasattr(resource, "prlimit"):
        pytest.skip("Only Linux can limit another process")
    usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    room = Path(f"{database}-wal").stat().st_size + 1_000  # a part of the next page fits
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, usual[1]))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)


def test_a_full_disk_refuses_writes_until_there_is_room(database):
    with Server(database) as server:
        gm = server.create(WAR)
        acknowledged = {"before": marked(gm, "before")}
        with full_disk(server):
            # On SQLite, more often than there are connections, in case one leaks.
            for _ in range(1 if is_postgres(database) else 20):
                assert_unavailable(mark(gm, "during"))
            assert_unavailable(server.operator.send("POST", "/campaigns", WAR))
            assert_holds(gm, acknowledged)
        acknowledged |= {key: marked(gm, key) for key in ("during", "after")}
        server.restart()
        assert_holds(gm, acknowledged)
        assert len(server.operator.get("/campaigns")["campaigns"]) == 1


def test_a_damaged_journal_is_named_and_the_others_go_on(database):
    with Server(database) as server:
        damaged, sound = server.create(WAR), server.create(WAR)
        player = damaged.seat("seoyeon")
        damage(database, f"{damaged.id}/journal", 5)
        server.restart()
        assert_unavailable(refused := player.send("GET", "/state"), "campaign_closed")
        assert refused.json()["params"] == {}
        damaged.using(f"grail_{damaged.id}_madeup").get("/state", 401)
        assert server.http.post("/join", data={"token": player.token}).status_code == 303
        page = server.http.get(f"/c/{damaged.id}")
        assert page.status_code == 503 and "seq" not in page.text
        for response in (damaged.send("GET", "/state"), mark(damaged, "one")):
            assert_unavailable(response, "entry_unreadable")
            assert response.json()["params"]["seq"] == 5
        assert_holds(sound, {"one": marked(sound, "one")})
        assert len(server.operator.get("/campaigns")["campaigns"]) == 2
        assert server.http.get("/ready").status_code == 200


def test_a_backup_names_a_damaged_journal_and_saves_the_others(database, tmp_path):
    with Server(database) as server:
        damaged, sound = server.create(WAR), server.create(WAR)
        written = {"one": marked(sound, "one")}
    damage(database, f"{damaged.id}/journal", 5)
    done = grail("backup", "--db", database, "--out", backup := tmp_path / "backup.db", "--json")
    assert (done.returncode, json.loads(done.stdout)["damaged"]) == (1, [f"{damaged.id}/journal"])
    with Server(backup) as server:
        assert_holds(on(server, sound), written)


def test_a_damaged_row_of_the_directory_closes_no_campaign(database):
    with Server(database) as server:
        unlisted, sound = server.create(WAR), server.create(WAR)
        damage(database, "directory", 0)
        server.restart()
        new = server.create(WAR)
        assert [marked(gm, "one") for gm in (unlisted, sound, new)] == [SET_UP + 1] * 3
        listed = server.operator.get("/campaigns")["campaigns"]
        assert {campaign["id"] for campaign in listed} == {sound.id, new.id}
        assert "Entry 0 of the directory is damaged" in server.output


def test_sigterm_ends_open_streams_instead_of_waiting_for_them(database):
    workers = ("--workers", "2") if is_postgres(database) else ()
    with Server(database, *workers) as server, ExitStack() as held:
        gm = server.create(WAR)
        streams = [held.enter_context(gm.stream()) for _ in range(5)]
        for frames in streams:
            backlog(frames)
        started = time.monotonic()
        server.process.terminate()
        for frames in streams:
            assert not any(frames)  # one that was cut off would raise
        assert time.monotonic() - started < 3  # when the server would stop waiting
        server.process.wait(10)
        assert "graceful shutdown exceeded" not in server.output
