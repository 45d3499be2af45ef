"""Which proteins have which GO terms."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from kb.core.ontology import Ontology

# IPI is experimental too, but restates the interaction network, so a network method must not learn from it.
EXPERIMENTAL = frozenset({"EXP", "IDA", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"})


@dataclass(frozen=True, eq=False)
class Propagated:
    """The annotated proteins, sorted, by all their terms and those terms' ancestors. The last row is empty."""

    proteins: pd.Index
    matrix: sparse.csr_array
    sizes: np.ndarray  # the number of proteins with each term


@dataclass(frozen=True, eq=False, repr=False)
class Annotations:
    """Direct annotations as rows of protein, term and evidence. Negations and ND are never among them."""

    table: pd.DataFrame
    ontology: Ontology

    @classmethod
    def of(cls, rows: pd.DataFrame, ontology: Ontology) -> "Annotations":
        """Keep the rows that say a protein has a function, with their terms brought up to date."""
        positions = ontology.positions(rows["term"])
        kept = (positions >= 0) & (rows["evidence"] != "ND").to_numpy()
        if "negated" in rows:
            kept &= ~rows["negated"].to_numpy(bool)
        table = rows.loc[kept, ["protein", "term", "evidence"]].assign(term=ontology.index[positions[kept]])
        return cls(table.drop_duplicates(ignore_index=True), ontology)

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"<Annotations: {len(self):,} of {self.table['protein'].nunique():,} proteins>"

    @cached_property
    def propagated(self) -> Propagated:
        proteins = pd.Index(self.table["protein"].unique(), dtype="str").sort_values()
        matrix = self.matrix([*proteins, ""])
        return Propagated(proteins, matrix, matrix.sum(axis=0))

    def with_evidence(self, codes: Collection[str]) -> "Annotations":
        return Annotations(self.table[self.table["evidence"].isin(codes)], self.ontology)

    def without_evidence(self, codes: Collection[str]) -> "Annotations":
        return Annotations(self.table[~self.table["evidence"].isin(codes)], self.ontology)

    def matrix(self, proteins: ArrayLike, propagate: bool = True) -> sparse.csr_array:
        """Boolean, the given proteins by all of the ontology's terms, closed over is_a and part_of by default."""
        index = pd.Index(proteins, dtype="str")
        rows, columns = index.get_indexer(self.table["protein"]), self.ontology.index.get_indexer(self.table["term"])
        inside = rows >= 0
        cells = (rows[inside], columns[inside])
        matrix = sparse.csr_array((np.ones(inside.sum(), bool), cells), shape=(len(index), len(self.ontology)))
        if propagate:
            matrix = matrix @ self.ontology.closure
            matrix.sort_indices()
        return matrix
