"""PostgreSQL, for any number of servers."""

from collections.abc import Collection
from typing import Any, Self

import psycopg
from eventsourcing.persistence import InterfaceError, OperationalError
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from eventsourcing.utils import retry
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import dict_row

from replays.store.base import TABLE, THREADS, Store, UnavailableError, failures

_SET_UP_LOCK, _LEADER_LOCK = 0x677261696C01, 0x677261696C02
# A peer that vanishes without a word must not hold a thread, or the lead, for hours.
_TIMEOUTS = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 20_000,
}
# Set after connecting, since a pooler refuses them as start-up options.
_SETTINGS = (
    "SET synchronous_commit = on; SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 5"
)


class _Connection(psycopg.Connection[Any]):
    @classmethod
    def connect(cls, *arguments: Any, **options: Any) -> Self:
        options["autocommit"] = True
        connection = super().connect(*arguments, **options)
        try:
            connection.execute(_SETTINGS)
        except BaseException:
            connection.close()
            raise
        return connection


class PostgresStore(Store):
    """On the aggregate recorder, which locks no table: campaigns need no order among them."""

    shared = True

    def __init__(self, url: str) -> None:
        try:
            given = conninfo_to_dict(url)
        except psycopg.Error:
            raise UnavailableError.of("bad_database_url") from None  # its text has the password
        # From a SQL_ASCII database, texts would otherwise come as bytes.
        self._address: dict[str, Any] = _TIMEOUTS | given | {"client_encoding": "UTF8"}
        self.name = f"postgresql://{given.get('host', '')}/{given.get('dbname', '')}"
        self._leader: psycopg.Connection[Any] | None = None
        self._leading = False
        # The library tries ten times, so each wait for a connection is a tenth of ours.
        self._datastore = PostgresDatastore(
            "",
            "",
            "",
            "",
            "",
            connect_timeout=0.5,
            pool_size=2,
            max_overflow=THREADS - 2,
            originator_id_type="text",
        )
        pool = self._datastore.pool
        pool.connection_class = _Connection
        pool.kwargs = self._address | {"row_factory": dict_row}
        pool.reconnect_timeout = 1  # the next request tries anew, instead of an ever longer backoff
        with failures(psycopg.Error), self._connect() as connection:
            connection.execute("SELECT pg_advisory_lock(%s)", [_SET_UP_LOCK])
            pool.open(wait=True)
            self._recorder = recorder = PostgresAggregateRecorder(
                self._datastore, events_table_name=TABLE
            )
            recorder.create_table()

    def _connect(self) -> psycopg.Connection[Any]:
        return _Connection.connect(**self._address)

    def lengths(self, streams: Collection[str] | None = None) -> dict[str, int]:
        with failures():
            return dict(self._lengths(streams))

    @retry((InterfaceError, OperationalError), max_attempts=4)
    def _lengths(self, streams: Collection[str] | None) -> Any:
        length = f"max(originator_version) + 1 AS length FROM public.{TABLE}"
        try:
            with self._datastore.cursor() as cursor:
                if streams is None:
                    cursor.execute(f"SELECT originator_id AS stream, {length} GROUP BY 1")
                else:
                    each = f"(SELECT {length} WHERE originator_id = stream)"
                    cursor.execute(
                        f"SELECT stream, {each} FROM unnest(%s::text[]) stream", [list(streams)]
                    )
                return {row["stream"]: row["length"] for row in cursor if row["length"]}
        except OperationalError:
            self._datastore.pool.check()  # after a restart, every kept connection is dead
            raise

    def leads(self) -> bool:
        """The lead is a lock, held for as long as one connection lives."""
        try:
            self._leader = self._leader or self._connect()
            question = (
                "SELECT true" if self._leading else f"SELECT pg_try_advisory_lock({_LEADER_LOCK})"
            )
            self._leading = self._leader.execute(question).fetchall() == [(True,)]
        except psycopg.Error:
            self._resign()
        return self._leading

    def _resign(self) -> None:
        if self._leader:
            self._leader.close()
        self._leader, self._leading = None, False

    def close(self) -> None:
        self._resign()
        self._datastore.close()
