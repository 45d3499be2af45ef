"""What a search found. An identifier that names one thing opens its page."""

import streamlit as st

from kb.core import organism_label
from kb.dashboard.parts import assets, table, text
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site


def show(site: Site) -> None:
    wanted = st.query_params.get("q", "").strip()
    found = site.recall(site.kb.browse.search, wanted, 200)
    if found.only and "all" not in st.query_params:
        page, identifier = found.only
        others = len(found.proteins) + len(found.terms) + len(found.complexes) + len(found.gene_sets) > 1
        st.session_state["searched"] = {identifier: wanted} if others else {}
        # Given the alias, the protein's page says that it is one.
        assets.component("redirect")(data=text.address(page, id=wanted if found.by_alias else identifier))
        return
    text.heading("Search", wanted)
    if found.proteins.empty and found.terms.empty and found.complexes.empty and found.gene_sets.empty:
        if not site.catalog.datasets:
            text.notice("Nothing is loaded yet.", text.TO_START)
        else:
            nothing = "Nothing matches. " if wanted else ""
            text.notice(
                f"{nothing}Try a gene symbol, any identifier, a GO id, or words from the name of a complex or pathway."
            )
    if len(found.proteins):
        text.section("Proteins")
        proteins = found.proteins.assign(organism=found.proteins["taxon"].fillna(0).astype(int).map(organism_label))
        columns = {"name": table.PROTEIN, "description": table.DESCRIPTION}
        table.show(
            proteins, "proteins", columns | {"accession": Column("UniProt"), "organism": Column("Organism")}, rows=6
        )
    if len(found.complexes):
        text.section("Complexes")
        columns = {"name": table.COMPLEX, "status": table.STATUS, "size": Column("Size"), "source": Column("From")}
        table.show(found.complexes, "complexes", columns, rows=6)
    if len(found.gene_sets):
        text.section("Gene sets")
        columns = {"name": table.GENE_SET, "size": Column("Size"), "collection": Column("From")}
        table.show(found.gene_sets, "gene sets", columns, rows=6)
    if len(found.terms):
        text.section("GO terms")
        columns = {"name": table.TERM, "term": Column("Id"), "aspect": table.ASPECT}
        table.show(found.terms.rename(columns={"id": "term"}), "terms", columns, rows=6)
