"""Cohesion's second step: grow a set from every protein, and rate it at each size."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kb.complexes.cohesion.affinity import Affinities, blocks
from kb.parallel import distribute

MAX_SIZE = 100
MIN_PULL = 0.02  # per member
LOYALTY = 0.1  # the power by which an outsider's total affinity counts against it
MIN_SEED_SHARE = 0.4  # of the average member's pull
RIVAL_COST = 0.175
SPARSITY_CREDIT = 0.2
SIZE_CREDIT = 0.125
PAIR_FACTOR, TRIO_FACTOR = 0.725, 0.825  # the fewest proteins are the likeliest to cohere by chance
AS_TIGHT = 0.98  # of a clique's mean affinity


class GrowthPaths(NamedTuple):
    """For each seed, the proteins in the order in which they joined. Every prefix is a candidate complex."""

    starts: NDArray[np.int64]
    members: NDArray[np.int32]
    qualities: NDArray[np.float32]  # of the prefix that ends here


def grow(graph: Affinities) -> GrowthPaths:
    appeal = np.where(graph.totals > 0, graph.totals, 1) ** -LOYALTY
    parts = distribute(_grow_block, graph, appeal)(blocks(len(appeal)))
    lengths, members, qualities = map(np.concatenate, zip(*parts, strict=True))
    return GrowthPaths(np.concatenate([[0], np.cumsum(lengths)]), members, qualities)


def _grow_block(graph: Affinities, appeal: NDArray, block: tuple[int, int]) -> tuple[NDArray, NDArray, NDArray]:
    return _grow(graph, appeal, *block)


@njit(cache=True, nogil=True)
def _grow(graph: Affinities, appeal: NDArray, first: int, stop: int) -> tuple[NDArray, NDArray, NDArray]:
    lengths = np.zeros(stop - first, np.int64)
    members, qualities = np.empty(len(lengths) * MAX_SIZE, np.int32), np.empty(len(lengths) * MAX_SIZE, np.float32)
    pulls, ties = np.zeros(len(appeal)), np.zeros(len(appeal))  # each protein's affinity and weight to the set
    links = np.zeros(len(appeal), np.int32)  # and its number of edges to it
    contenders, listed = np.empty(len(appeal), np.int32), np.zeros(len(appeal), np.bool_)  # members stay listed
    place = 0
    for seed in range(first, stop):
        newest, contending, affinity, weight, total = seed, 0, 0.0, 0.0, 0.0
        listed[seed], edges = True, 0
        for size in range(1, MAX_SIZE + 1):
            affinity, weight, total = affinity + pulls[newest], weight + ties[newest], total + graph.totals[newest]
            members[place], edges = newest, edges + links[newest]
            for edge in range(graph.starts[newest], graph.starts[newest + 1]):
                partner = graph.partners[edge]
                pulls[partner] += graph.values[edge]
                ties[partner] += graph.weights[edge]
                links[partner] += 1
                if pulls[partner] >= MIN_PULL * size and not listed[partner]:
                    contenders[contending], listed[partner] = partner, True
                    contending += 1
            newest, contending = _take_best(contenders, contending, listed, pulls, appeal, MIN_PULL * size)
            qualities[place] = _quality(size, affinity, weight, total, pulls[newest] if newest >= 0 else 0.0)
            # Any part of a uniform clique is as good as any other, so none of them is a subcomplex.
            clique_grows = newest >= 0 and size < MAX_SIZE and edges + links[newest] == size * (size + 1) // 2
            if clique_grows and pulls[newest] * (size - 1) >= AS_TIGHT * 2 * affinity:
                qualities[place] = 0
            place += 1
            # A set that has left its seed behind is some other seed's to find. This saves most of the work.
            if newest < 0 or pulls[seed] < MIN_SEED_SHARE * 2 * affinity / size:
                break
        lengths[seed - first] = size

        for member in members[place - size : place]:
            for partner in graph.partners[graph.starts[member] : graph.starts[member + 1]]:
                pulls[partner], ties[partner], links[partner], listed[partner] = 0, 0, 0, False
        listed[seed] = False
    return lengths, members[:place].copy(), qualities[:place].copy()


@njit(cache=True, nogil=True)
def _take_best(
    contenders: NDArray, count: int, listed: NDArray, pulls: NDArray, appeal: NDArray, min_pull: float
) -> tuple[int, int]:
    """Strike off those now pulled too weakly, then remove the best. Gives it, or -1, and how many remain."""
    best, best_claim, best_place, kept = -1, 0.0, 0, 0
    for protein in contenders[:count]:
        if pulls[protein] < min_pull:
            listed[protein] = False
            continue
        claim = pulls[protein] * appeal[protein]
        if claim > best_claim or (claim == best_claim and protein < best):
            best, best_claim, best_place = protein, claim, kept
        contenders[kept] = protein
        kept += 1
    if kept:
        kept -= 1
        contenders[best_place] = contenders[kept]
    return best, kept


@njit(cache=True, nogil=True)
def _quality(size: int, affinity: float, weight: float, total: float, rival_pull: float) -> float:
    """From the affinity and weight inside a set, its members' total affinity, and the pull on the next to join."""
    if size < 2:
        return 0.0
    density = (2 * affinity / size - RIVAL_COST * rival_pull) / size
    isolation = 2 * affinity / total
    if size == 2:  # one edge says little, unless its ends have nothing else
        return density * np.sqrt(isolation) * PAIR_FACTOR
    # Screens test few of a complex's pairs (never two preys), so a missing edge is only partly held against it.
    coverage = weight / (size * (size - 1) / 2)
    by_size = (size / 4) ** SIZE_CREDIT * (TRIO_FACTOR if size == 3 else 1.0)
    return density * (4 + 3 * isolation) / 7 / coverage**SPARSITY_CREDIT * by_size
