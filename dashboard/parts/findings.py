"""The analysis of an experiment, on the page."""

from base64 import b64encode
from functools import partial

import pandas as pd
import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from kb import Analysis, Expansion
from kb.api.analysis import BAIT_KNOWN, BAIT_NEW
from kb.dashboard.parts import charts, colouring, network, table, text
from kb.dashboard.parts.network import Key
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site

FIGURES = {
    "network": "Network",
    "complexes": "Complexes that move",
    "running-sums": "Running sums",
    "comparison": "Comparison",
}
NOTES_SHOWN = 4
_BAIT_KEYS = {
    BAIT_KNOWN: Key("bait-prey, known", "#0b6e8a", shape="line"),
    BAIT_NEW: Key("bait-prey, new", "#d55e00", shape="dashed"),
}


def taxon_of(analysis: Analysis) -> int:
    rows = analysis.identifiers
    return int(rows.loc[rows["status"] == "matched", "taxon"].fillna(0).iat[0])


def draw(site: Site, analysis: Analysis, controls: DeltaGenerator) -> None:
    """One of its figures, and the downloads."""
    kind, formats = analysis.figures[0], analysis.formats()
    if len(analysis.figures) > 1:
        kind = controls.segmented_control(
            "Figure",
            analysis.figures,
            default=kind,
            format_func=FIGURES.__getitem__,
            required=True,
            label_visibility="collapsed",
        )
    pictures = analysis.pictures(kind)
    if kind == "network":
        _network(site, analysis, controls)
    elif kind == "running-sums" and len(analysis.moving_sets):
        names = st.multiselect(
            "Sets", analysis.moving_sets["name"].unique(), placeholder="The strongest", max_selections=12
        )
        pictures = {name: partial(analysis.running_sums, *names, file_format=name) for name in pictures}
        _picture(analysis.running_sums(*names) if names else analysis.figure(kind=kind), FIGURES[kind])
    else:
        _picture(analysis.figure(kind=kind), FIGURES[kind])

    table.downloads("hit list", {"html": formats["html"], **pictures, "xlsx": formats["xlsx"]}, True)
    if analysis.notes:
        with st.expander(f"{len(analysis.notes)} notes") if len(analysis.notes) > NOTES_SHOWN else st.container():
            text.remark(text.joined(analysis.notes, Markup("<br>")))


def _picture(svg: bytes, label: str) -> None:
    image = Markup('<img class="kb-figure" alt="{}" src="data:image/svg+xml;base64,{}">')
    st.html(image.format(label, b64encode(svg).decode()))


def _network(site: Site, analysis: Analysis, controls: DeltaGenerator) -> None:
    """That of the figure, in its layout and colours."""
    nodes = analysis.nodes.dropna(subset="x")
    edges = analysis.edges[analysis.edges["a"].isin(nodes["id"]) & analysis.edges["b"].isin(nodes["id"])]
    known = site.recall(site.kb.browse.subgraph, tuple(nodes["id"]))
    evidence = {frozenset(row[:2]): row[2] for row in known.edges[["a", "b", "evidence"]].itertuples(index=False)}
    records = [evidence.get(frozenset(pair), []) for pair in zip(edges["a"], edges["b"], strict=True)]
    edges = edges.assign(evidence=pd.Series(records, edges.index, object))
    nodes = nodes.merge(known.nodes[["id", "description"]], how="left").assign(y=-nodes["y"].to_numpy())

    legend = [key for status, key in _BAIT_KEYS.items() if (edges["status"] == status).any()]
    nodes, scale = colouring.by_value(nodes, nodes["value"], analysis.value_label)
    with controls:
        nodes, legend = colouring.by_choice(site, nodes, scale + legend)
    network.show(nodes, edges, "hit list", "given", legend, height=490)


def candidates(found: Expansion, taxon: int | None) -> None:
    text.section("Candidates", "p is for one protein, against random lists of the same degrees")
    text.paragraph(found.connectivity)
    columns = {"name": table.PROTEIN, "description": table.DESCRIPTION, "score": Column("Score"), "p": Column("p")}
    columns |= {"degree": Column("Partners"), "through": table.by_symbol("Through", "through", taxon)}
    table.show(found.candidates, "candidates", columns, "No other protein is within two steps of them.")
    text.remark(found.methods)


def _comparison(analysis: Analysis, taxon: int) -> None:
    assert analysis.comparison
    text.section("Groups", f"by {analysis.comparison.by}")
    counts = {"group": "Group", "proteins": "Proteins", "specific": "In no other"}
    best = {"complex": "Best complex", "pathway": "Best pathway", "go_term": "Best GO term"}
    alone = {"specific_proteins": table.by_symbol("Which", "specific_proteins", taxon)}
    table.show(analysis.comparison.groups, "hit groups", {**counts, **alone, **best})
    text.section("Shared and specific", "each finding, with the groups in which it is significant")
    columns: dict[str, Column | str] = {
        "name": "Name",
        "kind": Column("Kind", "quiet"),
        "status": table.STATUS,
        "fdr": "Best FDR",
        "groups": "Groups",
    }
    table.show(analysis.comparison.sets, "hit comparison", columns, "Nothing is enriched in any group.")


def _complexes(analysis: Analysis, taxon: int, group: dict[str, Column]) -> None:
    ranked, complexes = analysis.ranked is not None, analysis.complexes
    text.section("Complexes", "that move up or down" if ranked else "with two or more subunits among the hits")
    label = "Also those that repeat a stronger one's hits"
    if complexes["like"].notna().any() and not st.toggle(label, key="hit_twins"):
        complexes = complexes[complexes["like"].isna()]
    columns = group | {
        "name": table.COMPLEX,
        "status": table.STATUS,
        "found": Column("Measured" if ranked else "Found"),
    }
    columns |= {"subunits": Column("Of"), "nes": Column("NES"), "fdr": Column("FDR")}
    if analysis.value_label:
        columns["median_value"] = Column(f"Median {analysis.value_label}")
    listed = {"proteins": "Leading edge"} if ranked else {"members": "Subunits found", "missing": "Missing"}
    columns |= {key: table.by_symbol(title, key, taxon) for key, title in listed.items()}
    empty = "No complex moves." if ranked else "No known or predicted complex has two of the hits."
    table.show(complexes, "hit complexes", columns, empty, rows=6)


def tabulate(site: Site, analysis: Analysis) -> None:
    taxon, group = taxon_of(analysis), {"group": Column("Group")} if analysis.comparison else {}
    if analysis.comparison:
        _comparison(analysis, taxon)
    _complexes(analysis, taxon, group)

    columns = group | table.term_columns(taxon, analysis.ranked is not None)
    text.section("Pathways and other gene sets", f"enriched against {analysis.background}")
    pathways = analysis.pathways.assign(id=analysis.pathways["collection"] + ":" + analysis.pathways["term"])
    of_sets = {key: table.GENE_SET if key == "name" else column for key, column in columns.items() if key != "aspect"}
    empty = "None of the loaded sets is enriched."
    table.show(pathways, "hit pathways", of_sets | {"collection": Column("From", "quiet")}, empty, rows=5)

    text.section("GO terms")
    if len(analysis.enrichment) and not analysis.ranked and not analysis.comparison:
        charts.enrichment(analysis.enrichment, "enrichment")
    table.show(analysis.enrichment, "hit enrichment", columns, "No term is enriched.", rows=5)
    if analysis.expansion:
        candidates(analysis.expansion, taxon)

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
