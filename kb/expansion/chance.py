"""Random lists whose proteins have the degrees of a given list's."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

LEAST_IN_BIN = 20  # proteins of neighbouring degrees stand in for each other until there are this many


def degree_bins(degrees: NDArray[np.integer]) -> NDArray[np.int64]:
    """A number for each protein. Bins are filled from the hubs down, and never part proteins of one degree."""
    distinct, of_protein, counts = np.unique(degrees, return_inverse=True, return_counts=True)
    bins, number, held = np.zeros(len(distinct), np.int64), 0, 0
    for position in reversed(range(len(distinct))):
        bins[position], held = number, held + counts[position]
        if held >= LEAST_IN_BIN:
            number, held = number + 1, 0
    return np.minimum(bins, max(number - 1, 0))[of_protein]  # the last few join the bin before


def lists_like(seeds: NDArray[np.integer], degrees: NDArray[np.integer], count: int, seed: int) -> sparse.csr_array:
    """Lists by proteins, as ones. Each has as many of each bin as the seeds have."""
    bins, random, drawn = degree_bins(degrees), np.random.default_rng(seed), []
    for number, wanted in zip(*np.unique(bins[seeds], return_counts=True), strict=True):
        pool, chosen = np.flatnonzero(bins == number), np.zeros((wanted, count), np.int32)
        for turn, last in enumerate(range(len(pool) - wanted, len(pool))):  # Floyd's sampling, for all lists at once
            pick = random.integers(last + 1, size=count, dtype=np.int32)
            chosen[turn] = np.where((chosen[:turn] == pick).any(axis=0), last, pick)
        drawn.append(pool[chosen])
    members, starts = np.concatenate(drawn).T.ravel(), len(seeds) * np.arange(count + 1)
    return sparse.csr_array((np.ones(len(members), np.float32), members, starts), (count, len(degrees)))
