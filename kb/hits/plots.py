"""The figures of a ranking and of a comparison."""

import textwrap
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from kb.hits.comparison import COMPLEX, PATHWAY, TERM, GroupComparison
from kb.hits.complexes import labels
from kb.output.pictures import picture_bytes

if TYPE_CHECKING:
    from kb.enrichment.ranked import RunningSum

UP, DOWN, GREY, INK = "#c0392b", "#2166ac", "#b8c2cc", "#1f2933"
MOVING_EACH_WAY, MOST_SUMS = 12, 12
MOST_ROWS = {COMPLEX: 26, PATHWAY: 14, TERM: 14}
KEEP_ORDER_TO = 8  # groups, which may be times or doses
STRONGEST_SHOWN = 20  # -log10 FDR
ROW_INCHES, LABEL_INCHES, LABEL_LENGTH = 0.2, 3.5, 62


def moving_complexes(complexes: pd.DataFrame, scores: pd.Series, label: str, file_format: str) -> bytes:
    """A row for each of the strongest in each direction, with a dot for each subunit."""
    shown = complexes.groupby(complexes["nes"] > 0).head(MOVING_EACH_WAY)
    scores = scores.groupby(level=0).median()
    shown = shown.assign(middle=[scores[members].median() for members in shown["members"]]).sort_values("middle")

    def draw() -> Figure:
        figure, axes = _rows(len(shown), 3.6, right=1.3, below=0.75)
        axes.axvspan(*scores.quantile([0.05, 0.95]), color="#f0f3f6", linewidth=0)
        axes.axvline(scores.median(), color=GREY, linewidth=0.6)
        for place, row in enumerate(shown.itertuples()):
            values, colour = scores[row.members], UP if row.nes > 0 else DOWN
            spread = place + (np.arange(len(values)) * 0.618 % 1 - 0.5) * 0.5
            colours = np.where(values.index.isin(row.proteins), colour, GREY).tolist()
            axes.scatter(values, spread, 7, colours, linewidths=0, alpha=0.8)
            axes.plot([row.middle] * 2, [place - 0.38, place + 0.38], color=INK, linewidth=1)
            text = f"NES {row.nes:.1f}, FDR {row.fdr:.1g}"
            axes.text(1.02, place, text, transform=axes.get_yaxis_transform(), size=6.5, va="center")
        axes.set_yticks(range(len(shown)), list(map(_short, labels(shown))))
        axes.set_xlabel(textwrap.fill(label.replace("column ", "")[:160], 80), size=7)
        key = "Coloured: the leading edge. Bar: the median. Shaded: the middle 90% of all proteins."
        figure.text(0.99, 0.01, key, size=6.5, color="#616e7c", ha="right", va="bottom")
        return figure

    return _picture(draw, len(shown), "No complex moves.", file_format)


