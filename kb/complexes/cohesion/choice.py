"""Cohesion's last step: choose the main forms among the grown sets, and then their variants."""

import heapq

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kb.complexes.cohesion.growth import GrowthPaths

# For each chosen set that already holds the average member:
MAIN_DISCOUNT, VARIANT_DISCOUNT = 0.4, 2 / 3
OVERLAP_DISCOUNT = 1 / 3  # for a variant, at full overlap with one chosen set
MAX_OVERLAP = 0.8
# The bar rises with the quality chosen per protein: weak evidence counts only where there is little that is strong.
BAR, BAR_RISE = 0.07, 1.3
HIGHEST_BAR = 0.15  # which two proteins that are sure of each other, and have no other partner, still pass
VARIANT_BAR = 0.065

Holders = list[list[int]]  # for each protein, the chosen sets that hold it


@njit(cache=True, nogil=True)
def choose(paths: GrowthPaths) -> list[tuple[int, int, int]]:
    """Each set as its seed, the place of its last member and its family. The main forms come first.

    A family is the position of its main form in this list.
    """
    holders = [[0 for _ in range(0)] for _ in range(len(paths.starts) - 1)]  # empty lists that Numba can type
    sizes = [0 for _ in range(0)]
    chosen = [(0, 0, 0) for _ in range(0)]
    tops: list[float] = [
        np.float64(paths.qualities[paths.starts[seed] : paths.starts[seed + 1]].max()) for seed in range(len(holders))
    ]
    shared = np.zeros(len(paths.members), np.int32)  # scratch: each chosen set's members on one path
    for main in (True, False):
        floor = bar = BAR if main else VARIANT_BAR
        # A choice only lowers other offers, so a seed's last offer bounds its next, and only the top needs a new look.
        offers = [(-top, seed) for seed, top in enumerate(tops) if top >= floor]
        heapq.heapify(offers)
        previous, families = np.inf, len(chosen)
        while offers:
            bound, seed = heapq.heappop(offers)
            offer, last, family = _best_offer(paths, seed, holders, sizes, shared, main, families)
            if offer < floor:
                continue
            if offer == -bound:
                # Equal offers pass together, or names would decide among them.
                if main and offer < previous and offer < min(bar, HIGHEST_BAR):
                    break
                for place in range(paths.starts[seed], last + 1):
                    holders[paths.members[place]].append(len(chosen))
                sizes.append(last + 1 - paths.starts[seed])
                chosen.append((seed, last, len(chosen) if main else family))
                previous, bar = offer, bar + BAR_RISE * offer / len(holders)
            heapq.heappush(offers, (-offer, seed))
    return chosen


@njit(cache=True, nogil=True)
def _best_offer(
    paths: GrowthPaths, seed: int, holders: Holders, sizes: list[int], shared: NDArray, main: bool, families: int
) -> tuple[float, int, int]:
    """The highest quality on a seed's path after discounts for what is already chosen, its place, and its family.

    Two sets are akin if they share over half of the smaller. A main form is akin to no other, and a variant to one of
    the first `families` sets.
    """
    met, hopeless = [0 for _ in range(0)], False  # the chosen sets that share a member so far
    held, closest, best, best_place, best_family = 0, 0.0, 0.0, -1, -1
    for place in range(paths.starts[seed], paths.starts[seed + 1]):
        for holder in holders[paths.members[place]]:
            held += 1
            count = shared[holder] = shared[holder] + 1
            if count == 1:
                met.append(holder)
            closest = max(closest, count**2 / sizes[holder])
            hopeless |= main and 2 * count > sizes[holder]  # this set is akin to it, and so are all the larger ones
        if hopeless:
            break
        if paths.qualities[place] <= max(best, min(BAR, VARIANT_BAR)):
            continue
        size = place + 1 - paths.starts[seed]
        overlap = closest / size
        offer = paths.qualities[place] * (MAIN_DISCOUNT if main else VARIANT_DISCOUNT) ** (held / size)
        if not main and offer > best:
            distinct = size > 2 and overlap <= MAX_OVERLAP and _is_peak(paths.qualities[place : paths.starts[seed + 1]])
            offer *= (1 - OVERLAP_DISCOUNT * overlap) * distinct
        if offer > best:
            family = _closest_kin(met, shared, size, sizes, len(sizes) if main else families)
            if (family < 0) == main:
                best, best_place, best_family = offer, place, family
    for holder in met:
        shared[holder] = 0
    return best, best_place, best_family


@njit(cache=True, nogil=True)
def _is_peak(qualities: NDArray[np.float32]) -> bool:
    """A set that is worse than the next candidate on its path is an arbitrary part of something, and no form of it."""
    for later in qualities[1:]:
        if later > 0:
            return later <= qualities[0]
    return True


@njit(cache=True, nogil=True)
def _closest_kin(met: list[int], shared: NDArray, size: int, sizes: list[int], among: int) -> int:
    kin, closest = -1, 0.0
    for other in met:
        count = shared[other]
        if other < among and 2 * count > min(size, sizes[other]) and count**2 / sizes[other] > closest:
            kin, closest = other, count**2 / sizes[other]
    return kin
