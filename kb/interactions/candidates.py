"""A shortlist of pairs that may interact, found without looking at all pairs."""

import numpy as np
from numpy.typing import NDArray

from kb.core.kernels import kernel
from kb.interactions.topology import Positions, Values, Walks, spread
from kb.parallel import parallel_map

PER_PROTEIN = 10  # from the walks of two steps, and as many from those of three
_CARRIED_ON = 50  # the third step is taken only from the proteins that two steps reach best
_PROTEINS_PER_TASK = 1000


def shortlist(walks: Walks) -> tuple[Positions, Positions]:
    """For each protein, the non-partners that short walks from it reach best; each pair once, in order."""
    size = len(walks.degrees)
    starts = np.flatnonzero(walks.degrees)
    tasks = np.array_split(starts, len(starts) // _PROTEINS_PER_TASK + 1)
    best_reached = kernel(_best_reached, calls=(spread, _largest))
    ends = np.concatenate(list(parallel_map(lambda task: best_reached(*walks.arrays, task), tasks)))
    a, b = np.repeat(starts, ends.shape[1])[ends.ravel() >= 0], ends[ends >= 0]
    return np.divmod(np.unique(np.minimum(a, b) * size + np.maximum(a, b)), size)


def _best_reached(
    indptr: NDArray, indices: NDArray, weights: NDArray, damping: Values, starts: Positions
) -> NDArray[np.int64]:
    size = len(damping)
    ends = np.full((len(starts), 2 * PER_PROTEIN), -1, np.int64)
    reach, routes, reached = np.zeros(size), np.zeros(size, np.int32), np.empty(size, np.int32)
    is_new = np.ones(size)
    for row, start in enumerate(starts):
        partners = indices[indptr[start] : indptr[start + 1]]
        is_new[partners] = 0
        is_new[start] = 0
        sources, amounts = partners.copy(), weights[indptr[start] : indptr[start + 1]] * damping[partners]
        for length in range(2):
            count = 0
            for source, amount in zip(sources, amounts):  # noqa: B905 (Numba has no strict zip)
                if amount > 0:
                    count = spread(indptr, indices, weights, source, amount, reach, routes, reached, count)
            reach[start] = 0
            found = reached[:count]
            best = found[_largest(reach[found] * is_new[found], PER_PROTEIN)]
            for i in range(len(best)):
                ends[row, length * PER_PROTEIN + i] = best[i]
            if length == 0:
                sources = found[_largest(reach[found] * damping[found], _CARRIED_ON)].astype(indices.dtype)
                amounts = reach[sources] * damping[sources]
            for protein in found:
                reach[protein], routes[protein] = 0, 0
        is_new[partners] = 1
        is_new[start] = 1
    return ends


def _largest(values: Values, limit: int) -> NDArray[np.int64]:
    """The positions of the largest values above 0; of equal ones, the first."""
    best, count = np.empty(limit + 1, np.int64), 0
    for i in range(len(values)):
        if values[i] > (values[best[limit - 1]] if count == limit else 0):
            at = count
            while at > 0 and values[best[at - 1]] < values[i]:
                best[at] = best[at - 1]
                at -= 1
            best[at], count = i, min(count + 1, limit)
    return best[:count]
