"""The last correction of the ensemble's probabilities, fitted on the predictions that would be stored.

Keeping only the most specific terms favours lucky scores, so these are right less often than their scores say.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from kb.function.cells import keep, logit, values_at, with_values
from kb.function.hierarchy import most_specific
from kb.function.labels import Labels
from kb.function.methods import MIN_PROBABILITY

STIFFNESS = 5.0  # the pull towards no correction, which decides where there are few predictions to learn from
MIN_SLOPE = 0.1  # so that the order of a protein's scores, and with it the hierarchy, always holds


@dataclass(frozen=True)
class Correction:
    """A straight line on the log odds."""

    slope: float = 1.0
    shift: float = 0.0

    @classmethod
    def fit(cls, trials: Sequence[sparse.csr_array], labels: Labels) -> "Correction":
        """Each trial holds probabilities of terms that were hidden, if the protein has them at all."""
        correction = cls()
        for _ in range(3):  # the correction changes which terms are stored
            likely = (keep(trial, correction(trial).data >= MIN_PROBABILITY) for trial in trials)
            stored = [most_specific(cells, labels.ancestry, 0) for cells in likely]
            log_odds = np.concatenate([logit(cells.data) for cells in stored])
            if not len(log_odds):
                break
            truth = np.concatenate([values_at(labels.matrix, cells) for cells in stored])
            correction = cls(*_logistic_line(log_odds, truth, STIFFNESS * len(trials)))
        return correction

    def __call__(self, scores: sparse.csr_array) -> sparse.csr_array:
        return with_values(scores, expit(self.slope * logit(scores.data) + self.shift))


def _logistic_line(log_odds: NDArray, truth: NDArray[np.bool_], stiffness: float) -> tuple[float, float]:
    design, identity = np.column_stack([log_odds, np.ones(len(log_odds))]), np.array([1.0, 0.0])

    def loss(line: NDArray) -> tuple[float, NDArray]:
        fitted, away = design @ line, line - identity
        value = np.sum(np.logaddexp(0, fitted) - truth * fitted) + stiffness * away @ away / 2
        return value, design.T @ (expit(fitted) - truth) + stiffness * away

    slope, shift = minimize(loss, identity, jac=True, bounds=[(MIN_SLOPE, None), (None, None)]).x
    return float(slope), float(shift)
