"""Timing, and printing a figure beside its target."""

import gc
import time


def seconds(job):
    gc.collect()
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def best_seconds(jobs, rounds=3):
    """The best time of each job. They take turns, so that a slow spell hits them all."""
    times = [[seconds(job) for job in jobs] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def figure(label, value, unit="", at_least=None, at_most=None):
    shown = f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
    verdict = ""
    if at_least is not None:
        verdict = f"{'met' if value >= at_least else 'MISSED'}: at least {at_least}"
    if at_most is not None:
        verdict = f"{'met' if value <= at_most else 'MISSED'}: at most {at_most}"
    print(f"  {label:<58}{shown:>10} {unit:<7}{verdict}".rstrip(), flush=True)
