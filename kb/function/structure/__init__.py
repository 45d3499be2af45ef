"""Function from structure alone: the vote of a protein's structure class."""

import numpy as np
from numpy.typing import NDArray

from kb.function import reasons
from kb.function.cells import keep_rows
from kb.function.evidence import Evidence
from kb.function.labels import Labels
from kb.function.prediction import Prediction
from kb.structure.measures import SCALED_THRESHOLD
from kb.structure.prediction import ClassVote


def structure(evidence: Evidence, labels: Labels, targets: NDArray[np.intp]) -> Prediction:
    vote = ClassVote(evidence.similarity, SCALED_THRESHOLD)
    scores = keep_rows(vote.scores(labels.matrix), targets)
    return Prediction(
        scores,
        lambda known: scores,
        lambda cells: reasons.together(reasons.by_structures(evidence, labels, cells, vote.weights)),
    )
