"""An undirected, weighted protein network."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from kb.core.support import Reports

WELL_SUPPORTED = 95  # the percentile of support that keeps its weight; more than that adds little


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Proteins in sorted order and their symmetric adjacency, with weights in (0, 1] and no self-loops.

    The form is canonical, so that no method depends on the order of the rows that it was built from.

    >>> Network.from_edges(["B", "A", "C"], ["A", "B", "C"], [0.2, 0.9, 1.0])
    <Network: 2 proteins, 1 edges>
    """

    proteins: NDArray[np.object_]
    adjacency: sparse.csr_array  # float32 weights, sorted int32 indices

    @classmethod
    def from_edges(cls, a: ArrayLike, b: ArrayLike, weights: ArrayLike | None = None) -> "Network":
        """Build from columns of protein names. A repeated pair keeps its highest weight."""
        codes, proteins = pd.factorize(pd.concat([pd.Series(a, dtype="str"), pd.Series(b, dtype="str")]))
        first, second = np.split(codes, 2)
        return cls.from_positions(proteins, first, second, weights)

    @classmethod
    def from_positions(
        cls, proteins: ArrayLike, a: ArrayLike, b: ArrayLike, weights: ArrayLike | None = None
    ) -> "Network":
        """Build from positions in a list of distinct proteins. Those left without a partner are dropped."""
        names, first, second = np.asarray(proteins, object), np.asarray(a, np.int64), np.asarray(b, np.int64)
        values = np.ones(len(first), np.float32) if weights is None else np.asarray(weights, np.float32)
        distinct = first != second
        first, second, values = first[distinct], second[distinct], values[distinct]

        used = np.zeros(len(names), bool)
        used[first] = used[second] = True
        kept = np.flatnonzero(used)
        kept = kept[np.argsort(names[kept])]
        size = len(kept)
        position = np.zeros(len(names), np.int32)
        position[kept] = np.arange(size)
        first, second = position[first], position[second]
        low, high = np.minimum(first, second), np.maximum(first, second)

        upper = sparse.csr_array((values, (low, high)), shape=(size, size))
        if upper.nnz < len(values):  # SciPy sums repeats
            pairs, pair_of = np.unique(low.astype(np.int64) * size + high, return_inverse=True)
            upper.data = np.zeros(len(pairs), np.float32)
            np.maximum.at(upper.data, pair_of, values)
        adjacency = upper + upper.T
        adjacency.sort_indices()
        return cls(names[kept], adjacency)

    @classmethod
    def by_support(cls, reports: Reports) -> "Network":
        """Weighted by each pair's support, brought to the scale of the loaded weights and cut off at 1.

        Where every pair has one source, and all or none have a score, these are the loaded weights.
        """
        network = cls.from_positions(reports.proteins, reports.a, reports.b, reports.support())
        if len(support := network.adjacency.data):
            loaded = reports.weights[reports.a != reports.b]
            usual = (np.percentile(values, WELL_SUPPORTED, method="inverted_cdf") for values in (loaded, support))
            weight, its_support = usual
            support[:] = np.minimum(support.astype(np.float64) * weight / its_support, 1)
        return network

    def __len__(self) -> int:
        return len(self.proteins)

    def __contains__(self, protein: object) -> bool:
        return protein in self.index

    def __repr__(self) -> str:
        return f"<Network: {len(self):,} proteins, {self.edge_count:,} edges>"

    @cached_property
    def index(self) -> pd.Index:
        """Protein to position; `index.get_indexer(names)` gives -1 for an outsider."""
        return pd.Index(self.proteins, dtype="str")

    @property
    def edge_count(self) -> int:
        return self.adjacency.nnz // 2

    @property
    def degrees(self) -> NDArray[np.int32]:
        return np.diff(self.adjacency.indptr)

    def pairs(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]:
        """Each edge once: the lower position, the higher position and the weight."""
        upper = sparse.triu(self.adjacency, format="coo")
        return upper.row, upper.col, upper.data

    def to_frame(self) -> pd.DataFrame:
        a, b, weights = self.pairs()
        return pd.DataFrame({"a": self.index[a], "b": self.index[b], "weight": weights})

    def subnetwork(self, proteins: Iterable[str]) -> "Network":
        """The edges among some proteins."""
        chosen = np.flatnonzero(self.index.isin(list(proteins)))
        return _without_loners(self.proteins[chosen], self.adjacency[chosen][:, chosen])

    def at_least(self, weight: float) -> "Network":
        strong = self.adjacency.copy()
        strong.data[strong.data < np.float32(weight)] = 0
        strong.eliminate_zeros()
        return _without_loners(self.proteins, strong)

    def around(self, proteins: Iterable[str], hops: int) -> "Network":
        near = self.index.isin(list(proteins))
        for _ in range(min(hops, len(self))):
            near |= self.adjacency @ near > 0
        return self.subnetwork(self.proteins[near])

    def digest(self) -> str:
        content = sha256("\n".join(self.proteins).encode())
        for array in (self.adjacency.indptr, self.adjacency.indices, self.adjacency.data):
            content.update(array.tobytes())
        return content.hexdigest()


def _without_loners(proteins: NDArray[np.object_], adjacency: sparse.csr_array) -> Network:
    linked = np.flatnonzero(np.diff(adjacency.indptr))
    return Network(proteins[linked], adjacency[linked][:, linked].sorted_indices())
