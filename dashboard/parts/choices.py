"""Forms that several kinds of run share."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from kb import Selection
from kb.core import organism_label
from kb.dashboard.parts import uploads
from kb.dashboard.parts.text import words
from kb.dashboard.site import Site


def organism(site: Site, content: str, key: str) -> int | None:
    """Asked only where several have that content."""
    taxa = sorted({dataset.taxon for dataset in site.catalog.holding(content) if dataset.taxa})
    if len(taxa) < 2:
        return None
    return st.selectbox("Organism", taxa, format_func=organism_label, width=250, key=f"{key}_taxon")


def selection(site: Site, key: str) -> Selection:
    taxon = organism(site, "interactions", key)
    with st.expander("Choose the network"):
        names = [dataset.name for dataset in site.catalog.holding("interactions", taxon)]
        datasets = st.multiselect("Datasets", names, placeholder="All", key=f"{key}_datasets")
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            least = st.slider("Minimum weight", 0.0, 1.0, 0.0, 0.05, width=200, key=f"{key}_weight")
            around = st.text_input("Only around", placeholder="TP53, MDM2", width=200, key=f"{key}_around")
            hops = st.number_input("Within steps", 0, 5, 1, width=130, key=f"{key}_hops")
            within = st.text_input("Only within", placeholder=uploads.WITHIN_EXAMPLE, width=220, key=f"{key}_within")
            physical = st.checkbox("Physical only", key=f"{key}_physical")
            scored = bool(site.catalog.current("interactions", taxon))
            by_confidence = st.checkbox("Weigh by confidence", disabled=not scored, key=f"{key}_confidence")
    weights = "confidence" if by_confidence else "loaded"
    return Selection(
        datasets, taxon, least, physical, around.replace(",", " ").split(), hops, weights, uploads.items(within)
    )


def method(methods: Mapping[str, Any], key: str) -> tuple[str, dict[str, Any]]:
    """A method from a registry, with its seed and the parameters that the visitor set."""
    name = st.selectbox("Method", methods, format_func=lambda name: f"{name}: {methods[name].summary}", key=key)
    values = {}
    with st.container(horizontal=True):
        for parameter in methods[name].parameters:
            kind: Any = int if isinstance(parameter.default, int) else float
            values[parameter.name] = st.number_input(
                words(parameter.name).capitalize(),
                kind(parameter.minimum),
                kind(parameter.maximum),
                None if parameter.default is None else kind(parameter.default),
                placeholder="fitted",
                help=parameter.help,
                width=150,
                key=f"{key}_{name}_{parameter.name}",
            )
        values["seed"] = st.number_input("Seed", 0, 2**31, 0, width=150, key=f"{key}_seed")
    return name, {name: value for name, value in values.items() if value is not None}
