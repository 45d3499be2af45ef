"""The probability of a term that an already annotated protein lacks.

A term that curators passed over is less likely than the network alone suggests. How much less is learnt by hiding
annotations and seeing which of the then missing terms were hidden ones.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kb.function.cells import keep, keep_rows, logit, rows_of, values_at, with_values
from kb.function.ensemble.stacker import Stacker, as_rows
from kb.function.hierarchy import consistent, extremes
from kb.function.labels import NOTHING, SOME, UNTRAINED, Labels

ROUNDS = 8  # of training
FLOOR = 0.1  # lower scores are not worth a second look


@dataclass(frozen=True)
class Recovery:
    model: Stacker

    @classmethod
    def fit(cls, scores: sparse.csr_array, labels: Labels, folds: NDArray, random: np.random.Generator) -> "Recovery":
        """`scores` are those of the labelled proteins, each made without its own labels."""
        samples = []
        for case in (UNTRAINED, SOME, SOME):
            shown = labels.as_case(case, random)
            cells, columns = _missing(keep_rows(scores, shown.cases[case]), shown, labels.prior)
            samples.append((as_rows(columns), values_at(labels.matrix, cells), rows_of(cells)))
        return cls(Stacker.fit(samples, folds, ROUNDS, random))

    def probabilities(self, scores: sparse.csr_array, known: Labels, prior: NDArray) -> sparse.csr_array:
        """Of the terms that are not known. A protein of which nothing is known keeps its scores."""
        cells, columns = _missing(scores, known, prior)
        revised = consistent(self.model.probabilities(cells, columns), known.ancestry)
        return keep(revised, ~values_at(known.known, revised)) + keep_rows(scores, known.cases[NOTHING])


def _missing(scores: sparse.csr_array, labels: Labels, prior: NDArray) -> tuple[sparse.csr_array, list[NDArray]]:
    """The scored cells that are not known, of the proteins that have some known term, and their features."""
    known_count, trained_count = np.diff(labels.known.indptr), np.diff(labels.matrix.indptr)
    likely = keep(scores, (scores.data > FLOOR) & (known_count > 0)[rows_of(scores)])
    both = likely.astype(bool) + labels.known
    both.sort_indices()
    score, known, rarity = values_at(scores, both), values_at(labels.known, both), prior[both.indices]
    # A term is likelier under a known ancestor, the more so the less that ancestor was to be expected.
    above = [extremes(with_values(both, np.where(known, v, 1)), labels.ancestry)[1][~known] for v in (score, rarity)]
    confirmed = with_values(both, score * known).sum(axis=1)
    of_protein = [
        np.log1p(known_count),
        np.log1p(trained_count),
        trained_count > 0,
        confirmed / np.maximum(known_count, 1),
        confirmed / (with_values(both, score).sum(axis=1) + 0.1),
    ]
    cells = keep(with_values(both, score), ~known)
    proteins = rows_of(cells)
    columns = [
        logit(cells.data),
        logit(prior)[cells.indices],
        *(np.log(values + 0.002) for values in above),
        *(values.astype(np.float32)[proteins] for values in of_protein),
    ]
    return cells, columns
