"""Pictures of a comparison: EE-MC's convergence, and the STM paper's Figures 3 to 5."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from kb.complexes.assessment.comparison import Comparison
from kb.output.layout import layout
from kb.output.pictures import picture_bytes

MODULES_DRAWN, MOST_PROTEINS, MOST_LABELS = 4, 300, 60
BOTH, ONLY_HERE, UNKNOWN = "#0072B2", "#E69F00", "#BBBBBB"


def comparison_pictures(comparison: Comparison) -> dict[str, bytes]:
    """PNG files by name, of all that the comparison has the inputs for. Modules are those of its first prediction."""
    return {f"{name}.png": picture_bytes(draw, dpi=150) for name, draw in _figures(comparison)}


def _figures(comparison: Comparison) -> Iterator[tuple[str, Callable[[], Figure]]]:
    if curves := {one.label: one.curve for one in comparison.predictions if one.curve is not None}:
        yield "convergence", partial(_convergence, curves)
    if comparison.essential_proteins is not None:
        yield "essential", partial(_essential, comparison.essential())
    first = comparison.predictions[0]
    if first.network is None or (comparison.annotations is None and comparison.function_sets is None):
        return
    modules = comparison.modules().loc[lambda table: table["run"] == first.label]
    if len(modules):
        yield "shares", partial(_shares, modules, first.label)
    drawn = 0
    for rank in modules[modules["size"] <= MOST_LABELS].sort_values("minus_log_p", ascending=False)["rank"]:
        function, proteins, edges = comparison.beside_function(rank)
        if function and len(proteins) <= MOST_PROTEINS:
            yield f"module_{rank}", partial(_beside, f"{first.label}, module {rank}", function, proteins, edges)
            if (drawn := drawn + 1) == MODULES_DRAWN:
                break


def _plot(**labels: str) -> tuple[Figure, Axes]:
    figure = Figure((7, 4.5), layout="constrained")
    return figure, figure.add_subplot(**labels)


def _convergence(curves: dict[str, pd.DataFrame]) -> Figure:
    figure, axes = _plot(xlabel="generation", ylabel="fitness")
    for label, curve in curves.items():
        (line,) = axes.plot(curve["generation"], curve["best"], label=f"{label}, best")
        axes.plot(curve["generation"], curve["mean"], ":", color=line.get_color(), label=f"{label}, mean")
    axes.legend()
    return figure


def _essential(curves: pd.DataFrame) -> Figure:
    figure, axes = _plot(xlabel="highest-ranked proteins", ylabel="essential among them")
    for name, style in [("stm", "-"), ("degree", "-"), ("betweenness", "--"), ("chance", ":")]:
        axes.plot(curves["top"], curves[name], style, label="STM influence" if name == "stm" else name)
    axes.legend()
    return figure


def _shares(modules: pd.DataFrame, label: str) -> Figure:
    figure, axes = _plot(xlabel=f"modules of {label}, largest first", ylabel="share of members")
    below = np.zeros(len(modules))
    for name, colour in [("hit", BOTH), ("discordant", ONLY_HERE), ("unknown", UNKNOWN)]:
        above = below + modules[name].to_numpy()
        axes.stairs(above, baseline=below, fill=True, color=colour, label=name)
        below = above
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def _beside(title: str, function: str, proteins: pd.DataFrame, edges: pd.DataFrame) -> Figure:
    figure = Figure((12, 6), layout="constrained")
    for axes, (heading, side) in zip(
        figure.subplots(1, 2), [(title, "in_module"), (function, "has_function")], strict=True
    ):
        shown = proteins[proteins[side]]
        ends = np.column_stack([pd.Index(shown["id"]).get_indexer(edges[end]) for end in "ab"])
        ends = ends[(ends >= 0).all(axis=1)]
        places = layout(shown, edges, most=len(shown)).loc[shown["id"]].to_numpy()
        axes.add_collection(LineCollection(list(places[ends]), colors=UNKNOWN, linewidths=0.6, zorder=1))
        axes.scatter(*places.T, c=np.where(shown["in_module"] & shown["has_function"], BOTH, ONLY_HERE), zorder=2)
        for name, place in zip(shown["name"], places, strict=True) if len(shown) <= MOST_LABELS else ():
            axes.annotate(name, place, (0, 5), textcoords="offset points", ha="center", fontsize=7)
        axes.set_title(f"{heading} ({len(shown)} proteins)", wrap=True)
        axes.set_axis_off()
    figure.supxlabel("blue: on both sides", fontsize=9)
    return figure
