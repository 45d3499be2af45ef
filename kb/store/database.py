"""A connection to Neo4j, with the driver's errors put into users' words."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import local
from typing import Any, TypeVar
from uuid import uuid4

import neo4j
from neo4j import exceptions

from kb.cypher import statement
from kb.errors import KbError, ServerError
from kb.server.connection import Connection
from kb.store.cutoff import hang_up

Value = TypeVar("Value")
Row = dict[str, Any]
Table = tuple[list[str], list[tuple[Any, ...]]]  # column names, and rows

RETRY_SECONDS = 7  # long enough for a cluster to elect a leader
# The driver logs each retry; the one error that ends the work says enough.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Database:
    """Managed transactions and one chain of bookmarks, so that a cluster's readers see this client's writes."""

    def __init__(self, connection: Connection, on_failure: Callable[[], str] | None = None) -> None:
        """`on_failure` is called when the database has given up though its server answers, and says why it did."""
        self.connection, self._on_failure = connection, on_failure
        self._connected = False
        self._thread = local()
        self.lost = False  # whether the server has stopped answering
        with self.translated_errors():
            self.driver = neo4j.GraphDatabase.driver(
                connection.uri,
                auth=(connection.user, connection.password),
                connection_timeout=10,
                max_transaction_retry_time=RETRY_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )

    def close(self) -> None:
        self.driver.close()

    @contextmanager
    def session(self, **settings: Any) -> Iterator[neo4j.Session]:
        with self.translated_errors():
            if not self._connected or self.lost:
                # A transaction would retry for a while before it said that nothing listens.
                self.driver.verify_connectivity()
                self._connected, self.lost = True, False
            bookmarks = self.driver.execute_query_bookmark_manager
            settings = {
                "database": self.connection.database,
                "bookmark_manager": bookmarks,
                "fetch_size": -1,
            } | settings
            with self.driver.session(**settings) as session:
                try:
                    yield session
                except KeyboardInterrupt:
                    hang_up(session)  # else closing it waits for the query to finish
                    raise

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        return _as_rows(*self.read_columns(query, parameters))

    def read_columns(self, query: str, parameters: dict[str, Any]) -> Table:
        return self.reading(lambda: _fetch(self._thread.transaction, query, parameters))

    def read_with_bookmark(self, query: str) -> tuple[list[Row], str]:
        """Neo4j's bookmark names the last transaction that any client committed, and our later reads wait for it."""
        with self.session() as session:
            rows = _as_rows(*session.execute_read(_fetch, query, {}))
            return rows, " ".join(sorted(session.last_bookmarks().raw_values)) or uuid4().hex

    def start_times(self) -> str:
        """A database that was restored or recovered gives its transactions the same numbers again."""
        # Outside our chain of bookmarks, which would take in the system database's.
        with self.translated_errors(), self.driver.session(database="system") as session:
            return str(session.execute_read(_fetch, statement("meta.start_times"), {}))

    def reading(self, work: Callable[[], Value]) -> Value:
        """Send all the reads of `work` in one transaction, which halves the cost of small queries."""
        if getattr(self._thread, "transaction", None):
            return work()

        def inside(transaction: neo4j.ManagedTransaction) -> Value:
            self._thread.transaction = transaction
            try:
                return work()
            finally:
                self._thread.transaction = None

        with self.session() as session:
            return session.execute_read(inside)

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        return _as_rows(*self.transact(lambda transaction: _fetch(transaction, query, parameters)))

    def transact(self, work: Callable[[neo4j.ManagedTransaction], Value]) -> Value:
        """Run `work` in one writing transaction, again if the server asks for that."""
        with self.session() as session:
            return session.execute_write(neo4j.unit_of_work(timeout=0)(work))

    @contextmanager
    def translated_errors(self) -> Iterator[None]:
        uri = self.connection.uri
        try:
            yield
        except exceptions.AuthError as error:
            raise ServerError(
                f"Neo4j at {uri} refused the password of user {self.connection.user!r}; "
                "check PPIKB_NEO4J_USER and PPIKB_NEO4J_PASSWORD"
            ) from error
        except exceptions.ConfigurationError as error:
            raise ServerError(f"the address {uri} cannot be used: {error}") from error
        except (exceptions.ServiceUnavailable, exceptions.SessionExpired, exceptions.IncompleteCommit) as error:
            self.lost = True
            cause = "the connection was lost" if self._connected else "is the server running?"
            raise ServerError(f"Neo4j at {uri} does not answer: {cause}") from error
        except exceptions.Neo4jError as error:
            if str(error.code).startswith(("Neo.ClientError.Statement", "Neo.ClientError.Schema")):
                raise KbError(str(error.message)) from error
            if "OutOfMemory" in str(error.code):
                raise ServerError(
                    f"Neo4j at {uri} has too little memory for this: ask for fewer rows, or give it a larger heap "
                    "(for the private server, set PPIKB_HEAP and run `ppikb db stop`)"
                ) from error
            if self._on_failure and not isinstance(error, exceptions.ClientError) and self._has_failed():
                self.lost = True
                raise ServerError(self._on_failure()) from error
            raise ServerError(f"Neo4j at {uri} reports: {error.message}") from error

    def _has_failed(self) -> bool:
        try:
            with self.driver.session(database=self.connection.database) as session:
                session.run(statement("meta.state")).consume()
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            return isinstance(error, exceptions.Neo4jError)
        return False


def _fetch(transaction: neo4j.ManagedTransaction, query: str, parameters: dict[str, Any]) -> Table:
    result = transaction.run(query, parameters)
    return list(result.keys()), [tuple(record) for record in result]


def _as_rows(columns: list[str], rows: list[tuple[Any, ...]]) -> list[Row]:
    return [dict(zip(columns, row, strict=True)) for row in rows]
