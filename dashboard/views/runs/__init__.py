"""Runs: start one, look at the stored ones, and evaluate methods."""

import pandas as pd
import streamlit as st

from kb import KbError, KnowledgeBase, Run
from kb.api.export import RESULTS
from kb.dashboard.parts import charts, jobs, table, text
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site
from kb.dashboard.views.runs import evaluate, start

RUN_COLUMNS = {
    "id": Column("Run", page="runs", ids="id"),
    "state": Column("", "badge"),
    "kind": Column("Of"),
    "selection": Column("Network", "quiet"),
    "settings": Column("Settings", "quiet"),
    "time": Column("When"),
}
EXPORTS = ("tsv", "xlsx", "graphml")


def show(site: Site) -> None:
    text.heading("Runs")
    if not site.catalog.datasets:
        text.notice("Methods need data to work on.", text.TO_START)
        return
    parts = {"Stored": _stored, "Start a run": start.show, "Compare and evaluate": evaluate.show}
    # A link says where to be; after that the visitor's own choice holds.
    if task := st.query_params.pop("start", None):
        st.session_state["runs_tab"] = "Start a run"
        if task in start.TASKS:
            st.session_state["task"] = task
    elif (asked := st.query_params.get("id")) != st.session_state.get("run_asked"):
        st.session_state.update(runs_tab="Stored", run_asked=asked)
    for tab, fill in zip(st.tabs(list(parts), key="runs_tab", on_change="rerun"), parts.values(), strict=True):
        if tab.open:
            with tab:
                fill(site)


def _stored(site: Site) -> None:
    runs = site.catalog.runs
    if not runs:
        text.notice("Nothing has been run yet.", text.link("Start a run", "runs", start="complexes"))
        return
    chosen = runs.get(st.query_params.get("id", "")) or list(runs.values())[-1]
    table.show(pd.DataFrame(map(_describe, reversed(runs.values()))), "runs", RUN_COLUMNS, rows=6, marked=chosen.id)
    if not site.read_only and any(run.stale for run in runs.values()) and st.button("Repeat the stale runs"):
        jobs.start(site, "change", _rerun)
    if done := jobs.outcome("change"):
        text.notice(done, kind="good")
    _detail(site, chosen)


def _describe(run: Run) -> dict[str, object]:
    settings = run.parameters | {"seed": run.seed}
    return {
        "id": run.id,
        "state": run.state,
        "kind": run.kind,
        "method": run.method,
        "selection": str(run.selection),
        "settings": ", ".join(f"{name} {value}" for name, value in settings.items() if value is not None),
        "datasets": run.datasets,
        "version": run.version,
        "time": run.time[:16].replace("T", " "),
    }


def _detail(site: Site, run: Run) -> None:
    text.section(run.id, start.results_link(run))
    numbers = {name: value for name, value in run.summary.items() if type(value) in (int, float)}
    text.tiles({text.words(name): value if type(value) is int else f"{value:.3g}" for name, value in numbers.items()})
    text.remark(f"ppikb {run.version}, on", ", ".join(run.datasets) or "files of its own")
    text.notes(run.notes)
    if run.kind == "complexes" and (curve := site.recall(site.kb.complexes.convergence, run.id)) is not None:
        text.section("Convergence", "the fitness of the parameters in each generation")
        curves = {name: (curve["generation"], curve[name]) for name in ("best", "mean")}
        charts.lines(curves, "convergence", "generation", "fitness")
    with st.container(horizontal=True):
        if run.kind in RESULTS:
            kinds = (*EXPORTS, "gmt") if run.kind in ("complexes", "functions") else EXPORTS
            export = site.kb.export
            makers = {kind: lambda kind=kind: export.result(run.kind, run.id).to_bytes(kind) for kind in kinds}
            table.downloads(run.id, makers, prominent=True)
        if not site.read_only:
            with st.popover("Delete"):
                if st.button("Delete this run and its results", key=f"delete_{run.number}"):
                    jobs.start(site, "change", lambda kb: f"Deleted {kb.drop(run.id)[0].name}.")
                    st.rerun()


def _rerun(kb: KnowledgeBase) -> str:
    lines = [
        f"{old.id} could not be repeated: {new}" if isinstance(new, KbError) else f"{old.id} is repeated as {new.id}."
        for old, new in kb.rerun()
    ]
    return "\n".join(lines) or "Each stale run has been repeated already."
