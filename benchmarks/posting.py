"""POSTs to a real server on SQLite, each on disk before it is answered."""

import http.client
import json
import re
import shutil
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.report import figure
from tests.support.server import Server, free_port

CONNECTIONS = 16
SECONDS = 8
START = 200
MILLISECONDS = {"us": 0.001, "ms": 1, "s": 1000}


def under_load(workload):
    if not shutil.which("wrk"):
        print("  Skipped: this needs wrk.")
        return
    actions = workload.folder / "actions"
    actions.write_text("".join(json.dumps(a) + "\n" for a in workload.actions[START:15_000]))
    rounds = []
    with Server(workload.new_database()) as server, no_op_server() as no_op:
        for _ in range(3):
            gms = [server.create(workload.war(START)) for _ in range(CONNECTIONS)]
            campaigns = workload.folder / "campaigns"
            campaigns.write_text("".join(f"{gm.base}/actions {gm.token}\n" for gm in gms))
            rounds.append([*wrk(no_op, campaigns, actions), *wrk(server.url, campaigns, actions)])
    base_rate, base_p99, rate, p99 = map(statistics.median, zip(*rounds, strict=True))
    figure("no-op", base_rate, "/s")
    figure("no-op, p99", base_p99, "ms")
    figure("ledger", rate, "/s")
    figure("ledger, p99", p99, "ms")
    figure("rate against no-op", rate / base_rate, "×", at_least=0.25)
    figure("p99 against no-op", p99 / base_p99, "×", at_most=5)


def wrk(url, *files):
    """The rate and the p99 in milliseconds. Any refusal spoils the run."""
    script = Path(__file__).with_name("post.lua")
    options = [f"-t{CONNECTIONS}", f"-c{CONNECTIONS}", f"-d{SECONDS}s", "--latency", "-s", script]
    report = subprocess.check_output(["wrk", *options, url, "--", *files], text=True)
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    p99, unit = re.search(r"99%\s+([\d.]+)(\w+)", report).groups()
    return float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1]), float(p99) * MILLISECONDS[unit]


@contextmanager
def no_op_server():
    port = free_port()
    with subprocess.Popen([sys.executable, "-m", "benchmarks.yardsticks", str(port)]) as process:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def growth(workload):
    """One client takes turns between a short campaign and a long one."""
    with Server(workload.new_database()) as server:
        for short, long in ((200, min(20_000, workload.events)), (1_000, workload.events)):
            gms = {size: server.create(workload.war(size)) for size in (short, long)}
            times = dict.fromkeys(gms, 0.0)
            connection = http.client.HTTPConnection("127.0.0.1", server.port)
            for n in range(min(short, 500)):
                for size, gm in gms.items():
                    body = json.dumps(workload.actions[size + n]).encode()
                    times[size] += timed(connection, gm, "POST", "/actions", body)
            figure(
                f"POST at {long:,} against {short:,}", times[short] / times[long], "×", at_least=0.8
            )
        compare_states(connection, gms)


def compare_states(connection, gms):
    """A first read is left out: it may build what later ones reuse."""
    short, long = gms
    character = next(iter(gms[short].state()["characters"]))
    players = {size: gm.seat(character) for size, gm in gms.items()}
    for who, clients in (("the GM's", gms), ("a player's", players)):
        rounds = [
            [timed(connection, client, "GET", "/state") for client in clients.values()]
            for _ in range(301)
        ]
        times = [sum(column) for column in zip(*rounds[1:], strict=True)]
        label = f"{who} state at {long:,} against {short:,}"
        figure(label, times[0] / times[1], "×", at_least=0.8)


def timed(connection, client, method, path, body=None):
    start = time.perf_counter()
    connection.request(
        method, client.base + path, body, {"Authorization": f"Bearer {client.token}"}
    )
    response = connection.getresponse()
    answer = response.read()
    assert response.status < 300, answer
    return time.perf_counter() - start
