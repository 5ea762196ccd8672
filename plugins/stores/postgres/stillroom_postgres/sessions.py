"""A pool of connections, and each thread's transaction on one of them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import ceil
from threading import local
from typing import Any

import psycopg
from attrs import Factory, define
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool

from stillroom.errors import ConfigError, StoreError
from stillroom.records import label
from stillroom.remote.layout import hashed
from stillroom.remote.service import RETRIES, Guard

Connection = psycopg.Connection[tuple[Any, ...]]


@define
class _Transaction:
    connection: Connection
    writes: bool
    locks: set[str] = Factory(set)


class Sessions:
    def __init__(self, url: str, timeout: float, most: int) -> None:
        parts = None
        # libpq's own message would quote the password.
        with suppress(psycopg.Error):
            parts = conninfo_to_dict(url)
        if parts is None or "@" in str(parts.get("host")) or not str(parts.get("port", 1)).replace(",", "").isdigit():
            raise ConfigError(
                "[store] url must look like postgresql://user:password@host:5432/name, "
                "with any @, /, : or % in the password percent-encoded."
            )
        name = f"the postgres store at {parts.get('host', 'localhost')}"
        secrets = [str(parts.get("password") or "")]
        self._guard = Guard(name, secrets)
        self._patient = Guard(name, secrets, RETRIES, _patience)
        self._thread = local()
        milliseconds = ceil(1000 * timeout)
        self._settings = (
            f"SET statement_timeout = {milliseconds}; SET jit = off; "
            "SET hnsw.iterative_scan = relaxed_order; SET hnsw.ef_search = 100"
        )
        arguments: dict[str, Any] = {
            "autocommit": True,
            "client_encoding": "utf8",
            # A plan made for one list of values is a poor one for the next.
            "prepare_threshold": None,
            "connect_timeout": ceil(timeout),
            "tcp_user_timeout": milliseconds,
            "keepalives_idle": ceil(timeout),
        }
        self._connect: Callable[[], Connection] = lambda: psycopg.connect(url, **arguments)
        # The pool would hide why it cannot connect, and keep trying.
        self._guard(lambda: self._connect().close())
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            url,
            kwargs=arguments,
            min_size=1,
            max_size=most,
            timeout=timeout,
            configure=self._configure,
            num_workers=1,
            open=True,
        )

    def _configure(self, connection: Connection) -> None:
        connection.execute(self._settings)

    def close(self) -> None:
        self._pool.close()

    @property
    def _current(self) -> _Transaction | None:
        return getattr(self._thread, "transaction", None)

    @property
    def is_busy(self) -> bool:
        """Whether this thread is in a transaction."""
        return self._current is not None

    def run(self, statement: str, values: dict[str, Any], lock: str | None = None) -> list[tuple[Any, ...]]:
        """In a transaction that writes, first wait for others that named the same lock."""
        current = self._current
        if current is None:
            return self._patient(lambda: self._alone(statement, values))
        if current.writes and lock is not None and lock not in current.locks:
            self.run("SELECT pg_advisory_xact_lock(%(key)s)", {"key": label(hashed(lock))})
            current.locks.add(lock)
        return self._guard(lambda: _execute(current.connection, statement, values))

    def run_slowly(self, statement: str) -> None:
        """Run upkeep that may take any time, but that gives way if it must wait for a lock."""

        def work() -> None:
            with self._connect() as connection:
                connection.execute("SET lock_timeout = 1000")
                connection.execute(statement)

        self._guard(work)

    def _alone(self, statement: str, values: dict[str, Any]) -> list[tuple[Any, ...]]:
        connection, rows = self._first(statement, values)
        self._pool.putconn(connection)
        return rows

    def _first(self, statement: str, values: dict[str, Any]) -> tuple[Connection, list[tuple[Any, ...]]]:
        connection = self._pool.getconn()
        try:
            return connection, _execute(connection, statement, values)
        except BaseException:
            self._pool.putconn(connection)
            if connection.broken:
                # After a restart of the server, the idle ones are broken too.
                self._pool.drain()
            raise

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[None]:
        outer = self._current
        if outer and (outer.writes or not writes):
            yield
            return
        if outer:
            # A snapshot can neither write nor see a write, so it ends here and a new one follows.
            self.run(f"COMMIT; {_begin(writes)}", {})
            connection = outer.connection
        else:
            connection, _ = self._patient(lambda: self._first(_begin(writes), {}))
        self._thread.transaction = _Transaction(connection, writes)
        try:
            yield
            if writes and connection.info.transaction_status == psycopg.pq.TransactionStatus.INERROR:
                raise StoreError("A statement failed, so the postgres store undid this write. Repeat it.")
            self.run("COMMIT", {})
        except BaseException:
            with suppress(StoreError):
                self.run("ROLLBACK", {})
            raise
        finally:
            self._thread.transaction = outer
            if outer:
                self.run(_begin(outer.writes), {})
            else:
                self._pool.putconn(connection)


def _begin(writes: bool) -> str:
    return "BEGIN ISOLATION LEVEL " + ("READ COMMITTED" if writes else "REPEATABLE READ READ ONLY")


def _execute(connection: Connection, statement: str, values: dict[str, Any]) -> list[tuple[Any, ...]]:
    cursor = connection.execute(statement, values or None)
    return cursor.fetchall() if cursor.description else []


def _patience(error: Exception) -> float | None:
    """Retry on a lost connection, which has no SQLSTATE, or one that the server has ended."""
    lost = type(error) is psycopg.OperationalError or isinstance(error, psycopg.errors.AdminShutdown)
    return 0 if lost else None
