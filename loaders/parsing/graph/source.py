"""From the nodes and edges of any graph format to interactions."""

from collections.abc import Callable

import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing.claims import Claims
from kb.loaders.parsing.foreign import NETWORK_TITLES
from kb.loaders.parsing.format import Format
from kb.loaders.parsing.graph import Graph
from kb.loaders.parsing.graph.edges import EdgeReader
from kb.loaders.parsing.graph.nodes import describe_nodes
from kb.loaders.parsing.tally import Tally
from kb.loaders.parsing.text import Text
from kb.loaders.source import Source


def graph_format(name: str, parse: Callable[[Text], Graph]) -> Format:
    """A format of NETWORK_TITLES, from its parser."""
    return Format(
        name,
        NETWORK_TITLES[name],
        recognise=lambda sample: sample.network_format == name,
        reader=lambda sample, tally: _read_graph(tally, parse(sample.text)),
    )


def _read_graph(tally: Tally, graph: Graph) -> Source:
    """Each edge is a row. Nodes without an edge are left out, as an edge list has none."""
    if not graph.sources:
        raise InputError(tally.sample.path, "is a network without edges")
    header = graph.edges.header
    tally.rows = len(graph.sources)
    nodes, named_by = describe_nodes(tally, graph)

    def some_cells(position: int) -> list[str]:
        cells = graph.edges.column(header.names[position])
        return cells[cells != ""].head(1000).tolist()

    edges = EdgeReader(tally, header, some_cells, graph.about)
    attributes = {role: graph.edges.column(header.names[position]) for role, position in edges.columns.items()}
    batch = _partners(graph, nodes).assign(**attributes)
    # Rows are counted by their line, so where edges share one, their numbers stand in.
    has_lines = len(set(graph.edge_lines)) == len(graph.edge_lines) == tally.rows
    kept = edges.add(batch.set_axis(graph.edge_lines if has_lines else pd.RangeIndex(1, tally.rows + 1)))
    for side in "ab":
        tally.add("identifiers", _symbols(kept.drop_duplicates([side, f"taxon_{side}"]), nodes, side))
    edges.finish(named_by, "" if has_lines else " Line numbers here count the edges.")
    return tally.source("interactions")


def _partners(graph: Graph, nodes: pd.DataFrame) -> pd.DataFrame:
    no_end = pd.DataFrame({"protein": "", "symbol": "", "taxon": 0, "other": False}, [""])
    a, b = (pd.concat([nodes, no_end]).loc[ends].reset_index(drop=True) for ends in (graph.sources, graph.targets))
    columns = {"a": a["protein"], "b": b["protein"], "taxon_a": a["taxon"], "taxon_b": b["taxon"]}
    return pd.DataFrame({**columns, "other": a["other"] | b["other"]})


def _symbols(batch: pd.DataFrame, nodes: pd.DataFrame, side: str) -> pd.DataFrame:
    symbols = nodes[nodes["symbol"] != ""].drop_duplicates("protein").set_index("protein")["symbol"]
    of_rows = symbols.reindex(batch[side], fill_value="").set_axis(batch.index)
    return Claims(batch[side], batch[f"taxon_{side}"]).add("name", of_rows).distinct()
