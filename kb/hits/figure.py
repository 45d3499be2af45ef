"""A hit list's network as a figure for a paper."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import CenteredNorm, Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyBboxPatch, Patch

from kb.hits import BAIT_KNOWN, BAIT_NEW, KNOWN
from kb.output.pictures import picture_bytes

INCHES_PER_UNIT = 0.5
LEGEND_INCHES = 0.75
NO_VALUE, DISC, INK = "#d9e2ec", "#f3f1e9", "#1f2933"
_EDGE_STYLES = {
    KNOWN: ("Known interaction", {"color": "#9aa5b1", "linewidth": 0.5, "linestyle": "-"}),
    BAIT_KNOWN: ("Bait-prey, known", {"color": "#3e4c59", "linewidth": 0.7, "linestyle": "-"}),
    BAIT_NEW: ("Bait-prey, new", {"color": "#d55e00", "linewidth": 0.6, "linestyle": "--"}),
}


def figure_bytes(nodes: pd.DataFrame, edges: pd.DataFrame, value_label: str, file_format: str) -> bytes:
    return picture_bytes(lambda: _draw(nodes.dropna(subset="x").set_index("id"), edges, value_label), file_format, 300)


def _draw(nodes: pd.DataFrame, edges: pd.DataFrame, value_label: str) -> Figure:
    places = nodes[["x", "y"]]
    centre, extent = (places.max() + places.min()) / 2, (places.max() - places.min() + 3.6).clip(lower=[13, 4])
    width, height = extent * INCHES_PER_UNIT
    figure = Figure(figsize=(width, height + LEGEND_INCHES))
    legend_share = LEGEND_INCHES / (height + LEGEND_INCHES)
    axes = figure.add_axes((0, legend_share, 1, 1 - legend_share))
    low, high = centre - extent / 2, centre + extent / 2
    axes.set(xlim=(low["x"], high["x"]), ylim=(low["y"], high["y"]))
    axes.set_axis_off()

    handles = _draw_edges(axes, places, edges) + _draw_groups(axes, nodes)
    scale = colour_scale(nodes["value"].dropna())
    handles += _draw_proteins(axes, nodes, scale)
    if scale:
        bar = figure.add_axes((1 - 1.9 / width, 0.62 * legend_share, 1.5 / width, 0.13 * legend_share))
        figure.colorbar(scale, bar, orientation="horizontal").set_label(value_label[:40], size=7)
        bar.tick_params(labelsize=6, length=2)
    if handles:
        figure.legend(handles=handles, loc="lower left", ncols=2, fontsize=7, frameon=False, borderaxespad=1.5)
    return figure


def _draw_edges(axes: Axes, places: pd.DataFrame, edges: pd.DataFrame) -> list[Artist]:
    edges = edges[edges["a"].isin(places.index) & edges["b"].isin(places.index)]
    handles: list[Artist] = []
    for status, (label, style) in _EDGE_STYLES.items():
        if len(chosen := edges[edges["status"] == status]):
            segments = np.stack([places.loc[chosen["a"]], places.loc[chosen["b"]]], axis=1)
            faint = {"alpha": np.clip(12 / np.sqrt(len(chosen)), 0.2, 0.7)}  # many lines make their own ink
            axes.add_collection(LineCollection(list(segments), zorder=2, **style | faint))
            handles.append(Line2D([], [], label=label, **style | {"linewidth": 1.2}))  # type: ignore[arg-type]
    return handles


def _draw_groups(axes: Axes, nodes: pd.DataFrame) -> list[Artist]:
    style = {"facecolor": DISC, "edgecolor": "#c9c3ab", "linewidth": 0.6}
    for name, members in nodes.groupby("group"):
        x, y = members["x"].mean(), members["y"].mean()
        radius = np.hypot(members["x"] - x, members["y"] - y).max() + 0.58
        axes.add_patch(Circle((x, y), radius, zorder=1, **style))
        label = textwrap.fill(str(name), max(20, int(13 * radius)), max_lines=3, placeholder="…")
        backing = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": "none", "alpha": 0.85}
        axes.text(x, y + radius + 0.05, label, ha="center", va="bottom", size=7, weight="bold", bbox=backing, zorder=5)
    return [Patch(label="Complex", **style)] if nodes["group"].notna().any() else []  # type: ignore[arg-type]


def colour_scale(values: pd.Series) -> ScalarMappable | None:
    """Blue to red around zero where there are both signs; a few extreme values do not wash out the rest."""
    if values.empty:
        return None
    reach = values.abs().quantile(0.95) or 1.0
    if values.min() < 0:
        return ScalarMappable(CenteredNorm(0, reach), "RdBu_r")
    return ScalarMappable(Normalize(0, reach), "YlOrRd")


def _draw_proteins(axes: Axes, nodes: pd.DataFrame, scale: ScalarMappable | None) -> list[Artist]:
    for node in nodes.itertuples():
        fill = scale.to_rgba(node.value) if scale and pd.notna(node.value) else to_rgba(NO_VALUE)
        outline = {"edgecolor": INK, "linewidth": 1.6} if node.bait else {"edgecolor": "#616e7c", "linewidth": 0.4}
        box = FancyBboxPatch((node.x - 0.3, node.y - 0.05), 0.6, 0.1, "round,pad=0.14", facecolor=fill, zorder=3)
        box.set(**outline)
        axes.add_patch(box)
        name = node.name if len(node.name) <= 14 else node.name[:13] + "…"
        ink = INK if np.dot(fill[:3], [0.3, 0.59, 0.11]) > 0.5 else "white"
        axes.text(node.x, node.y, name, ha="center", va="center_baseline", size=min(6.5, 42 / len(name)), color=ink)
    handles: list[Artist] = []
    if nodes["bait"].any():
        handles.append(Patch(facecolor="white", edgecolor=INK, linewidth=1.6, label="Bait"))
    if scale and nodes["value"].isna().any():
        handles.append(Patch(facecolor=NO_VALUE, edgecolor="#616e7c", linewidth=0.4, label="No value"))
    return handles
