"""Plotly charts in one style. Plotly reads some HTML in labels, so each one is escaped here."""

import html
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from kb import Chain
from kb.dashboard.parts.text import words

COLOURS = ("#0b6e8a", "#e69f00", "#2fa583", "#cc79a7", "#56b4e9", "#d55e00", "#7b7fd4", "#8496a7")
ASPECT_COLOURS = dict(zip(("biological_process", "molecular_function", "cellular_component"), COLOURS, strict=False))
_LABEL_LENGTH = 46


def literal(label: object) -> str:
    """
    >>> literal("<a href='x'>%{y}")
    "&lt;a href='x'&gt;%{y}"
    """
    return html.escape(str(label), quote=False)


def enrichment(terms: pd.DataFrame, key: str, most: int = 10) -> None:
    """A dot for each of the first terms (name, aspect, fdr, count), sized by its proteins."""
    shown = terms.head(most).reset_index(drop=True)
    strength = -np.log10(shown["fdr"].astype(float).clip(lower=1e-300))
    figure = go.Figure(go.Bar(x=strength, y=shown.index, orientation="h", width=0.08, marker_color="#c4ced7"))
    figure.update_traces(hoverinfo="skip", showlegend=False)
    for aspect, rows in shown.groupby("aspect"):
        figure.add_scatter(
            x=strength[rows.index],
            y=rows.index,
            mode="markers",
            name=literal(words(str(aspect)).split(" ")[-1]),
            marker={
                "size": 7 + 11 * np.sqrt(rows["count"].astype(float) / shown["count"].max()),
                "color": ASPECT_COLOURS.get(str(aspect), COLOURS[-1]),
                "opacity": 1,
            },
            hovertext=[
                f"{literal(name)}<br>{count} proteins, FDR {fdr:.2g}"
                for name, count, fdr in rows[["name", "count", "fdr"]].itertuples(index=False)
            ],
            hoverinfo="text",
        )
    labels = [literal(textwrap.shorten(name, _LABEL_LENGTH, placeholder=" …")) for name in shown["name"]]
    figure.update_yaxes(tickvals=shown.index, ticktext=labels, range=[len(shown) - 0.4, -0.6], showgrid=False)
    figure.update_xaxes(title="-log10 FDR", rangemode="tozero", showgrid=True)
    _show(figure.update_layout(showlegend=True), key, 105 + 25 * len(shown))


def bars(table: pd.DataFrame, key: str, axis: str = "", horizontal: bool = False) -> None:
    """A group of bars for each row, and a colour for each column."""
    figure, places = go.Figure(), list(range(len(table)))
    for name, column in table.items():
        ends = {"x": column, "y": places, "orientation": "h"} if horizontal else {"x": places, "y": column}
        figure.add_bar(name=literal(name), texttemplate="%{value:.2f}", hoverinfo="name", textangle=0, **ends)
    labels: dict[str, Any] = {"tickvals": places, "ticktext": [literal(label) for label in table.index]}
    if horizontal:
        figure.update_layout(yaxis=labels | {"autorange": "reversed"}, xaxis_title=axis)
    else:
        figure.update_layout(xaxis=labels, yaxis_title=axis)
    _show(figure, key, 110 + 24 * table.size if horizontal else 340)


def lines(curves: Mapping[str, tuple[pd.Series, pd.Series]], key: str, x: str, y: str) -> None:
    figure = go.Figure()
    for name, (across, up) in curves.items():
        figure.add_scatter(x=across, y=up, name=literal(name), mode="lines+markers" if len(up) < 25 else "lines")
    _show(figure.update_layout(xaxis_title=x, yaxis_title=y, showlegend=True), key, 340)


def backbones(chains: Sequence[Chain], key: str) -> None:
    """One C-alpha trace, coloured from its N to its C terminus, or several in a colour each."""
    figure = go.Figure()
    for chain, colour in zip(chains, COLOURS, strict=False):
        x, y, z = chain.coordinates.T
        shade = {"color": colour} if len(chains) > 1 else {"color": np.arange(len(chain)), "colorscale": "Turbo"}
        residues = [literal(f"{chain.id} {letter}{place}") for place, letter in enumerate(chain.sequence, 1)]
        about = {"name": literal(chain.id), "hovertext": residues, "hoverinfo": "text"}
        figure.add_scatter3d(x=x, y=y, z=z, mode="lines", line={"width": 8} | shade, **about)
    hidden = {f"{axis}axis": {"visible": False} for axis in "xyz"}
    camera = {"eye": dict.fromkeys("xyz", 1.05)}
    _show(figure.update_layout(scene=hidden | {"aspectmode": "data", "camera": camera}), key, 440)


def _show(figure: go.Figure, key: str, height: int) -> None:
    figure.update_layout(
        colorway=COLOURS,
        margin={"l": 0, "r": 10, "t": 28, "b": 0},
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        legend_itemsizing="constant",
    )
    figure.update_xaxes(tickfont_color="#33475b").update_yaxes(tickfont={"color": "#1c2733", "size": 13})
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": "svg", "filename": key},
    }
    st.plotly_chart(figure, key=key, height=height, config=config)
