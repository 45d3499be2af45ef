"""Cohesion: overlapping complexes, grown from every protein and then chosen by quality."""

import heapq

import numpy as np
from numba import njit

from kb.complexes.cohesion.affinity import affinities
from kb.complexes.cohesion.growth import GrowthPaths, grow
from kb.core.network import Network
from kb.core.sets import ProteinSets

REUSE_DISCOUNT = 2 / 3  # for each chosen complex that already holds the average member
OVERLAP_DISCOUNT = 1 / 3  # at full overlap with one chosen complex
MAX_OVERLAP = 0.8
# The bar rises with the complexes chosen per protein: weak evidence counts only where there is little that is strong.
BAR, BAR_RISE = 0.04, 0.5


def cohesion(network: Network) -> ProteinSets:
    """Predict complexes of 3 to 100 proteins from the network alone, best first.

    >>> list(cohesion(Network.from_edges(list("AAABBCDXXY"), list("BCDCDDXYZZ"))))
    [('A', 'B', 'C', 'D'), ('X', 'Y', 'Z')]
    """
    if not network.edge_count:
        return ProteinSets.of([], scores=[])
    paths = grow(affinities(network))
    seeds, lasts = np.array(_choose(paths), np.int64).reshape(-1, 2).T
    ranking = np.argsort(-paths.qualities[lasts], kind="stable")
    firsts, lasts = paths.starts[seeds[ranking]], lasts[ranking]
    members = (network.proteins[paths.members[first : last + 1]] for first, last in zip(firsts, lasts, strict=True))
    return ProteinSets.of(members, scores=paths.qualities[lasts])


@njit(cache=True, nogil=True)
def _choose(paths: GrowthPaths) -> list[tuple[int, int]]:
    """Each chosen complex as its seed and the place of its last member, in the order of choice."""
    protein_count = len(paths.starts) - 1
    holders = [[0 for _ in range(0)] for _ in range(protein_count)]  # empty lists that Numba can type
    sizes = [0 for _ in range(0)]
    chosen = [(0, 0) for _ in range(0)]
    # A choice only lowers other offers, so a seed's last offer bounds its next, and only the top needs a new look.
    offers = [(-np.inf, seed) for seed in range(protein_count)]
    previous = np.inf
    while offers:
        bound, seed = heapq.heappop(offers)
        offer, last = _best_offer(paths, seed, holders, sizes)
        if offer < BAR:
            continue
        if offer == -bound:
            # Equal offers pass together, or names would decide among them.
            if offer < previous and offer < BAR + BAR_RISE * len(chosen) / protein_count:
                break
            for place in range(paths.starts[seed], last + 1):
                holders[paths.members[place]].append(len(chosen))
            sizes.append(last + 1 - paths.starts[seed])
            chosen.append((seed, last))
            previous = offer
        heapq.heappush(offers, (-offer, seed))
    return chosen


@njit(cache=True, nogil=True)
def _best_offer(paths: GrowthPaths, seed: int, holders: list[list[int]], sizes: list[int]) -> tuple[float, int]:
    """The highest quality on a seed's path after discounts for what is already chosen, and its place."""
    shared = {-1: 0}
    held, closest, best, best_place = 0, 0.0, 0.0, -1
    for place in range(paths.starts[seed], paths.starts[seed + 1]):
        for holder in holders[paths.members[place]]:
            held += 1
            count = shared[holder] = shared.get(holder, 0) + 1
            closest = max(closest, count**2 / sizes[holder])
        size = place + 1 - paths.starts[seed]
        overlap = closest / size
        offer = paths.qualities[place] * REUSE_DISCOUNT ** (held / size) * (1 - OVERLAP_DISCOUNT * overlap)
        if offer > best and overlap <= MAX_OVERLAP:
            best, best_place = offer, place
    return best, best_place
