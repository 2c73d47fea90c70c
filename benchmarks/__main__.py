"""`python -m benchmarks [NAME…] [--events N]`: runs the benchmarks, and prints their figures."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import hosting, house, posting, replaying, resuming, what_ifs
from benchmarks.workload import Workload

BENCHMARKS = {
    "replay": replaying.cold_replay,
    "replay-growth": replaying.growth,
    "house": house.cost,
    "post": posting.under_load,
    "post-growth": posting.growth,
    "crowd": hosting.crowd,
    "what-if": what_ifs.cost,
    "what-if-neighbor": what_ifs.neighbor,
    "restart": resuming.after_restart,
    "anywhere": resuming.anywhere,
    "large-cast": resuming.large_cast,
}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--events", type=int, default=100_000, help="the long war's length")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}")
    with tempfile.TemporaryDirectory() as folder:
        workload = Workload(Path(folder), options.events)
        print(workload.describe())
        for name in options.names or BENCHMARKS:
            print(f"\n{name}", flush=True)
            BENCHMARKS[name](workload)


main()
