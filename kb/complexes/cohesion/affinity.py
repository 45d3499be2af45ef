"""Cohesion's first step: weigh each edge by how much of their neighbourhoods its two proteins share."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kb.core.network import Network
from kb.parallel import parallel_map

EDGE_WORTH = 2.5  # the edge itself, in shared partners
SHRINKAGE = 5  # added to each degree, so that a few edges never look conclusive
LEAN = 0.7  # towards the end with fewer partners, which keeps a prey close to its bait; a cosine has 0.5
MIN_AFFINITY = 0.1
MAX_PARTNERS = 256  # bounds the work of adding a hub to a set
BLOCK = 1024  # proteins in one thread's task


class Affinities(NamedTuple):
    """Each protein's closest partners, as compressed rows."""

    starts: NDArray[np.int64]
    partners: NDArray[np.int32]
    values: NDArray[np.float64]
    weights: NDArray[np.float64]  # of the same edges in the network, scaled
    totals: NDArray[np.float64]  # each protein's affinity, summed before MAX_PARTNERS cuts its row


def blocks(protein_count: int) -> list[tuple[int, int]]:
    return [(first, min(first + BLOCK, protein_count)) for first in range(0, protein_count, BLOCK)]


def affinities(network: Network) -> Affinities:
    starts, partners, weights = network.adjacency.indptr, network.adjacency.indices, network.adjacency.data
    weights = np.minimum(weights / np.float64(np.percentile(weights, 99)), 1)
    masses = SHRINKAGE + np.add.reduceat(weights**2, starts[:-1])
    values = np.zeros(len(weights))
    list(parallel_map(lambda block: _weigh(starts, partners, weights, masses, values, *block), blocks(len(network))))

    totals = np.add.reduceat(values, starts[:-1])
    for hub in np.flatnonzero(network.degrees > MAX_PARTNERS):
        row = values[starts[hub] : starts[hub + 1]]
        row[np.argsort(-row, kind="stable")[MAX_PARTNERS:]] = 0
    kept = np.flatnonzero(values)
    return Affinities(np.searchsorted(kept, starts), partners[kept], values[kept], weights[kept], totals)


@njit(cache=True, nogil=True)
def _weigh(
    starts: NDArray, partners: NDArray, weights: NDArray, masses: NDArray, values: NDArray, first: int, stop: int
) -> None:
    """Fill in the affinities. An edge's busier end writes both directions, so that only the shorter row is read."""
    weight_to = np.zeros(len(masses))
    for u in range(first, stop):
        for edge in range(starts[u], starts[u + 1]):
            weight_to[partners[edge]] = weights[edge]
        for edge in range(starts[u], starts[u + 1]):
            v = partners[edge]
            if (starts[v + 1] - starts[v], v) > (starts[u + 1] - starts[u], u):
                continue
            shared, reverse = EDGE_WORTH * weights[edge], 0
            for onward in range(starts[v], starts[v + 1]):
                shared += weights[onward] * weight_to[partners[onward]]
                if partners[onward] == u:
                    reverse = onward
            scale = min(masses[u], masses[v]) ** LEAN * max(masses[u], masses[v]) ** (1 - LEAN)
            affinity = np.sqrt(weights[edge]) * shared / scale
            if affinity >= MIN_AFFINITY:
                values[edge] = values[reverse] = affinity
        for edge in range(starts[u], starts[u + 1]):
            weight_to[partners[edge]] = 0
