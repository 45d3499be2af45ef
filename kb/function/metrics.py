"""How well scores match held-out labels. Both are sparse, tested proteins by terms; a missing score is 0."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from kb.function.cells import rows_of, values_at

CALLED_SHARES = np.geomspace(3e-4, 0.3, 100)  # of all protein-term pairs, one a threshold
SMALL_VOCABULARY = 100  # terms; with fewer, the best threshold may call more than those shares


def precision_recall(truth: sparse.csr_array, scores: sparse.csr_array) -> pd.DataFrame:
    """The protein-centric curve of CAFA: precision over the proteins with a call, recall over all of them."""
    shares = CALLED_SHARES if truth.shape[1] >= SMALL_VOCABULARY else np.r_[CALLED_SHARES, np.linspace(0.32, 1, 35)]
    thresholds = _thresholds(scores, shares)
    proteins, levels = truth.shape[0], len(thresholds) + 1
    slots = rows_of(scores).astype(np.int64) * levels + np.searchsorted(thresholds, scores.data, side="right")

    def reaching_each_threshold(weights: np.ndarray | None) -> np.ndarray:
        by_level = np.bincount(slots, weights, proteins * levels).reshape(proteins, levels)
        return by_level.sum(axis=1, keepdims=True) - by_level.cumsum(axis=1)[:, :-1]

    calls, hits = reaching_each_threshold(None), reaching_each_threshold(values_at(truth, scores))
    precision = (hits / np.maximum(calls, 1)).sum(axis=0) / np.maximum((calls > 0).sum(axis=0), 1)
    recall = (hits / truth.sum(axis=1)[:, None]).mean(axis=0)
    f = 2 * precision * recall / (precision + recall + 1e-12)
    return pd.DataFrame({"threshold": thresholds, "precision": precision, "recall": recall, "f": f})


def average_precision(truth: sparse.csr_array, scores: sparse.csr_array) -> float:
    """The area under the precision-recall curve of all protein-term pairs together (micro-AUPR)."""
    from sklearn.metrics import average_precision_score

    right = values_at(truth, scores)
    missed = truth.nnz - right.sum()
    # The unscored pairs enter as two weighted rows.
    weights = np.r_[np.ones(scores.nnz), missed, truth.shape[0] * truth.shape[1] - scores.nnz - missed]
    return float(average_precision_score(np.r_[right, True, False], np.r_[scores.data, 0, 0], sample_weight=weights))


def subset_accuracy(truth: sparse.csr_array, assigned: sparse.csr_array) -> float:
    """The share of proteins whose assigned terms are all true. A protein that is assigned nothing is wrong."""
    wrong = np.bincount(rows_of(assigned), ~values_at(truth, assigned), truth.shape[0])
    return float(np.mean((np.diff(assigned.indptr) > 0) & (wrong == 0)))


def coverage(assigned: sparse.csr_array) -> float:
    return float(np.mean(np.diff(assigned.indptr) > 0))


def bands(truth: sparse.csr_array, scores: sparse.csr_array) -> pd.DataFrame:
    """For each tenth of the score's range that is used: the predictions, their mean score and their precision."""
    band = np.minimum(np.floor(scores.data * 10 + 1e-5), 9).astype(float) / 10
    cells = pd.DataFrame({"band": band, "score": scores.data.astype(float), "right": values_at(truth, scores)})
    summary = {"predictions": ("score", "size"), "score": ("score", "mean"), "precision": ("right", "mean")}
    return cells.groupby("band", as_index=False).agg(**summary)


def _thresholds(scores: sparse.csr_array, shares: NDArray) -> NDArray[np.float64]:
    """The quantiles of the whole matrix, zeros included, that call those shares; never 0, which is no call."""
    size = scores.shape[0] * scores.shape[1]
    ranked = np.sort(scores.data[scores.data > 0]).astype(np.float64)
    if not len(ranked):
        return np.ones(1)
    return np.unique(np.interp((1 - shares) * (size - 1), np.arange(size - len(ranked), size), ranked))
