"""Structures in 3D, alone or superposed."""

import streamlit as st

from kb.api.lookup import ProteinReport
from kb.dashboard.parts import charts, table, text
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site

CHAIN_COLUMNS = {
    "id": "Chain",
    "title": "Title",
    "length": "Residues",
    "method": "Method",
    "resolution": "Resolution",
    "plddt": "pLDDT",
    "has_coordinates": "Loaded",
}


def of_protein(site: Site, report: ProteinReport) -> None:
    structures = site.kb.structures
    own = site.recall(structures.of_protein, report.id)
    drawable = list(own["id"][own["has_coordinates"].fillna(False).astype(bool)])
    if not drawable:
        advice = "Download one from AlphaFold or the PDB, and load it to see it here."
        text.notice(f"No coordinates of {report.name} are loaded. {advice}", text.link("Upload", "upload"))
    similar = site.recall(structures.similar, report.id) if len(own) else own
    if drawable:
        loaded = set(site.recall(structures.loaded)["id"])
        viewer(site, drawable, [chain for chain in similar["similar"] if chain in loaded])
    if len(own):
        text.section("Similar structures")
        columns = {
            "similar": Column("Chain"),
            "proteins": Column("Protein", page="protein", ids="proteins"),
            "score": Column("Score"),
            "measure": Column("Measure", "quiet"),
            "chain": Column("Like", "quiet"),
        }
        compared = bool(site.recall(structures.measures))
        table.show(similar, f"{report.name} similar structures", columns, "None is similar." if compared else "")
        if not compared:
            text.notice("Structures have not been compared yet.", text.link("Compare them", "runs", start="similarity"))
        text.section("Its chains")
        table.show(own.dropna(axis="columns", how="all"), f"{report.name} chains", CHAIN_COLUMNS)


def viewer(site: Site, chains: list[str], others: list[str], superposed: bool = False) -> None:
    """One of the chains, with one of the others laid on it if the visitor likes."""
    drawing, controls = st.columns([3, 1])
    loaded = site.recall(site.kb.structures.loaded)
    label = {row.id: " ".join([row.id, *row.proteins]) for row in loaded.itertuples()}.__getitem__
    fixed = controls.selectbox("Chain", chains, format_func=label)
    others = [chain for chain in others if chain != fixed]
    first = 0 if superposed and others else None
    other = controls.selectbox("Superpose", others, first, label, placeholder="A similar chain", disabled=not others)
    if other is None:
        shown = [site.recall(site.kb.structures.chain, fixed)]
        controls.caption("The C-alpha trace, from the N terminus in blue to the C terminus in red. Drag to turn it.")
    else:
        fit = site.recall(site.kb.structures.superpose, fixed, other)
        shown = [fit.fixed, fit.moved]
        with controls:
            figures = {"TM-score": f"{fit.score:.2f}", "RMSD": f"{fit.rmsd:.1f} Å"}
            text.tiles(figures | {"residues aligned": str(len(fit.pairs)), "identical": f"{fit.identity:.0%}"})
    with drawing:
        charts.backbones(shown, "structure")
