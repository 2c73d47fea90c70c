"""A small war whose entries can be told apart, for the tests of hosting."""

import json
import os
import re
import signal
import sqlite3
import time
from contextlib import closing
from itertools import takewhile

import psycopg

from replays.store import TABLE, is_postgres
from tests.support.driver import cast
from tests.support.server import Client

WAR = {
    "name": "Hosted",
    "rules": "grail-cards",
    "actions": [*cast(), {"type": "start_scene", "phase": "night"}],
}
SET_UP = len(WAR["actions"])  # the seq of the last of them


def mark(gm, key):
    """Posts an action that carries its own idempotency key, and returns the response."""
    action = {"type": "adjust", "character": "azure", "account": "merit", "amount": 1}
    return gm.send("POST", "/actions", action | {"reason": f"<{key}>"}, {"Idempotency-Key": key})


def marked(gm, key):
    """The seq at which the action was recorded."""
    response = mark(gm, key)
    assert response.status_code == 201, response.text
    return response.json()["seq"]


def key_of(event):
    found = re.search(r"<([\w-]+)>", json.dumps(event))
    return found and found[1]


def assert_holds(gm, acknowledged):
    """After its set-up, the journal has each key once, at the seq it was given, and no more."""
    stored = [(event["seq"], key_of(event)) for event in gm.events() if event["seq"] > SET_UP]
    assert stored == sorted((seq, key) for key, seq in acknowledged.items())
    assert [seq for seq, _ in stored] == [SET_UP + 1 + n for n in range(len(acknowledged))]


def on(server, client):
    return Client(server, client.token, client.base)


def backlog(frames):
    return list(takewhile(bool, frames))


def kill(server):
    """A `Server` leads a process group of its own."""
    os.killpg(server.process.pid, signal.SIGKILL)
    server.process.wait(30)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)


def sql(database, statement):
    connect = psycopg.connect if is_postgres(database) else sqlite3.connect
    with closing(connect(database)) as connection:
        changed = connection.execute(statement).rowcount
        connection.commit()
    return changed


def damage(database, stream, seq):
    where = f"originator_id = '{stream}' AND originator_version = {seq}"
    assert sql(database, f"UPDATE {TABLE} SET state = 'rubbish' WHERE {where}") == 1
