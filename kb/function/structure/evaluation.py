"""How well structure classes foretell function, as in the Gene-PDB paper, beside the same with functions shuffled."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from kb.core import Progress, silent
from kb.core.annotations import Annotations
from kb.errors import KbError
from kb.function.structure.go_distance import distance_components, gene_distances, term_similarity
from kb.function.structure.votes import evaluate_vote
from kb.structure.classes import NO_CLASS, Labels, Spectrum, membership, threshold_classes
from kb.structure.genes import similarity_matrix
from kb.structure.measures import SCALED_THRESHOLD, Measure
from kb.structure.prediction import ClassVote

CLASS_COUNTS = (2, 5, 11, 20, 30, 40, 50, 60, 80, 100)  # the paper sweeps up to 100 and finds 11 best
RATES = ("r1", "r2", "r3")
SHUFFLES = 10
MAX_PROTEINS = 25_000  # their distances in GO take a byte a pair
_Totals = tuple[int, NDArray[np.float64]]


@dataclass(frozen=True, eq=False)
class StructureEvaluation:
    """Each sweep has coverage, and r1, r2 and r3 over the covered proteins, each with its `_shuffled` baseline."""

    measure: str
    aspect: str
    proteins: int  # with a structure and a term
    terms: int
    default_threshold: float
    thresholds: pd.DataFrame
    spectral: pd.DataFrame
    curves: pd.DataFrame  # threshold, pairs, share_a_term, term_similarity, and both for all pairs
    components: pd.DataFrame  # of the terms, by distance in GO
    prediction: pd.DataFrame  # for each aspect: coverage, and fmax, fmax_shuffled and fmax_naive over the covered
    notes: list[str] = field(default_factory=list)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in ("prediction", "thresholds", "spectral", "curves", "components")}

    @property
    def headline(self) -> dict[str, float]:
        """The rates at the default threshold, and the margin of each over its baseline."""
        row = self.thresholds.set_index("threshold", drop=False).loc[self.default_threshold].to_dict()
        return row | {f"{rate}_margin": row[rate] - row[f"{rate}_shuffled"] for rate in RATES}


def evaluate_structures(
    pairs: pd.DataFrame,
    proteins: Sequence[str] | pd.Series,
    annotations: Annotations,
    measure: Measure,
    *,
    aspect: str = "molecular_function",
    thresholds: Sequence[float] = (),
    class_counts: Sequence[int] = (),
    folds: int = 10,
    sigma: float = 2.0,
    seed: int = 0,
    progress: Progress = silent,
) -> StructureEvaluation:
    """Classes are made without the proteins of a fold; each of those then joins the class of its nearest structure.

    `pairs` has a, b and score; `proteins` are all that were compared, whether or not they are like any other.
    """
    names, terms = _annotated(proteins, annotations, aspect)
    if not 2 <= folds <= len(names):
        raise KbError(
            f"{folds} folds need from 2 up to as many proteins with a structure and a term: {len(names)} have"
        )
    if not 0 < sigma < np.inf:
        raise KbError(f"sigma must be above 0, not {sigma:g}")
    if bad := [k for k in class_counts if k < 2]:
        raise KbError(f"the number of classes must be 2 or more, not {bad[0]}")
    thresholds = sorted({*map(measure.checked, thresholds or measure.sweep), measure.threshold})
    class_counts = sorted(set(class_counts or [k for k in CLASS_COUNTS if 2 * k <= len(names)] or [2]))

    progress("Measuring distances in GO", None)
    similarity, random = similarity_matrix(pairs, names), np.random.default_rng(seed)
    fold_of = random.permutation(len(names)) % folds
    orders = [np.arange(len(names)), *(random.permutation(len(names)) for _ in range(SHUFFLES))]
    scorer = _Scorer(gene_distances(terms, annotations.ontology), term_similarity(sigma), orders)
    by_threshold: list[list[_Totals]] = [[] for _ in thresholds]
    by_count: list[list[_Totals]] = [[] for _ in class_counts]
    for fold in range(folds):
        progress("Classifying", fold / folds)
        test, train = np.flatnonzero(fold_of == fold), np.flatnonzero(fold_of != fold)
        known, towards = similarity[train][:, train], similarity[test][:, train]
        nearest, score = towards.argmax(axis=1), towards.max(axis=1).toarray().ravel()
        for totals, threshold in zip(by_threshold, thresholds, strict=True):
            near = score >= threshold
            totals.append(scorer.totals(test[near], train, nearest[near], threshold_classes(known, threshold)))
        spectrum, near = Spectrum(known, class_counts[-1]), score > 0
        for totals, k in zip(by_count, class_counts, strict=True):
            totals.append(scorer.totals(test[near], train, nearest[near], spectrum.classes(k, seed)))

    vote = ClassVote(similarity_matrix(pairs.assign(score=measure.scaled(pairs["score"])), names), SCALED_THRESHOLD)
    used = np.unique(terms.indices)
    return StructureEvaluation(
        measure=measure.name,
        aspect=aspect,
        proteins=len(names),
        terms=len(used),
        default_threshold=measure.threshold,
        thresholds=_sweep("threshold", thresholds, by_threshold, len(names)),
        spectral=_sweep("k", class_counts, by_count, len(names)),
        curves=scorer.curves(similarity, thresholds),
        components=distance_components(used, annotations.ontology, range(1, 11)),
        prediction=evaluate_vote(vote, names, annotations, aspect, fold_of, orders[1:4]),
    )


def _annotated(
    proteins: Sequence[str] | pd.Series, annotations: Annotations, aspect: str
) -> tuple[pd.Index, sparse.csr_array]:
    """The proteins with a term of the aspect, and their terms as annotated. A root says nothing, so is no term."""
    names, ontology = pd.Index(sorted(set(proteins)), dtype="str"), annotations.ontology
    wanted = ((ontology.terms["aspect"] == aspect).to_numpy() | (aspect == "all")) & (ontology.depths > 0)
    terms = sparse.csr_array(annotations.matrix(names, propagate=False).multiply(wanted))
    terms.eliminate_zeros()
    annotated = np.diff(terms.indptr) > 0
    if annotated.sum() > MAX_PROTEINS:
        raise KbError(f"{annotated.sum():,} proteins have structures and terms; the limit is {MAX_PROTEINS:,}")
    return names[annotated], terms[annotated]


@dataclass(frozen=True)
class _Scorer:
    distances: NDArray[np.uint8]
    closeness: NDArray[np.float64]  # by distance
    orders: list[NDArray[np.intp]]  # whose functions each protein takes: its own first, then the shuffles

    def totals(self, test: Labels, train: Labels, nearest: Labels, labels: Labels) -> _Totals:
        """How many are tested, and the sums of their three rates under each order."""
        if not len(test):
            return 0, np.zeros((len(self.orders), len(RATES)))
        # A training protein like no other is a class of one.
        labels = np.where(labels == NO_CLASS, len(labels) + np.arange(len(labels)), labels)
        mates = membership(labels)[labels[nearest]]
        sizes, starts = np.diff(mates.indptr), mates.indptr[:-1]
        tested, members, sums = np.repeat(test, sizes), train[mates.indices], []
        for order in self.orders:
            distances = self.distances[order[tested], order[members]]
            sharing = np.add.reduceat(distances == 0, starts, dtype=int) / sizes
            best = self.closeness[np.minimum.reduceat(distances, starts)]
            mean = np.add.reduceat(self.closeness[distances], starts) / sizes
            sums.append([sharing.sum(), best.sum(), mean.sum()])
        return len(test), np.array(sums)

    def curves(self, similarity: sparse.csr_array, thresholds: Sequence[float]) -> pd.DataFrame:
        pairs = sparse.triu(similarity).tocoo()
        distances = self.distances[pairs.row, pairs.col]
        found = pd.DataFrame({"share_a_term": distances == 0, "term_similarity": self.closeness[distances]})
        above = [found[pairs.data >= threshold] for threshold in thresholds]
        curves = pd.DataFrame([{"pairs": len(part), **part.mean()} for part in above])
        curves.insert(0, "threshold", thresholds)
        counts = sum(np.bincount(row[:i], minlength=len(self.closeness)) for i, row in enumerate(self.distances))
        shares = np.asarray(counts) / np.sum(counts)
        return curves.assign(share_a_term_shuffled=shares[0], term_similarity_shuffled=shares @ self.closeness)


def _sweep(name: str, settings: Sequence[float], totals: list[list[_Totals]], proteins: int) -> pd.DataFrame:
    rows = []
    for setting, by_fold in zip(settings, totals, strict=True):
        covered = sum(count for count, _ in by_fold)
        rates = np.sum([sums for _, sums in by_fold], axis=0) / (covered or np.nan)
        row = {name: setting, "covered": covered, "coverage": covered / proteins}
        for i, rate in enumerate(RATES):
            row |= {rate: rates[0, i], f"{rate}_shuffled": rates[1:, i].mean()}
        rows.append(row)
    return pd.DataFrame(rows)
