"""An interactive network, drawn by Cytoscape.js."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import pandas as pd
import streamlit as st

from kb.dashboard.parts import assets, table, text
from kb.output import layout as kb_layout
from kb.output.exchange import graphml

MOST_NODES, MOST_EDGES = 400, 12_000
TALLEST = 800
PLAIN, CENTRE, KNOWN, NEW = "#e6ebf0", "#0b4f63", "#bfe3ee", "#fbd58a"
# Tints of Okabe and Ito's colours, which colour-blind readers can tell apart.
GROUP_COLOURS = ("#a8d8f5", "#fbd58a", "#9fdfca", "#ebbfd8", "#f5ef9e", "#f5b793", "#c3c4f2")


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    label: str
    colour: str
    href: str = ""
    shape: str = "node"  # or line, dashed, or ramp, whose colour is a list for a CSS gradient


def show(
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    name: str,
    layout: str = "given",
    legend: Sequence[Key] = (),
    height: int = 520,
) -> None:
    """`nodes` has id and name, and may have description, colour, value, group, x and y.

    `edges` has a, b and weight, and may have evidence and status. The layout is "given" (by x and y, which are worked
    out if they are missing, with a box around each group) or "star" (around the first node, the others in order).
    """
    with st.container(gap=None, key="table_network"):
        if len(nodes) > MOST_NODES or len(edges) > MOST_EDGES:
            size = f"{len(nodes):,} proteins and {len(edges):,} interactions"
            text.notice(f"{size} are too many to draw readably here. Cytoscape opens the GraphML file.")
        else:
            placed = nodes
            if layout == "given" and "x" not in nodes:
                placed = nodes.join(_places(nodes[["id", "name"]], edges[["a", "b"]]), on="id")
            height = max(height, min(round(90 * len(nodes) ** 0.5), TALLEST))  # so that labels need not shrink
            drawing = {"name": name, "layout": layout, "height": height, "legend": [asdict(key) for key in legend]}
            graph = {"nodes": _records(placed if "colour" in nodes else placed.assign(colour=PLAIN))}
            assets.component("layouts", "network")(key="network", data=drawing | graph | {"edges": _records(edges)})
        table.downloads(f"{name} network", {"graphml": lambda: _graphml(nodes, edges, name)})


@st.cache_data(max_entries=64, show_spinner=False)
def _places(nodes: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    return kb_layout.layout(nodes, edges, most=MOST_NODES) * [1, -1]  # the page's y runs down


def _records(frame: pd.DataFrame) -> list[dict[str, object]]:
    columns = [table.values(frame[column]) for column in frame]
    return [dict(zip(frame.columns, row, strict=True)) for row in zip(*columns, strict=True)]


def _graphml(nodes: pd.DataFrame, edges: pd.DataFrame, name: str) -> bytes:
    if "evidence" in edges:
        datasets = [[record.get("dataset") for record in records] for records in edges["evidence"]]
        edges = edges.drop(columns="evidence").assign(datasets=pd.Series(datasets, edges.index, object))
    return b"".join(graphml(nodes, edges, name))
