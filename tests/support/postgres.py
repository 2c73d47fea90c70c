"""A throwaway PostgreSQL cluster on this machine."""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support.server import free_port


def programs():
    """The folder of the server's programs, if they are installed."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    return found[-1] and Path(found[-1]).parent


def pooler():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


class Cluster:
    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self.data, self._numbers = Path(self._folder.name) / "data", itertools.count()
        # The server refuses to run as root.
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder.name, self._user)
        self.port = free_port()
        self._run("initdb", "--no-sync", "--auth=trust", "--username=grail", "--encoding=UTF8")
        self.start()
        return self

    def _run(self, program, *arguments, check=True):
        command = [programs() / program, "-D", self.data, *arguments]
        subprocess.run(
            command, user=self._user, cwd=self._folder.name, check=check, stdout=subprocess.DEVNULL
        )

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder.name}"
        self._run("pg_ctl", "start", "--wait", "-o", options, "-l", self.data.parent / "log")

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate", check=False)

    def url(self, name="postgres"):
        return f"postgresql://grail@127.0.0.1:{self.port}/{name}"

    def new_database(self, options=""):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {(name := f'war{next(self._numbers)}')} {options}")
        return self.url(name)

    @contextmanager
    def pooled(self, url):
        """The same database through PgBouncer, in session mode and otherwise as it comes."""
        port, folder = free_port(), Path(self._folder.name)
        (folder / "users").write_text('"grail" ""')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"pool_mode = session\nauth_type = trust\nauth_file = {folder / 'users'}\n"
        )
        command = [pooler(), folder / "pgbouncer.ini"]
        with subprocess.Popen(command, user=self._user, stderr=subprocess.PIPE) as process:
            try:
                assert any(b"process up" in line for line in process.stderr)
                yield url.replace(f":{self.port}/", f":{port}/")
            finally:
                process.terminate()
                process.communicate()

    def __exit__(self, *_):
        self.crash()
        self._folder.cleanup()
