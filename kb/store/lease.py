"""Claiming a database, and being its one writer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from threading import Timer
from uuid import uuid4

import neo4j

from kb.core import Progress
from kb.cypher import quoted, statement, statements
from kb.errors import KbError, ServerError
from kb.graph import schema
from kb.store.cutoff import hang_up
from kb.store.database import Database, Value


@dataclass(frozen=True)
class State:
    revision: str  # changes with every change that ppikb makes
    pending: str | None  # the journal of a change in batches that has not been committed
    version: int
    bookmark: str = field(compare=False)  # changes with every write, by any client

    @property
    def is_ready(self) -> bool:
        return not self.pending and self.version == schema.VERSION


def read_state(database: Database) -> State:
    """The Meta node's state. An unclaimed database is claimed, unless someone else uses our labels there."""
    rows, bookmark = database.read_with_bookmark(statement("meta.state"))
    if not rows:
        _claim(database)
        rows, bookmark = database.read_with_bookmark(statement("meta.state"))
    if (version := rows[0]["version"]) not in range(1, schema.VERSION + 1):
        raise ServerError(
            f"this knowledge base has schema version {version}, and this ppikb reads version {schema.VERSION}: "
            "upgrade ppikb. Nothing was changed."
        )
    return State(rows[0]["revision"], rows[0]["pending"], version, bookmark)


def _claim(database: Database) -> None:
    taken = database.read(statement("meta.any_node", labels="|".join(map(quoted, schema.LABELS))))
    if database.read(statement("meta.state")):  # another client was quicker
        return
    if taken:
        raise ServerError(
            f"the database at {database.connection.uri} is not a ppikb knowledge base, but has nodes labelled "
            f"{':'.join(taken[0]['labels'])}. It was left untouched; name another with PPIKB_NEO4J_DATABASE."
        )
    create_schema(database)
    database.write(statement("meta.claim"), version=schema.VERSION)


def create_schema(database: Database) -> None:
    """The constraints and indexes that are missing."""

    def create(transaction: neo4j.ManagedTransaction) -> None:
        for label in schema.LABELS:
            transaction.run(statement("meta.unique_id", name=f"ppikb_{label.lower()}_id", label=quoted(label)))
        for index in statements("schema").values():
            transaction.run(index)

    try:
        database.transact(create)
    except KbError:  # IF NOT EXISTS does not cover what a racing client is creating at that moment
        database.transact(create)
    database.write(statement("meta.await_indexes"))


class Lease:
    """The right to write. Every transaction of a change goes through it."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._token = uuid4().hex
        database.write(statement("meta.take_lease"), token=self._token)

    def transact(self, work: Callable[[neo4j.ManagedTransaction], Value]) -> Value:
        def fenced(transaction: neo4j.ManagedTransaction) -> Value:
            value = work(transaction)
            if not transaction.run(statement("meta.check_lease"), token=self._token).single(strict=True)["held"]:
                raise ServerError("another writer took over the knowledge base; this change was not made")
            return value

        return self.database.transact(fenced)


@contextmanager
def hold_lease(database: Database, progress: Progress) -> Iterator[Lease]:
    """Wait until no other client writes, and keep them out meanwhile."""
    notice = Timer(2, progress, ("Waiting for another command to finish writing", None))
    with database.session() as session:
        lock = session.begin_transaction(timeout=0)
        try:
            notice.start()
            lock.run(statement("meta.lock")).consume()
            notice.cancel()
            yield Lease(database)
        except KeyboardInterrupt:
            hang_up(session)  # else closing would wait for the lock that another writer holds
            raise
        finally:
            notice.cancel()
            # The lock is gone with a lost connection, and that must not hide how the change ended.
            with suppress(neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError):
                lock.close()
