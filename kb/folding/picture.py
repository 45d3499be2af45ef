"""The timeline and the contact map as Matplotlib figures, for files and for the dashboard alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from kb.folding.events import NATIVE_LIKE, formed_later
from kb.folding.motifs import MOTIFS
from kb.folding.results import Pathway, Timeline
from kb.output.xml_text import xml_safe

# Tints of Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = dict(zip(MOTIFS, ["#ffffff", "#e2e2e2", "#f3e08f", "#4cb89b", "#a3d3f0", "#3d8fc2", "#e58f55"], strict=True))
MOST_RUNS = 10
MOST_LABELS = 8
MOST_COLUMNS = 1500  # about the pixels across
MOST_LINKS = 300
INK, FAINT = "#222222", "#666666"
_PALETTE = to_rgba_array(list(COLOURS.values()))


def timeline_figure(timelines: Sequence[Timeline], pathway: Pathway) -> Figure:
    """For each run, every residue's motif over time and the events; below them, the states and the pathway."""
    shown = timelines[:MOST_RUNS]
    end = max(_end(timeline) for timeline in shown)
    heights = [2.3] * len(shown) + [0.35 + 0.55 * len(shown)]
    figure = Figure(figsize=(11, sum(heights) + 0.45 * len(heights) + 0.5), dpi=150, layout="constrained")
    *panels, bottom = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    for axes, timeline in zip(panels, shown, strict=True):
        _draw_motifs(axes, timeline)
        axes.axvspan(_end(timeline), end, facecolor="white", edgecolor="#dddddd", hatch="///", linewidth=0)
        top = axes
        if "rmsd" in timeline.frames:
            top = _draw_rmsd(axes, timeline, max(own.frames["rmsd"].max() for own in shown))
        _draw_events(axes, top, timeline, end)
    _draw_pathway(bottom, shown, pathway)
    bottom.set_xlim(0, end)
    bottom.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    left_out = f" (the first {len(shown)} of {len(timelines)} runs are drawn)" if len(shown) < len(timelines) else ""
    bottom.set_xlabel(f"frame{left_out}")
    keys = _motif_keys(np.unique(np.concatenate([np.unique(timeline.motifs) for timeline in shown])))
    if any("rmsd" in timeline.frames for timeline in shown):
        keys.append(Line2D([], [], color=INK, linewidth=1.2, label="RMSD to native"))
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys) or 1, frameon=False, fontsize=9)
    return figure


def contact_figure(matrix: np.ndarray, numbers: np.ndarray, title: str = "") -> Figure:
    """One frame's map, mirrored into both triangles and coloured by motif."""
    figure = Figure(figsize=(6, 6.3), dpi=150, layout="constrained")
    axes = figure.subplots()
    palette = np.vstack([_PALETTE[:1], to_rgba_array("#999999"), _PALETTE[2:]])
    axes.imshow(palette[np.maximum(matrix, matrix.T)], origin="lower", interpolation="nearest")
    axes.axline((0, 0), slope=1, color="#dddddd", linewidth=0.8)
    for axis in (axes.xaxis, axes.yaxis):
        _number_residues(axis, numbers)
    axes.set_title(xml_safe(title), loc="left", parse_math=False)
    keys = _motif_keys(np.unique(matrix), palette)
    figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False, fontsize=9)
    return figure


def _motif_keys(codes: np.ndarray, palette: np.ndarray = _PALETTE) -> list[Artist]:
    labels = {"contact": "other contact", "parallel": "parallel strands", "antiparallel": "antiparallel strands"}
    return [Patch(color=palette[code], label=labels.get(MOTIFS[code], MOTIFS[code])) for code in codes[::-1] if code]


def _number_residues(axis: Axis, numbers: np.ndarray) -> None:
    """Rows are places in the chain; ticks fall on round residue numbers."""
    round_numbers = MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]).tick_values(numbers.min(), numbers.max())
    places = np.flatnonzero(np.isin(numbers, round_numbers))
    axis.set_ticks(places, labels=[str(number) for number in numbers[places]])
    axis.set_label_text("residue")


