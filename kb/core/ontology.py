"""The Gene Ontology: terms and their ancestry over is_a and part_of."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

PROTEIN_COMPLEX, RIBOSOME = "GO:0032991", "GO:0005840"  # GO files the ribosome as an organelle


class Ontology:
    """Live terms in id order.

    `terms` has id, name and aspect, and may have subsets (a list a term). `links` has child, parent and relation
    (is_a or part_of); a link to a missing term is ignored. `redirects` has old and new: alt_ids and replacements.
    """

    def __init__(self, terms: pd.DataFrame, links: pd.DataFrame, redirects: pd.DataFrame | None = None) -> None:
        self.terms = terms.sort_values("id", ignore_index=True)
        self.index = pd.Index(self.terms["id"], dtype="str")
        whole = (self.index.get_indexer(links["child"]) >= 0) & (self.index.get_indexer(links["parent"]) >= 0)
        self.links = links[whole].reset_index(drop=True)
        self.redirects = pd.DataFrame({"old": [], "new": []}, dtype="str") if redirects is None else redirects

    @classmethod
    def from_tables(cls, tables: Mapping[str, pd.DataFrame]) -> "Ontology":
        """From the tables that the OBO reader gives."""
        return cls(tables["terms"].drop(columns="line"), tables["links"], tables.get("redirects"))

    def __len__(self) -> int:
        return len(self.index)

    def __contains__(self, term: object) -> bool:
        return term in self.index

    def __repr__(self) -> str:
        return f"<Ontology: {len(self):,} terms>"

    def positions(self, terms: ArrayLike) -> NDArray[np.intp]:
        """The position of each term, following redirects; -1 where there is no such live term."""
        wanted = pd.Series(terms, dtype="str")
        found = self.index.get_indexer(wanted)
        redirected = wanted[found < 0].map(self.redirects.drop_duplicates("old").set_index("old")["new"])
        found[found < 0] = self.index.get_indexer(redirected)
        return found

    @cached_property
    def parents(self) -> sparse.csr_array:
        """Boolean, terms by their direct parents."""
        return self._link_matrix(self.links)

    @cached_property
    def closure(self) -> sparse.csr_array:
        """Boolean, terms by their ancestors; a term counts as its own."""
        return _transitive(self.parents)

    @cached_property
    def depths(self) -> NDArray[np.int32]:
        """Steps on the longest path to a root, which has depth 0."""
        depths = np.zeros(len(self), np.int32)
        child, parent = self.parents.nonzero()
        for _ in range(len(self)):
            behind = depths[child] <= depths[parent]
            if not behind.any():
                break
            np.maximum.at(depths, child[behind], depths[parent[behind]] + 1)
        return depths

    @cached_property
    def is_complex(self) -> NDArray[np.bool_]:
        """Which terms are kinds of protein complex, the general term aside."""
        kinds = self._link_matrix(self.links[self.links["relation"] == "is_a"])
        found, new = np.zeros(len(self), bool), self.index.isin([PROTEIN_COMPLEX, RIBOSOME])
        while (new := (kinds @ new) & ~found).any():
            found |= new
        return found

    def subset(self, name: str) -> list[str]:
        """The terms of a slim, such as goslim_yeast."""
        tags: Iterable[Iterable[str]] = self.terms.get("subsets", [()] * len(self))
        return [term for term, subsets in zip(self.index, tags, strict=True) if name in list(subsets)]

    def _link_matrix(self, links: pd.DataFrame) -> sparse.csr_array:
        cells = (self.index.get_indexer(links["child"]), self.index.get_indexer(links["parent"]))
        return sparse.csr_array((np.ones(len(links), bool), cells), shape=(len(self), len(self)))


def _transitive(parents: sparse.csr_array) -> sparse.csr_array:
    reach = sparse.eye_array(parents.shape[0], dtype=bool, format="csr") + parents
    while (further := reach @ reach).nnz > reach.nnz:
        reach = further
    reach.sort_indices()
    return reach
