"""First guesses at a superposition, from stretches of two chains that have the same shape."""

import numpy as np

from kb.core.kernels import unsigned
from kb.structure.alignment import best_of
from kb.structure.rigid import Floats, fit, kernel

_PROBES = 5  # points of a stretch, evenly spaced, that stand for its shape
_FEATURES = 12  # their ten distances and two handednesses
_BLOCKS_PER_SEED = 1.5
_OVERHANG = 0.65  # a guess that leaves more of the shorter chain past the other's end cannot score well


@kernel
def coarsen(chain: Floats, stride: int) -> Floats:
    """One point for every `stride` residues: their mean."""
    coarse = np.zeros((3, chain.shape[1] // stride), np.float32)
    for axis in range(3):
        for i in range(coarse.shape[1]):
            for k in range(stride):
                coarse[axis, i] += chain[axis, unsigned(i * stride + k)] / np.float32(stride)
    return coarse


@kernel
def _shapes(chain: Floats, spacing: int) -> Floats:
    """Features by stretches, in angstroms, that no rotation changes."""
    shapes = np.zeros((_FEATURES, chain.shape[1] - (_PROBES - 1) * spacing), np.float32)
    for i in range(shapes.shape[1]):
        feature = 0
        for a in range(_PROBES):
            for b in range(a):
                x, y, z = _offset(chain, i + a * spacing, i + b * spacing)
                shapes[feature, i] = np.sqrt(x * x + y * y + z * z)
                feature += 1
        for a in range(2):
            origin = i + a * spacing
            u, v = _offset(chain, origin, origin + spacing), _offset(chain, origin, origin + 2 * spacing)
            w = _offset(chain, origin, origin + 3 * spacing)
            x, y, z = u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]
            # The height of the fourth point over the plane of the others, damped where they are nearly in line.
            shapes[feature + a, i] = (x * w[0] + y * w[1] + z * w[2]) / (np.sqrt(x * x + y * y + z * z) + 20)
    return shapes


@kernel
def _offset(chain: Floats, start: int, end: int) -> tuple[float, float, float]:
    i, j = unsigned(start), unsigned(end)
    return chain[0, j] - chain[0, i], chain[1, j] - chain[1, i], chain[2, j] - chain[2, i]


@kernel
def seed_poses(moving: Floats, fixed: Floats, spacing: int, count: int) -> Floats:
    """Poses that each lay a stretch of 4 * spacing + 1 points on its like. `moving` is the shorter chain.

    The grid of all pairs of stretches is cut into blocks that offer one pair each, so the guesses differ.
    """
    n, m = moving.shape[1], fixed.shape[1]
    spacing = max(1, min(spacing, (n - 1) // _PROBES))
    ours, theirs = _shapes(moving, spacing), _shapes(fixed, spacing)
    rows, columns = ours.shape[1], theirs.shape[1]
    side = max(1, int(np.sqrt(rows * columns / (_BLOCKS_PER_SEED * count)) + 0.5))
    across = (columns + side - 1) // side
    likeness = np.zeros(((rows + side - 1) // side) * across, np.float32)
    starts = np.zeros((len(likeness), 12), np.float32)
    alike = np.empty(columns, np.float32)
    overhang = int(n * _OVERHANG)
    for i in range(rows):
        for j in range(columns):
            unlike = np.float32(1)
            for feature in range(_FEATURES):
                difference = ours[feature, i] - theirs[feature, j]
                unlike += difference * difference
            alike[j] = np.float32(1e4) / unlike
        for block in range(across):
            cell = i // side * across + block
            for j in range(max(block * side, i - overhang), min(columns, (block + 1) * side, i + m - n + overhang + 1)):
                if alike[unsigned(j)] > likeness[cell]:
                    likeness[cell], starts[cell, 0], starts[cell, 1] = alike[j], i, j
    poses = best_of(starts, likeness, count)
    for pose in poses:
        lay(moving, fixed, int(pose[0]), int(pose[1]), (_PROBES - 1) * spacing + 1, pose)
    return poses


@kernel
def lay(moving: Floats, fixed: Floats, i: int, j: int, length: int, pose: Floats) -> None:
    """Set the pose to the least-squares fit of the stretch from i on that from j."""
    paired = np.empty((6, length), np.float32)
    for axis in range(3):
        for k in range(length):
            paired[axis, k], paired[3 + axis, k] = moving[axis, i + k], fixed[axis, j + k]
    for k in range(12):
        pose[k] = 1 if k in (0, 4, 8) else 0
    fit(paired, length, pose, 1e4, 1e4)
