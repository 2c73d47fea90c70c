"""Starts `grail` as a fork of a process that has imported it, which spares seconds each time.

A fork is a real process, with its own arguments, environment, folder, output and process group.
"""

import gc
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

_WIDTH = 12  # of a number that is sent


class Parent:
    """The process that is forked. It starts at its first use, and ends with its socket."""

    def __init__(self, environment):
        self._environment, self._process = environment, None
        self._socket, self._theirs = socket.socketpair()
        self._starting = threading.Lock()

    def _start(self):
        command = [sys.executable, "-m", __name__]
        with self._theirs:
            return subprocess.Popen(
                command,
                stdin=self._theirs,
                stdout=subprocess.DEVNULL,
                cwd=Path(__file__).parents[2],
                env=self._environment,
                start_new_session=True,  # it outlasts a Ctrl-C, so that its forks can be stopped
            )

    def fork(self, arguments, environment, stdout, stderr):
        with self._starting:
            self._process = self._process or self._start()
        line, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._socket, [b"."], [f.fileno() for f in (theirs, stdout, stderr)])
        nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN  # which a child would inherit
        line.sendall(json.dumps([arguments, environment, str(Path.cwd()), nohup]).encode() + b"\n")
        return Fork(arguments, line)

    def close(self):
        self._socket.close()
        self._theirs.close()
        if self._process:
            self._process.wait(30)


class Fork:
    """As much of a `Popen` as the tests use. Its line tells the pid, and later the exit status."""

    def __init__(self, arguments, line):
        self.args, self._line, self.returncode = arguments, line, None
        self.pid = self._number()

    def _number(self):
        told = self._line.recv(_WIDTH, socket.MSG_WAITALL)
        assert told, "The process to be forked has ended; see what it wrote to stderr."
        return int(told)

    def poll(self, timeout=0):
        if self.returncode is None and select.select([self._line], [], [], timeout)[0]:
            with self._line:
                self.returncode = self._number()
        return self.returncode

    def wait(self, timeout=None):
        if self.poll(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _warm_up():
    gc.disable()
    import litestar

    import api.cli  # noqa: F401
    from api.http import openapi
    from api.http.routes import TOPICS
    from projections.games import resolve_rules

    litestar.Litestar(logging_config=None)  # the first one imports its plugins
    resolve_rules("grail-complete")  # reads the rules and the words
    # It follows from the code alone, and is a third of a server's start.
    document = openapi.document(TOPICS)
    openapi.document = lambda _: document
    gc.freeze()
    gc.enable()


def _await_order():
    """Returns only in a fork, with the descriptors that it was sent."""
    orders = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with orders:
        while descriptors := socket.recv_fds(orders, 1, 3)[1]:
            if not os.fork():
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return descriptors
            for descriptor in descriptors:
                os.close(descriptor)
    os._exit(0)


def _become(line, stdout, stderr):
    """Forks once more, since only its parent can learn how a process ended."""
    with socket.socket(fileno=line) as tests, tests.makefile() as reading:
        arguments, environment, folder, nohup = json.loads(reading.readline())
        if pid := os.fork():
            try:
                tests.sendall(b"%*d" % (_WIDTH, pid))
                tests.sendall(b"%*d" % (_WIDTH, os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])))
            finally:
                os._exit(0)
    os.setsid()
    signal.signal(signal.SIGHUP, signal.SIG_IGN if nohup else signal.SIG_DFL)
    for standard, given in enumerate((os.open(os.devnull, os.O_RDONLY), stdout, stderr)):
        os.dup2(given, standard)
        os.close(given)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments


if __name__ == "__main__":
    _warm_up()
    _become(*_await_order())
    runpy.run_module("api", run_name="__main__", alter_sys=True)