def _end(timeline: Timeline) -> int:
    frames = timeline.frames["frame"]
    return int(frames.iloc[-1] + max(1, frames.diff().iloc[-1] if len(frames) > 1 else 1))


def _columns(timeline: Timeline) -> np.ndarray:
    return np.linspace(0, len(timeline.frames), min(MOST_COLUMNS, len(timeline.frames)), endpoint=False).astype(int)


def _draw_motifs(axes: Axes, timeline: Timeline) -> None:
    extent = (0, _end(timeline), -0.5, len(timeline.numbers) - 0.5)
    image = _PALETTE.astype(np.float32)[timeline.motifs[:, _columns(timeline)]]
    axes.imshow(image, origin="lower", aspect="auto", interpolation="nearest", extent=extent)
    _number_residues(axes.yaxis, timeline.numbers)
    axes.set_title(_short(timeline.name, 60), loc="left", fontweight="bold", fontsize=11, parse_math=False)
    axes.tick_params(labelbottom=True, labelsize=8)
    axes.spines[:].set_color("#bbbbbb")


def _draw_events(axes: Axes, top: Axes, timeline: Timeline, end: int) -> None:
    """A bar across the residues at each event's frame, and a label on the uppermost axes."""
    events = timeline.events
    formed = formed_later(events)
    labelled = formed.sort_values("persistence", ascending=False, kind="stable").head(MOST_LABELS).sort_values("order")
    facts = [f"{len(timeline.frames):,} frames"]
    if "time_ps" in timeline.frames:
        span = np.ptp(timeline.frames["time_ps"].to_numpy())
        facts.append(f"{span / 1000:,.4g} ns" if span >= 1000 else f"{span:.4g} ps")
    facts += [f"{len(events) - len(formed)} motifs there from the start"] * (len(formed) < len(events))
    facts += [f"{len(labelled)} of {len(formed)} later events marked"] * (len(labelled) < len(formed))
    axes.set_title("  ·  ".join(facts), loc="right", fontsize=8.5, color=FAINT)

    residues = len(timeline.numbers)
    taken: list[tuple[float, float]] = []
    for event in labelled.itertuples():
        spans = [_places(span, timeline.numbers) for span in event.residues.split(", ")]
        whole = event.event == NATIVE_LIKE
        for first, last in spans:
            style = {"linewidth": 1.2, "linestyle": "--"} if whole else {"linewidth": 2.2, "clip_on": False}
            axes.vlines(event.frame, first - 0.5, last + 0.5, color=INK, **style)
        middle = 0.92 if whole else (np.mean(spans[0]) + 0.5) / residues
        height = _free_height(event.frame / end, middle, taken)
        late = event.frame > 0.72 * end
        top.annotate(
            f"{event.event}{'' if whole else ' ' + event.residues} at {event.frame:,}",
            (event.frame, middle),
            (-9 if late else 9, height),
            xycoords=("data", "axes fraction"),
            textcoords=("offset points", "axes fraction"),
            arrowprops={"arrowstyle": "-", "linewidth": 0.6, "relpos": (int(late), 0.5), "shrinkA": 0, "shrinkB": 0},
            ha="right" if late else "left",
            va="center",
            zorder=4 + MOST_LABELS - len(taken),  # a later label's line passes behind the earlier labels
            fontsize=8.5,
            bbox={"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": INK, "linewidth": 0.5},
        ).set_in_layout(False)


def _places(span: str, numbers: np.ndarray) -> tuple[int, int]:
    cut = span.index("-", 1)  # either number may be negative
    return int(np.argmax(numbers == int(span[:cut]))), int(np.argmax(numbers == int(span[cut + 1 :])))


