"""The search for the superposition with the best TM-score (Zhang and Skolnick, Proteins 57:702).

Many guesses are ranked on coarse copies of the chains and a shrinking few are refined, last at full resolution.
Every pair gets a quick search; only those that might be alike, and are not plainly so, get the thorough one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.core.kernels import signed
from kb.structure.alignment import best_of, fill, gather, refine, screen, trace
from kb.structure.rigid import Floats, fit, kernel
from kb.structure.seeds import coarsen, lay, seed_poses

_UNRELATED, _PLAINLY_ALIKE = 0.34, 0.75  # quick scores outside this range are not worth a thorough search


class _Effort(NamedTuple):
    coarseness: float  # residues merged into one point, for each angstrom of d0
    scales: int  # how many of the stretch lengths give guesses
    guesses: int  # for each length
    coarse_poses: int
    fine_poses: int
    fine_rounds: int


_SPACINGS = (6, 22, 12)  # a quarter of each stretch length, in residues
_RESIDUES_A_DOMAIN = 400  # longer chains have more ways to match, and get more guesses
_QUICK = _Effort(0.7, 2, 16, 8, 2, 1)
_THOROUGH = _Effort(0.3, 3, 48, 32, 8, 4)


@kernel
def _d0(length: int) -> float:
    """The distance at which a pair of residues scores one half."""
    return max(0.5, 1.24 * max(length - 15, 1) ** (1 / 3) - 1.8)


@kernel
def _search(moving: Floats, fixed: Floats, d0: float, cutoff: float, effort: _Effort) -> Floats:
    stride = max(1, min(int(d0 * effort.coarseness + 0.5), moving.shape[1] // 10))
    ours, theirs, blurred = coarsen(moving, stride), coarsen(fixed, stride), d0 + 1.5
    n, m = ours.shape[1], theirs.shape[1]
    guesses = effort.guesses * min(1 + fixed.shape[1] // _RESIDUES_A_DOMAIN, 4) - 1
    poses, count = np.empty((effort.scales * guesses + 2, 12), np.float32), 2
    lay(ours, theirs, signed(0), signed(0), n, poses[0])
    lay(ours, theirs, signed(0), m - n, n, poses[1])
    for scale in range(effort.scales):
        for guess in seed_poses(ours, theirs, int(_SPACINGS[scale] / stride + 0.5), guesses):
            for k in range(12):
                poses[count, k] = guess[k]
            count += 1
    poses = poses[:count]
    scores = screen(ours, theirs, poses, blurred)
    for halving in range(2):
        poses = best_of(poses, scores, effort.coarse_poses >> halving)
        scores = refine(ours, theirs, poses, blurred, cutoff + 2)
    for halving in range(effort.fine_rounds):
        poses = best_of(poses, scores, effort.fine_poses >> halving)
        scores = refine(moving, fixed, poses, d0, cutoff)
    return best_of(poses, scores, signed(1))


@kernel
def _converge(moving: Floats, fixed: Floats, pose: Floats, d0: float, cutoff: float) -> float:
    score = 0.0
    for _ in range(12):
        before, score = score, refine(moving, fixed, pose, d0, cutoff)[0]
        if score < before * 1.0005:
            break
    return score


@kernel
def _measure(
    moving: Floats, fixed: Floats, pose: Floats, d0: float, cutoff: float
) -> tuple[float, float, NDArray[np.int32], int]:
    """The TM-scores by each chain's length of the alignment under this pose, each with a last fit of its own."""
    n, m = moving.shape[1], fixed.shape[1]
    residues, paired = np.empty((2, n), np.int32), np.empty((6, n), np.float32)
    count = trace(fill(moving, fixed, pose, d0, n + m + 1), len(pose), signed(0), n, m, residues)
    gather(moving, fixed, residues, count, paired)
    by_moving, by_fixed, first, second = 0.0, 0.0, pose[0].copy(), pose[0].copy()
    for _ in range(6):
        by_moving = fit(paired, count, first, _d0(n), cutoff) / n
        by_fixed = fit(paired, count, second, _d0(m), cutoff) / m
    return by_moving, by_fixed, residues, count


@kernel
def pair_cutoff(length: int) -> float:
    """As in TM-align, residues further apart than this, for the shorter chain's length, are not aligned."""
    return 1.5 * length**0.3 + 3.5


@kernel
def align(moving: Floats, fixed: Floats) -> tuple[float, float, Floats, NDArray[np.int32], int]:
    """The TM-score by each chain's length, the pose, and the aligned positions as `trace` gives them.

    `moving` is the shorter chain. Both are centred.
    """
    n, m = moving.shape[1], fixed.shape[1]
    d0, cutoff = 0.7 * _d0(n) + 0.3 * _d0(m) + 0.4, pair_cutoff(n)  # one alignment has to serve both lengths
    pose = _search(moving, fixed, d0, cutoff, _QUICK)
    by_moving, by_fixed, residues, count = _measure(moving, fixed, pose, d0, cutoff)
    quick = (by_moving + by_fixed) / 2
    if quick >= _UNRELATED:
        score = _converge(moving, fixed, pose, d0, cutoff)
        if quick < _PLAINLY_ALIKE:
            rival = _search(moving, fixed, d0, cutoff, _THOROUGH)
            if _converge(moving, fixed, rival, d0, cutoff) > score:
                pose = rival
        by_moving, by_fixed, residues, count = _measure(moving, fixed, pose, d0, cutoff)
    return by_moving, by_fixed, pose, residues, count
