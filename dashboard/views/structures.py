"""Classes of proteins with similar structures, and the terms that go with them."""

import streamlit as st

from kb.core import counted, organism_label
from kb.dashboard.parts import chains, table, text
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site

MOST_VIEWED = 30  # members whose chains are offered in 3D


def show(site: Site) -> None:
    structures = site.kb.structures
    runs = {run.id: run for run in site.catalog.current_runs("structures") if "classes" in run.summary}
    if not runs:
        _unclassified(site)
        return
    heading = st.container()
    run = next(iter(runs.values()))
    if len(runs) > 1:
        run = runs[st.selectbox("Organism", runs, format_func=lambda name: organism_label(runs[name].taxon), width=250)]
    classes, terms = site.recall(structures.table, run.id), site.recall(structures.class_terms, run.id)
    with heading:
        settings = ", ".join(f"{name} {value}" for name, value in run.parameters.items())
        text.heading("Structure classes", f"{len(classes):,}", [text.link(run.id, "runs", id=run.id), settings])
        text.notes(run.notes)
    if classes.empty:
        text.notice("No two proteins are similar enough.", text.link("Try a lower threshold", "runs", start="classes"))
        return
    asked = classes[classes["id"] == st.query_params.get("id")]
    chosen = (asked if len(asked) else classes).iloc[0]
    columns = {"rank": Column("#"), "name": Column("Class", page="structures", ids="id"), "size": Column("Size")}
    table.show(classes, "structure classes", columns | {"members": table.MEMBERS}, rows=6, marked=chosen["id"])

    text.section(chosen["name"], counted(int(chosen["size"]), "protein"))
    loaded, members = site.recall(structures.loaded), set(chosen["members"][:MOST_VIEWED])
    if own := [row.id for row in loaded.itertuples() if members.intersection(row.proteins)]:
        chains.viewer(site, own, own, superposed=True)
    columns = {
        "name": table.TERM,
        "aspect": table.ASPECT,
        "proteins": Column("Proteins"),
        "share": Column("Share", "bar"),
    }
    table.show(terms[terms["class"] == chosen["id"]], "class terms", columns, "Its members share no GO term.")


def _unclassified(site: Site) -> None:
    text.heading("Structure classes")
    loaded = site.recall(site.kb.structures.loaded)
    if loaded.empty and not site.catalog.holding("similarities"):
        advice = "Load PDB or mmCIF files, or results of DALI or Foldseek."
        text.notice(f"No structures are loaded. {advice}", text.link("Upload", "upload"))
        return
    text.notice(
        "The structures have not been put into classes yet.", text.link("Classify them", "runs", start="classes")
    )
    columns = {
        "id": Column("Chain"),
        "proteins": table.by_symbol("Protein", "proteins", None),
        "length": Column("Residues"),
    }
    table.show(loaded, "chains", columns | {"title": Column("Title", "quiet")})
