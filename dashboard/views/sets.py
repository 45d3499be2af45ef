"""The loaded pathways and other gene sets, and the page of each."""

import re

import streamlit as st

from kb.core import counted
from kb.dashboard.parts import colouring, network, table, text
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site

MOST_DRAWN = 80
_SITES = {
    "R-[A-Z]{3}-[0-9]+": ("Reactome", "https://reactome.org/content/detail/"),
    "WP[0-9]+": ("WikiPathways", "https://www.wikipathways.org/instance/"),
}


def show(site: Site) -> None:
    if not (wanted := st.query_params.get("id", "").strip()):
        _list(site)
        return
    found = site.recall(site.kb.browse.gene_set, wanted)
    links = [
        text.outside(name, url + found.accession)
        for pattern, (name, url) in _SITES.items()
        if re.fullmatch(pattern, found.accession)
    ]
    facts = [counted(len(found.members), "protein"), f"from {found.collection}", *links]
    text.heading(found.name, "" if found.accession == found.name else found.accession, facts)
    if 1 < len(found.members) <= MOST_DRAWN:
        graph = site.recall(site.kb.browse.subgraph, tuple(found.members["id"]))
        nodes, legend = colouring.by_choice(site, graph.nodes.assign(colour=network.KNOWN), [])
        network.show(nodes, graph.edges, found.name, legend=legend, height=400)
    text.section("Members")
    table.show(found.members, "members", {"name": table.PROTEIN, "description": table.DESCRIPTION})
    figures = {"collection": Column("From", "quiet"), "shared": Column("Shared"), "size": Column("Size")}
    for is_complex, rows in found.related.groupby("is_complex"):
        title = "Complexes like it" if is_complex else "Sets like it"
        text.section(title)
        table.show(rows, title.lower(), {"name": table.COMPLEX if is_complex else table.GENE_SET, **figures}, rows=6)


def _list(site: Site) -> None:
    sets = site.recall(site.kb.browse.gene_sets)
    text.heading("Gene sets", facts=[counted(len(sets), "set"), counted(sets["collection"].nunique(), "collection")])
    if sets.empty:
        text.notice("None is loaded. A GMT file adds pathways or signatures.", text.link("Upload", "upload"))
    columns = {"name": table.GENE_SET, "accession": Column("Id"), "collection": Column("From", "quiet")}
    table.show(sets, "gene sets", columns | {"size": Column("Size")}, rows=20)
