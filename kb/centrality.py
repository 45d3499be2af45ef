"""Betweenness (Brandes, 2001)."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from kb.core.kernels import kernel
from kb.core.network import Network
from kb.parallel import parallel_map

# The exact value searches the whole network from every protein. Past this many edge visits, it samples them.
_EDGE_VISITS = 400_000_000
_FEWEST_SAMPLES = 200


def sample_size(network: Network, wanted: int | None = None) -> int:
    return min(wanted or max(_EDGE_VISITS // network.edge_count, _FEWEST_SAMPLES), len(network))


def betweenness(network: Network, samples: int | None = None, seed: int = 0) -> NDArray[np.float64]:
    """For each protein, its share of the shortest paths between two others, summed over all pairs."""
    sources = np.random.default_rng(seed).permutation(len(network))[: sample_size(network, samples)]
    work = partial(kernel(_dependencies), network.adjacency.indptr, network.adjacency.indices)
    return np.sum(list(parallel_map(work, np.array_split(sources, 32))), axis=0) * len(network) / len(sources) / 2


def _dependencies(starts: NDArray, partners: NDArray, sources: NDArray) -> NDArray:
    size = len(starts) - 1
    total, queue = np.zeros(size), np.empty(size, np.int64)
    for source in sources:
        distance, paths, share = np.full(size, -1, np.int32), np.zeros(size), np.zeros(size)
        queue[0], distance[source], paths[source] = source, 0, 1
        head, tail = 0, 1
        while head < tail:
            node = queue[head]
            head += 1
            for partner in partners[starts[node] : starts[node + 1]]:
                if distance[partner] < 0:
                    distance[partner], queue[tail] = distance[node] + 1, partner
                    tail += 1
                if distance[partner] == distance[node] + 1:
                    paths[partner] += paths[node]
        for position in range(tail - 1, 0, -1):
            node = queue[position]
            beyond = 0.0
            for edge in range(starts[node], starts[node + 1]):
                if distance[partners[edge]] == distance[node] + 1:
                    beyond += share[partners[edge]]
            total[node] += beyond * paths[node]
            share[node] = 1 / paths[node] + beyond
    return total
