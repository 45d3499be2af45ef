"""What links proteins to one another. Nothing here depends on a label, so folds and aspects share it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.function.cells import layout, strongest, unit_rows, with_values
from kb.parallel import parallel_map

NEAREST = 30  # look-alikes kept for each protein, by partners and by structure


@dataclass(frozen=True, eq=False)
class Evidence:
    """A network and, optionally, complexes and structural similarity (as a network of scores in (0, 1]).

    Every matrix is sparse and in the order of `proteins`. `symbols` names proteins in reasons.
    """

    network: Network
    complexes: ProteinSets | None = None
    structures: Network | None = None
    symbols: Mapping[str, str] = field(default_factory=dict)
    only: pd.Index | None = None  # the proteins, where they are not all that the evidence names

    @cached_property
    def proteins(self) -> pd.Index:
        """The network's proteins, then those that only a complex or a structure links to any other."""
        if self.only is not None:
            return self.only
        others = set(self.complexes.proteins() if self.complexes else ())
        others.update(self.structures.proteins if self.structures else ())
        return pd.Index([*self.network.proteins, *sorted(others.difference(self.network.proteins))], dtype="str")

    @cached_property
    def names(self) -> list[str]:
        return [self.symbols.get(protein, protein) for protein in self.proteins]

    @cached_property
    def partners(self) -> sparse.csr_array:
        """The adjacency, with the heaviest edge at 1."""
        adjacency = self._aligned(self.network)
        return with_values(adjacency, adjacency.data / adjacency.data.max(initial=1e-30))

    @cached_property
    def strengths(self) -> NDArray[np.float32]:
        """Weighted degrees, from 1 up."""
        return np.maximum(self.partners.sum(axis=1), 1).astype(np.float32)

    @cached_property
    def profiles(self) -> sparse.csr_array:
        """Each protein's partners and itself as a unit vector, in which hubs count for less."""
        looped = self.partners + sparse.eye_array(len(self.proteins), dtype=np.float32)
        return unit_rows(with_values(looped, looped.data * self.strengths[looped.indices] ** -0.25))

    @cached_property
    def lookalikes(self) -> sparse.csr_array:
        """For each protein, the cosines to the others whose profiles are most like its own."""
        size, rows, columns = len(self.proteins), self.profiles, self.profiles.tocsc()
        found, cosines = np.zeros((size, NEAREST), np.int32), np.zeros((size, NEAREST), np.float32)
        arrays = *layout(rows), rows.data, *layout(columns), columns.data, found, cosines
        list(parallel_map(lambda start: _nearest(start, min(start + 512, size), *arrays), range(0, size, 512)))
        starts = np.arange(size + 1, dtype=np.int32) * NEAREST  # a wider type would spread to every product
        nearest = sparse.csr_array((cosines.ravel(), found.ravel(), starts), shape=(size, size))
        nearest.eliminate_zeros()
        nearest.sort_indices()
        return nearest

    @cached_property
    def shared_partners(self) -> sparse.csr_array:
        """How many each protein has in common with each of its partners and look-alikes."""
        adjacency = self.partners.astype(bool).astype(np.float32)
        linked = (self.partners + self.lookalikes).astype(bool)

        def count(start: int) -> sparse.csr_array:
            return (adjacency[start : start + 256] @ adjacency).multiply(linked[start : start + 256])

        return sparse.vstack(list(parallel_map(count, range(0, linked.shape[0], 256))), format="csr")

    @cached_property
    def memberships(self) -> sparse.csr_array:
        """Complexes by proteins."""
        return (self.complexes or ProteinSets([])).incidence(self.proteins).astype(np.float32)

    @cached_property
    def similarity(self) -> sparse.csr_array:
        """Of structures."""
        return self._aligned(self.structures or Network.from_edges([], []))

    @cached_property
    def like_structures(self) -> sparse.csr_array:
        """For each protein, the similarity of the others that are closest in structure."""
        return strongest(self.similarity, NEAREST)

    def _aligned(self, network: Network) -> sparse.csr_array:
        position, cells = self.proteins.get_indexer(network.index).astype(np.int32), network.adjacency.tocoo()
        a, b = position[cells.row], position[cells.col]
        inside = (a >= 0) & (b >= 0)
        return sparse.csr_array((cells.data[inside], (a[inside], b[inside])), (len(self.proteins),) * 2)


@njit(cache=True, nogil=True)
def _nearest(
    first: int,
    last: int,
    row_starts: NDArray,
    row_columns: NDArray,
    row_values: NDArray,
    column_starts: NDArray,
    column_rows: NDArray,
    column_values: NDArray,
    found: NDArray,
    cosines: NDArray,
) -> None:
    """Fill some rows of `found` and `cosines`, best first, one row of the product at a time."""
    size, count = found.shape
    sums, touched = np.zeros(size, np.float32), np.empty(size + 1, np.int32)
    for protein in range(first, last):
        reached = 0
        for cell in range(row_starts[protein], row_starts[protein + 1]):
            shared, value = row_columns[cell], row_values[cell]
            for entry in range(column_starts[shared], column_starts[shared + 1]):
                other = column_rows[entry]
                touched[reached] = other
                reached += sums[other] == 0
                sums[other] += max(value * column_values[entry], np.float32(1e-30))
        for other in touched[:reached]:
            cosine, sums[other] = sums[other], 0
            if other != protein and cosine > cosines[protein, count - 1]:
                place = count - 1
                while place and cosine > cosines[protein, place - 1]:
                    cosines[protein, place] = cosines[protein, place - 1]
                    found[protein, place] = found[protein, place - 1]
                    place -= 1
                cosines[protein, place], found[protein, place] = cosine, other