def running_sums(sets: pd.DataFrame, sums: Sequence["RunningSum"], file_format: str) -> bytes:
    """A panel for each row of name, nes and fdr."""
    sets = sets.head(MOST_SUMS)

    def draw() -> Figure:
        across = min(len(sets), 3)
        down = -(-len(sets) // across)
        width, height = max(2.8 * across, 4.5), 2 * down + (0.6 if across == 1 else 0)
        figure = Figure(figsize=(width, height))
        margins = {"left": 0.55 / width, "right": 1 - 0.2 / width, "bottom": 0.45 / height, "top": 1 - 0.5 / height}
        grid = figure.add_gridspec(down, across, hspace=0.85, wspace=0.25, **margins)
        for number, (row, running) in enumerate(zip(sets.itertuples(), sums, strict=False)):
            axes, (passed, levels) = figure.add_subplot(grid[number]), running.corners()
            axes.axhline(0, color=GREY, linewidth=0.6)
            axes.plot(passed, levels, color=UP if row.nes > 0 else DOWN, linewidth=1.1)
            places = (running.steps.before[running.places] + running.steps.through[running.places]) / 2
            ticks = np.column_stack([places, places, np.full(len(places), np.nan)]).ravel()
            heights = np.tile([0, 0.08, 0], len(places))
            axes.plot(ticks, heights, transform=axes.get_xaxis_transform(), color=INK, linewidth=0.3)
            axes.set(xlim=(0, passed[-1]), ylim=(levels.min() - 0.15 * np.ptp(levels), levels.max() + 0.03))
            name = textwrap.fill(row.name, 46, max_lines=2, placeholder="…")
            axes.set_title(f"{name}\nNES {row.nes:.2f}, FDR {row.fdr:.1g}", size=7)
            axes.set_xlabel("Rank, from the highest value", size=6.5, labelpad=1)
            axes.set_ylabel("" if number % across else "Running sum", size=6.5)
            _plain(axes)
        return figure

    return _picture(draw, len(sets), "No set moves.", file_format)


def dot_plot(comparison: GroupComparison, file_format: str) -> bytes:
    """Complexes and pathways by group; GO's terms stand in for pathways where there are none."""
    sets, dots = comparison.sets, comparison.dots
    dots = dots.assign(kind=dots["set"].map(sets["kind"]), strength=np.minimum(-np.log10(dots["fdr"]), STRONGEST_SHOWN))
    dots = dots[dots["kind"] != (TERM if (dots["kind"] == PATHWAY).any() else PATHWAY)].sort_values(
        "fdr", kind="stable"
    )
    # Each group's best comes before any group's second.
    turns = dots.iloc[dots.groupby(["kind", "group"]).cumcount().argsort(kind="stable")].drop_duplicates("set")
    chosen = turns.loc[turns.groupby("kind").cumcount() < turns["kind"].map(MOST_ROWS), "set"]
    dots = dots[dots["set"].isin(chosen)]

    def draw() -> Figure:
        groups = pd.Index(_alike_together(comparison.groups["group"].tolist(), dots))
        placed = dots.assign(x=groups.get_indexer(dots["group"]))
        rows = placed.groupby("set").agg(kind=("kind", "first"), x=("x", "mean"))
        rows = rows.assign(later=rows["kind"] != COMPLEX).sort_values(["later", "x"], kind="stable")
        figure, axes = _rows(len(rows), max(0.2 * len(groups), 1), right=1.5, below=1.2)
        is_ranked = placed["nes"].notna().any()
        scale = {"c": placed["nes"], "cmap": "RdBu_r", "norm": CenteredNorm()}
        if not is_ranked:
            scale = {"c": placed["strength"], "cmap": "YlOrRd", "norm": Normalize(0, placed["strength"].max())}
        points = axes.scatter(
            placed["x"],
            rows.index.get_indexer(placed["set"]),
            _area(placed["share"]),
            edgecolors=INK,
            linewidths=0.3,
            **scale,
        )
        axes.set_xticks(range(len(groups)), [_short(name, 22) for name in groups], rotation=90)
        axes.set_yticks(range(len(rows)), [_short(name) for name in sets.loc[rows.index, "name"]])
        axes.set(xlim=(-0.7, len(groups) - 0.3), ylim=(len(rows) - 0.3, -0.7), axisbelow=True)
        axes.grid(color="#eef1f4", linewidth=0.5)
        for kind, its_rows in rows.reset_index().groupby("kind"):
            axes.axhline(its_rows.index[0] - 0.5, color=GREY, linewidth=0.8 if its_rows.index[0] else 0)
            title = "Complexes" if kind == COMPLEX else f"{str(kind)[0].upper()}{str(kind)[1:]}s"
            where = {"transform": axes.get_yaxis_transform(), "rotation": 270, "va": "center", "ha": "left"}
            axes.text(1, np.mean(its_rows.index), title, size=7, weight="bold", **where)  # type: ignore[arg-type]
        width, height = figure.get_size_inches()
        bar = figure.add_axes((1 - 1.1 / width, 1 - 0.45 / height, 0.9 / width, 0.09 / height))
        figure.colorbar(points, bar, orientation="horizontal")
        capped = f" (to {STRONGEST_SHOWN})" if placed["strength"].max() == STRONGEST_SHOWN else ""
        bar.set_title("NES" if is_ranked else f"-log10 FDR{capped}", size=7)
        bar.tick_params(labelsize=6, length=2)
        sizes = [
            Line2D([], [], marker="o", linestyle="", color=GREY, markersize=_area(share) ** 0.5, label=f"{share:.0%}")
            for share in (0.1, 0.5, 1)
        ]
        title = "In leading edge" if is_ranked else "Members found"
        corner = (1 - 1.15 / width, 1 - 0.75 / height)
        figure.legend(
            handles=sizes, title=title, title_fontsize=7, fontsize=7, frameon=False, loc=2, bbox_to_anchor=corner
        )
        return figure

    return _picture(draw, len(dots), "Nothing is enriched in any group.", file_format)


def _alike_together(groups: list[str], dots: pd.DataFrame) -> list[str]:
    if len(groups) <= KEEP_ORDER_TO:
        return groups
    from scipy.cluster import hierarchy

    profiles = dots.pivot_table("strength", "group", "set").reindex(groups).fillna(0).to_numpy() ** 0.5
    lengths = np.maximum(np.linalg.norm(profiles, axis=1, keepdims=True), 1e-9)
    tree = hierarchy.linkage(profiles / lengths, "average", optimal_ordering=True)
    return [groups[leaf] for leaf in hierarchy.leaves_list(tree)]


def _area(share: pd.Series | float) -> pd.Series | float:
    return 8 + 100 * share


def _rows(count: int, inches: float, right: float, below: float) -> tuple[Figure, Axes]:
    """Axes so many inches wide, with a labelled row for each of `count` things, and margins in inches."""
    width, height = LABEL_INCHES + inches + right, max(ROW_INCHES * count, 0.6) + below + 0.15
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((LABEL_INCHES / width, below / height, inches / width, 1 - (below + 0.15) / height))
    axes.set_ylim(-0.7, count - 0.3)
    _plain(axes)
    return figure, axes


def _plain(axes: Axes) -> None:
    axes.tick_params(labelsize=7, length=2)
    axes.spines[["top", "right"]].set_visible(False)


def _short(name: str, most: int = LABEL_LENGTH) -> str:
    ending = name[-len(" (predicted)") :] if name.endswith(" (predicted)") else ""
    return name if len(name) <= most else f"{name[: most - 1 - len(ending)]}…{ending}"


def _picture(draw: Callable[[], Figure], count: int, if_empty: str, file_format: str) -> bytes:
    def say_so() -> Figure:
        figure = Figure(figsize=(6, 0.6))
        figure.text(0.5, 0.5, if_empty, ha="center", va="center", size=8)
        return figure

    return picture_bytes(draw if count else say_so, file_format, 300)