def _free_height(x: float, wanted: float, taken: list[tuple[float, float]]) -> float:
    """The nearest height, as a share of the panel, at which a label covers no earlier one."""
    heights = sorted(np.arange(0.06, 0.95, 0.01), key=lambda height: abs(height - wanted))
    near = [y for other, y in taken if abs(other - x) < 0.25 or other < 0.72 < x < other + 0.5]
    taken.append((x, next((y for y in heights if all(abs(y - other) > 0.105 for other in near)), heights[0])))
    return taken[-1][1]


def _draw_rmsd(axes: Axes, timeline: Timeline, highest: float) -> Axes:
    twin = axes.twinx()
    # A long run is drawn as the means of its stretches, or the line would paint over the panel.
    stretches = np.arange(len(timeline.frames)) * 300 // max(300, len(timeline.frames))
    means = timeline.frames[["frame", "rmsd"]].groupby(stretches).mean()
    twin.plot(
        means["frame"],
        means["rmsd"],
        color=INK,
        linewidth=1.2,
        path_effects=[withStroke(linewidth=3, foreground="white")],
    )
    twin.set_ylim(0, 1.08 * highest or 1)
    twin.set_ylabel("RMSD (Å)")
    twin.tick_params(labelsize=8)
    twin.spines[:].set_visible(False)
    return twin


def _draw_pathway(axes: Axes, timelines: Sequence[Timeline], pathway: Pathway) -> None:
    """One band of states a run, and lines between the frames that the pathway matches."""
    states = list(pathway.states["state"])
    colours = colormaps["viridis"](np.linspace(0.05, 0.95, len(states)))
    place = {state: number for number, state in enumerate(states)}
    for row, timeline in enumerate(timelines):
        codes = timeline.frames["state"].map(place).to_numpy(int)[_columns(timeline)]
        extent = (0, _end(timeline), row + 0.17, row - 0.17)
        axes.imshow(colours[codes][None], aspect="auto", interpolation="nearest", extent=extent)
    names = [timeline.name for timeline in timelines]
    if len(pathway.steps):
        steps = pathway.steps.pivot(index=["step", "state"], columns="trajectory", values="frame")
        steps = steps.iloc[:: -(-len(steps) // MOST_LINKS)]
        middles = steps[names].to_numpy() + [_end(own) / len(own.frames) / 2 for own in timelines]
        own_colours = colours[steps.index.get_level_values("state").map(place)]
        for row in range(len(names) - 1):
            links = [[(upper, row + 0.17), (lower, row + 0.83)] for upper, lower in middles[:, row : row + 2]]
            axes.add_collection(LineCollection(links, colors=own_colours, linewidths=0.8, alpha=0.7))
    axes.set_ylim(len(names) - 0.7, -0.3)
    axes.set_yticks(range(len(names)), [_short(name, 16) for name in names], parse_math=False)
    axes.tick_params(labelsize=8, left=False)
    axes.spines[["left", "right", "top"]].set_visible(False)
    axes.set_title(
        "Consensus pathway" if len(pathway.agreement) else "States", loc="left", fontweight="bold", fontsize=11
    )
    for row in pathway.agreement.head(1).itertuples():
        text = f"{row.length:,} of {row.frames:,} frames; shuffled frames reach {row.shuffled:,} ± {row.shuffled_sd}"
        axes.set_title(text, loc="right", fontsize=9.5)
    keys = [
        Patch(color=colour, label=_state_label(state, pathway))
        for colour, state in zip(colours, pathway.states.itertuples(), strict=True)
    ]
    axes.figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False, fontsize=8)


def _state_label(state: Any, pathway: Pathway) -> str:
    few = pathway.telling_column == "motifs"
    what = f"{state.motifs} ({state.contacts:.0f} contacts)" if few else ", ".join(state.contrast.split(", ")[:2])
    return _short(f"{state.state}  {what}", 72).replace("$", r"\$")


def _short(text: str, width: int) -> str:
    return xml_safe(text if len(text) <= width else f"{text[: width // 2 - 1]}…{text[-width // 2 :]}")
