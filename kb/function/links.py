"""The gap-mining paper's link-based baseline: common neighbours in a Bayesian framework.

The paper gives no more than that, so the model here is our own reading: naive Bayes over a protein's links, where a
link is the more telling the more partners its two ends share.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from kb.function import reasons
from kb.function.cells import keep, keep_rows, logit, rows_of, strongest, values_at, with_values
from kb.function.evidence import Evidence
from kb.function.labels import Labels
from kb.function.prediction import Prediction, Reasons

SHARED_STEPS = (1, 2, 4)  # links are classed by 0, 1, 2 to 3, or more shared partners
SMOOTHING = 20  # imaginary links that follow the prior


def links(evidence: Evidence, labels: Labels, targets: NDArray[np.intp]) -> Prediction:
    """Scores a term by its posterior, which is overconfident as links are not independent, and assigns the best."""
    known, prior = labels.matrix.astype(np.float32), np.clip(labels.prior, 1e-4, 1 - 1e-4)
    classes = _link_classes(evidence)
    cells = keep_rows(evidence.partners + evidence.lookalikes, targets) @ known
    cells.sort_indices()
    proteins, terms = rows_of(cells), cells.indices
    log_odds = logit(prior, 0)[terms].astype(np.float64)
    for kind in classes:
        having, voters = kind @ known, kind @ labels.is_labelled
        # How often a link of this class leads to the term, from proteins with it and from proteins without.
        hits, trials = having.multiply(known).sum(axis=0), voters @ known
        with_term = (hits + SMOOTHING * prior) / (trials + SMOOTHING)
        others = voters @ labels.is_labelled - trials
        without = (labels.is_labelled @ having - hits + SMOOTHING * prior) / (others + SMOOTHING)
        count = values_at(having, cells)
        log_odds += count * np.log(with_term / without)[terms]
        log_odds += (voters[proteins] - count) * np.log((1 - with_term) / (1 - without))[terms]
    scores = with_values(cells, expit(log_odds).clip(1e-30))
    best = strongest(scores, 1, ties=log_odds)

    def explain(cells: sparse.csr_array) -> Reasons:
        return reasons.together(
            reasons.by_partners(evidence, labels, cells), reasons.by_lookalikes(evidence, labels, cells)
        )

    return Prediction(scores, lambda known: best, explain)


def _link_classes(evidence: Evidence) -> list[sparse.csr_array]:
    """Each protein's partners and look-alikes, split by whether they interact and by their shared partners."""
    linked = (evidence.partners + evidence.lookalikes).astype(bool).astype(np.float32)
    shared, interact = values_at(evidence.shared_partners, linked), values_at(evidence.partners, linked) > 0
    kinds = 2 * np.digitize(shared, SHARED_STEPS) + interact
    return [keep(linked, kinds == kind) for kind in np.unique(kinds)]
