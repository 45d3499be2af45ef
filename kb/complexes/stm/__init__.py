"""Functional modules by signal transduction: STM (Hwang, Cho, Zhang and Ramanathan, BIOKDD 2006).

Each protein elects those whose signal reaches it strongest, and the modules so formed merge where they are well
connected. Edge weights play no part.
"""

from functools import partial
from math import e, factorial

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray

from kb.complexes.stm.merge import merge_modules
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.errors import KbError
from kb.parallel import parallel_map

BLOCK = 2048
# The Erlang distribution function at 1 for shapes from 0, which is the tail of a Poisson distribution.
_POISSON = [1 / (e * factorial(k)) for k in range(64)]
_TAILS = np.cumsum(_POISSON[::-1])[::-1]  # summed from the smallest, for precision
ERLANG = np.array([1.0, *_TAILS[1:]])


def stm(network: Network, threshold: float = 1.0) -> ProteinSets:
    """Overlapping modules of two or more proteins, largest first. A higher threshold merges fewer of them.

    >>> edges = "AB AC AD AE AF FL FG FN GN GH HI HJ HK KM".split()
    >>> ["".join(module) for module in stm(Network.from_edges(*zip(*edges)))]
    ['ABCDEFGLN', 'GHIJKM']
    """
    if not threshold > 0:
        raise KbError(f"the merge threshold must be above 0, not {threshold}")
    if not len(network):
        return ProteinSets([])
    modules = merge_modules(network, preliminary_modules(network).incidence(network.proteins), threshold)
    found = {tuple(network.proteins[members]) for members in modules if len(members) > 1}
    return ProteinSets(sorted(found, key=lambda members: (-len(members), members)))


def preliminary_modules(network: Network) -> ProteinSets:
    """Each representative with its electors, named after it. Representatives with the same members give one module."""
    modules: dict[str, set[str]] = {}
    for protein, representative, _ in election(network).to_numpy():
        modules.setdefault(representative, {representative}).add(protein)
    distinct: dict[frozenset[str], str] = {}
    for representative in sorted(modules):
        distinct.setdefault(frozenset(modules[representative]), representative)
    return ProteinSets.of(distinct, distinct.values())


def election(network: Network) -> pd.DataFrame:
    """Rows of protein, representative and signal: the sources that tie for each protein's strongest signal."""
    elect = partial(_elect, network.adjacency.indptr, network.adjacency.indices, ERLANG)
    blocks = parallel_map(elect, range(0, max(len(network), 1), BLOCK))
    voters, elected, strengths = map(np.concatenate, zip(*blocks, strict=True))
    names = network.index
    return pd.DataFrame({"protein": names[voters], "representative": names[elected], "signal": strengths})


def influence(network: Network) -> pd.Series:
    """Each representative's signal summed over those that elect it, highest first."""
    return election(network).groupby("representative")["signal"].sum().sort_values(ascending=False, kind="stable")


@njit(cache=True, nogil=True)
def _elect(starts: NDArray, partners: NDArray, erlang: NDArray, first: int) -> tuple[NDArray, NDArray, NDArray]:
    """Search outward from each protein of a block, but only along paths that the largest degree could still win by."""
    size = len(starts) - 1
    degrees = (starts[1:] - starts[:-1]).astype(np.float64)
    largest = degrees.max() if size else 0.0
    seen_by, level_of = np.full(size, -1), np.zeros(size, np.int64)
    between = np.ones(size)  # the least product of the degrees strictly between a protein and the voter
    queue, winners = np.empty(size, np.int64), np.empty(size, np.int64)
    voters, elected, strengths = [0][:0], [0][:0], [0.0][:0]  # empty lists that Numba can type
    for voter in range(first, min(first + BLOCK, size)):
        best, tied, head, tail = degrees[voter], 1, 0, 1
        winners[0] = queue[0] = seen_by[voter] = voter
        level_of[voter] = 0
        for level in range(1, len(erlang) + 1):
            end = tail
            for node in queue[head:end]:
                product = between[node] * degrees[node] if level > 1 else 1.0
                if largest / product * erlang[level - 1] < best:
                    continue
                for partner in partners[starts[node] : starts[node + 1]]:
                    if seen_by[partner] != voter:
                        seen_by[partner], level_of[partner], between[partner] = voter, level, product
                        queue[tail] = partner
                        tail += 1
                    elif level_of[partner] == level:
                        between[partner] = min(between[partner], product)
            head = end
            if head == tail:
                break
            for node in queue[head:tail]:
                signal = degrees[node] / between[node] * erlang[level - 1]
                # A path that was cut short may be a shorter way here, and only shortest paths carry the signal.
                if signal < best or (level > 2 and _within(starts, partners, voter, node, level - 1)):
                    continue
                if signal > best:
                    best, tied = signal, 0
                winners[tied] = node
                tied += 1
        for winner in winners[:tied]:
            voters.append(voter)
            elected.append(winner)
            strengths.append(best)
    return np.array(voters), np.array(elected), np.array(strengths)


@njit(cache=True, nogil=True)
def _within(starts: NDArray, partners: NDArray, source: int, target: int, steps: int) -> bool:
    reached = np.zeros(len(starts) - 1, np.bool_)
    reached[source] = True
    for _ in range(steps - 1):
        for node in np.flatnonzero(reached):
            for partner in partners[starts[node] : starts[node + 1]]:
                reached[partner] = True
    return reached[partners[starts[target] : starts[target + 1]]].any()
