"""What is spared by checkpoints. A load is one cold replay of the same war, from SQLite."""

import http.client
import json
import statistics
from concurrent.futures import ThreadPoolExecutor
from random import Random

from benchmarks.posting import timed
from benchmarks.replaying import load
from benchmarks.report import best_seconds, figure, seconds
from replays.store import SQLiteStore
from tests.support.generator import random_war
from tests.support.server import Server

LONG, CORRECTED, CORRECTIONS, PLAYERS = 10_000, 2_000, 100, 7


def load_seconds(workload, gm):
    lines = gm.get("/archive").encode().splitlines()
    store = SQLiteStore(path := workload.new_database())
    store.append([("war", seq, line) for seq, line in enumerate(lines)])
    store.close()
    return best_seconds([lambda: load(path)])[0]


def corrected_war(workload, reach):
    """Each correction amends an adjustment among the last `reach` actions, and is published."""
    pick, actions, adjustments = Random(1), [], []
    for n, action in enumerate(workload.actions[:CORRECTED], 1):
        actions.append(action)
        if action["type"] == "adjust":
            adjustments.append((len(actions), action["amount"]))
        if n % (CORRECTED // CORRECTIONS) == 0 and adjustments:
            near = [each for each in adjustments if each[0] > len(actions) - reach]
            seq, amount = pick.choice(near or adjustments[-1:])
            patch = {"amount": amount + pick.randint(1, 3)}
            amend = {"type": "amend", "target": seq, "patch": patch, "reason": "r"}
            actions += [amend | {"on_conflict": "keep"}, {"type": "publish"}]
    return workload.war(0) | {"actions": actions}


def first_look(player, character, whole_feed):
    player.state()
    player.events(limit=1000) if whole_feed else player.get("/events")
    player.get(f"/characters/{character}/accounts/secrecy")


def after_restart(workload):
    for label, reach in (("recent", 40), ("anywhere", CORRECTED * 2)):
        with Server(workload.new_database(), "--backups", "0") as server:
            gm = server.create(corrected_war(workload, reach))
            seats = {f"m{n}": gm.seat(f"m{n}") for n in range(PLAYERS)}
            unit = load_seconds(workload, gm)

            def looks(count, whole_feed, seats=seats):
                server.restart()
                with ThreadPoolExecutor(count) as pool:
                    keys = list(seats)[:count]
                    each = ([seats[key] for key in keys], keys, [whole_feed] * count)
                    return seconds(lambda: list(pool.map(first_look, *each)))

            for feed, whole_feed in (("a page", False), ("the whole feed", True)):
                one, all_ = (min(looks(n, whole_feed) for _ in range(2)) for n in (1, PLAYERS))
                figure(
                    f"{label} targets: a first look, with {feed}", one / unit, "loads", at_most=10
                )
                figure(f"  {PLAYERS} players at once, against one", all_ / one, "×", at_most=2)


def anywhere(workload):
    pick = Random(1)
    with Server(workload.new_database(), "--backups", "0") as server:
        gm = server.create(workload.war(min(LONG, workload.events)))
        unit, state = load_seconds(workload, gm), gm.state()
        connection = http.client.HTTPConnection("127.0.0.1", server.port)

        def loads(method, path, body=None):
            return timed(connection, gm, method, path, body and json.dumps(body).encode()) / unit

        for query, last in (("at", state["seq"]), ("scene", state["scene"]["number"])):
            costs = [loads("GET", f"/state?{query}={pick.randrange(last)}") for _ in range(100)]
            figure(f"?{query}= anywhere, median", statistics.median(costs), "loads", at_most=0.05)
            figure(
                "  its 95th percentile",
                statistics.quantiles(costs, n=20)[-1],
                "loads",
                at_most=0.05,
            )
        voids = [
            {"type": "void", "target": state["seq"] - n, "reason": "r", "on_conflict": "skip"}
            for n in range(5)
        ]
        trials = [loads("POST", "/what-if", {"corrections": [void]}) for void in voids]
        figure("a what-if in the last scene", statistics.median(trials), "loads", at_most=0.1)
        real = [loads("POST", "/actions", void) for void in voids]
        figure("a correction in the last scene", statistics.median(real), "loads", at_most=0.1)


def large_cast(workload):
    """With as many scenes, and so ten times the actions."""
    measured = []
    with Server(workload.new_database(), "--backups", "0") as server:
        for teams in (7, 70):
            gm = server.create(random_war(1, teams * 40, teams=teams))
            server.http.post("/join", data={"token": gm.token})
            report = f"/scenes/{gm.state()['scene']['number'] - 1}/report"
            jobs = [
                lambda gm=gm, r=report: gm.send("GET", r),
                lambda gm=gm: server.http.get(f"/c/{gm.id}"),
            ]
            measured.append(
                [*zip(best_seconds(jobs, 5), (len(job().content) for job in jobs), strict=True)]
            )
    for label, small, large in zip(("report", "Table page"), *measured, strict=True):
        time, output = (round(b / a, 1) for a, b in zip(small, large, strict=True))
        figure(f"the GM's {label}, with ten times the characters", time, "×", at_most=output)
