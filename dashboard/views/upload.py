"""Load files, read what became of their rows, and drop datasets."""

from typing import Any

import streamlit as st

from kb import KnowledgeBase, formats
from kb.api.datasets import LoadReport
from kb.core import organism_label
from kb.dashboard.parts import jobs, table, text, uploads
from kb.dashboard.parts.uploads import Upload
from kb.dashboard.site import Site

FORMATS = "Interactions, GO, identifier tables, complexes, gene sets or structures, as downloaded; gz and zip too."


def show(site: Site) -> None:
    text.heading("Upload", facts=[FORMATS])
    _form(site)
    for place, report in enumerate(jobs.outcome("load") or ()):
        if report.dataset.name in site.catalog.datasets:
            _report(site, report, place)
    if site.catalog.datasets:
        with st.expander("Drop a dataset"):
            name = st.selectbox("Dataset", site.catalog.datasets, index=None, width=350)
            if st.button("Drop it, as if it had never been loaded", disabled=name is None) and name:
                jobs.start(site, "drop", lambda kb: kb.drop(name)[0].name)
    if dropped := jobs.outcome("drop"):
        text.notice(f"Dropped {dropped}.", kind="good")
        text.notes(site.catalog.stale_notes)


def _form(site: Site) -> None:
    with st.form("load", border=False):
        files = st.file_uploader("Files", accept_multiple_files=True, label_visibility="collapsed")
        with st.expander("Options"):
            left, right = st.columns(2, gap="medium")
            with left:
                name = st.text_input("Name (`--name`)", placeholder="the file's").strip() or None
                known = sorted(format.name for format in formats())
                options: dict[str, Any] = {
                    "format": st.selectbox("Format (`--format`)", known, index=None, placeholder="recognised"),
                    "min_score": st.number_input("Least score (`--min-score`)", 0.0, value=None),
                    "weight_column": st.text_input("Column of weights (`--weight-column`)").strip() or None,
                }
                replace = st.checkbox("Replace a dataset of the same name (`--replace`)")
                force = st.checkbox("Load even if rows of other datasets become unusable (`--force`)")
                wanted = st.text_input(
                    "Read names as these proteins (`--correct`)", placeholder="CBP=CREBBP; p21=CDKN1A"
                )
                options["correct"] = uploads.items(wanted)
            with right:
                options |= uploads.table_options("load")
        if not st.form_submit_button("Load", type="primary"):
            return
    if not files:
        text.problem("choose a file first")
        return
    chosen = [Upload.of(file) for file in files]

    def work(kb: KnowledgeBase) -> list[LoadReport]:
        with uploads.saved(chosen) as paths:
            return kb.load(*paths, name=name, replace=replace, force=force, **options)

    jobs.start(site, "load", work)


def _report(site: Site, report: LoadReport, place: int) -> None:
    dataset = report.dataset
    if report.outcome == "unchanged":
        text.notice(str(report))
        return
    text.section(dataset.name, f"{report.outcome}: {dataset.format}, {organism_label(dataset.taxon)}")
    counts = {"rows read": dataset.rows, "stored": dataset.stored, "merged": dataset.merged}
    text.tiles(counts | {"skipped": sum(dataset.skipped.values()), "proteins": dataset.proteins})
    if remarks := dataset.notes + [f"Skipped {count:,}: {reason}" for reason, count in dataset.skipped.items()]:
        text.notice("\n".join(remarks))
    text.notes(report.costs, report.advice, report.stale)
    if dataset.alias_note:
        columns = {"written": table.Column("Alias"), "name": table.PROTEIN, "description": table.DESCRIPTION}
        table.show(site.recall(site.kb.alias_matches, dataset.name), f"aliases {place + 1}", columns, rows=5)
    table.show(site.recall(site.kb.skipped_rows, dataset.name), f"skipped rows {place + 1}", rows=5)
