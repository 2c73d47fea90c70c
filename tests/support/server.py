"""A real `grail serve` in a process of its own, and a small client for it."""

import json
import os
import re
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[2]
ADMIN = "the-operator-token-of-the-tests"
SETTINGS = {"PYTHONPATH": str(ROOT), "GRAIL_LANG": "en"}
PARENTS = []
"""Warm processes to fork, while pytest runs. Without them every start is cold, as a user's is."""

_TURNS = count()
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # httpx would load every authority, each time


def http_client(url, timeout=60, **options):
    return httpx.Client(base_url=url, timeout=timeout, trust_env=False, verify=_NO_TLS, **options)


def _launch(arguments, settings, stdout, stderr, *, cold, launcher=()):
    environment = os.environ | SETTINGS | settings
    if PARENTS and not cold:
        return PARENTS[next(_TURNS) % len(PARENTS)].fork(arguments, environment, stdout, stderr)
    command = [*launcher, sys.executable, "-m", "api", *arguments]
    return subprocess.Popen(
        command, stdout=stdout, stderr=stderr, env=environment, start_new_session=True
    )


def grail(*arguments, **environment):
    """Runs the command to its end. With variables of its own, it starts cold."""
    arguments = list(map(str, arguments))
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as stdout,
        tempfile.TemporaryFile("w+", encoding="utf-8") as stderr,
    ):
        process = _launch(arguments, environment, stdout, stderr, cold=bool(environment))
        try:
            status = process.wait(120)
        finally:
            process.kill()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(arguments, status, stdout.read(), stderr.read())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Server:
    """With a launcher or variables of its own, it starts cold."""

    def __init__(self, database, *options, admin=ADMIN, launcher=(), **environment):
        self.database, self.options, self.admin = str(database), options, admin
        self.launcher, self.environment, self.port = launcher, environment, 0

    def start(self):
        """After the first start it keeps its port, so that clients can retry through a restart."""
        self._log = tempfile.NamedTemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        command = ["serve", "--db", self.database, "--port", str(self.port), *self.options]
        self.process = _launch(
            command,
            {"GRAIL_ADMIN_TOKEN": self.admin} | self.environment,
            self._log,
            self._log,
            cold=bool(self.environment or self.launcher),
            launcher=self.launcher,
        )
        deadline = time.monotonic() + 60
        while not (found := re.search(r"is at (http://127.0.0.1:(\d+))", self.output)):
            assert self.process.poll() is None and time.monotonic() < deadline, self.output
            time.sleep(0.02)
        self.url, self.port = found[1], int(found[2])
        self.http = http_client(self.url, timeout=120)
        self.http.get("/health").raise_for_status()
        return self

    @property
    def output(self):
        return Path(self._log.name).read_text(encoding="utf-8")

    def stop(self):
        self.process.terminate()
        self.process.wait(30)
        self.http.close()

    def restart(self):
        self.stop()
        return self.start()

    __enter__ = start

    def __exit__(self, *_):
        self.stop()

    @property
    def operator(self):
        return Client(self, self.admin, "/v1")

    def create(self, campaign):
        """The GM's client for a new campaign."""
        founded = self.operator.post("/campaigns", campaign, expect=201)
        return Client(self, founded["gm_token"], f"/v1/campaigns/{founded['id']}")


class Client:
    """Sends one token's requests. Each states the status that it expects, and returns the JSON."""

    def __init__(self, server, token, base):
        self.server, self.token, self.base = server, token, base
        self.id = base.rpartition("/")[2]

    def using(self, token):
        return Client(self.server, token, self.base)

    def send(self, method, path, body=None, headers=None, content=None, **params):
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        params = {key.rstrip("_"): value for key, value in params.items()}
        return self.server.http.request(
            method,
            self.base + path,
            json=body,
            content=content,
            headers=headers,
            params=params or None,
        )

    def ask(self, method, path, body, expect, **options):
        response = self.send(method, path, body, **options)
        assert response.status_code == expect, response.text
        is_json = "json" in response.headers.get("content-type", "") and response.content
        return (
            response.json()
            if is_json and "ndjson" not in response.headers["content-type"]
            else response.text
        )

    def get(self, path, expect=200, **options):
        return self.ask("GET", path, None, expect, **options)

    def post(self, path, body=None, expect=201, **options):
        return self.ask("POST", path, body, expect, **options)

    def put(self, path, body, expect=200, **options):
        return self.ask("PUT", path, body, expect, **options)

    def patch(self, path, body, expect=200, **options):
        return self.ask("PATCH", path, body, expect, **options)

    def delete(self, path, expect=204, **options):
        return self.ask("DELETE", path, None, expect, **options)

    def act(self, type_, expect=201, **fields):
        return self.post("/actions", {"type": type_, **fields}, expect)

    def state(self, **params):
        return self.get("/state", **params)

    def events(self, **params):
        """The whole feed, page by page."""
        events = []
        while True:
            page = self.get("/events", **params)
            events += page["events"]
            params["after"] = page["next"]
            if not page["has_more"]:
                return events

    def seat(self, *characters, name=None):
        """The client of a new player."""
        player = self.post("/players", {"name": name or characters[0], "characters": characters})
        client = self.using(player["token"])
        client.player = player["id"]
        return client

    @contextmanager
    def stream(self, path="/stream", headers=None, **params):
        """The frames of an event stream as they come, heartbeats as None."""
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        with self.server.http.stream(
            "GET", self.base + path, headers=headers, params=params or None, timeout=20
        ) as response:
            assert response.status_code == 200, response.read()
            yield _frames(response.iter_lines())


def _frames(lines):
    frame = {}
    for line in lines:
        if line.startswith(":"):
            yield None
        elif line:
            field, _, value = line.partition(": ")
            frame[field] = value
        elif frame:
            yield json.loads(frame["data"]) | {"cursor": frame.get("id")}
            frame = {}
