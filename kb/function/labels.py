"""What is to be predicted: one vocabulary, and which proteins are known to have its terms."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from kb.core.annotations import EXPERIMENTAL, Annotations
from kb.function.cells import keep, keep_rows

MIN_PROTEINS = 10  # a rarer term can be neither learnt nor tested
HIDDEN_SHARE = 1 / 3  # of an annotated protein's terms, hidden to learn how often a missing term is recovered
ENOUGH_EXPERIMENTAL = 200  # proteins; and a tenth of those with any annotation

# What is known of a protein in an aspect, which decides what a missing term means.
NOTHING, UNTRAINED, SOME = "nothing", "other evidence", "some terms"


@dataclass(frozen=True, eq=False, repr=False)
class Labels:
    """Proteins by the terms of one aspect. All the matrices are boolean.

    Methods learn from `matrix` alone. `other` and `refuted` only decide what would be news.
    """

    aspect: str
    terms: pd.DataFrame  # term, name
    ancestry: sparse.csr_array  # terms by their ancestors; a term counts as its own
    stated: sparse.csr_array  # proteins by the terms that their training annotations name
    implies: sparse.csr_array  # those named terms by `terms`
    other: sparse.csr_array  # known through evidence that is not trained on
    refuted: sparse.csr_array  # ruled out by a NOT annotation
    evidence: str = "all"

    def __repr__(self) -> str:
        return f"<Labels: {len(self.terms):,} {self.aspect} terms of {len(self.labelled):,} proteins>"

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """The training labels, closed over the hierarchy."""
        matrix = self.stated @ self.implies
        matrix.sort_indices()
        return matrix

    @cached_property
    def known(self) -> sparse.csr_array:
        return self.matrix + self.other

    @cached_property
    def is_labelled(self) -> NDArray[np.bool_]:
        return np.diff(self.matrix.indptr) > 0

    @cached_property
    def labelled(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.is_labelled)

    @cached_property
    def prior(self) -> NDArray[np.float32]:
        """The share of labelled proteins that have each term."""
        return (self.matrix.sum(axis=0) / max(len(self.labelled), 1)).astype(np.float32)

    @cached_property
    def cases(self) -> dict[str, NDArray[np.intp]]:
        """The proteins of each case."""
        blank = np.diff(self.known.indptr) == 0
        untrained = ~blank & ~self.is_labelled
        return {NOTHING: np.flatnonzero(blank), UNTRAINED: np.flatnonzero(untrained), SOME: self.labelled}

    def as_case(self, case: str, random: np.random.Generator) -> "Labels":
        """The same, with labels hidden so as to bring labelled proteins into a case."""
        if case == NOTHING:
            return self.hiding(self.labelled)
        shown = random.random(self.stated.nnz) >= (HIDDEN_SHARE if case == SOME else 1)
        return replace(self, stated=keep(self.stated, shown))

    def hiding(self, proteins: ArrayLike) -> "Labels":
        """The same, with nothing known about the proteins at some positions."""
        shown = np.delete(np.arange(self.stated.shape[0]), np.asarray(proteins, np.intp))
        stated, other, refuted = (keep_rows(matrix, shown) for matrix in (self.stated, self.other, self.refuted))
        return replace(self, stated=stated, other=other, refuted=refuted)

    def shuffled(self, random: np.random.Generator) -> "Labels":
        """The same labels dealt out at random among the labelled proteins: a control."""
        order = np.arange(self.stated.shape[0])
        order[self.labelled] = random.permutation(self.labelled)
        return replace(self, stated=self.stated[order], other=self.other[order], refuted=self.refuted[order])


def go_labels(
    annotations: Annotations,
    proteins: ArrayLike,
    aspect: str,
    *,
    evidence: str = "auto",
    slim: Collection[str] | None = None,
    negations: Annotations | None = None,
    min_proteins: int = MIN_PROTEINS,
) -> Labels:
    """The terms of an aspect, its root aside, that enough of the proteins have. IPI is never trained on.

    `evidence="auto"` is experimental evidence, or all evidence where too few proteins have that.
    """
    ontology = annotations.ontology
    eligible = (ontology.terms["aspect"] == aspect).to_numpy() & (ontology.depths > 0)
    within = np.flatnonzero(eligible)
    training = {"experimental": annotations.with_evidence(EXPERIMENTAL), "all": annotations.without_evidence({"IPI"})}
    stated = {kind: rows.matrix(proteins, propagate=False)[:, within] for kind, rows in training.items()}
    if evidence == "auto":
        experimental, every = (int(np.count_nonzero(np.diff(matrix.indptr))) for matrix in stated.values())
        evidence = "all" if experimental < min(max(ENOUGH_EXPERIMENTAL, every / 10), every) else "experimental"

    implies = ontology.closure[within]
    eligible = eligible & ((stated[evidence] @ implies).sum(axis=0) >= min_proteins)
    kept = np.flatnonzero(eligible if slim is None else eligible & ontology.index.isin(list(slim)))
    others = annotations.without_evidence(set(training[evidence].table["evidence"]))
    denied = (negations or Annotations(annotations.table[:0], ontology)).matrix(proteins, propagate=False)
    return Labels(
        aspect,
        ontology.terms.iloc[kept][["id", "name"]].rename(columns={"id": "term"}).reset_index(drop=True),
        ancestry=ontology.closure[kept][:, kept],
        stated=stated[evidence],
        implies=implies[:, kept],
        other=others.matrix(proteins, propagate=False) @ ontology.closure[:, kept],
        refuted=sparse.csr_array(denied @ ontology.closure[kept].T),
        evidence=evidence,
    )


def flat_labels(rows: pd.DataFrame, proteins: ArrayLike, aspect: str) -> Labels:
    """Labels without a hierarchy, from rows of protein, term and optionally name.

    >>> flat_labels(pd.DataFrame({"protein": ["A", "A", "Z"], "term": ["x", "y", "z"]}), ["A", "B"], "kind")
    <Labels: 2 kind terms of 1 proteins>
    """
    index = pd.Index(proteins, dtype="str")
    rows = rows[index.get_indexer(rows["protein"]) >= 0]
    rows = rows.assign(name=rows.get("name", rows["term"]))
    terms = rows[["term", "name"]].sort_values(["term", "name"]).drop_duplicates("term", ignore_index=True)
    cells = index.get_indexer(rows["protein"]), pd.Index(terms["term"]).get_indexer(rows["term"])
    stated = sparse.csr_array((np.ones(len(rows), bool), cells), shape=(len(index), len(terms)))
    itself, nothing = sparse.eye_array(len(terms), dtype=bool, format="csr"), sparse.csr_array(stated.shape, dtype=bool)
    return Labels(aspect, terms, itself, stated, itself, nothing, nothing)
