"""Enrichment along a whole ranking, signed and with no threshold."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from kb.core.columns import positions_in
from kb.enrichment.collection import Collection
from kb.enrichment.grouping import leaders
from kb.enrichment.hypergeometric import benjamini_hochberg
from kb.enrichment.ranked.null import Null
from kb.enrichment.ranked.running_sum import Steps, corners, extremes
from kb.enrichment.sizes import Sizes
from kb.errors import KbError

COLUMNS = ["term", "name", "aspect", "collection", "es", "nes", "p", "fdr", "size", "proteins", "group", "similar"]


class RunningSum(NamedTuple):
    steps: Steps
    places: NDArray[np.int32]  # of a set's members, from 0 at the highest value

    def corners(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """How many proteins have been passed, and the level there."""
        return corners(self.steps, self.places)


@dataclass(frozen=True, eq=False, repr=False)
class RankedEnrichment:
    """Every set that was tested, strongest first.

    `proteins` is the leading edge, from the end of the ranking inwards. A significant set whose leading edge repeats a
    stronger one's has that as its `group`; `similar` counts the sets that one stands for.
    """

    table: pd.DataFrame
    sums: list[RunningSum]  # one for each row
    positions: NDArray[np.intp]  # of the rows' sets in the collection


class Ranking:
    """Proteins by a signed value, ready to test any number of collections."""

    def __init__(self, values: pd.Series, sizes: Sizes, seed: int = 0) -> None:
        values = values.dropna().sort_index().sort_values(ascending=False, kind="stable")
        if values.nunique() < 2:
            raise KbError("there is nothing to rank: the proteins do not have two different values")
        self.values, self.sizes, self.seed = values, sizes, seed
        self.steps, self.largest = Steps.of(values.to_numpy(float)), min(sizes.most, len(values) - 1)

    @cached_property
    def _null(self) -> Null:
        return Null(self.steps, self.largest, self.seed)

    def test(self, collection: Collection, max_fdr: float = 0.05) -> RankedEnrichment:
        """A set's size is the number of its members that have a value."""
        known = collection.members
        members = known.matrix[positions_in(self.values.index, known.proteins)].T.tocsr()
        sizes, least = np.diff(members.indptr), self.sizes.least_of(collection.of_complexes)
        tested = np.flatnonzero((sizes >= least) & (sizes <= self.largest) & ~collection.is_root)
        members, sizes = members[tested].sorted_indices(), sizes[tested].astype(np.int64)
        starts, places = members.indptr.astype(np.int64), members.indices.astype(np.int32)
        scores, peaks = extremes(self.steps, starts, places)
        normalised, log_p = self._null.judge(scores, sizes)

        order = collection.order(tested, -np.abs(normalised), log_p)
        p = np.maximum(np.exp(log_p[order]), np.finfo(float).tiny)
        fdr = benjamini_hochberg(p, np.array([0, len(p)]), len(p))
        sums = [RunningSum(self.steps, places[starts[row] : starts[row + 1]]) for row in order]
        edges = [self._leading_edge(one.places, scores[row], peaks[row]) for one, row in zip(sums, order, strict=True)]
        bounds, flat = np.cumsum([0, *map(len, edges)]), np.concatenate([np.zeros(0, np.int32), *edges])
        leader, significant = np.arange(len(p)), np.count_nonzero(fdr <= max_fdr)
        drivers = sparse.csr_array((np.ones(len(flat), bool), flat, bounds), (len(p), len(self.values)))
        leader[:significant] = leaders(drivers[:significant])

        names = self.values.index.to_numpy(object)[flat].tolist()
        table = collection.described(tested[order])
        table = table.assign(es=scores[order], nes=normalised[order], p=p, fdr=fdr, size=sizes[order]).assign(
            proteins=pd.Series([names[start:end] for start, end in pairwise(bounds.tolist())], dtype=object),
            group=table["term"].array[leader],
            similar=np.maximum(np.bincount(leader, minlength=len(p)) - 1, 0),
        )
        return RankedEnrichment(table[COLUMNS], sums, tested[order])

    def _leading_edge(self, places: NDArray[np.int32], score: float, peak: int) -> NDArray[np.int32]:
        if score >= 0:
            return places[places < self.steps.through[peak]]
        return places[places >= self.steps.before[peak]][::-1]
