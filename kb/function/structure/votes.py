"""How right the predicted terms themselves are, by the measure of the other function predictors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from kb.core import ASPECTS
from kb.core.annotations import Annotations
from kb.function.cells import keep_rows
from kb.function.labels import go_labels
from kb.function.metrics import precision_recall
from kb.structure.prediction import ClassVote

_NAIVE_TERMS = 200


def evaluate_vote(
    vote: ClassVote,
    proteins: pd.Index,
    annotations: Annotations,
    aspect: str,
    fold_of: NDArray[np.intp],
    shuffles: Sequence[NDArray[np.intp]],
) -> pd.DataFrame:
    """Fmax with each fold's terms hidden in turn, beside shuffled terms and giving everyone the commonest terms."""
    rows = []
    for name in ASPECTS if aspect == "all" else (aspect,):
        truth = go_labels(annotations, proteins, name, evidence="all", min_proteins=1).matrix
        known, scores = _held_out(vote, truth, fold_of)
        if not known.nnz:
            continue
        common = truth.sum(axis=0) / truth.shape[0]
        common[np.argsort(-common, kind="stable")[_NAIVE_TERMS:]] = 0
        rows.append(
            {
                "aspect": name,
                "covered": known.shape[0],
                "coverage": known.shape[0] / np.count_nonzero(truth.sum(axis=1)),
                "fmax": _fmax(known, scores),
                "fmax_shuffled": np.mean([_fmax(*_held_out(vote, truth[order], fold_of)) for order in shuffles]),
                "fmax_naive": _fmax(known, sparse.csr_array(common[None])[np.zeros(known.shape[0], int)]),
            }
        )
    return pd.DataFrame(rows, columns=["aspect", "covered", "coverage", "fmax", "fmax_shuffled", "fmax_naive"])


def _held_out(
    vote: ClassVote, truth: sparse.csr_array, fold_of: NDArray[np.intp]
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The true and the predicted terms of the proteins that have both."""
    scores = sparse.csr_array(truth.shape, dtype=np.float32)
    for fold in np.unique(fold_of):
        shown = keep_rows(truth, np.flatnonzero(fold_of != fold))
        scores = scores + keep_rows(vote.scores(shown), np.flatnonzero(fold_of == fold))
    covered = (scores.sum(axis=1) > 0) & (truth.sum(axis=1) > 0)
    return truth[covered], scores[covered]


def _fmax(truth: sparse.csr_array, scores: sparse.csr_array) -> float:
    return float(precision_recall(truth, scores)["f"].max()) if truth.nnz else 0.0
