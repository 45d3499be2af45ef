"""Function prediction beside the gap-mining paper and the network-only baselines.

With no part named, the three timed ones run: gap, starter and human.
"""

import itertools
import os
import resource
import sys

import numpy as np
import pandas as pd

from benchmarks.harness import call_cost, parse_arguments, report
from kb import starter
from kb.core.aspects import ASPECTS
from kb.core.network import Network
from kb.function.evaluation import Evaluation, cross_validate
from kb.function.evidence import Evidence
from kb.function.funcat import funcat_labels
from kb.function.labels import Labels, go_labels
from kb.function.methods import METHODS, MIN_PROBABILITY
from kb.function.metrics import coverage, subset_accuracy
from kb.function.outcome import Outcome
from tests.data import DATA, real_annotations, real_edges

# Fmax for process, function and component of a ridge model on adjacency rows, the best baseline, on the same folds.
RIDGE = {"yeast_biogrid": (0.508, 0.467, 0.766), "yeast_krogan_extended": (0.432, 0.382, 0.719)}
TARGETS = {"yeast_biogrid": (0.53, 0.49, 0.78)}
PAPER = {"gap": 0.972, "neighbours": 0.532, "links": 0.762}


def table(path: os.PathLike[str]) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype="str", keep_default_na=False)


def evidence_of(name: str, weighted: bool = True) -> Evidence:
    """With the proteins in the order of the file, which is what the baselines draw their folds from."""
    edges = real_edges(name)
    network = Network.from_edges(edges[0], edges[1], edges.get(2) if weighted else None)
    return Evidence(network, only=pd.Index(pd.unique(edges[[0, 1]].to_numpy().ravel()), dtype="str"))


def funcat_of(evidence: Evidence) -> Labels:
    rows = table(DATA / "go/yeast_mips_funcat.tsv").rename(columns={"orf": "protein", "funcat": "term"})
    return funcat_labels(rows, evidence.proteins)


def predict_all(method: str, evidence: Evidence, labels: Labels, min_score: float = 0.0) -> int:
    """What `ppikb functions` computes, reasons included."""
    prediction = METHODS[method](evidence, labels, np.arange(len(evidence.proteins)))
    return len(Outcome.of(prediction, evidence, labels, min_score).predictions)


def gap() -> None:
    labels = funcat_of(evidence := evidence_of("yeast_biogrid"))
    predict_all("gap", evidence, labels)  # loads the kernels
    ours = call_cost(lambda: predict_all("gap", Evidence(evidence.network, only=evidence.only), labels), repeats=3)
    report("gap mining, yeast_biogrid", ours)


def _time_ensemble(title: str, evidence: Evidence, target: str) -> None:
    annotations, stored = real_annotations("human"), []

    def work() -> None:
        for aspect in ASPECTS:
            labels = go_labels(annotations, evidence.proteins, aspect)
            stored.append(predict_all("ensemble", evidence, labels, MIN_PROBABILITY))

    cost = call_cost(work)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    report(f"ensemble, all of GO, {title}", f"{cost}, {peak:,.0f} MB", f"{sum(stored):,} predictions", "", target)


def starter_set() -> None:
    edges = pd.concat(table(starter.FOLDER / name) for name in ("scnet.tsv.gz", "string.tsv.gz"))

    _time_ensemble(
        "starter set",
        Evidence(Network.from_edges(edges["protein1"], edges["protein2"], edges["score"].astype(float))),
        "under a minute",
    )


def human() -> None:
    _time_ensemble("human_scnet", evidence_of("human_scnet"), "under 6 GB")


def _tested(method: str, evidence: Evidence, shuffle: bool = False) -> Evaluation:
    found = [go_labels(real_annotations("yeast"), evidence.proteins, aspect) for aspect in ASPECTS]
    found = [labels.shuffled(np.random.default_rng(1)) if shuffle else labels for labels in found]
    return Evaluation.joined([cross_validate(METHODS[method], evidence, labels) for labels in found], [])


def _figures(result: Evaluation) -> list[str]:
    columns = ("fmax", "aupr", "coverage", "subset_accuracy")
    return [f"{name} {_three(result.summary[name])}" for name in columns]


def _three(values: object) -> str:
    return " / ".join(f"{value:.3f}" for value in np.asarray(values))


def accuracy() -> None:
    for name, ridge in RIDGE.items():
        result = _tested("ensemble", evidence_of(name, weighted=False))  # the baselines ignore weights
        report(f"ensemble, {name}", *_figures(result), f"ridge {_three(ridge)}", _three(TARGETS.get(name, ridge)))
        for known, rows in result.pooled_calibration().groupby("known"):
            bands = (f"{row.score:.2f}: {row.precision:.2f} of {row.predictions:,}" for row in rows.itertuples())
            report(f"precision by score, {known} known", *bands)


def shuffled() -> None:
    evidence = evidence_of("yeast_biogrid")
    for method in ("ensemble", "naive"):
        report(f"{method}, yeast_biogrid, labels shuffled", *_figures(_tested(method, evidence, shuffle=True)))


def grid() -> None:
    """Each protein is predicted from all the others, as in the paper. Gap mining never reads a target's own labels."""
    labels = funcat_of(evidence := evidence_of("yeast_dip_core"))
    tested = labels.labelled

    def measured(**parameters: float) -> str:
        assigned = METHODS["gap"](evidence, labels, tested, parameters).offer(labels)[tested]
        return f"{subset_accuracy(labels.matrix[tested], assigned):.3f} ({coverage(assigned):.0%})"

    for depth, max_gap in itertools.product((3, 4, 5), (3, 5, 7)):
        cells = (measured(depth=depth, max_gap=max_gap, support=support) for support in (50, 100, 150))
        report(f"gap, depth {depth}, gap {max_gap}, support 50 / 100 / 150", *cells, f"paper's best {PAPER['gap']}")
    report("gap, defaults", measured())
    for method in ("neighbours", "links", "naive"):  # these learn from all labels, so the target's must be hidden
        row = cross_validate(METHODS[method], evidence, labels, folds=100).summary.iloc[0]
        report(
            f"{method}, 100 folds", f"{row.subset_accuracy:.3f} ({row.coverage:.0%})", f"paper {PAPER.get(method, '-')}"
        )


PARTS = {
    "gap": gap,
    "starter": starter_set,
    "human": human,
    "accuracy": accuracy,
    "shuffled": shuffled,
    "grid": grid,
}

if __name__ == "__main__":
    for part in parse_arguments(__doc__, list(PARTS), ["gap", "starter", "human"]).parts:
        PARTS[part]()
