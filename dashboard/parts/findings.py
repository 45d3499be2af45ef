"""The analysis of a hit list, on the page."""

import pandas as pd
import streamlit as st
from markupsafe import Markup
from matplotlib.colors import to_hex

from kb import Analysis, colour_scale
from kb.api.analysis import BAIT_KNOWN, BAIT_NEW
from kb.dashboard.parts import charts, network, table, text
from kb.dashboard.parts.network import Key
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site

NOTES_SHOWN = 4
_BAIT_KEYS = {
    BAIT_KNOWN: Key("bait-prey, known", "#0b6e8a", shape="line"),
    BAIT_NEW: Key("bait-prey, new", "#d55e00", shape="dashed"),
}


def taxon_of(analysis: Analysis) -> int:
    rows = analysis.identifiers
    return int(rows.loc[rows["status"] == "matched", "taxon"].fillna(0).iat[0])


def draw(site: Site, analysis: Analysis) -> None:
    """The network of the figure, in its layout and colours, and the downloads."""
    nodes = analysis.nodes.dropna(subset="x")
    edges = analysis.edges[analysis.edges["a"].isin(nodes["id"]) & analysis.edges["b"].isin(nodes["id"])]
    known = site.recall(site.kb.browse.subgraph, tuple(nodes["id"]))
    evidence = {frozenset(row[:2]): row[2] for row in known.edges[["a", "b", "evidence"]].itertuples(index=False)}
    records = [evidence.get(frozenset(pair), []) for pair in zip(edges["a"], edges["b"], strict=True)]
    edges = edges.assign(evidence=pd.Series(records, edges.index, object))
    nodes = nodes.merge(known.nodes[["id", "description"]], how="left").assign(y=-nodes["y"].to_numpy())

    legend = [key for status, key in _BAIT_KEYS.items() if (edges["status"] == status).any()]
    if scale := colour_scale(nodes["value"].dropna()):
        shades = [network.PLAIN if pd.isna(value) else to_hex(tuple(scale.to_rgba(value))) for value in nodes["value"]]
        low, high = (float(f"{end:.2g}") for end in scale.get_clim())
        ramp = ", ".join(to_hex(scale.cmap(step / 8)) for step in range(9))
        legend.insert(0, Key(f"{analysis.value_label} from {low:g} to {high:g}", ramp, shape="ramp"))
        nodes = nodes.assign(colour=shades)
    network.show(nodes, edges, "hit list", "given", legend, height=490)

    table.downloads("hit list", {kind: make for kind, make in analysis.formats().items() if kind != "json"}, True)
    if analysis.notes:
        with st.expander(f"{len(analysis.notes)} notes") if len(analysis.notes) > NOTES_SHOWN else st.container():
            text.remark(text.joined(analysis.notes, Markup("<br>")))


def tabulate(site: Site, analysis: Analysis) -> None:
    taxon = taxon_of(analysis)
    text.section("Complexes", "with two or more subunits among the hits")
    complexes = analysis.complexes
    if complexes["like"].notna().any() and not st.toggle(
        "Also those that repeat a stronger one's hits", key="hit_twins"
    ):
        complexes = complexes[complexes["like"].isna()]
    columns = {
        "name": table.COMPLEX,
        "status": table.STATUS,
        "found": Column("Found"),
        "subunits": Column("Of"),
        "fdr": Column("FDR"),
        **({"median_value": Column(f"Median {analysis.value_label}")} if analysis.value_label else {}),
        "members": table.by_symbol("Subunits found", "members", taxon),
        "missing": table.by_symbol("Missing", "missing", taxon),
    }
    table.show(complexes, "hit complexes", columns, "No known or predicted complex has two of the hits.", rows=6)

    text.section("GO terms", f"enriched against {analysis.background}")
    if len(analysis.enrichment):
        charts.enrichment(analysis.enrichment, "enrichment")
    table.show(analysis.enrichment, "hit enrichment", table.term_columns(taxon), "No term is enriched.", rows=5)

    text.section("Predicted functions", "the least studied hits first")
    columns = {"protein": table.PROTEIN, "annotations": Column("Annotations"), "name": table.TERM}
    columns |= {"aspect": table.ASPECT, "score": table.SCORE, "reasons": table.REASONS}
    if site.catalog.current("functions", taxon):
        table.show(analysis.predictions, "hit predictions", columns, "Nothing new is predicted for these hits.", rows=6)
    else:
        text.notice("No functions have been predicted yet.", text.link("Predict them", "runs", start="functions"))

    text.section("Interactions")
    edges = analysis.tables()["interactions"].assign(id_a=analysis.edges["a"], id_b=analysis.edges["b"])
    ends = {end: Column(label, page="protein", ids=f"id_{end}") for end, label in (("a", "Protein"), ("b", "Partner"))}
    table.show(edges, "hit interactions", ends | {"weight": table.SCORE, "status": table.STATUS}, "None is known.", 5)

    text.section("Identifiers")
    columns = {"identifier": Column("As written"), "status": table.STATUS, "name": table.PROTEIN}
    columns |= {
        "alias": Column("Through the alias"),
        "description": table.DESCRIPTION,
        "candidates": Column("Candidates"),
    }
    table.show(analysis.unmatched_first, "hit identifiers", columns, rows=5)

    text.section("Methods")
    st.code(analysis.methods, language=None, wrap_lines=True)
