"""SQLite, for one server."""

import json
import os
import re
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path, PurePath
from sqlite3 import Error as SQLiteError

from eventsourcing.sqlite import (
    SQLiteAggregateRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteDatastore,
)

from domain.refusals import MalformedError
from replays.store.base import TABLE, THREADS, Row, Store, UnavailableError, failures

# A row that someone edited by hand may have become text, or nothing.
_LINE = "CAST(coalesce(state, '') AS BLOB)"
_SERVER_ADDRESS = re.compile(
    r"(^|[\s;])(host|hostaddr|server|port|dbname|database|service|user|password)\s*="
    r"|^(postgres(ql)?|sqlite|file):|^[^/\\:]+:[^/\\]*@|^:memory:$",
    re.IGNORECASE,
)


class _DurablePool(SQLiteConnectionPool):
    def _create_connection(self) -> SQLiteConnection:
        # In WAL mode, some builds of SQLite do not wait for the disk unless told to.
        connection = super()._create_connection()
        connection.cursor().execute("PRAGMA synchronous = FULL")
        return connection

    def put_connection(self, conn: SQLiteConnection) -> None:
        # A commit that failed may have left its transaction open.
        with suppress(SQLiteError):
            conn.rollback()
        super().put_connection(conn)


def path_of(database: str) -> Path:
    """The file that --db names. What is meant for a server must not become a file's name."""
    if "://" in (written := database.removeprefix("sqlite:///")):
        raise UnavailableError.of("unknown_database", scheme=written.partition("://")[0][:20])
    path = Path(os.path.expanduser(written)).absolute()  # noqa: PTH111 (it leaves ~nobody alone)
    if _SERVER_ADDRESS.search(written) and not os.path.exists(path):  # noqa: PTH110
        raise UnavailableError.of("bad_database_url")
    return path


def uri_of(path: PurePath) -> str:
    """SQLite takes no host in a URI, so that of a network share becomes part of the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def companions(path: Path) -> list[Path]:
    """The files beside a database that are part of it while it is open."""
    real = Path(os.path.realpath(path))
    return [Path(f"{real}{ending}") for ending in ("-wal", "-shm", "-journal", ".lock")]


class SQLiteStore(Store):
    shared = False

    def __init__(self, database: str, *, create: bool = True) -> None:
        self.path = path = path_of(database)
        self.name = str(path)
        with failures():
            if not path.exists() and not create:
                raise UnavailableError.of("no_database", path=self.name)
            if not path.exists():
                _check_no_log(path)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(mode=0o600)  # it holds every secret of every campaign
            _check_ours(path)
            self._datastore = SQLiteDatastore(uri_of(path), originator_id_type="text")
            self._datastore.pool = _DurablePool(db_name=uri_of(path), pool_size=THREADS + 2)
            self._recorder = recorder = SQLiteAggregateRecorder(self._datastore, TABLE)
            recorder.create_table()

    def settle(self) -> None:
        """Moves the write-ahead log into the database, whose one file then has everything."""
        with failures():
            if _size(companions(self.path)[0]):
                # With no timeout: whoever is in the way goes first, and this comes again.
                with closing(sqlite3.connect(uri_of(self.path), uri=True, timeout=0)) as connection:
                    connection.execute("PRAGMA synchronous = FULL")
                    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def read(self, stream: str, start: int = 0) -> Iterator[bytes]:
        """Only the lines: a replay would spend a tenth of its time on the library's row objects."""
        query = f"SELECT {_LINE} FROM {TABLE} WHERE originator_id = ? AND originator_version >= ?"
        with failures(), self._datastore.transaction(commit=False) as cursor:
            cursor.execute(f"{query} ORDER BY originator_version", (stream, start))
            return iter([line for (line,) in cursor.fetchall()])

    def lengths(self, streams: Collection[str] | None = None) -> dict[str, int]:
        longest = f"SELECT max(originator_version) + 1 FROM {TABLE} WHERE originator_id = value"
        with failures(), self._datastore.transaction(commit=False) as cursor:
            if streams is None:
                # A damaged seq may be no number at all, and must not hide the rows after it.
                last = "max(CAST(originator_version AS INTEGER))"
                cursor.execute(
                    f"SELECT originator_id, max(count(*), {last} + 1) FROM {TABLE} GROUP BY 1"
                )
            else:
                cursor.execute(
                    f"SELECT value, ({longest}) FROM json_each(?)", [json.dumps(list(streams))]
                )
            return {stream: length for stream, length in cursor.fetchall() if length}

    def close(self) -> None:
        self._datastore.close()


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _check_no_log(path: Path) -> None:
    """A new database would wipe the log that a moved one has left, with its last writes."""
    if _size(log := companions(path)[0]):
        raise UnavailableError.of("orphaned_log", path=str(path), log=str(log))


def _check_ours(path: Path) -> None:
    """Before anything is written to it."""
    with closing(sqlite3.connect(uri_of(path), uri=True)) as connection:
        try:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname != "SQLITE_NOTADB":
                raise
            tables = {""}
    if tables and TABLE not in tables:
        raise UnavailableError.of("foreign_database", path=str(path))


def read_only(path: Path) -> list[Row]:
    """Every row of a database file, or else an error. The file is left as it is."""
    if not path.is_file():
        raise UnavailableError.of("no_database", path=str(path))
    # Without a log there is nothing to coordinate with, and read-only media have no room for that.
    mode = "mode=ro" if companions(path)[0].exists() else "immutable=1"
    columns = f"CAST(originator_id AS TEXT), originator_version, {_LINE}"
    try:
        uri = f"{uri_of(path.absolute())}?{mode}"
        with closing(sqlite3.connect(uri, uri=True)) as connection:
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
            rows: list[Row] = connection.execute(f"SELECT {columns} FROM {TABLE}").fetchall()
    except SQLiteError as error:
        verdict, rows = str(error), []
    if verdict == "ok" and not all(isinstance(s, str) and type(n) is int for s, n, _ in rows):
        verdict = "a row has no stream or no seq"
    if verdict != "ok":
        raise MalformedError.of(
            "unreadable_backup", path=str(path), cause=" ".join(verdict.split())[:200]
        )
    return rows
