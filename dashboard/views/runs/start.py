"""The part of the runs page that starts a method."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from markupsafe import Markup

from kb import KnowledgeBase, Run, Selection
from kb.dashboard.parts import choices, jobs, text, uploads
from kb.dashboard.site import Site

Work = Callable[[KnowledgeBase], Run]


def _by_method(area: str, site: Site) -> Work:
    method, values = choices.method(getattr(site.kb, area).methods, f"{area}_method")
    selection = choices.selection(site, "start")
    return lambda kb: getattr(kb, area).predict(method, selection, **values)


def _interactions(site: Site) -> Work:
    text.paragraph("Gives each interaction a confidence, and predicts the likeliest pairs that no dataset reports.")
    go = st.checkbox("Use GO as evidence", True, help="Leave it out if complexes will be judged against GO.")
    selection = choices.selection(site, "start")
    return lambda kb: kb.interactions.score(selection, go=go)


def _centrality(site: Site) -> Work:
    text.paragraph("Degree, PageRank, betweenness and k-core, for the overview and the protein pages.")
    selection = choices.selection(site, "start")
    return lambda kb: kb.centrality.compute(selection)


def _homologues(site: Site) -> Work:
    text.paragraph("Finds the proteins that are related by sequence. Only sequences that are new are searched.")
    return lambda kb: kb.homologues.find()


def _similarity(site: Site) -> Work:
    text.paragraph("Computes a TM-score for each pair of loaded chains that has none yet.")
    return lambda kb: kb.structures.compare().run


def _classes(site: Site) -> Work:
    text.paragraph("Groups proteins by the similarity of their structures, comparing those first if need be.")
    taxon = choices.organism(site, "structure_proteins", "start")
    with st.container(horizontal=True):
        threshold = st.number_input("Least similarity", 0.0, value=None, placeholder="the usual", width=180)
        k = st.number_input("Or this many classes", 2, value=None, width=180)
        within = uploads.items(st.text_input("Only within", placeholder=uploads.WITHIN_EXAMPLE, width=220))
    return lambda kb: kb.structures.predict(selection=Selection(taxon=taxon, within=within), threshold=threshold, k=k)


TASKS: dict[str, tuple[str, Callable[[Site], Work]]] = {
    "complexes": ("Complexes", partial(_by_method, "complexes")),
    "functions": ("Functions", partial(_by_method, "functions")),
    "interactions": ("Confidences", _interactions),
    "centrality": ("Centrality", _centrality),
    "homologues": ("Homologues", _homologues),
    "similarity": ("Structure similarity", _similarity),
    "classes": ("Structure classes", _classes),
}


def show(site: Site) -> None:
    if site.read_only:
        text.notice("This dashboard is read-only. Its owner can start runs, such as `ppikb complexes`.")
        return
    st.session_state.setdefault("task", "complexes")
    task = st.segmented_control("Compute", TASKS, format_func=lambda task: TASKS[task][0], required=True, key="task")
    work = TASKS[task or "complexes"][1](site)
    if st.button("Start", type="primary", disabled=jobs.running("run")):
        jobs.start(site, "run", work)
    if run := jobs.outcome("run"):
        links = text.joined([results_link(run), text.link("Details", "runs", id=run.id)])
        text.notice(f"The run {run.id} is stored.", links, kind="good")
        text.notes(run.notes)


def results_link(run: Run) -> Markup:
    pages = {
        "complexes": text.link("Browse its complexes", "complexes", source=run.id),
        "functions": text.link("See predictions for a hit list", "hits"),
        "interactions": text.link("See confidences on a protein's page", "protein"),
        "centrality": text.link("See the most central proteins", "./"),
        "homologues": text.link("See them on a protein's page", "protein"),
        "structures": text.link("See the structures", "structures"),
        "folding": text.link("See the trajectories", "folding", run=run.id),
    }
    return pages.get(run.kind, Markup())
