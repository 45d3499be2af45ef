"""A GO term: where it stands, and the proteins and complexes that have it."""

import streamlit as st

from kb.core import counted, organism_label
from kb.dashboard.parts import colouring, network, table, text
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site

ROOTS = {"GO:0008150": "Biological process", "GO:0003674": "Molecular function", "GO:0005575": "Cellular component"}
MOST_DRAWN = 60


def show(site: Site) -> None:
    if not (wanted := st.query_params.get("id", "").strip()):
        text.heading("GO term")
        if site.catalog.ontology:
            text.notice("Type a GO id, or words from a term's name, into the search box; or walk down from a root.")
            text.cards((text.link(name, "term", id=root), root) for root, name in ROOTS.items())
        else:
            text.notice(
                "The Gene Ontology is not loaded. Load go-basic.obo and a GAF file.", text.link("Upload", "upload")
            )
        return
    term = site.recall(site.kb.browse.term, wanted)
    quickgo = text.outside("QuickGO", f"https://www.ebi.ac.uk/QuickGO/term/{term.id}")
    text.heading(term.name, term.id, [text.words(term.aspect), counted(len(term.proteins), "protein"), quickgo])
    text.notes(term.notes)
    for relation, parents in term.parents.groupby("relation"):
        links = (text.link(parent.name, "term", id=parent.term) for parent in parents.itertuples())
        text.paragraph(text.words(str(relation)).capitalize() + ":", text.joined(links))

    proteins = term.proteins
    if proteins["taxon"].nunique() > 1:
        taxon = st.selectbox("Organism", proteins["taxon"].value_counts().index, format_func=organism_label, width=250)
        proteins = proteins[proteins["taxon"] == taxon]
    if 1 < len(proteins) <= MOST_DRAWN:
        graph = site.recall(site.kb.browse.subgraph, tuple(proteins["id"]))
        if len(graph.edges):
            nodes, legend = colouring.by_choice(site, graph.nodes.assign(colour=network.KNOWN), [])
            network.show(nodes, graph.edges, term.name, legend=legend, height=400)
    text.section("Proteins", "annotated with this term, or with one below it")
    columns = {"name": table.PROTEIN, "description": table.DESCRIPTION, "direct": Column("Direct")}
    empty = "No loaded protein has it. Try a term above it."
    table.show(proteins, f"{term.id} proteins", columns | {"evidence": Column("Evidence")}, empty)
    if len(term.predictions):
        text.section("Predicted to have it")
        columns = {"name": table.PROTEIN, "score": table.SCORE, "reasons": table.REASONS, "run": Column("Run", "quiet")}
        table.show(term.predictions, f"{term.id} predictions", columns)
    if len(term.complexes):
        text.section("Complexes enriched for it")
        columns = {"name": table.COMPLEX, "status": table.STATUS, "count": Column("With the term")}
        columns |= {"size": Column("Size"), "fdr": Column("FDR"), "run": Column("Run", "quiet")}
        table.show(term.complexes, f"{term.id} complexes", columns)
    if len(term.children):
        text.section("Terms below it")
        table.show(term.children, f"{term.id} children", {"name": table.TERM, "term": "Id", "relation": "Relation"})
