"""How alike two proteins are in their GO terms or their domains."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kb.core import ASPECTS
from kb.core.annotations import Annotations
from kb.core.kernels import kernel
from kb.core.ontology import PROTEIN_COMPLEX
from kb.interactions.topology import Positions, Values

# Inferred from a physical or genetic interaction, or by analyses and curators that may have started from one.
RESTATING_EVIDENCE = frozenset({"IPI", "IGI", "HGI", "RCA", "IC"})
PROTEIN_BINDING = "GO:0005515"


class Profiles:
    """Proteins as vectors over labels, each label weighted by its information content, -log(share that have it)."""

    def __init__(self, has_label: sparse.csr_array, labels: NDArray[np.object_]) -> None:
        self.has_label, self.labels = has_label.sorted_indices(), labels
        self.labelled = np.diff(has_label.indptr) > 0
        self.holders = np.bincount(has_label.indices, minlength=len(labels))
        self._squares = np.log(max(self.labelled.sum(), 1) / np.maximum(self.holders, 1)) ** 2
        self._lengths = np.sqrt(self.has_label @ self._squares)

    def cosines(self, a: Positions, b: Positions) -> Values:
        """From 0 to 1; NaN where either protein has no label."""
        rows = self.has_label
        shared_weight = kernel(_shared_weight, 100 * len(a))
        shared = shared_weight(rows.indptr, rows.indices, self._squares, a.astype(np.int32), b.astype(np.int32))
        cosines = np.minimum(shared / np.maximum(self._lengths[a] * self._lengths[b], 1e-12), 1)
        return np.where(self.labelled[a] & self.labelled[b], cosines, np.nan)

    def rarest_shared(self, a: int, b: int) -> int | None:
        """The position of the rarest informative label that both have."""
        common = np.intersect1d(self.has_label[[a]].indices, self.has_label[[b]].indices)
        common = common[self._squares[common] > 0]
        return common[self.holders[common].argmin()] if len(common) else None


def go_profiles(annotations: Annotations, proteins: NDArray[np.object_]) -> dict[str, Profiles]:
    """One for each aspect that has annotations, without what only says again that proteins interact.

    That is the evidence codes above, "protein binding" with all below it, and membership of a complex. A complex
    still counts for where it lies, so the component aspect measures co-localisation.
    """
    ontology = annotations.ontology

    def under(term: str) -> NDArray[np.bool_]:
        if term not in ontology:
            return np.zeros(len(ontology), bool)
        return ontology.closure[:, [ontology.index.get_loc(term)]].toarray().ravel()

    table = annotations.without_evidence(RESTATING_EVIDENCE).table
    table = table[~table["term"].isin(ontology.index[under(PROTEIN_BINDING)])]
    has_term = Annotations(table, ontology).matrix(proteins)
    usable = ~under(PROTEIN_COMPLEX) & (ontology.depths > 0)
    names, aspects = ontology.terms["name"].to_numpy(object), ontology.terms["aspect"].to_numpy(object)
    profiles = {}
    for aspect in ASPECTS:
        terms = np.flatnonzero(usable & (aspects == aspect))
        terms = terms[np.argsort(-ontology.depths[terms], kind="stable")]  # of equally rare terms, the deepest is shown
        if (of_aspect := has_term[:, terms]).nnz:
            profiles[aspect] = Profiles(of_aspect, names[terms])
    return profiles


def _shared_weight(indptr: NDArray, indices: NDArray, weights: Values, a: Positions, b: Positions) -> Values:
    shared = np.zeros(len(a))
    of_first = np.zeros(len(weights))
    for pair in range(len(a)):
        labels = indices[indptr[a[pair]] : indptr[a[pair] + 1]]
        if pair == 0 or a[pair] != a[pair - 1]:
            for label in labels:
                of_first[label] = weights[label]
        for i in range(indptr[b[pair]], indptr[b[pair] + 1]):
            shared[pair] += of_first[indices[i]]
        if pair + 1 == len(a) or a[pair + 1] != a[pair]:
            for label in labels:
                of_first[label] = 0
    return shared
