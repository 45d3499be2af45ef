"""Apply a change to the graph, all or nothing."""

import json
import math
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import neo4j
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kb.core import Progress
from kb.core.columns import to_arrow
from kb.cypher import quoted, statement
from kb.errors import ServerError
from kb.graph import schema
from kb.graph.entries import Entry
from kb.graph.layers import Edges
from kb.graph.losses import Loss
from kb.store.lease import Lease
from kb.store.tables import table_parts

# Work is counted in edges. A transaction holds about 750 bytes of heap for each, and a node costs several.
BATCH = 16_000
NODE_COST = 5
MAX_SINGLE_TRANSACTION = 100_000
# Replanning makes the next use of every query slow, which a small change does not repay.
MIN_SIZE_TO_REPLAN = 5_000

Owner = tuple[str, str]  # the property, `dataset` or `run`, and its value


@dataclass(frozen=True)
class Upgrade:
    """Makes a change an upgrade. Nobody asked for it, so even what users set on our relationships is carried over."""

    report: str
    our_properties: list[str]


@dataclass
class Change:
    """Everything that a change does, in the order of doing it."""

    owners: set[Owner] = field(default_factory=set)  # those whose part of the graph it touches
    renames: list[tuple[str, str]] = field(default_factory=list)
    edge_removals: list[tuple[Owner, np.ndarray]] = field(default_factory=list)  # their numbers, ascending
    nodes: list[tuple[str, list[dict[str, Any]]]] = field(default_factory=list)  # label, properties
    edges: list[tuple[Owner, Edges]] = field(default_factory=list)
    node_removals: list[tuple[str, list[str], list[str] | None]] = field(default_factory=list)  # label, ids, ours
    dropped: list[str] = field(default_factory=list)  # sources that go, or are replaced, with all their tables
    entries: list[Entry] = field(default_factory=list)
    tables: list[tuple[str, str, pd.DataFrame]] = field(default_factory=list)  # source, name, rows
    upgrade: Upgrade | None = None
    losses: list[Loss] = field(default_factory=list)  # what it costs the datasets that stay

    @property
    def size(self) -> int:
        nodes = sum(len(rows) for _, rows in self.nodes) + sum(len(ids) for _, ids, _ in self.node_removals)
        edges = sum(len(edges.table) * edges.bulk for _, edges in self.edges)
        edges += sum(len(gone) for _, gone in self.edge_removals)
        return edges + NODE_COST * (nodes + len(self.renames))


@dataclass(frozen=True)
class Step:
    query: str
    parameters: dict[str, Any] = field(default_factory=dict)
    cost: int = 0
    kind: str = ""  # "nodes", "edges" or "removals" of edges: such steps do not depend on others of their kind


def apply_change(lease: Lease, change: Change, progress: Progress) -> None:
    """One transaction if it fits. Else a journal first, then batches, and last the new list of sources."""
    size = change.size
    opening = [rename_step(change.renames)] if change.renames else []
    if size <= MAX_SINGLE_TRANSACTION:
        run_steps(lease, [*opening, *_graph_steps(change), *_closing_steps(change)])
    else:
        run_steps(lease, [journal_step(change.owners, change.renames), *opening])
        done = 0
        for kind, steps in groupby(_graph_steps(change), lambda step: step.kind):
            for step in _run_each(lease, steps, at_once=2 if kind else 1):
                done += step.cost
                progress("Writing to Neo4j", done / size)
        run_steps(lease, list(_closing_steps(change)))
    if size >= MIN_SIZE_TO_REPLAN:
        lease.database.write(statement("meta.replan"))


def _run_each(lease: Lease, steps: Iterable[Step], at_once: int) -> Iterator[Step]:
    """A transaction for each step. With two at once, the server builds one while it commits the other."""

    def run(step: Step) -> Step:
        run_steps(lease, [step])
        return step

    with ThreadPoolExecutor(at_once) as executor:
        under_way: deque[Future[Step]] = deque()
        for step in steps:
            if len(under_way) > at_once:
                yield under_way.popleft().result()
            under_way.append(executor.submit(run, step))
        for future in under_way:
            yield future.result()


def run_steps(lease: Lease, steps: list[Step]) -> None:
    def work(transaction: neo4j.ManagedTransaction) -> None:
        for step in steps:
            counters = transaction.run(step.query, step.parameters).consume().counters
            if step.kind == "edges" and counters.relationships_created != step.cost:
                raise ServerError("nodes were deleted behind ppikb's back while it wrote; the change was not made")

    lease.transact(work)


def journal_step(owners: Iterable[Owner], renames: list[tuple[str, str]]) -> Step:
    """What the next command needs to restore the graph, should this one die."""
    return Step(statement("meta.mark"), {"pending": json.dumps({"owners": sorted(owners), "renames": renames})})


