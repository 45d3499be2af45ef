"""Markov clustering (van Dongen, 2000), with the loops and the pruning of the reference `mcl` program."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from kb.complexes.prefetch import prefetch
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.errors import KbError
from kb.parallel import parallel_map

# Pruning, as in mcl: drop entries under the cutoff and keep the largest 1,100; where that holds under 90% of the
# column, keep the largest 1,400 instead. Ties are kept, up to a hard limit that bounds memory.
CUTOFF, SELECT, RECOVER, RECOVER_BELOW, COLUMN_LIMIT = 1e-4, 1100, 1400, 0.9, 2800
# Products of two entries below this are seldom formed. That is most of them, yet a sliver of the flow.
NEGLIGIBLE = 1e-6
CHAOS_LIMIT, MAX_ITERATIONS = 1e-4, 1000
BLOCK, FIRST_ROOM = 256, 2**26
# A float32's leading bits rank it to within 3%: 32 buckets an octave, from 2 down to 2 ** -27.
_SHIFT, _TOP, _BUCKETS = 18, 128 << 5, 28 << 5


class Flow(NamedTuple):
    """A column-stochastic matrix, each column with its largest entries first."""

    starts: NDArray[np.uint64]
    rows: NDArray[np.unsignedinteger]
    values: NDArray[np.float32]


def mcl(network: Network, inflation: float = 2.0) -> ProteinSets:
    """Disjoint clusters of two or more proteins, largest first. A higher inflation gives smaller ones.

    >>> list(mcl(Network.from_edges(list("AABCDDE"), list("BCCDEFF"))))
    [('A', 'B', 'C'), ('D', 'E', 'F')]
    """
    labels = mcl_labels(network, inflation)
    clusters = np.split(network.proteins[np.argsort(labels, kind="stable")], np.cumsum(np.bincount(labels))[:-1])
    return ProteinSets.of(cluster for cluster in clusters if len(cluster) > 1)


def mcl_labels(network: Network, inflation: float = 2.0) -> NDArray[np.intp]:
    """Each protein's cluster, numbered from the largest. Unlike `mcl`, this keeps clusters of one."""
    if not 1.1 <= inflation <= 30:
        raise KbError(f"inflation must be from 1.1 to 30, not {inflation}")
    if not len(network):
        return np.zeros(0, np.intp)
    flow = _initial_flow(network)
    for _ in range(MAX_ITERATIONS):
        flow, chaos = _iterate(flow, inflation)
        if chaos < CHAOS_LIMIT:
            break
    roots = _basins(flow.starts, flow.rows)
    _, first, labels, sizes = np.unique(roots, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first, -sizes)))[labels]


def _initial_flow(network: Network) -> Flow:
    adjacency = network.adjacency
    looped = adjacency + sparse.diags_array(np.maximum.reduceat(adjacency.data, adjacency.indptr[:-1]), format="csr")
    column = np.repeat(np.arange(len(network)), np.diff(looped.indptr))
    values = (looped.data / np.bincount(column, looped.data)[column]).astype(np.float32)
    order = np.argsort((column << 32) - values.view(np.int32), kind="stable")
    rows = looped.indices[order].astype(np.uint16 if len(network) < 2**16 else np.uint32)
    return Flow(looped.indptr.astype(np.uint64), rows, values[order])


