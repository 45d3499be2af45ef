"""The two methods that every other is compared with."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kb.function import reasons
from kb.function.cells import keep_rows, scale_rows, strongest
from kb.function.evidence import Evidence
from kb.function.labels import Labels
from kb.function.prediction import Prediction

COMMONEST = 500  # terms; the rest would fill the matrix and change no figure


def naive(evidence: Evidence, labels: Labels, targets: NDArray[np.intp]) -> Prediction:
    """Ignores the network: every protein gets each term's frequency, and is assigned the commonest."""
    is_target = np.isin(np.arange(len(evidence.proteins)), targets)
    frequencies = sparse.csr_array(labels.prior[None])
    everyone = sparse.csr_array(is_target[:, None], dtype=np.float32)
    best = everyone @ strongest(frequencies, 1)
    return Prediction(
        everyone @ strongest(frequencies, COMMONEST),
        lambda known: best,
        lambda cells: [[f"{share:.0%} of all annotated proteins have it"] for share in cells.data],
    )


def neighbours(evidence: Evidence, labels: Labels, targets: NDArray[np.intp]) -> Prediction:
    """Neighbour counting (Schwikowski, Uetz and Fields 2000): a term's score is the share of annotated partners that
    have it. The best is assigned; the commoner, in a tie."""
    partners = keep_rows(evidence.partners, targets).astype(bool).astype(np.float32)
    scores = scale_rows(partners @ labels.matrix, 1 / np.maximum(partners @ labels.is_labelled, 1))
    scores.sort_indices()
    best = strongest(scores, 1, ties=labels.prior[scores.indices])
    return Prediction(
        scores, lambda known: best, lambda cells: reasons.together(reasons.by_partners(evidence, labels, cells))
    )
