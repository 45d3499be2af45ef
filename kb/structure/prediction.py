"""Function from structure: a protein probably does what the others of its class do."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from kb.core.annotations import Annotations
from kb.structure.classes import Labels, at_least, membership


class ClassVote:
    """Scores a term by the share of a protein's annotated classmates that have it. Its own terms never vote.

    Only classmates that themselves reach the threshold vote, each by its squared similarity: proteins with several
    domains chain unrelated folds into one class. One more voter, at the threshold and without the term, is imagined,
    so that two of two count for less than twenty of twenty.

    >>> vote = ClassVote(sparse.csr_array([[0, 1, 0.4], [1, 0, 0], [0.4, 0, 0]]), 0.5)
    >>> vote.scores(sparse.csr_array([[True], [False], [False]])).toarray().ravel().astype(float).round(2).tolist()
    [0.0, 0.8, 0.0]
    """

    def __init__(self, similarity: sparse.csr_array, threshold: float) -> None:
        self.weights, self.doubt = at_least(similarity, threshold).power(2), threshold**2

    def scores(self, known: sparse.csr_array) -> sparse.csr_array:
        """Proteins by terms, from the boolean matrix of the same shape."""
        total = self.weights @ (known.sum(axis=1) > 0) + self.doubt
        return sparse.csr_array((self.weights @ known).multiply(1 / total[:, None]), dtype=np.float32)


def representative_terms(labels: Labels, proteins: ArrayLike, annotations: Annotations, top: int = 3) -> pd.DataFrame:
    """For each class and aspect, the terms most often annotated to its members: class, term, proteins and share.

    A term's share among all annotated proteins is taken off first, or "protein binding" would stand for every class.
    """
    ontology, members = annotations.ontology, membership(labels)
    counts = (members @ annotations.matrix(proteins, propagate=False).astype(np.int32)).tocoo()
    found = pd.DataFrame({"class": counts.row, "term": ontology.index[counts.col], "proteins": counts.data})
    found = found.assign(share=counts.data / members.sum(axis=1)[counts.row])
    pairs = annotations.table[["protein", "term"]].drop_duplicates()
    usual = pairs["term"].value_counts() / max(pairs["protein"].nunique(), 1)
    terms = ontology.terms.iloc[counts.col].reset_index(drop=True)
    excess = found["share"] - usual[found["term"]].to_numpy()
    found = found.assign(name=terms["name"], aspect=terms["aspect"], excess=excess)
    found = found[(found["proteins"] > 1) & (found["excess"] >= 0) & (ontology.depths[counts.col] > 0)]
    found = found.sort_values(["class", "excess", "share", "term"], ascending=[True, False, False, True])
    return found.groupby(["class", "aspect"]).head(top).drop(columns="excess").reset_index(drop=True)