def rename_step(renames: list[tuple[str, str]]) -> Step:
    return Step(statement("write.rename_proteins"), {"renames": renames})


def owner_slots(owner: Owner, types: Iterable[str] = ()) -> dict[str, str]:
    return {"owner": quoted(owner[0]), "types": "|".join(map(quoted, types))}


def _graph_steps(change: Change) -> Iterator[Step]:
    for owner, numbers in change.edge_removals:
        query = statement("write.retire_edges" if change.upgrade else "write.delete_edges", **owner_slots(owner))
        about = {"owner": owner[1], "ours": change.upgrade and change.upgrade.our_properties}
        # By number is about the order of their creation, in which a batch rewrites the records of few nodes.
        for start in range(0, len(numbers), BATCH):
            batch = numbers[start : start + BATCH].tolist()
            yield Step(query, {"edges": batch} | about, len(batch), "removals")
    for label, rows in change.nodes:
        for part in _node_batches(rows):
            yield Step(
                statement("write.put_nodes", label=quoted(label)), {"rows": part}, NODE_COST * len(part), "nodes"
            )
    for owner, edges in change.edges:
        yield from edge_steps(owner, edges)
    for label, ids, properties in change.node_removals:
        if label == "Dataset":
            yield Step(statement("write.unlink_datasets"), {"ids": ids})
        query = statement("write.delete_nodes", label=quoted(label))
        for part in _node_batches(ids):
            yield Step(query, {"ids": part, "properties": properties}, NODE_COST * len(part))


def _node_batches(rows: list[Any]) -> Iterator[list[Any]]:
    size = BATCH // NODE_COST
    return (rows[start : start + size] for start in range(0, len(rows), size))


def edge_steps(owner: Owner, edges: Edges) -> Iterator[Step]:
    table = to_arrow(edges.table).take(_tile_order(edges.table))
    slots = {"start": quoted(edges.start), "type": quoted(edges.type), "end": quoted(edges.end)}
    names = [name for name in table.column_names if name not in ("start", "end", owner[0])]
    names = [name for name in names if table[name].null_count < len(table)]
    constant = {name for name in names if _is_constant(table[name])}
    properties = [f"{quoted(name)}: $p{i}" + ("" if name in constant else "[i]") for i, name in enumerate(names)]
    properties.append(f"{quoted(owner[0])}: $owner")
    query = statement("write.create_edges", **slots, properties=", ".join(properties))
    size = max(BATCH // edges.bulk, 1)
    for offset in range(0, len(table), size):
        batch = table.slice(offset, size)
        parameters: dict[str, Any] = {"owner": owner[1]}
        for end in ("start", "end"):
            encoded = batch[end].combine_chunks().dictionary_encode()
            parameters[f"{end}_ids"], parameters[f"{end}s"] = _values(encoded.dictionary), _values(encoded.indices)
        for i, name in enumerate(names):
            parameters[f"p{i}"] = batch[name][0].as_py() if name in constant else _values(batch[name])
        yield Step(query, parameters, len(batch), "edges")


def _tile_order(edges: pd.DataFrame) -> np.ndarray:
    """Edges by tiles of the adjacency matrix, each about a batch, so that a batch rewrites the records of few nodes."""
    nodes = pd.factorize(pd.concat([edges["start"], edges["end"]]))[0]
    bands = math.isqrt(2 * len(edges) // BATCH) + 1
    band_of_node = np.cumsum(np.bincount(nodes)) * bands // (len(nodes) + 1)
    first, second = np.split(band_of_node[nodes], 2)
    return np.argsort(np.minimum(first, second) * bands + np.maximum(first, second), kind="stable")


def _is_constant(column: pa.ChunkedArray) -> bool:
    return not pa.types.is_nested(column.type) and pc.count_distinct(column, "all").as_py() == 1


def _values(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    if column.null_count or pa.types.is_nested(column.type):
        return column.to_pylist()
    return column.to_numpy(zero_copy_only=False).tolist()


def _closing_steps(change: Change) -> Iterator[Step]:
    yield Step(statement("meta.delete_sources"), {"ids": change.dropped})
    for source in change.dropped:
        yield Step(statement("meta.delete_tables"), {"source": source, "name": None})
    for source, name, table in change.tables:
        yield Step(statement("meta.delete_tables"), {"source": source, "name": name})
        for part in table_parts(source, name, table):
            yield Step(statement("meta.put_table_part"), part)
    sources = [{"id": entry.name, "entry": entry.to_json()} for entry in change.entries]
    yield Step(statement("meta.put_sources"), {"sources": sources})
    yield Step(statement("write.link_datasets"))
    if change.upgrade:
        yield Step(statement("write.restore_edges"))
        yield Step(statement("meta.upgraded"), {"version": schema.VERSION, "report": change.upgrade.report})
    yield Step(statement("meta.commit"))
