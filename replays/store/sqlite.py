"""SQLite, for one server."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from sqlite3 import Error as SQLiteError

from eventsourcing.sqlite import (
    SQLiteAggregateRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteDatastore,
)

from replays.store.base import TABLE, THREADS, Store, UnavailableError, failures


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


class SQLiteStore(Store):
    shared = False

    def __init__(self, database: str, *, create: bool = True) -> None:
        if "://" in (written := database.removeprefix("sqlite:///")):
            raise UnavailableError.of("unknown_database", scheme=written.partition("://")[0])
        path = Path(written).expanduser().absolute()
        self.name = str(path)
        if not create and not path.exists():
            raise UnavailableError.of("no_database", path=self.name)
        with failures():
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(mode=0o600)  # it holds every secret of every campaign
            self._datastore = SQLiteDatastore(path.as_uri(), originator_id_type="text")
            self._datastore.pool = _DurablePool(db_name=path.as_uri(), pool_size=THREADS + 2)
            self._recorder = recorder = SQLiteAggregateRecorder(self._datastore, TABLE)
            recorder.create_table()

    def lengths(self, streams: Collection[str] | None = None) -> dict[str, int]:
        longest = f"SELECT max(originator_version) + 1 FROM {TABLE} WHERE originator_id = value"
        with failures(), self._datastore.transaction(commit=False) as cursor:
            if streams is None:
                cursor.execute(
                    f"SELECT originator_id, max(originator_version) + 1 FROM {TABLE} GROUP BY 1"
                )
            else:
                cursor.execute(
                    f"SELECT value, ({longest}) FROM json_each(?)", [json.dumps(list(streams))]
                )
            return {stream: length for stream, length in cursor.fetchall() if length}

    def close(self) -> None:
        self._datastore.close()
