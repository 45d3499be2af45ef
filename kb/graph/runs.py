"""What a run's result becomes in the graph."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from kb.core.columns import mapped
from kb.core.ontology import Ontology
from kb.graph import schema
from kb.graph.entries import Run
from kb.graph.layers import Edges, Layers, Nodes


@dataclass
class Result:
    """What a method writes back.

    Node ids are local, such as "1"; the graph prefixes them with the run's id. Edges name proteins, GO terms and
    structures by their ids, and the run itself by the label "Run" and any id. The run PRODUCED each of its nodes.
    """

    nodes: list[Nodes] = field(default_factory=list)
    edges: list[Edges] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)  # kept with the run, outside the graph
    summary: dict[str, Any] = field(default_factory=dict)  # JSON values; plain ones become properties of the Run

    def ids(self, label: str) -> pd.Index:
        """The distinct ids of a shared label that the edges name."""
        ends = [edges.table[column].astype("str") for edges in self.edges for column in edges.ends(label)]
        return pd.Index(pd.concat([pd.Series(dtype="str"), *ends]).unique())

    def layers(self) -> tuple[list[list[str]], dict[str, pd.DataFrame]]:
        """The nodes and edges in the form that is stored: `Run.layers`, and a table for each."""
        for nodes in self.nodes:
            _require(nodes.label, schema.OWNED_LABELS)
        for edges in self.edges:
            _require(edges.type, schema.RELATIONSHIP_TYPES)
        shapes = [[nodes.label] for nodes in self.nodes] + [[e.start, e.type, e.end] for e in self.edges]
        parts: list[Nodes | Edges] = [*self.nodes, *self.edges]
        return shapes, {_layer_name(position): part.table for position, part in enumerate(parts)}


def _require(name: str, declared: Collection[str]) -> None:
    if name not in declared:
        raise ValueError(f"{name} is not declared in kb/graph/schema.py")


def _layer_name(position: int) -> str:
    return f"_layer{position}"


def project_run(
    run: Run, table: Callable[[str], pd.DataFrame], mapping: pd.DataFrame, ontology: Callable[[], Ontology | None]
) -> Layers:
    """The stored layers with today's protein ids and terms. An edge to a term that is gone waits in the source."""

    def current(label: str, ids: pd.Series) -> pd.Series:
        ids = ids.astype("str")
        if label == "Protein":
            return mapped(ids, mapping.set_index("written")["protein"])
        if label == "GOTerm":
            terms = ontology()
            live = pd.Series([] if terms is None else terms.index, dtype="str")
            return pd.Series(-1 if terms is None else terms.positions(ids), ids.index).map(live)
        if label == "Run":
            return pd.Series(run.id, ids.index, "str")
        return ids if label == "Structure" else f"{run.id}:" + ids

    layers = Layers()
    for position, shape in enumerate(run.layers):
        rows = table(_layer_name(position))
        if len(shape) == 1:
            rows = rows.assign(id=current(shape[0], rows["id"]))
            layers.nodes.append(Nodes(shape[0], rows))
            layers.edges.append(Edges("Run", "PRODUCED", shape[0], pd.DataFrame({"start": run.id, "end": rows["id"]})))
            continue
        start, relationship, end = shape
        ends = pd.DataFrame({"start": current(start, rows["start"]), "end": current(end, rows["end"])})
        # Proteins that have since turned out to be one would otherwise get the same edge twice.
        repeated = ends.duplicated() & ~rows.duplicated(["start", "end"])
        kept = rows.assign(**ends)[ends.notna().all(axis=1) & ~repeated]
        layers.edges.append(Edges(start, relationship, end, kept))
    return layers


def run_node(run: Run) -> Nodes:
    plain = {name: value for name, value in run.summary.items() if _fits_property(value)}
    properties = plain | {
        "id": run.id,
        "kind": run.kind,
        "method": run.method,
        "parameters": json.dumps(run.parameters),
        "seed": run.seed,
        "selection": str(run.selection),
        "taxon": run.taxon or None,
        "datasets": run.datasets or None,
        "inputs": run.inputs,
        "number": run.number,
        "version": run.version,
        "time": run.time,
    }
    return Nodes("Run", pd.DataFrame([properties]))


def _fits_property(value: object) -> bool:
    if isinstance(value, list):
        return len({type(item) for item in value}) == 1 and isinstance(value[0], str | int | float)
    return isinstance(value, str | int | float)
