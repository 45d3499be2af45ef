"""Proteins in a network, coloured by a number of theirs."""

import pandas as pd
import streamlit as st

from kb.dashboard.parts import network
from kb.dashboard.parts.network import Key
from kb.dashboard.site import Site


def by_value(nodes: pd.DataFrame, values: pd.Series, label: str) -> tuple[pd.DataFrame, list[Key]]:
    """The nodes with a colour each, and the legend. `values` goes with their rows."""
    from matplotlib.colors import to_hex

    from kb import colour_scale

    if not (scale := colour_scale(values.dropna())):
        return nodes, []
    shades = [network.PLAIN if pd.isna(value) else to_hex(tuple(scale.to_rgba(value))) for value in values]
    low, high = (float(f"{end:.2g}") for end in scale.get_clim())
    ramp = ", ".join(to_hex(scale.cmap(step / 8)) for step in range(9))
    beyond = " and beyond" if values.abs().max() > scale.get_clim()[1] else ""
    legend = [Key(f"{label} from {low:g} to {high:g}{beyond}", ramp, shape="ramp")]
    return nodes.assign(colour=shades, value=values), legend + [Key("no value", network.PLAIN)] * int(
        values.isna().any()
    )


def by_choice(site: Site, nodes: pd.DataFrame, legend: list[Key]) -> tuple[pd.DataFrame, list[Key]]:
    """Offer the visitor's loaded columns in place of the usual colours. The nodes get all of them, for the download."""
    if not site.catalog.holding("values"):
        return nodes, legend
    own = site.recall(site.kb.values, tuple(nodes["id"]))
    nodes = nodes.join(own.drop(columns=nodes.columns, errors="ignore"), on="id")
    if not len(numeric := own.select_dtypes("number").columns):
        return nodes, legend
    column = st.selectbox("Colour by", numeric, index=None, placeholder="As usual", width=260, key="colour_by")
    if not column:
        return nodes, legend
    coloured, keys = by_value(nodes, nodes[column].astype(float), column)
    return coloured, keys + [key for key in legend if key.shape in ("line", "dashed")]
