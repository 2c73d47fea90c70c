"""Two servers on one PostgreSQL database."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.hosting import (
    SET_UP,
    WAR,
    assert_holds,
    backlog,
    key_of,
    kill,
    marked,
    on,
    wait_until,
)
from tests.support.receiver import Receiver
from tests.support.server import Server, grail


@pytest.fixture(scope="module")
def servers(cluster):
    database = cluster.new_database()
    with Server(database) as one, Server(database) as other:
        yield one, other


@pytest.fixture
def gms(servers):
    """One campaign's GM, on each server."""
    gm = servers[0].create(WAR)
    return gm, on(servers[1], gm)


def test_racing_writes_leave_no_gap(gms):
    keys = [f"key-{n}" for n in range(80)]
    with ThreadPoolExecutor(8) as pool:
        acknowledged = dict(zip(keys, pool.map(marked, gms * 40, keys), strict=True))
    for gm in gms:
        assert_holds(gm, acknowledged)


def test_a_key_sent_to_both_is_recorded_once(gms):
    acknowledged = {f"key-{n}": SET_UP + n for n in range(1, 21)}
    with ThreadPoolExecutor(4) as pool:
        for key, seq in acknowledged.items():
            assert list(pool.map(marked, gms * 2, [key] * 4)) == [seq] * 4
    assert_holds(gms[1], acknowledged)


def test_a_write_is_read_on_the_other_server_at_once(servers, gms):
    assert gms[0].id in [each["id"] for each in servers[1].operator.get("/campaigns")["campaigns"]]
    for n in range(1, 21):
        marked(gms[n % 2], f"key-{n}")
        assert gms[1 - n % 2].state()["seq"] == SET_UP + n


def test_a_stream_gets_what_the_other_server_wrote(gms):
    with gms[1].stream() as frames:
        backlog(frames)
        for key in ("one", "two"):
            marked(gms[0], key)
            assert key_of(next(frames)) == key


def test_a_revocation_reaches_the_other_server(servers, gms):
    reader, follower = (on(servers[1], gms[0].seat(name)) for name in ("seoyeon", "minjun"))
    reading, following = (player["id"] for player in gms[0].get("/players")["players"])
    reader.state()
    gms[0].post(f"/players/{reading}/token")
    reader.state(expect=401)
    with follower.stream() as frames:
        backlog(frames)
        gms[0].post(f"/players/{following}/token")
        assert list(frames) == []


def test_one_server_delivers_each_event_and_the_other_takes_over(cluster):
    database, option = cluster.new_database(), "--allow-private-webhooks"

    def deliver(writers, prefix):
        keys = [f"{prefix}-{n}" for n in range(len(writers))]
        last = max(map(marked, writers, keys))
        assert [key_of(json.loads(receiver.next().body)) for _ in keys] == keys
        # Delivery is at least once: one that is not yet noted would rightly be repeated.
        wait_until(lambda: gm.get("/webhooks")["webhooks"][0]["delivered_seq"] == last)

    with Receiver() as receiver, Server(database, option) as deliverer:
        early = deliverer.create(WAR)
        early.post("/webhooks", {"url": receiver.url, "audience": "gm"})
        gm = early
        deliver([early], "alone")  # so it has the lead
        with Server(database, option) as other:
            gm = on(other, early)
            deliver([early, gm] * 5, "both")
            kill(deliverer)
            deliver([gm] * 5, "after")
        assert receiver.received.empty()


def test_sqlite_refuses_a_second_worker_with_the_remedy(tmp_path):
    refused = grail("serve", "--db", tmp_path / "grail.db", "--port", 0, "--workers", 2)
    assert refused.returncode == 2
    assert "--db postgresql://" in refused.stderr
    assert not (tmp_path / "grail.db").exists()
