"""The complexes of a run or a dataset, beside the chosen one."""

import pandas as pd
import streamlit as st

from kb.complexes.methods import STATUSES
from kb.core import counted
from kb.dashboard.parts import charts, table, text
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site
from kb.dashboard.views import complex as one
from kb.output.exchange import gmt

MEANINGS = (
    "Known: it matches a curated complex or a GO term. Extended: it does, and adds members. Novel: it matches none."
)


def show(site: Site) -> None:
    runs = [run.id for run in sorted(site.recall(site.kb.complexes.runs), key=lambda run: not run.current)]
    maps = [dataset.name for dataset in site.catalog.holding("predicted_complex")]
    sources = runs + [dataset.name for dataset in site.catalog.holding("complex")] + maps
    if not sources:
        text.heading("Complexes")
        step = text.link("Predict them", "runs", start="complexes")
        text.notice("There are no complexes yet. `ppikb complexes` predicts them from the loaded interactions.", step)
        return
    heading = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        asked = st.query_params.get("source")
        source = st.selectbox("From", sources, sources.index(asked) if asked in sources else 0, width=200)
        run = site.catalog.runs.get(source)
        filters = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        variants = bool(run and run.summary.get("variants")) and st.toggle("All variants", key="variants")
        if run:
            everything = site.recall(site.kb.complexes.table, source, variants)
        else:
            everything = site.recall(site.kb.browse.curated, source)
        with filters:
            shown = _filtered(everything)
    with heading:
        against = run and run.summary.get("matched_against")
        loaded = "predicted by its authors, not curated" if source in maps else "curated"
        about = [f"{run.method} on {run.selection}", against and f"matched against {against}"] if run else [loaded]
        text.heading("Complexes", f"{len(shown):,} of {len(everything):,}", about)
        if run:
            text.notes(run.notes)
    if shown.empty:
        text.notice("No complex passes these filters. Loosen them, or choose another run.")
        return

    wanted = st.query_params.get("id", "")
    chosen = wanted if wanted in set(shown["id"]) else shown["id"].iat[0]
    listing, detail = st.columns([1, 1.15], gap="medium")
    with listing:
        name = Column("Complex", page="complexes", ids="id", fixed={"source": source})
        columns = {"rank": Column("#"), "name": name, "status": table.STATUS, "size": Column("Size")}
        formats = {"gmt": lambda: gmt(shown[["id", "name", "members"]].itertuples(index=False))}
        table.show(shown, f"{source} complexes", columns | {"score": Column("Score")}, "", 18, chosen, formats)
    with detail:
        report = site.recall(site.kb.complexes.get, chosen)
        remark = text.joined([text.badge(one.status_of(report)), counted(len(report.members), "protein")], " ")
        text.section(text.link(report.name, "complex", id=report.id), remark)
        one.verdict(report)
        one.family(report)
        one.draw(site, report, 290)
        if len(report.terms):
            charts.enrichment(report.terms, "enrichment", most=5)


def _filtered(complexes: pd.DataFrame) -> pd.DataFrame:
    wanted = st.text_input(
        "Name or member", placeholder="proteasome, or SMARCA4", width=230, key="words", persist_state="session"
    )
    sizes = complexes["size"].astype(int)
    least = st.number_input("Smallest size", 1, value=2, width=130, key="least", persist_state="session")
    kept = sizes >= least
    if "status" in complexes and complexes["status"].notna().any():
        counts = complexes["status"].value_counts()
        statuses = st.pills(
            "Status",
            STATUSES,
            selection_mode="multi",
            format_func=lambda status: f"{status} {counts.get(status, 0):,}",
            help=MEANINGS,
            key="statuses",
            persist_state="session",
        )
        kept &= complexes["status"].isin(statuses or STATUSES)
    if wanted.strip():
        texts = (complexes["name"].astype("str") + " " + complexes["members"].map(" ".join)).str.lower()
        for word in wanted.lower().replace(",", " ").split():
            kept &= texts.str.contains(word, regex=False)
    return complexes[kept]
