"""Cross-validation in which a method sees nothing about the proteins that it is tested on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from kb.core import Progress, silent
from kb.errors import KbError
from kb.function import metrics
from kb.function.cells import keep_rows
from kb.function.evidence import Evidence
from kb.function.hierarchy import most_specific
from kb.function.labels import NOTHING, Labels
from kb.function.methods import METHODS, FunctionMethod
from kb.parallel import distribute


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Three tables that start with the columns method and aspect.

    `summary` has evidence, proteins, terms, fmax, aupr, coverage and subset_accuracy. `curves` has threshold,
    precision, recall and f. `calibration` is of the predictions that would be stored, by what was `known` of the
    protein and by `band` of score: their number, mean score and precision.
    """

    summary: pd.DataFrame
    curves: pd.DataFrame
    calibration: pd.DataFrame
    notes: tuple[str, ...] = ()

    @classmethod
    def joined(cls, parts: list["Evaluation"], notes: list[str]) -> "Evaluation":
        summary = pd.concat([part.summary for part in parts], ignore_index=True)
        curves = pd.concat([part.curves for part in parts], ignore_index=True)
        calibration = pd.concat([part.calibration for part in parts], ignore_index=True)
        return cls(summary, curves, calibration, tuple(notes))

    def pooled_calibration(self) -> pd.DataFrame:
        """Of the methods whose score is a probability, with all aspects together."""
        rows = self.calibration[self.calibration["method"].isin([m.name for m in METHODS.values() if m.calibrated])]
        counts = rows[["predictions"]]
        sums = counts.join(rows[["score", "precision"]].mul(counts["predictions"], axis=0))
        sums = sums.groupby([rows["method"], rows["known"], rows["band"]]).sum()
        return sums.assign(**{name: sums[name] / sums["predictions"] for name in ("score", "precision")}).reset_index()


def cross_validate(
    method: FunctionMethod,
    evidence: Evidence,
    labels: Labels,
    parameters: Mapping[str, Any] | None = None,
    *,
    folds: int = 5,
    min_score: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Evaluation:
    """The method is fitted anew for each fold, with its calibration, on labels that lack the fold's proteins."""
    if not 2 <= folds <= len(labels.labelled):
        raise KbError(f"the number of folds must be from 2 to {len(labels.labelled):,}, the labelled proteins")
    random = np.random.default_rng(seed)
    order = random.permutation(labels.labelled)
    # What the tested proteins are left with when their news are chosen; the method is fitted before it sees that.
    shown = {case: labels.as_case(case, random) for case in (labels.cases if method.calibrated else [NOTHING])}
    scores = sparse.csr_array(labels.matrix.shape, dtype=np.float32)
    news = dict.fromkeys(shown, scores)
    least = method.min_score if min_score is None else min_score
    test = distribute(_test_fold, method, evidence, labels, shown, parameters, seed, least, threads=1)
    outcomes = test(np.sort(order[fold::folds]) for fold in range(folds))
    for fold in range(folds):
        progress(f"Testing {method.name} on {labels.aspect.replace('_', ' ')}", fold / folds)
        its_scores, its_news = next(outcomes)
        scores = scores + its_scores
        news = {case: news[case] + its_news[case] for case in news}

    truth, scores, assigned = (matrix[labels.labelled] for matrix in (labels.matrix, scores, news[NOTHING]))
    curve = metrics.precision_recall(truth, scores)
    figures = {
        "evidence": labels.evidence,
        "proteins": truth.shape[0],
        "terms": truth.shape[1],
        "fmax": curve["f"].max(),
        "aupr": metrics.average_precision(truth, scores),
        "coverage": metrics.coverage(assigned),
        "subset_accuracy": metrics.subset_accuracy(truth, assigned),
    }
    bands = {
        case: metrics.bands(labels.matrix, keep_rows(stored, shown[case].cases[case])) for case, stored in news.items()
    }
    calibration = pd.concat(bands, names=["known"]).reset_index("known")
    about = {"method": method.name, "aspect": labels.aspect}
    return Evaluation(
        *(table.assign(**about)[[*about, *table]] for table in (pd.DataFrame([figures]), curve, calibration))
    )


def _test_fold(
    method: FunctionMethod,
    evidence: Evidence,
    labels: Labels,
    shown: dict[str, Labels],
    parameters: Mapping[str, Any] | None,
    seed: int,
    least: float,
    tested: NDArray[np.intp],
) -> tuple[sparse.csr_array, dict[str, sparse.csr_array]]:
    """The tested proteins' scores, and in each case the predictions that would be stored."""
    with threadpool_limits(1, "blas"):  # or the last digits depend on the machine's cores
        prediction = method(evidence, labels.hiding(tested), tested, parameters, seed)
        news = {case: most_specific(prediction.new_terms(shown[case]), labels.ancestry, least) for case in shown}
    return prediction.scores, news
