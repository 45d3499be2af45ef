"""The shape of a network and of protein sets in it, as the STM paper measures them."""

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from kb.core.network import Network
from kb.core.sets import ProteinSets


def shapes(network: Network, sets: ProteinSets) -> pd.DataFrame:
    """For each set the `size` and `edges` that it has in the network, the `density` of those edges, the `diameter` of
    its widest connected part, and its `singletons`: members with no partner in the set."""
    members, rows = sets.incidence(network.proteins), []
    for position in range(len(sets)):
        inside = members.indices[members.indptr[position] : members.indptr[position + 1]]
        graph, size = network.adjacency[inside][:, inside], len(inside)
        lonely = int(np.count_nonzero(np.diff(graph.indptr) == 0))
        rows.append((size, graph.nnz // 2, graph.nnz / max(size * (size - 1), 1), _diameter(graph), lonely))
    return pd.DataFrame(rows, columns=["size", "edges", "density", "diameter", "singletons"])


def clustering_coefficient(network: Network) -> float:
    """The mean over all proteins of the share of their partners' pairs that interact; with one partner it is 0."""
    degrees = network.degrees.astype(float)
    closed = _closed_pairs(network.adjacency.indptr, network.adjacency.indices)
    return float(np.mean(closed / np.maximum(degrees * (degrees - 1), 1)))


def _diameter(graph: sparse.csr_array) -> int:
    """Search from 64 proteins at a time, a bit for each."""
    linked = np.flatnonzero(np.diff(graph.indptr))
    longest = 0
    for first in range(0, len(linked), 64):
        sources, reached, steps = linked[first : first + 64], np.zeros(graph.shape[0], np.uint64), 0
        reached[sources] = np.uint64(1) << np.arange(len(sources), dtype=np.uint64)
        while (news := np.bitwise_or.reduceat(reached[graph.indices], graph.indptr[linked]) & ~reached[linked]).any():
            reached[linked] |= news
            steps += 1
        longest = max(longest, steps)
    return longest


@njit(cache=True, nogil=True)
def _closed_pairs(starts: NDArray, partners: NDArray) -> NDArray:
    closed, partner_of = np.zeros(len(starts) - 1), np.full(len(starts) - 1, -1)
    for protein in range(len(closed)):
        near, count = partners[starts[protein] : starts[protein + 1]], 0
        partner_of[near] = protein
        for partner in near:
            for third in partners[starts[partner] : starts[partner + 1]]:
                count += partner_of[third] == protein
        closed[protein] = count
    return closed
