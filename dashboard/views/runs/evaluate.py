"""The part of the runs page that compares runs and evaluates methods. It stores nothing."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import streamlit as st

from kb import KnowledgeBase
from kb.core import ASPECTS
from kb.dashboard.parts import charts, choices, jobs, table, text
from kb.dashboard.site import Site
from kb.function.methods import BASELINES, DEFAULT_METHOD

Work = Callable[[KnowledgeBase], Any]
COMPLEX_MEASURES = {
    "unique_f": "unique F",
    "repeats": "repeats",
    "separation": "separation",
    "fraction_matched": "references matched",
    "accuracy": "accuracy",
    "mmr": "matching ratio",
    "enriched": "enriched for GO",
}


def _ask_complexes(site: Site) -> Work | None:
    runs = {run.id: run for run in site.catalog.runs.values() if run.kind == "complexes"}
    if not runs:
        text.notice("There are no runs of complexes to compare.", text.link("Start one", "runs", start="complexes"))
        return None
    best = [run.id for run in site.catalog.best_of_each_method("complexes").values()]
    chosen = [runs[name] for name in st.multiselect("Runs", runs, best)]  # as runs: text would be taken for a path
    references = [dataset.name for dataset in site.catalog.holding("complex")] + ["GO"] * bool(site.catalog.ontology)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        reference = st.selectbox("Reference", references, None, placeholder="Curated complexes, else GO", width=300)
        variants = st.checkbox("With variants")

    def work(kb: KnowledgeBase) -> SimpleNamespace:
        comparison = kb.complexes.evaluate(chosen, reference, variants=variants)
        return SimpleNamespace(scores=comparison.scores(), reference=comparison.reference, notes=comparison.notes)

    return work


def _show_complexes(found: Any) -> None:
    text.section("Scores", f"against {found.reference.source}")
    charts.bars(found.scores.set_index("run")[list(COMPLEX_MEASURES)].rename(columns=COMPLEX_MEASURES).T, "scores")
    table.show(found.scores, "complex scores")


def _ask_functions(site: Site) -> Work:
    methods = st.multiselect("Methods", site.kb.functions.methods, [DEFAULT_METHOD, *BASELINES])
    folds = st.number_input("Folds", 2, 20, 5, width=150)
    selection = choices.selection(site, "evaluate")
    return lambda kb: kb.functions.evaluate(methods, selection, folds=folds)


def _show_functions(found: Any) -> None:
    text.section("Fmax", "in cross-validation, with all labels of the tested proteins hidden")
    charts.bars(found.summary.pivot(index="aspect", columns="method", values="fmax").rename(text.words), "fmax")
    table.show(found.summary, "function scores")
    aspect = st.selectbox("Aspect", found.summary["aspect"].unique(), format_func=text.words, width=250)
    by_method = found.curves[found.curves["aspect"] == aspect].groupby("method")
    curves = {name: (rows["recall"], rows["precision"]) for name, rows in by_method}
    charts.lines(curves, "precision_recall", "recall", "precision")
    text.section("Calibration", "how often the predictions in each band of score are right")
    table.show(found.calibration[found.calibration["aspect"] == aspect], "function calibration")


def _ask_interactions(site: Site) -> Work:
    selection = choices.selection(site, "evaluate")
    return lambda kb: kb.interactions.evaluate(selection)


def _show_interactions(found: Any) -> None:
    text.section("AUROC", f"{found.held_out:,} held-out edges against {found.non_edges:,} degree-matched non-edges")
    charts.bars(found.scores.set_index("predictor")[["auroc"]], "auroc", horizontal=True)
    table.show(found.scores, "interaction scores")
    text.section("Calibration")
    table.show(found.calibration, "interaction calibration")


def _ask_structures(site: Site) -> Work:
    taxon = choices.organism(site, "structure_proteins", "evaluate")
    with st.container(horizontal=True):
        aspect = st.selectbox("Aspect", ASPECTS, ASPECTS.index("molecular_function"), text.words, width=250)
        folds = st.number_input("Folds", 2, 20, 10, width=150)
    return lambda kb: kb.structures.evaluate(taxon, aspect=aspect, folds=folds)


def _show_structures(found: Any) -> None:
    text.section("Classmates that share a term", f"of {found.proteins:,} proteins, by the least {found.measure}")
    sweep, names = (
        found.thresholds,
        {"r1": "share a term", "r1_shuffled": "with functions shuffled", "coverage": "coverage"},
    )
    charts.lines(
        {label: (sweep["threshold"], sweep[name]) for name, label in names.items()}, "sweep", "threshold", "share"
    )
    table.show(sweep, "structure scores")


EVALUATIONS: dict[str, tuple[Callable[[Site], Work | None], Callable[[Any], None]]] = {
    "Complexes": (_ask_complexes, _show_complexes),
    "Functions": (_ask_functions, _show_functions),
    "Confidences": (_ask_interactions, _show_interactions),
    "Structure classes": (_ask_structures, _show_structures),
}


def show(site: Site) -> None:
    # The others refit their methods many times, which is too much to offer to anyone who passes.
    offered = ["Complexes"] if site.read_only else list(EVALUATIONS)
    what = st.segmented_control("Evaluate", offered, default="Complexes", required=True, key="evaluated")
    ask, present = EVALUATIONS[what]
    if (work := ask(site)) and st.button("Evaluate", type="primary", disabled=jobs.running(what)):
        jobs.start(site, what, work, stores=False)
    if (found := jobs.outcome(what)) is not None:
        present(found)
        text.notes(found.notes)