def _iterate(flow: Flow, inflation: float) -> tuple[Flow, float]:
    """The next flow, and how far its least settled column is from being even."""
    negligible = NEGLIGIBLE * min(inflation - 1, 1) ** 2  # a gentle inflation leaves small entries their say
    step = partial(_step, *flow, np.float32(inflation), np.float32(negligible))
    size = len(flow.starts) - 1
    starts, chaos = np.zeros(size + 1, np.uint64), 0.0
    room = min(size * min(size, COLUMN_LIMIT), FIRST_ROOM)  # what is not written to costs no memory
    rows, values = np.empty(room, flow.rows.dtype), np.empty(room, np.float32)
    firsts = range(0, size, BLOCK)
    for first, (ends, its_rows, its_values, its_chaos) in zip(firsts, parallel_map(step, firsts), strict=True):
        starts[first + 1 : first + BLOCK + 1] = starts[first] + ends
        filled = slice(int(starts[first]), int(starts[first] + ends[-1]))
        if filled.stop > len(rows):
            for array in (rows, values):  # in place: a copy would hold the largest matrix twice
                array.resize(filled.stop + FIRST_ROOM // 8, refcheck=False)
        rows[filled], values[filled], chaos = its_rows, its_values, max(chaos, its_chaos)
    return Flow(starts, rows[: starts[-1]], values[: starts[-1]]), chaos


@njit(cache=True, nogil=True, error_model="numpy")
def _step(
    starts: NDArray, rows: NDArray, values: NDArray, inflation: np.float32, negligible: np.float32, first: int
) -> tuple[NDArray, NDArray, NDArray, float]:
    """Expand, prune and inflate a block of columns, one at a time, so that the square is never stored."""
    size = len(starts) - 1
    width = min(BLOCK, size - first)
    sums = np.zeros(size, np.float32)
    found_rows, found_values = np.empty(size + 1, rows.dtype), np.empty(size + 1, np.float32)
    buckets = np.empty(_BUCKETS + 1, np.uint32)
    room = width * min(COLUMN_LIMIT, size) + size
    ends, new_rows, new_values = np.empty(width, np.uint64), np.empty(room, rows.dtype), np.empty(room, np.float32)
    used, chaos = 0, 0.0
    for column in range(first, first + width):
        found = _expand(starts, rows, values, column, negligible, sums, found_rows, found_values)
        ranked_rows, ranked_values = new_rows[used:], new_values[used:]
        _rank(found_rows, found_values, found, buckets, ranked_rows, ranked_values)
        kept, unevenness = _inflate(ranked_values, _prune(ranked_values, int(found)), inflation, 10 * negligible)
        used += kept
        ends[column - first] = used
        chaos = max(chaos, unevenness)
    return ends, new_rows[:used], new_values[:used], chaos


@njit(cache=True, nogil=True, error_model="numpy")
def _expand(
    starts: NDArray,
    rows: NDArray,
    values: NDArray,
    column: int,
    negligible: np.float32,
    sums: NDArray,
    found_rows: NDArray,
    found_values: NDArray,
) -> np.int64:
    """One column of the square, into the found arrays; `sums` is left at zero."""
    one, run, head = np.uint64(1), np.uint64(8), starts[column]
    stops = np.empty(starts[column + 1] - head, np.uint64)
    # In a very dense network every product is small, and none of those near the largest may go.
    negligible = min(negligible, np.float32(0.01) * values[head] * values[starts[rows[head]]])
    work, last = np.uint64(0), np.uint64(len(rows) - 1)
    for outer in range(starts[column], starts[column + 1]):
        share, via = values[outer], rows[outer]
        ahead = starts[rows[min(outer + np.uint64(6), last)]]
        prefetch(values, ahead)
        prefetch(values, ahead + np.uint64(16))
        prefetch(rows, ahead)
        least, inner, end = negligible / share, starts[via], starts[via + 1]
        while inner < end and values[inner] >= least:  # eight at a time, which the compiler unrolls
            if inner + run <= end:
                for offset in range(run):
                    sums[rows[inner + offset]] += share * values[inner + offset]
                inner += run
            else:
                sums[rows[inner]] += share * values[inner]
                inner += one
        stops[outer - head] = inner
        work += inner - starts[via]

    found = np.uint64(0)
    if work * 4 > len(sums):
        floor = np.float32(CUTOFF)  # lowered until it passes all that pruning might keep
        while floor > negligible and _count_from(sums, floor) < RECOVER:
            floor /= np.float32(2)
        for row in range(np.uint64(len(sums))):
            found_rows[found] = row
            found += np.uint64(sums[row] >= floor)
        for i in range(found):
            found_values[i] = sums[found_rows[i]]
        sums[:] = 0
        return np.int64(found)
    for outer in range(starts[column], starts[column + 1]):  # retracing is cheaper than scanning every row
        for inner in range(starts[rows[outer]], stops[outer - head]):
            row = rows[inner]
            found_rows[found], found_values[found] = row, sums[row]
            found += np.uint64(sums[row] > 0)
            sums[row] = 0
    return np.int64(found)


@njit(cache=True, nogil=True)
def _count_from(values: NDArray, floor: np.float32) -> int:
    count = 0
    for i in range(len(values)):
        count += values[i] >= floor
    return count


@njit(cache=True, nogil=True)
def _rank(
    rows: NDArray, values: NDArray, count: np.int64, buckets: NDArray, out_rows: NDArray, out_values: NDArray
) -> None:
    """Copy the entries, largest first: a few by insertion, many by a counting sort of their leading bits."""
    if count <= 24:
        for i in range(count):
            at = i
            while at and out_values[at - 1] < values[i]:
                out_rows[at], out_values[at] = out_rows[at - 1], out_values[at - 1]
                at -= 1
            out_rows[at], out_values[at] = rows[i], values[i]
        return
    bits = values.view(np.uint32)
    buckets[:] = 0
    for i in range(count):
        buckets[np.uint32(_bucket(bits[i]) + 1)] += 1
    for bucket in range(_BUCKETS):
        buckets[bucket + 1] += buckets[bucket]
    for i in range(count):
        own = np.uint32(_bucket(bits[i]))
        place = buckets[own]
        out_rows[place], out_values[place] = rows[i], values[i]
        buckets[own] = place + 1


@njit(cache=True, nogil=True)
def _bucket(bits: int) -> int:
    return min(_TOP - (bits >> _SHIFT), _BUCKETS - 1)


@njit(cache=True, nogil=True)
def _prune(values: NDArray, count: int) -> int:
    """How many of the ranked entries stay."""
    kept, mass = 0, 0.0
    while kept < min(count, SELECT) and values[kept] >= CUTOFF:
        mass += values[kept]
        kept += 1
    if mass < RECOVER_BELOW:
        kept = min(count, RECOVER)
    bits = values.view(np.uint32)
    while 0 < kept < min(count, COLUMN_LIMIT) and bits[kept] >> _SHIFT == bits[kept - 1] >> _SHIFT:
        kept += 1
    return kept


@njit(cache=True, nogil=True, error_model="numpy")
def _inflate(values: NDArray, count: int, inflation: np.float32, negligible: np.float32) -> tuple[int, float]:
    """Raise and rescale the ranked entries in place. Gives how many still matter, and the column's chaos."""
    scale = np.float32(1) / values[0]  # else a high power of a flat column would underflow
    mass, squares, largest = 0.0, 0.0, 0.0
    for i in range(count):
        mass += values[i]
        squares += values[i] * values[i]
        largest = max(largest, values[i])
    chaos = (largest / mass - squares / mass**2) * count

    kept, total = 0, 0.0
    while kept < count:
        ratio = values[kept] * scale
        raised = ratio * ratio if inflation == 2 else ratio**inflation
        if raised < negligible * total:
            break
        values[kept] = raised
        total += raised
        kept += 1
    for i in range(kept):
        values[i] *= np.float32(1 / total)
    return kept, chaos


@njit(cache=True, nogil=True)
def _basins(starts: NDArray, rows: NDArray) -> NDArray:
    """A root for each protein. Attractors join all that they flow to, and any other protein only its main target,
    so that one balanced between two clusters does not fuse them."""
    roots = np.arange(len(starts) - 1)
    for column in range(len(roots)):
        targets = rows[starts[column] : starts[column + 1]]
        attracts = False
        for target in targets:
            attracts |= target == column
        for target in targets if attracts else targets[:1]:
            roots[_root(roots, column)] = _root(roots, int(target))
    for column in range(len(roots)):
        roots[column] = _root(roots, column)
    return roots


@njit(cache=True, nogil=True)
def _root(roots: NDArray, start: int) -> np.int64:
    node = np.int64(start)
    while roots[node] != node:
        roots[node] = roots[roots[node]]
        node = roots[node]
    return node
