"""The best sequential alignment of two chains under each of several poses at once.

Chains are arrays of x, y and z rows. The table is filled by anti-diagonals, whose cells do not depend on each other,
with the poses side by side in each cell, so the inner loop is one long run of vector instructions.
"""

import numpy as np
from numpy.typing import NDArray

from kb.core.kernels import signed, unsigned
from kb.structure.rigid import Floats, fit, kernel

_VECTOR = 16  # runs are padded to a multiple of this many floats, with points too far away to score
_FAR = 1e6
_FIT_STEPS = 3


@kernel
def fill(moving: Floats, fixed: Floats, poses: Floats, d0: float, depth: int) -> Floats:
    """The last `depth` anti-diagonals: row (i + j) % depth, column i * len(poses) + pose scores prefixes i and j.

    Gaps are free, as they are in the TM-score itself.
    """
    n, m, lanes = moving.shape[1], fixed.shape[1], len(poses)
    ours = np.full((3, n * lanes + _VECTOR), _FAR, np.float32)
    theirs = np.full((3, m * lanes + _VECTOR), -_FAR, np.float32)
    for axis in range(3):
        for lane in range(lanes):
            a, b, c = poses[lane, 3 * axis], poses[lane, 3 * axis + 1], poses[lane, 3 * axis + 2]
            shift = poses[lane, 9 + axis]
            for i in range(n):
                ours[axis, unsigned(i * lanes + lane)] = a * moving[0, i] + b * moving[1, i] + c * moving[2, i] + shift
            for j in range(m):
                theirs[axis, unsigned((m - 1 - j) * lanes + lane)] = fixed[axis, j]
    table = np.empty((depth, (n + 1) * lanes + _VECTOR), np.float32)
    for row in range(2):
        for k in range(2 * lanes + _VECTOR):
            table[row, k] = 0
    d0_squared = np.float32(d0 * d0)
    step, row, previous, before = unsigned(lanes), unsigned(2), unsigned(1), unsigned(0)
    for diagonal in range(2, n + m + 1):
        first, last = max(1, diagonal - m), min(n, diagonal - 1)
        start, other = unsigned((first - 1) * lanes), unsigned((m - diagonal + first) * lanes)
        for k in range(unsigned(((last - first + 1) * lanes + _VECTOR - 1) // _VECTOR * _VECTOR)):
            i, j = start + k, other + k
            dx, dy, dz = ours[0, i] - theirs[0, j], ours[1, i] - theirs[1, j], ours[2, i] - theirs[2, j]
            matched = table[before, i] + d0_squared / (d0_squared + dx * dx + dy * dy + dz * dz)
            table[row, i + step] = max(matched, table[previous, i], table[previous, i + step])
        for lane in range(step):
            table[row, lane] = 0
        if diagonal <= n:
            for lane in range(step):
                table[row, unsigned(diagonal) * step + lane] = 0
        row, previous, before = unsigned(0) if row == depth - 1 else row + unsigned(1), row, previous
    return table


@kernel
def trace(table: Floats, lanes: int, lane: int, n: int, m: int, residues: NDArray[np.int32]) -> int:
    """Write one pose's aligned positions, last first, into the two rows of `residues`; return how many there are."""
    count, i, j = 0, n, m
    while i > 0 and j > 0:
        row, column = unsigned(i + j - 1), unsigned((i - 1) * lanes + lane)
        here = table[row + unsigned(1), column + unsigned(lanes)]
        if here <= table[row, column]:
            i -= 1
        elif here <= table[row, column + unsigned(lanes)]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            residues[0, count], residues[1, count] = i, j
            count += 1
    return count


@kernel
def gather(moving: Floats, fixed: Floats, residues: NDArray[np.int32], count: int, paired: Floats) -> None:
    for k in range(count):
        i, j = unsigned(residues[0, k]), unsigned(residues[1, k])
        for axis in range(3):
            paired[axis, k], paired[3 + axis, k] = moving[axis, i], fixed[axis, j]


@kernel
def best_of(poses: Floats, scores: Floats, keep: int) -> Floats:
    """The poses that score highest, best first. Those that have converged on one score count once."""
    kept = np.empty((min(keep, len(poses)), 12), np.float32)
    ceiling = np.float32(1e30)
    for rank in range(len(kept)):
        best = -1
        for k in range(len(poses)):
            if scores[k] < ceiling and (best < 0 or scores[k] > scores[best]):
                best = k
        if best < 0:
            return kept[:rank]
        ceiling = scores[best] * np.float32(0.9998) - np.float32(1e-6)
        for k in range(12):
            kept[rank, k] = poses[best, k]
    return kept


@kernel
def screen(moving: Floats, fixed: Floats, poses: Floats, d0: float) -> Floats:
    """The score of each pose as it is."""
    n, m = moving.shape[1], fixed.shape[1]
    scores = np.empty(len(poses), np.float32)
    for first in range(0, len(poses), _VECTOR):
        batch = poses[first : first + _VECTOR]
        table = fill(moving, fixed, batch, d0, signed(3))
        for lane in range(len(batch)):
            scores[first + lane] = table[(n + m) % 3, n * len(batch) + lane]
    return scores


@kernel
def refine(moving: Floats, fixed: Floats, poses: Floats, d0: float, cutoff: float) -> Floats:
    """Align under each pose, fit the pose to that alignment in place, and return the scores."""
    n, m = moving.shape[1], fixed.shape[1]
    scores, residues = np.empty(len(poses), np.float32), np.empty((2, n), np.int32)
    paired = np.empty((6, n), np.float32)
    width = max(1, min(_VECTOR, 100_000 // (n * (n + m))))  # the table should stay in the processor's cache
    for first in range(0, len(poses), width):
        batch = poses[first : first + width]
        table = fill(moving, fixed, batch, d0, n + m + 1)
        for lane in range(len(batch)):
            count = trace(table, len(batch), lane, n, m, residues)
            gather(moving, fixed, residues, count, paired)
            for _ in range(_FIT_STEPS):
                scores[first + lane] = fit(paired, count, batch[lane], d0, cutoff)
    return scores
