"""EE-MC's four weighted filters, and the cost of what they leave."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kb.core.network import Network


class Filters(NamedTuple):
    """Thresholds from 0 to 1, in the order that they apply."""

    best_neighbour: float  # add an outsider that has more than this share of its weight in the cluster
    haircut: float  # remove a member whose weight inside is under this share of the members' mean
    density: float  # keep a cluster whose mean weight over all pairs reaches this
    cutting_edge: float  # keep a cluster whose inside / (inside + boundary) weight reaches this


class Clustering:
    """A partition of a network, to be filtered at many settings."""

    def __init__(self, network: Network, labels: NDArray[np.intp]) -> None:
        self.network = network
        self._members = np.argsort(labels, kind="stable")
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(labels))])

    def complexes(self, filters: Filters) -> list[tuple[str, ...]]:
        """The distinct clusters of two or more that pass, largest first."""
        members, ends, _ = self._filter(filters)
        found = {tuple(self.network.proteins[np.sort(cluster)]) for cluster in np.split(members, ends)[:-1]}
        return sorted(found, key=lambda cluster: (-len(cluster), cluster))

    def fitness(self, filters: Filters) -> float:
        """One minus the mean cost of a protein."""
        return 1 - self._filter(filters)[2]

    def _filter(self, filters: Filters) -> tuple[NDArray, NDArray, float]:
        adjacency = self.network.adjacency
        graph = (adjacency.indptr.astype(np.uint64), adjacency.indices.astype(np.uint32), adjacency.data)
        return _filter(graph, self._starts, self._members, *filters)


@njit(cache=True, nogil=True)
def _filter(
    graph: tuple,
    cluster_starts: NDArray,
    cluster_members: NDArray,
    best_neighbour: float,
    haircut: float,
    density: float,
    cutting_edge: float,
) -> tuple[NDArray, NDArray, float]:
    """The members of the clusters that pass, where each cluster ends among them, and the cost."""
    starts, partners, weights = graph
    size = len(starts) - 1
    strengths, strongest = np.zeros(size), np.zeros(size)
    for protein in range(size):
        total, largest = 0.0, 0.0
        for edge in range(starts[protein], starts[protein + 1]):
            total, largest = total + weights[edge], max(largest, weights[edge])
        strengths[protein], strongest[protein] = total, largest

    # What each protein has in the cluster at hand, by weight and by count, kept up to date as members come and go.
    pull, ties = np.zeros(size), np.zeros(size, np.int64)
    home, cluster = np.full(size, -1), np.empty(size, np.int64)
    gamma, beta, memberships = np.zeros(size), np.zeros(size), np.zeros(size, np.int64)
    kept, ends = [0][:0], [0][:0]  # empty lists that Numba can type
    for number in range(len(cluster_starts) - 1):
        core = cluster_members[cluster_starts[number] : cluster_starts[number + 1]]
        if len(core) < 2:
            continue
        count = 0
        for protein in core:
            home[protein], cluster[count] = number, protein
            count += 1
        _spread(graph, core, 1, pull, ties)
        for protein in core:
            for partner in partners[starts[protein] : starts[protein + 1]]:
                if pull[partner] > best_neighbour * strengths[partner] and home[partner] != number:
                    home[partner], cluster[count] = number, partner
                    count += 1
        _spread(graph, cluster[len(core) : count], 1, pull, ties)

        grown = cluster[:count]
        stays = pull[grown] >= haircut * pull[grown].mean()
        members = grown[stays]
        _spread(graph, grown[~stays], -1, pull, ties)

        others, twice_inside = len(members) - 1, pull[members].sum()
        inside_and_boundary = strengths[members].sum() - twice_inside / 2
        dense = twice_inside >= density * others * (others + 1)
        if others > 0 and dense and twice_inside / 2 >= cutting_edge * inside_and_boundary:
            for protein in members:
                gamma[protein] += strengths[protein] + others - 2 * pull[protein]
                beta[protein] += np.int64(starts[protein + 1] - starts[protein]) + others - ties[protein]
                memberships[protein] += 1
                kept.append(protein)
            ends.append(len(kept))
        _spread(graph, members, -1, pull, ties)

    cost = 0.0
    for protein in range(size):
        cost += gamma[protein] / beta[protein] if memberships[protein] else strongest[protein]
    return np.array(kept), np.array(ends), cost / max(size, 1)


@njit(cache=True, nogil=True)
def _spread(graph: tuple, proteins: NDArray, sign: int, pull: NDArray, ties: NDArray) -> None:
    """Add proteins to the cluster at hand, or take them out."""
    starts, partners, weights = graph
    for protein in proteins:
        for edge in range(starts[protein], starts[protein + 1]):
            partner = partners[edge]
            ties[partner] += sign
            pull[partner] = pull[partner] + sign * weights[edge] if ties[partner] else 0.0
