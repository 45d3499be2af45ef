"""Domains that face each other across interactions more often than by chance."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kb.core.kernels import kernel
from kb.interactions.holdout import values_at
from kb.interactions.topology import Positions, Values


class DomainPairs:
    """How often each two domains lie at the two ends of an edge."""

    def __init__(self, has_domain: sparse.csr_array, adjacency: sparse.csr_array) -> None:
        self._has_domain = has_domain.astype(np.float64).sorted_indices()
        self._edges = (adjacency > 0).astype(np.float64)
        self._facing = (self._has_domain.T @ self._edges @ self._has_domain).tocsr().sorted_indices()
        self._ends = self._has_domain.T @ np.diff(adjacency.indptr)

    def best(self, a: Positions, b: Positions) -> tuple[Values, NDArray[np.int32]]:
        """For each pair, the largest (observed + 1) / (expected + 1) over its domain pairs, counted on the other
        edges alone, and those two domains. NaN where either protein has no domain."""
        domains, facing = self._has_domain, self._facing
        own = values_at(self._edges, a, b)
        pairs = np.column_stack([a, b]).astype(np.int32)
        counts = (facing.indptr, facing.indices, facing.data)
        best = kernel(_best, 1000 * len(pairs))
        return best(domains.indptr, domains.indices, counts, self._ends, self._edges.nnz, pairs, own)


def _best(
    indptr: NDArray,
    domains: NDArray,
    facing: tuple[NDArray, NDArray, Values],
    ends: Values,
    all_ends: int,
    pairs: Positions,
    own: Values,
) -> tuple[Values, NDArray[np.int32]]:
    facing_indptr, facing_domains, facing_counts = facing
    lifts, chosen = np.full(len(pairs), np.nan), np.full((len(pairs), 2), -1, np.int32)
    for pair in range(len(pairs)):
        a, b = pairs[pair]
        of_a, of_b = domains[indptr[a] : indptr[a + 1]], domains[indptr[b] : indptr[b + 1]]
        for x in of_a:
            row, x_in_b = facing_domains[facing_indptr[x] : facing_indptr[x + 1]], x in of_b
            for y in of_b:
                at, y_in_a = np.searchsorted(row, y), y in of_a
                observed = facing_counts[facing_indptr[x] + at] if at < len(row) and row[at] == y else 0.0
                observed -= own[pair] * (1 + (x_in_b and y_in_a))
                expected = (ends[x] - own[pair] * (1 + x_in_b)) * (ends[y] - own[pair] * (1 + y_in_a))
                lift = (observed + 1) / (expected / max(all_ends - 2 * own[pair], 1) + 1)
                if not lift <= lifts[pair]:  # also true while that is NaN
                    lifts[pair], chosen[pair, 0], chosen[pair, 1] = lift, x, y
    return lifts, chosen
