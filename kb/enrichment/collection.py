"""Named sets that are tested, and corrected, together: GO, or the pathways of one file."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kb.core.annotations import Annotations, Propagated
from kb.core.sets import ProteinSets

_GO_ROOTS = ["GO:0008150", "GO:0003674", "GO:0005575"]


@dataclass(frozen=True, eq=False, repr=False)
class Collection:
    name: str
    terms: pd.DataFrame  # id, name and aspect of each set
    members: Propagated
    depths: NDArray[np.integer]  # of equally strong sets, a complex is the most telling, and then the deepest
    is_complex: NDArray[np.bool_]
    is_root: NDArray[np.bool_]  # such a term only says that a protein has been studied
    is_go: bool = False  # a dataset may be named GO too

    @classmethod
    def of_go(cls, annotations: Annotations) -> "Collection":
        ontology = annotations.ontology
        has_children = np.bincount(ontology.parents.indices, minlength=len(ontology)) > 0
        is_root = ((ontology.depths == 0) & has_children) | ontology.index.isin(_GO_ROOTS)
        terms = ontology.terms[["id", "name", "aspect"]]
        return cls("GO", terms, annotations.propagated, ontology.depths, ontology.is_complex, is_root, is_go=True)

    @classmethod
    def of_sets(cls, name: str, ids: list[str], sets: ProteinSets, kind: str = "gene_set") -> "Collection":
        """`kind` stands where GO has an aspect."""
        proteins = pd.Index(sets.proteins(), dtype="str")
        matrix = sets.incidence([*proteins, ""]).T.tocsr().astype(bool)
        terms = pd.DataFrame({"id": ids, "name": sets.names or ids, "aspect": kind}, dtype="str")
        none = np.zeros(len(sets), bool)
        return cls(name, terms, Propagated(proteins, matrix, sets.sizes), -sets.sizes, none, none)

    def __repr__(self) -> str:
        return f"<Collection {self.name}: {len(self.terms):,} sets>"

    @property
    def of_complexes(self) -> bool:
        return bool(len(self.terms)) and self.terms["aspect"].iat[0] == "complex"

    def described(self, positions: NDArray[np.integer]) -> pd.DataFrame:
        """Term, name, aspect and collection."""
        rows = self.terms.iloc[positions].rename(columns={"id": "term"}).reset_index(drop=True)
        return rows.assign(collection=pd.Series(self.name, rows.index, "str"))

    def order(self, positions: NDArray[np.integer], *keys: NDArray) -> NDArray[np.intp]:
        """By the keys, the last first, and then with the most telling first."""
        return np.lexsort((positions, -self.depths[positions], ~self.is_complex[positions], *keys))
