"""The kernels of gap-constrained pattern mining: a tree's paths as sequences, and their frequent patterns."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

MAX_ITEMS = 64  # of a sequence, so that a label's places in it are the bits of one word
MAX_PATTERNS = 2_000_000  # the search stops here

Csr = tuple[NDArray[np.int32], NDArray[np.int32]]  # starts and indices


@njit(cache=True, nogil=True)
def sequences(
    target: int, partners: Csr, labels: Csr, label_count: int, depth: int, limit: int
) -> tuple[NDArray, NDArray]:
    """The root-to-leaf paths of a breadth-first tree of at most `limit` proteins, the root left out.

    Gives sequences by labels, each cell the places of that label as bits, and the first protein of each path.
    """
    (starts, linked), (label_starts, label_terms) = partners, labels
    seen = {target}  # a set, as clearing a flag for every protein would cost more than the tree
    proteins, parents = np.full(limit + 1, target, np.int32), np.zeros(limit + 1, np.int32)
    levels, is_leaf = np.zeros(limit + 1, np.int32), np.ones(limit + 1, np.bool_)
    is_leaf[0], size, node = False, 1, 0
    while node < size <= limit and levels[node] < depth:
        for other in linked[starts[proteins[node]] : starts[proteins[node] + 1]]:
            if other not in seen:
                seen.add(other)
                is_leaf[node] = False
                proteins[size], parents[size], levels[size] = other, node, levels[node] + 1
                size += 1
                if size > limit:
                    break
        node += 1

    leaves = np.flatnonzero(is_leaf[:size])
    places, firsts = np.zeros((len(leaves), label_count), np.uint64), np.empty(len(leaves), np.int32)
    path = np.empty(depth, np.int32)
    for row, leaf in enumerate(leaves):
        node = int(leaf)
        while node:
            path[levels[node] - 1], node = proteins[node], parents[node]
        firsts[row], place = path[0], 0
        for protein in path[: levels[leaf]]:
            for label in label_terms[label_starts[protein] : label_starts[protein + 1]]:
                if place < MAX_ITEMS:
                    places[row, label] |= np.uint64(1) << np.uint64(place)
                    place += 1
    return places, firsts


@njit(cache=True, nogil=True)
def patterns(places: NDArray, max_gap: int, min_support: int, max_length: int) -> tuple[NDArray, NDArray]:
    """Every pattern that `min_support` sequences hold with at most `max_gap` items skipped at each step.

    Gives the patterns, padded with -1, and their supports. The search is depth first; each level keeps the sequences
    that hold its prefix and the places where the next item may stand.
    """
    count, label_count = places.shape
    holding, reach = np.empty((max_length, count), np.int32), np.empty((max_length, count), np.uint64)
    held, supports = np.zeros(max_length, np.int32), np.zeros((max_length, label_count), np.int64)
    holding[0], reach[0], held[0] = np.arange(count), ~np.uint64(0), count
    for sequence in range(count):
        for label in range(label_count):
            supports[0, label] += places[sequence, label] != 0

    found, total = np.empty((256, max_length + 1), np.int32), 0
    prefix, level = np.full(max_length, -1, np.int32), 0
    while level >= 0 and total < MAX_PATTERNS:
        prefix[level] += 1
        last = prefix[level]
        if last == label_count:
            prefix[level], level = -1, level - 1
            continue
        if supports[level, last] < min_support:
            continue
        if total == len(found):
            found = np.concatenate((found, found))
        for item in range(max_length):
            found[total, item] = prefix[item]
        found[total, max_length], total = supports[level, last], total + 1
        if level + 1 == max_length:
            continue
        kept, following = 0, supports[level + 1]
        following[:] = 0
        for position in range(held[level]):
            sequence = holding[level, position]
            ends = reach[level, position] & places[sequence, last]
            if ends:
                allowed = _after(ends, max_gap)
                holding[level + 1, kept], reach[level + 1, kept], kept = sequence, allowed, kept + 1
                for label in range(label_count):
                    following[label] += (places[sequence, label] & allowed) != 0
        level += 1
        held[level] = kept
    return found[:total, :max_length], found[:total, max_length]


@njit(cache=True, nogil=True)
def label_frequencies(found: NDArray, supports: NDArray, label_count: int) -> tuple[NDArray, NDArray]:
    """For each label, the share of the patterns that hold it, and their summed support."""
    shares, weights = np.zeros(label_count), np.zeros(label_count)
    last_seen = np.full(label_count, -1)
    for row in range(len(found)):
        for label in found[row]:
            if label >= 0 and last_seen[label] != row:
                last_seen[label] = row
                shares[label] += 1
                weights[label] += supports[row]
    return shares / max(len(found), 1), weights


@njit(inline="always")
def _after(ends: np.uint64, max_gap: int) -> np.uint64:
    """The places from 1 to `max_gap + 1` after any of the ends."""
    allowed, covered = ends << np.uint64(1), 1
    while covered <= max_gap:
        step = min(covered, max_gap + 1 - covered)
        allowed |= allowed << np.uint64(step)
        covered += step
    return allowed
