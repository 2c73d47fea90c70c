"""What a what-if costs, and what it costs other campaigns."""

import http.client
import json
import statistics
from concurrent.futures import ThreadPoolExecutor

from benchmarks.posting import timed
from benchmarks.report import best_seconds, figure, seconds
from replays.corrections.what_if import what_if
from replays.journal.decoding import read_action
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from tests.support.server import Server

EVENTS = 5_000
# It changes postings all through the war, which is the most that a difference can have to do.
ADOPTION = {
    "type": "adopt_rules",
    "rules": {"extends": "current", "secrecy": {"recovery": 10}, "experience": {"victory": 2}},
    "scope": "retroactive",
    "reason": "A benchmark",
}


def cost(workload):
    """Against the fold alone, without reading or hashing, which is the stricter measure."""
    journal = Journal.load(workload.lines[: EVENTS + 1])
    adoption = read_action(ADOPTION, journal.game)
    replay, trial = best_seconds(
        [
            lambda: Replay.of(journal.history(EVENTS), journal.last),
            lambda: what_if(journal, [adoption]).document(),
        ]
    )
    figure(f"a what-if on {EVENTS:,} events, in replays", trial / replay, "×", at_most=2.5)


def neighbor(workload):
    with Server(workload.new_database()) as server, ThreadPoolExecutor(1) as pool:
        long, short = server.create(workload.war(workload.events)), server.create(workload.war(200))
        body = {"corrections": [ADOPTION]}
        running = pool.submit(seconds, lambda: long.post("/what-if", body, 200))
        connection, waits = http.client.HTTPConnection("127.0.0.1", server.port), []
        for action in workload.actions[200:]:
            waits.append(timed(connection, short, "POST", "/actions", json.dumps(action).encode()))
            if running.done():
                break
        took = running.result()
    figure(f"a what-if on {workload.events:,} events", took, "s")
    figure("another campaign's POST meanwhile, median", statistics.median(waits) * 1000, "ms")
    figure("its slowest, against the what-if's time", max(waits) / took, "×", at_most=0.1)
