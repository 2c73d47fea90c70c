"""Many campaigns and open streams, on PostgreSQL with two workers."""

import asyncio
import json
import statistics
import subprocess
import time
from contextlib import AsyncExitStack

import httpx

from benchmarks.posting import CONNECTIONS
from benchmarks.report import figure
from tests.support.postgres import Cluster, programs
from tests.support.server import Server

CAMPAIGNS, STREAMS, START, POSTS = 1_000, 200, 30, 5


def crowd(workload):
    if not programs():
        print("  Skipped: this needs PostgreSQL's programs.")
        return
    with Cluster() as cluster, Server(cluster.new_database(), "--workers", "2") as server:
        gms = [server.create(workload.war(START)) for _ in range(CAMPAIGNS)]
        waits, took, delivered = asyncio.run(play(gms, workload.actions[START : START + POSTS]))
        memory = resident_megabytes(server.process.pid)
    figure(f"POSTs to {CAMPAIGNS:,} campaigns, none refused", len(waits) / took, "/s")
    figure("p99", statistics.quantiles(waits, n=100)[-1] * 1000, "ms")
    figure(f"events delivered on {STREAMS} streams", delivered, at_least=STREAMS * POSTS)
    figure("memory of all the server's processes", memory, "MB")


async def play(gms, actions):
    """Each POST's time, the time of them all, and how many events the streams delivered."""
    limits = httpx.Limits(max_connections=None)
    async with AsyncExitStack() as held:

        async def connect():
            client = httpx.AsyncClient(
                base_url=gms[0].server.url, timeout=60, limits=limits, trust_env=False, verify=False
            )
            return await held.enter_async_context(client)

        listening, listeners = await connect(), []
        for gm in gms[:STREAMS]:
            stream = listening.stream("GET", f"{gm.base}/stream?after={START}", headers=bearer(gm))
            listeners.append(asyncio.create_task(listen(await held.enter_async_context(stream))))
        posters = [post(await connect(), gms[n::CONNECTIONS], actions) for n in range(CONNECTIONS)]
        start = time.perf_counter()
        waits = [wait for each in await asyncio.gather(*posters) for wait in each]
        took = time.perf_counter() - start
        return waits, took, sum(await asyncio.wait_for(asyncio.gather(*listeners), 30))


async def post(http, gms, actions):
    waits = []
    for action in actions:
        for gm in gms:
            start = time.perf_counter()
            response = await http.post(f"{gm.base}/actions", json=action, headers=bearer(gm))
            waits.append(time.perf_counter() - start)
            assert response.status_code == 201, response.text
    return waits


async def listen(response):
    seqs = []
    async for line in response.aiter_lines():
        if line.startswith("data: "):
            seqs.append(json.loads(line.removeprefix("data: "))["seq"])
            if len(seqs) == POSTS:
                break
    assert seqs == list(range(START + 1, START + POSTS + 1)), seqs
    return len(seqs)


def bearer(gm):
    return {"Authorization": f"Bearer {gm.token}"}


def resident_megabytes(session):
    sizes = subprocess.check_output(["ps", "-o", "rss=", "-s", str(session)], text=True)
    return sum(map(int, sizes.split())) / 1024
