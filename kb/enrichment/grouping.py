"""Grouping results that much the same proteins drive."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kb.core.kernels import kernel

SAME_DRIVERS = 0.5  # the Jaccard index from which a result repeats a stronger one


def leaders(drivers: sparse.csr_array, bounds: NDArray[np.integer] | None = None) -> NDArray[np.int64]:
    """For each row of results by proteins, strongest first, the first row that it repeats, or else itself.

    `bounds` cuts the rows into lists that are grouped apart.

    >>> leaders(sparse.csr_array([[1, 1, 1, 0], [0, 0, 1, 1], [1, 1, 0, 0]])).tolist()
    [0, 1, 0]
    """
    rows, proteins = drivers.shape
    bounds = np.array([0, rows]) if bounds is None else bounds
    steps = drivers.nnz * np.diff(bounds).max(initial=0) / 40  # most rows follow a leader, and start no search
    return kernel(_leaders, steps)(bounds, drivers.indptr.astype(np.int64), drivers.indices.astype(np.int32), proteins)


def _leaders(bounds: NDArray, starts: NDArray, drivers: NDArray, total: int) -> NDArray:
    leaders, driven = np.full(len(starts) - 1, -1), np.full(total, -1)
    for part in range(len(bounds) - 1):
        for row in range(bounds[part], bounds[part + 1]):
            if leaders[row] >= 0:
                continue
            for protein in drivers[starts[row] : starts[row + 1]]:
                driven[protein] = row
            for other in range(row, bounds[part + 1]):
                if leaders[other] < 0:
                    shared = 0
                    for protein in drivers[starts[other] : starts[other + 1]]:
                        shared += driven[protein] == row
                    either = starts[row + 1] - starts[row] + starts[other + 1] - starts[other] - shared
                    if shared >= SAME_DRIVERS * either:
                        leaders[other] = row
    return leaders
