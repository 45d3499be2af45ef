"""Features that set a candidate's ridge score in context: its protein, its term, and the protein's other scores."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from kb.function.cells import logit, rows_of, scale_rows, with_values
from kb.function.evidence import Evidence
from kb.function.hierarchy import extremes
from kb.function.labels import Labels

RANKS = (4, 16, 48)  # of the summaries of which terms go together


def context(evidence: Evidence, labels: Labels, scores: sparse.csr_array) -> list[NDArray]:
    """Columns with one value for each stored cell of `scores`."""
    proteins, terms = rows_of(scores), scores.indices
    prior = labels.prior[terms]
    excess = with_values(scores, scores.data - np.minimum(prior, 0.03))
    surprise = np.arcsinh((scores.data - prior) / np.sqrt(prior * (1 - prior) + 1e-4))
    above = with_values(scores, np.maximum(scores.data - prior, 0))
    of_protein = [
        above.max(axis=1).toarray(),
        np.sqrt(above.power(2).sum(axis=1)),
        np.log1p(scores.sum(axis=1).clip(0)),
        *_position(evidence),
    ]
    return [
        surprise,
        extremes(with_values(scores, surprise), labels.ancestry)[0],
        *extremes(scores, labels.ancestry),
        *_smoothed(labels, excess),
        *(values.astype(np.float32)[proteins] for values in of_protein),
        *(values.astype(np.float32)[terms] for values in _term_traits(evidence, labels)),
    ]


def _position(evidence: Evidence) -> list[NDArray]:
    log_degrees = np.log(evidence.strengths)
    partners_degree = evidence.partners @ log_degrees / evidence.strengths
    return [log_degrees, partners_degree, evidence.lookalikes.max(axis=1).toarray()]


def _term_traits(evidence: Evidence, labels: Labels) -> list[NDArray]:
    """How common each term is, how far it follows the network, and how well studied its proteins are."""
    training = labels.labelled
    known = labels.matrix[training].astype(np.float32)
    nearest = evidence.lookalikes[training][:, training].power(2)
    votes = scale_rows(nearest, 1 / (nearest.sum(axis=1) + 1e-6)) @ known
    members, breadth = known.sum(axis=0) + 1, known.sum(axis=1)
    return [
        logit(labels.prior),
        (votes.multiply(known).sum(axis=0) / members - labels.prior) / (1.001 - labels.prior),
        np.log((breadth @ known + 1) / members / breadth.mean()),
        np.log(evidence.strengths[training]) @ known / members,
    ]


def _smoothed(labels: Labels, scores: sparse.csr_array) -> list[NDArray]:
    """Each protein's scores, projected on the main patterns of terms that training proteins have together."""
    known = labels.matrix[labels.labelled].astype(np.float32)
    patterns = randomized_svd(known, min(max(RANKS), *known.shape), n_iter=2, random_state=0)[2]
    loadings = scores @ patterns.T
    columns = np.empty((len(RANKS), scores.nnz), np.float32)
    used = np.flatnonzero(np.diff(scores.indptr))
    for start in range(0, len(used), 256):
        rows = used[start : start + 256]
        part, cells = scores[rows], slice(scores.indptr[rows[0]], scores.indptr[rows[-1] + 1])
        for column, rank in zip(columns, RANKS, strict=True):
            column[cells] = (loadings[rows, :rank] @ patterns[:rank])[rows_of(part), part.indices]
    return list(columns)
