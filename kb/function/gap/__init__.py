"""Gap-constrained sequential pattern mining over the labels around a protein."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kb.core import Progress, silent
from kb.errors import KbError
from kb.function import reasons
from kb.function.cells import keep, layout, rows_of, strongest
from kb.function.evidence import Evidence
from kb.function.gap import mining
from kb.function.labels import Labels
from kb.function.prediction import Prediction, Reasons
from kb.parallel import parallel_map

MAX_LABELS = 256
TREE_SIZE = 50  # proteins, when the support is a share of the paths
TREE_PER_SUPPORT = 20  # proteins for each path of a support given as a count


@dataclass(frozen=True)
class Mined:
    """One protein's tree. `patterns` are rows of label positions, padded with -1."""

    places: NDArray[np.uint64]
    firsts: NDArray[np.int32]
    patterns: NDArray[np.int32]
    supports: NDArray[np.int32]


class Miner:
    """Trees grow through labelled proteins only, along the strongest edges first."""

    def __init__(self, evidence: Evidence, labels: Labels, depth: int, max_gap: int, support: float) -> None:
        if len(labels.terms) > MAX_LABELS:
            raise KbError(f"gap mining takes at most {MAX_LABELS} labels, not {len(labels.terms):,}: use a GO slim")
        links = keep(evidence.partners, labels.is_labelled[evidence.partners.indices])
        order = np.lexsort((links.indices, -links.data, rows_of(links)))
        self._partners = links.indptr.astype(np.int32), links.indices[order].astype(np.int32)
        self._labels = layout(labels.matrix)
        self._label_count, self._depth, self._max_gap, self._support = len(labels.terms), depth, max_gap, support
        self._limit = min(max(TREE_SIZE, ceil(TREE_PER_SUPPORT * support)), len(evidence.proteins))

    def __call__(self, protein: int) -> Mined:
        places, firsts = mining.sequences(
            protein, self._partners, self._labels, self._label_count, self._depth, self._limit
        )
        least = self._support if self._support >= 1 else round(self._support * len(places), 9)
        patterns, supports = mining.patterns(places, self._max_gap, max(ceil(least), 1), self._depth)
        if len(patterns) == mining.MAX_PATTERNS:
            raise KbError(
                f"one protein has over {len(patterns):,} patterns: raise the support, or lower the depth or gap"
            )
        return Mined(places, firsts, patterns, supports)


def gap(
    evidence: Evidence,
    labels: Labels,
    targets: NDArray[np.intp],
    depth: int = 3,
    max_gap: int = 3,
    support: float = 0.3,
    progress: Progress = silent,
) -> Prediction:
    """Scores a label by the share of frequent patterns that hold it, and assigns the most frequent itemset.

    That set is one label: no set is in more patterns than a label of it, and each such label is a pattern by itself.
    A `support` under 1 is a share of the tree's paths.
    """
    mine, label_count = Miner(evidence, labels, depth, max_gap, support), len(labels.terms)
    shares, weights = np.zeros(labels.matrix.shape, np.float32), np.zeros(labels.matrix.shape, np.float32)

    def fill(proteins: Iterable[int]) -> None:
        for protein in proteins:
            mined = mine(protein)
            shares[protein], weights[protein] = mining.label_frequencies(mined.patterns, mined.supports, label_count)

    batches = [targets[start : start + 256].tolist() for start in range(0, len(targets), 256)]
    for done, _ in enumerate(parallel_map(fill, batches), 1):
        progress(f"Mining patterns of {labels.aspect.replace('_', ' ')}", done / len(batches))
    scores = sparse.csr_array(shares)
    best = strongest(scores, 1, ties=weights[rows_of(scores), scores.indices])

    def explain(cells: sparse.csr_array) -> Reasons:
        names, pairs = labels.terms["name"].tolist(), zip(rows_of(cells).tolist(), cells.indices.tolist(), strict=True)
        mined = [_sentence(mine(protein), label, names, evidence.names) for protein, label in pairs]
        return reasons.together(mined, reasons.by_partners(evidence, labels, cells))

    return Prediction(scores, lambda known: best, explain)


def _sentence(mined: Mined, label: int, label_names: list[str], protein_names: list[str]) -> str:
    """The best supported pattern with the label, of several items if there is one."""
    holding = np.flatnonzero((mined.patterns == label).any(axis=1))
    longer = (mined.patterns[holding] >= 0).sum(axis=1) > 1
    best = holding[np.lexsort((-mined.supports[holding], ~longer))[0]]
    pattern = " → ".join(label_names[item] for item in mined.patterns[best] if item >= 0)
    partners, paths = np.unique(mined.firsts[mined.places[:, label] > 0], return_counts=True)
    through = ", ".join(protein_names[i] for i in partners[np.argsort(-paths, kind="stable")[: reasons.NAMED]])
    return (
        f"{len(holding):,} of {len(mined.patterns):,} frequent patterns hold it, mostly on paths through {through}; "
        f"“{pattern}” is on {mined.supports[best]:,} of {len(mined.places):,} paths"
    )
