"""Logs as JSON lines, and Prometheus metrics. Both name a route, never an address or a body."""

import json
import logging
import os
import time
from datetime import UTC, datetime
from functools import cache
from typing import Any

from prometheus_client import REGISTRY, CollectorRegistry, Histogram, generate_latest, multiprocess

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"

_requests = Histogram(
    "grail_request_seconds", "Requests, by route and status.", ["method", "route", "status"]
)
_access = logging.getLogger("grail.access")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)


def log_config(*, access: bool) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": f"{__name__}.JsonLines"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {_access.name: {"level": "INFO" if access else "WARNING"}},
    }


@cache
def _series(method: str, route: str, status: int) -> Histogram:
    return _requests.labels(method, route, status)


def observe(method: str, route: str, status: int, started: float, campaign: str | None) -> None:
    seconds = time.perf_counter() - started
    _series(method, route, status).observe(seconds)
    if _access.isEnabledFor(logging.INFO):
        fields = {
            "method": method,
            "route": route,
            "status": status,
            "ms": round(seconds * 1000, 1),
        }
        # Only what looks like a campaign's id: a client may have put a token in its place.
        known = campaign if campaign and len(campaign) == 16 else None
        _access.info("request", extra={"fields": fields | {"campaign": known}})


def metrics() -> bytes:
    """Of all the workers on this host."""
    if SHARED_FOLDER not in os.environ:
        return generate_latest(REGISTRY)
    multiprocess.MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
    return generate_latest(registry)
