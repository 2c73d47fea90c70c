"""Cold replay from SQLite, with every hash checked."""

import gc
import tracemalloc
from contextlib import closing

from benchmarks import yardsticks
from benchmarks.report import best_seconds, figure
from replays.journal.journal import Journal
from replays.store import SQLiteStore


def load(path):
    with closing(SQLiteStore(path)) as store:
        return Journal.load(store.read("war"))


def cold_replay(workload):
    events, path = workload.events, workload.stored(workload.events)
    stock = yardsticks.stock(workload.new_database(), workload.actions[:events])
    times = best_seconds([lambda: yardsticks.floor(path), stock, lambda: load(path)])
    for label, time in zip(("floor", "stock", "ledger"), times, strict=True):
        figure(label, events / time, "/s")
    figure("ledger against stock", times[1] / times[2], "×", at_least=1.2)
    figure("ledger against the floor", times[0] / times[2], "×")


def growth(workload):
    long, short = workload.events, workload.events // 10
    paths = [workload.stored(long), workload.stored(short)]
    times = best_seconds([lambda: load(paths[0]), lambda: load(paths[1])])
    sizes = [retained(path) for path in paths]
    figure(f"time at {long:,} against {short:,}", times[0] / times[1], "×", at_most=12)
    figure(f"memory at {long:,} against {short:,}", sizes[0] / sizes[1], "×", at_most=12)
    figure("memory an event", sizes[0] / long, "bytes", at_most=2100)


def retained(path):
    tracemalloc.start()
    journal = load(path)
    gc.collect()
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del journal
    return size
