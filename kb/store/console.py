"""Users' own Cypher."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import neo4j
import pandas as pd
from neo4j import graph

from kb.cypher import statement
from kb.errors import KbError
from kb.store import cutoff
from kb.store.query_text import calls
from kb.store.store import Store

# A session in READ mode is not enough: procedures can write files in it, and LOAD CSV can reach other hosts.
_SAFE_PROCEDURES = re.compile(
    r"db\.(labels|relationshipTypes|propertyKeys|ping|schema\.\w+|index\.fulltext\.query(Nodes|Relationships))"
)
_OWNER_PROCEDURES = re.compile(
    r"gds\.(graph\.(project(\.\w+)*|drop|list|exists)|[\w.]+\.stream|version)|dbms\.components"
)
_SAFE_FUNCTIONS = re.compile(r"(?i:(local)?(date)?time|date|duration|point|vector)(\.\w+)+|gds\.util\.\w+")
_OWNER_FUNCTIONS = re.compile(r"gds\.[\w.]+|apoc\.(coll|map|math|text|convert|agg)\.\w+")
_ALLOWED = {"procedure": (_SAFE_PROCEDURES, _OWNER_PROCEDURES), "function": (_SAFE_FUNCTIONS, _OWNER_FUNCTIONS)}
# Neo4j cannot stop inside one expression or one row, so stopped queries could pile up and take all its memory.
MOST_LINGERING = 2


@dataclass(frozen=True)
class Limits:
    """For a console that others may use. It also refuses SHOW commands and Graph Data Science."""

    seconds: float = 10
    rows: int = 1000
    megabytes: int = 10  # of the answer as it is sent


@dataclass(frozen=True)
class Answer:
    """A sequence of rows by column name.

    Values are plain: a node or relationship is the map of its properties, and a path the list of those.
    """

    columns: list[str]
    rows: list[list[Any]]
    truncated: bool = False
    changes: dict[str, int] | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, position: int) -> dict[str, Any]:
        return dict(zip(self.columns, self.rows[position], strict=True))

    def records(self) -> list[dict[str, Any]]:
        return [self[position] for position in range(len(self))]

    def to_frame(self) -> pd.DataFrame:
        table = pd.DataFrame(self.rows, columns=self.columns, dtype=object)
        # Whole numbers stay whole beside a null.
        whole = [name for name in table if pd.api.types.infer_dtype(table[name]) == "integer" and table[name].hasnans]
        return table.astype(dict.fromkeys(whole, "Int64")).infer_objects()


def read(store: Store, query: str, parameters: dict[str, Any], limits: Limits | None = None) -> Answer:
    _require_text(query)
    _check_text(query, shared=limits is not None)
    if limits:
        return store.consistent(lambda: _read_within(limits, store, query, parameters))

    def work(transaction: neo4j.ManagedTransaction) -> Answer:
        _check_plan(transaction, query, parameters, shared=False)
        result = transaction.run(query, parameters)
        return Answer(list(result.keys()), _plain_rows(result))

    def attempt() -> Answer:
        with store.database.session() as session:
            return session.execute_read(work)

    return store.consistent(attempt)


def _read_within(limits: Limits, store: Store, query: str, parameters: dict[str, Any]) -> Answer:
    # The server's own timeout is late, and not looked at inside one expression; it is for when this client is gone.
    @neo4j.unit_of_work(timeout=limits.seconds + 1, metadata={"ppikb": "console"})
    def work(transaction: neo4j.ManagedTransaction) -> Answer:
        with cutoff.limited(session, limits.seconds, limits.megabytes * 1_000_000):
            _check_plan(transaction, query, parameters, shared=True)
            result = transaction.run(query, parameters)
            answer = Answer(list(result.keys()), _plain_rows(islice(result, limits.rows)), result.peek() is not None)
            result.consume()
        return answer

    if store.rows("queries.lingering")[0]["count"] >= MOST_LINGERING:
        raise KbError("Neo4j is still busy with earlier queries that were stopped; try again in a minute")
    try:
        with store.database.session(fetch_size=limits.rows + 1) as session:
            return session.execute_read(work)
    except cutoff.TimeLimitError as error:
        raise KbError(f"the query was stopped at the time limit of {limits.seconds:g} s") from error
    except cutoff.SizeLimitError as error:
        raise KbError(f"the query was stopped at the size limit of {limits.megabytes} MB: ask for less") from error


def write(store: Store, query: str, parameters: dict[str, Any]) -> Answer:
    _require_text(query)
    with store.writing(), store.database.session() as session:
        # Not a managed transaction: that would refuse CALL ... IN TRANSACTIONS, and might run the query twice.
        result = session.run(query, parameters)
        columns, rows = list(result.keys()), _plain_rows(result)
        counters = vars(result.consume().counters)
        store.database.write(statement("meta.commit"))
    return Answer(columns, rows, changes={name: n for name, n in counters.items() if not name.startswith("_")})


def _require_text(query: str) -> None:
    if not query.strip():
        raise KbError("the query is empty")


def _check_text(query: str, shared: bool) -> None:
    """Refuse a query that calls, at any depth, what may do more than read the graph."""
    for kind, name in calls(query):
        if kind == "clause":
            raise _refusal(f"a read-only query cannot use {name}", shared)
        safe, for_owner = _ALLOWED[kind]
        if not (safe.fullmatch(name) or (not shared and for_owner.fullmatch(name))):
            raise _refusal(f"a read-only query cannot call {name}", shared)


def _check_plan(transaction: neo4j.ManagedTransaction, query: str, parameters: dict[str, Any], shared: bool) -> None:
    """Refuse changes and server commands. Neo4j allows neither inside an expression, so the plan shows them all."""
    summary = transaction.run("EXPLAIN " + re.sub(r"(?i)^\s*PROFILE\b", "", query), parameters).consume()
    for operator in _operators(summary.plan or {}):
        if operator.startswith("Terminate") or (shared and operator.startswith(("Show", "Administration"))):
            raise _refusal("a read-only query cannot use this server command", shared)
    if summary.query_type != "r" and (shared or summary.query_type != "s" or not re.match(r"(?i)\s*SHOW\b", query)):
        raise _refusal("this query would change the database, and queries are read-only here", shared)


def _refusal(cause: str, shared: bool) -> KbError:
    return KbError(cause if shared else f"{cause}; add --write (write=True in Python) to run it")


def _operators(plan: dict[str, Any]) -> Iterator[str]:
    yield plan.get("operatorType", "")
    for child in plan.get("children", ()):
        yield from _operators(child)


def _plain_rows(records: Any) -> list[list[Any]]:
    return [[_plain(value) for value in record] for record in records]


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, graph.Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return [_plain(value.start_node), *(_plain(part) for step in steps for part in step)]
    if isinstance(value, graph.Relationship):
        return {"type": value.type} | _plain(dict(value))
    if isinstance(value, dict | graph.Node):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, bytes | bytearray):
        return f"<{len(value):,} bytes>"
    return str(value)
