"""Paths of two and three steps between the proteins of a pair, as if the pair itself were not an edge."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kb.core.kernels import kernel
from kb.parallel import parallel_map

# No path runs through a protein with more partners than this: it says little, and would cost their square.
HUB_DEGREE = 1000
_PAIRS_PER_TASK = 50_000

Positions = NDArray[np.integer]
Values = NDArray[np.float64]


class Paths(NamedTuple):
    """For each pair, the number of paths and their lift: how many times likelier than by chance a random walk of
    that length leads from one protein to the other."""

    two_count: Values
    two_lift: Values
    three_count: Values
    three_lift: Values


class Walks:
    """Random walks on a symmetric, weighted adjacency matrix with sorted indices."""

    def __init__(self, adjacency: sparse.csr_array) -> None:
        self.adjacency = adjacency
        self.degrees = np.diff(adjacency.indptr)
        self.strengths = adjacency.astype(np.float64).sum(axis=1)
        passable = (self.degrees > 0) & (self.degrees <= HUB_DEGREE)
        # What a path is multiplied by at each protein inside it.
        self.damping = np.divide(1, self.strengths, out=np.zeros(len(passable)), where=passable)

    @property
    def arrays(self) -> tuple[NDArray, NDArray, NDArray, Values]:
        return self.adjacency.indptr, self.adjacency.indices, self.adjacency.data, self.damping

    def between(self, a: Positions, b: Positions) -> Paths:
        # Two steps are walked once from each start and one from each end, so the busier protein starts.
        swapped = (self.degrees[a] < self.degrees[b]) | ((self.degrees[a] == self.degrees[b]) & (a > b))
        starts, ends = np.where(swapped, b, a).astype(np.int32), np.where(swapped, a, b).astype(np.int32)
        order = np.argsort(starts, kind="stable")
        tasks = np.array_split(order, len(order) // _PAIRS_PER_TASK + 1)
        found = np.empty((len(order), 5))
        steps = self.degrees[self.adjacency[starts].indices].sum() if len(starts) == 1 else np.inf
        paths = kernel(_paths, steps, calls=(spread,))
        found[order] = np.concatenate(list(parallel_map(lambda i: paths(*self.arrays, starts[i], ends[i]), tasks)))
        two_count, two_weight, three_count, three_weight, own = found.T
        # The added 1 keeps a single path between two barely known proteins from outweighing everything.
        chance = (self.strengths[a] - own + 1) * (self.strengths[b] - own + 1) / (self.strengths.sum() - 2 * own + 1)
        return Paths(two_count, two_weight / chance, three_count, three_weight / chance)


def _paths(
    indptr: NDArray, indices: NDArray, weights: NDArray, damping: Values, starts: Positions, ends: Positions
) -> Values:
    """Columns: count and weight of two-step paths, the same of three-step paths, and the pair's own weight."""
    found = np.zeros((len(starts), 5))
    direct, reach, routes = np.zeros(len(damping)), np.zeros(len(damping)), np.zeros(len(damping), np.int32)
    reached, reached_count = np.empty(len(damping), np.int32), 0
    for pair in range(len(starts)):
        start, end = starts[pair], ends[pair]
        if pair == 0 or start != starts[pair - 1]:
            for i in range(indptr[start], indptr[start + 1]):
                direct[indices[i]] = weights[i]
                if damping[indices[i]] > 0:
                    step = weights[i] * damping[indices[i]]
                    reached_count = spread(
                        indptr, indices, weights, indices[i], step, reach, routes, reached, reached_count
                    )

        found[pair, 4] = direct[end]
        own_step = direct[end] * damping[end]  # walks that begin with the pair's own edge are taken out again
        for i in range(indptr[end], indptr[end + 1]):
            middle = indices[i]
            if middle == start or damping[middle] == 0:
                continue
            last_step = weights[i] * damping[middle]
            if direct[middle] > 0:
                found[pair, 0] += 1
                found[pair, 1] += direct[middle] * last_step
            others = routes[middle] - (own_step > 0)
            if others > 0:
                found[pair, 2] += others
                found[pair, 3] += max(reach[middle] - own_step * weights[i], 0.0) * last_step

        if pair + 1 == len(starts) or starts[pair + 1] != start:
            direct[indices[indptr[start] : indptr[start + 1]]] = 0
            for protein in reached[:reached_count]:
                reach[protein], routes[protein] = 0, 0
            reached_count = 0
    return found


def spread(
    indptr: NDArray,
    indices: NDArray,
    weights: NDArray,
    source: int,
    amount: float,
    reach: Values,
    routes: Positions,
    reached: Positions,
    reached_count: int,
) -> int:
    """Walk one step from `source`, adding to `reach` and `routes`, and list the proteins reached for the first time."""
    for i in range(indptr[source], indptr[source + 1]):
        target = indices[i]
        if routes[target] == 0:
            reached[reached_count] = target
            reached_count += 1
        routes[target] += 1
        reach[target] += amount * weights[i]
    return reached_count
