"""Enrichment of many protein sets at once: hypergeometric tests, corrected by Benjamini-Hochberg within each set."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from kb.core.annotations import Annotations
from kb.core.columns import positions_in
from kb.core.kernels import kernel
from kb.core.sets import ProteinSets
from kb.enrichment.collection import Collection
from kb.enrichment.grouping import leaders
from kb.enrichment.hypergeometric import overrepresentation
from kb.errors import KbError

# The EE-MC paper calls a term specific when it lies deeper than this.
SPECIFIC_DEPTH = 5


@dataclass(frozen=True, eq=False, repr=False)
class Enrichment:
    """The significant terms of each set, strongest first. `set` is a position in the sets that were tested."""

    table: pd.DataFrame  # the columns of `terms`, less proteins, similar and related; `leader` is a row of this table
    drivers: sparse.csr_array  # the table's rows by the background's proteins
    background: pd.Index
    set_count: int
    terms_tested: int

    def __repr__(self) -> str:
        return f"<Enrichment: {self.table['set'].nunique():,} of {self.set_count:,} sets enriched>"

    def terms(self, every: bool = False) -> pd.DataFrame:
        """One term of each group that the same proteins drive, or every significant term.

        `count` of the set's `set_size` proteins have the term, against `term_size` in the background; they are listed
        in `proteins`. `group` is the term that stands for this one. For such a term, `similar` counts the others in
        its group and `related` names the group's best term in each other aspect.
        """
        table, leader = self.table, self.table["leader"].to_numpy()
        rows = np.arange(len(table)) if every else np.flatnonzero(leader == np.arange(len(table)))
        related: dict[int, list[str]] = {}
        runners_up = table.drop_duplicates(["leader", "aspect"]).query("leader != index")
        for row, name in zip(runners_up["leader"], runners_up["name"], strict=True):
            related.setdefault(row, []).append(name)
        drivers = self.drivers[rows]
        names, bounds = self.background[drivers.indices].tolist(), drivers.indptr.tolist()
        shown = table.iloc[rows].drop(columns="leader").reset_index(drop=True)
        return shown.assign(
            proteins=pd.Series([names[start:end] for start, end in pairwise(bounds)], dtype=object),
            group=table["term"].array[leader[rows]],
            similar=np.maximum(np.bincount(leader, minlength=len(table))[rows] - 1, 0),
            related=pd.Series([related.get(row, []) for row in rows.tolist()], dtype=object),
        )

    def names(self) -> list[str]:
        """For each set its best protein-complex term, else its best term, else an empty name."""
        best = self.table.sort_values("is_complex", ascending=False, kind="stable").drop_duplicates("set")
        return best.set_index("set")["name"].reindex(range(self.set_count), fill_value="").tolist()

    def enriched(self, specific: bool = False) -> NDArray[np.bool_]:
        """Which sets have a significant term, or one that is specific too."""
        table = self.table[self.table["depth"] > SPECIFIC_DEPTH] if specific else self.table
        return np.bincount(table["set"], minlength=self.set_count) > 0


class Enricher:
    """A background with GO's terms or another collection's, ready to test any number of sets."""

    def __init__(self, terms: Annotations | Collection, background: Iterable[str]) -> None:
        self.collection = terms if isinstance(terms, Collection) else Collection.of_go(terms)
        proteins = pd.Index(background if isinstance(background, pd.Index) else list(background), dtype="str")
        self.background = proteins.unique().sort_values()
        self._known = known = self.collection.members
        self._rows = positions_in(self.background, known.proteins)
        # A background is mostly the whole organism, so the proteins that it lacks are the fewer to count.
        outside = np.delete(np.arange(len(known.proteins) + 1), self._rows)
        self.term_sizes = known.sizes - known.matrix[outside].sum(axis=0)

    def __call__(self, sets: ProteinSets, max_fdr: float = 0.05, min_count: int = 2) -> Enrichment:
        """Members outside the background are left out. A term is reported when `min_count` members have it."""
        check_fdr(max_fdr)
        collection, members = self.collection, sets.incidence(self.background)
        labels = self._known.matrix[np.where(members.sum(axis=0) > 0, self._rows, -1)]
        tests = overrepresentation(members, labels, self.term_sizes)
        tests = tests[(tests["fdr"] <= max_fdr) & (tests["count"] >= min_count) & ~collection.is_root[tests["label"]]]
        term = tests["label"].to_numpy()
        order = collection.order(term, tests["log_p"], tests["set"])
        tests, term = tests.iloc[order].reset_index(drop=True), term[order]

        starts = np.concatenate([[0], np.cumsum(tests["count"].to_numpy())])
        rows_of_set = np.searchsorted(tests["set"], np.arange(len(sets) + 1))
        proteins = kernel(_drivers, np.diff(labels.indptr)[members.indices].sum())(
            members.indptr, members.indices, labels.indptr, labels.indices, rows_of_set, term, starts
        )
        shape = (len(term), len(self.background))
        drivers = sparse.csr_array((np.ones(len(proteins), bool), proteins, starts), shape=shape)
        table = pd.concat([tests[["set"]], collection.described(term), tests.iloc[:, 2:]], axis=1).assign(
            depth=collection.depths[term],
            is_complex=collection.is_complex[term],
            leader=leaders(drivers, rows_of_set),
        )
        tested = int(np.count_nonzero(self.term_sizes))
        return Enrichment(
            table.rename(columns={"label_size": "term_size"}), drivers, self.background, len(sets), tested
        )


def check_fdr(max_fdr: float) -> None:
    if not 0 < max_fdr <= 1:
        raise KbError(f"the false discovery rate must be above 0 and at most 1, not {max_fdr}")


def enrich(sets: ProteinSets, annotations: Annotations, background: Iterable[str], max_fdr: float = 0.05) -> Enrichment:
    """Test every set for every GO term that some protein of the background has."""
    return Enricher(annotations, background)(sets, max_fdr)


def _drivers(
    set_starts: NDArray,
    members: NDArray,
    protein_starts: NDArray,
    protein_terms: NDArray,
    rows_of_set: NDArray,
    terms: NDArray,
    starts: NDArray,
) -> NDArray:
    """For each row of set and term, the members that have the term."""
    drivers, filled = np.empty(starts[-1], np.int32), starts.copy()
    row_of = np.full(protein_terms.max() + 1 if len(protein_terms) else 0, -1)
    for owner in range(len(set_starts) - 1):
        for row in range(rows_of_set[owner], rows_of_set[owner + 1]):
            row_of[terms[row]] = row
        for protein in members[set_starts[owner] : set_starts[owner + 1]]:
            for term in protein_terms[protein_starts[protein] : protein_starts[protein + 1]]:
                if row_of[term] >= rows_of_set[owner]:  # a lower row is an earlier set's
                    drivers[filled[row_of[term]]] = protein
                    filled[row_of[term]] += 1
    return drivers
