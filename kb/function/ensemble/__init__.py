"""The default predictor: a ridge model and votes, stacked into a calibrated probability."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from kb.core import Progress, silent
from kb.errors import KbError
from kb.function import reasons
from kb.function.cells import keep, keep_rows, logit, rows_of, total, values_at
from kb.function.ensemble.calibration import Correction
from kb.function.ensemble.features import Candidates, Features
from kb.function.ensemble.recovery import FLOOR, Recovery
from kb.function.ensemble.stacker import Sample, Stacker, as_rows
from kb.function.evidence import Evidence
from kb.function.hierarchy import consistent
from kb.function.labels import NOTHING, SOME, UNTRAINED, Labels
from kb.function.methods import MIN_LABELLED
from kb.function.prediction import Prediction, Reasons

FOLDS = 5
ROUNDS = 20  # of training
ROWS_A_FOLD = 100_000  # at most, to train the stacker on
TRIALS = {NOTHING: 1, UNTRAINED: 1, SOME: 4}  # only the last hides at random
LIFT = 2.0  # a term is offered only where the evidence multiplies its odds by this much
COMMONPLACE = 0.75  # nor where more than this share of proteins have it: "cellular process" tells nobody anything


def ensemble(
    evidence: Evidence, labels: Labels, targets: NDArray[np.intp], seed: int = 0, progress: Progress = silent
) -> Prediction:
    """No protein's labels enter its own features: the labelled ones are scored fold by fold."""
    if len(labels.labelled) < MIN_LABELLED // 2:  # cross-validation takes up to half away
        raise KbError(f"{len(labels.labelled)} labelled proteins are too few to calibrate a probability")
    random = np.random.default_rng(seed)
    folds = np.full(len(labels.is_labelled), -1)
    folds[random.permutation(labels.labelled)] = np.arange(len(labels.labelled)) % FOLDS
    with threadpool_limits(1, "blas"):  # blocks of terms already fill the cores
        scores = _stacked_scores(evidence, labels, targets[~labels.is_labelled[targets]], folds, random, progress)
        held_out, scores = keep_rows(scores, labels.labelled), keep_rows(scores, targets)
        recovery = Recovery.fit(held_out, labels, folds, random)
    promising_held_out, promising = (_promising(evidence, labels, matrix) for matrix in (held_out, scores))

    def trial(shown: Labels, case: str) -> sparse.csr_array:
        cells = recovery.probabilities(keep_rows(held_out, shown.cases[case]), shown, labels.prior)
        return keep(cells, values_at(promising_held_out, cells))

    with threadpool_limits(1, "blas"):  # or the last digits depend on the machine's cores
        corrections = {
            case: Correction.fit([trial(labels.as_case(case, random), case) for _ in range(draws)], labels)
            for case, draws in TRIALS.items()
        }

    def offer(known: Labels) -> sparse.csr_array:
        with threadpool_limits(1, "blas"):
            cells = recovery.probabilities(scores, known, labels.prior)
            cells = keep(cells, values_at(promising, cells))
            return total(correct(keep_rows(cells, known.cases[case])) for case, correct in corrections.items())

    def explain(cells: sparse.csr_array) -> Reasons:
        return reasons.together(
            reasons.by_sets(evidence.memberships, reasons.complex_titles(evidence), evidence, labels, cells),
            reasons.by_partners(evidence, labels, cells),
            reasons.by_structures(evidence, labels, cells),
            reasons.by_lookalikes(evidence, labels, cells),
        )

    return Prediction(scores, offer, explain)


def _stacked_scores(
    evidence: Evidence,
    labels: Labels,
    unlabelled: NDArray[np.intp],
    folds: NDArray[np.intp],
    random: np.random.Generator,
    progress: Progress,
) -> sparse.csr_array:
    """For every labelled protein and the given others."""
    groups = [np.flatnonzero(folds == fold) for fold in range(FOLDS)]
    if len(unlabelled):
        groups.append(unlabelled)
    features, parts = Features(evidence), []
    for done, group in enumerate(groups):
        progress(f"Scoring {len(labels.terms):,} {labels.aspect.replace('_', ' ')} terms", done / (len(groups) + 1))
        parts.append(features.candidates(labels.hiding(group), group))
    del features

    def sample(part: Candidates) -> Sample:
        drawn = np.sort(random.permutation(part.cells.nnz)[:ROWS_A_FOLD])
        return as_rows(part.features(), drawn), values_at(labels.matrix, part.cells)[drawn], rows_of(part.cells)[drawn]

    stacker = Stacker.fit(list(map(sample, parts[:FOLDS])), folds, ROUNDS, random)
    scores = total(stacker.probabilities(part.cells, part.features()) for part in parts)
    del parts
    return consistent(scores, labels.ancestry)


def _promising(evidence: Evidence, labels: Labels, scores: sparse.csr_array) -> sparse.csr_array:
    """Boolean: where the evidence has raised a term's odds, and a linked protein has it, to give as a reason."""
    lift = logit(scores.data) - logit(labels.prior)[scores.indices]
    cells = keep(scores, (scores.data > FLOOR) & (lift >= np.log(LIFT)) & (labels.prior[scores.indices] <= COMMONPLACE))
    links, members = evidence.partners + evidence.lookalikes + evidence.like_structures, evidence.memberships
    own_votes = values_at(labels.matrix, cells) * members.sum(axis=0)[rows_of(cells)]
    fellows = values_at(members.T.tocsr() @ (members @ labels.matrix), cells) - own_votes
    return keep(cells, reasons.holders(links, labels, cells)[0] + fellows > 0).astype(bool)
