"""The second filter: hits grow into gapless segments, and those of a pair are chained into an estimate of its score."""

import numpy as np
from numpy.typing import NDArray

from kb.core.kernels import unsigned
from kb.sequence.residues import BIAS_UNIT, CELL, GAP_EXTEND, GAP_OPEN, Letters, Residues, kernel
from kb.sequence.seeds import PLACE_BITS

Integers = NDArray[np.int64]
Bytes = NDArray[np.int8]

# The columns of a segment, and of a candidate. Places are those in Residues.letters.
START, LENGTH, SHIFT, SCORE = range(4)
QUERY, TARGET, ESTIMATE, FIRST_SEGMENT, SEGMENTS = range(5)

POINT = 2 * BIAS_UNIT  # the mean of two residues' biases is taken off their score
_DROP = 20 * POINT
_LEAST_SEGMENT = 22 * POINT
_LEAST_CHAIN = 66 * POINT
_LONGEST_LEAP = 800  # residues between two segments of a chain
_MOST_SEGMENTS = 64  # of a pair; chaining takes their square


@kernel
def pair_score(letters: Letters, bias: Bytes, scores: Bytes, a: int, b: int) -> int:
    """In parts of a point."""
    a, b = unsigned(a), unsigned(b)
    return POINT * scores[letters[a], letters[b]] - bias[a] - bias[b]


@kernel
def _extend(letters: Letters, bias: Bytes, scores: Bytes, at: int, shift: int, step: int) -> tuple[int, int]:
    """The best gain from `at` on, and the residues that it takes."""
    score = best = length = best_length = 0
    while score > best - _DROP:
        score += pair_score(letters, bias, scores, at + step * length, at + step * length + shift)
        length += 1
        if score > best:
            best, best_length = score, length
    return best, best_length


@kernel
def _segment(letters: Letters, bias: Bytes, scores: Bytes, cell: int, shift: int) -> tuple[int, int, int]:
    """The start, length and score of the best segment that a hit leads to."""
    score = best = end = 0
    for at in range(cell * CELL - 8, cell * CELL + CELL + 24):
        score = max(0, score + pair_score(letters, bias, scores, at, at + shift))
        if score > best:
            best, end = score, at + 1
    if best < _LEAST_SEGMENT:
        return 0, 0, 0
    before, back = _extend(letters, bias, scores, end - 1, shift, -1)
    after, on = _extend(letters, bias, scores, end, shift, 1)
    return end - back, back + on, before + after


@kernel
def _chain(segments: NDArray[np.int32]) -> tuple[int, list[int]]:
    """The score of the best series of segments that go forward in both sequences, and its rows from last to first."""
    totals, before = segments[:, SCORE].copy(), np.full(len(segments), -1)
    for late in range(len(segments)):
        start, length, shift, score = segments[late]
        for early in range(late):
            moved = shift - segments[early, SHIFT]
            between = start - segments[early, START] - segments[early, LENGTH] + min(moved, 0)
            if not -min(length, segments[early, LENGTH]) < between < _LONGEST_LEAP - abs(moved):
                continue
            gap = (GAP_OPEN + abs(moved) * GAP_EXTEND if moved else 0) * POINT
            # An overlap counts once. What lies between two true segments costs little, as it is partly alike.
            total = totals[early] + score - gap - (between * POINT // 8 if between > 0 else -between * score // length)
            if total > totals[late]:
                totals[late], before[late] = total, early
    rows = [int(np.argmax(totals))]
    while before[rows[-1]] >= 0:
        rows.append(before[rows[-1]])
    return totals.max(), rows


@kernel
def candidates(residues: Residues, scores: Bytes, hits: Integers) -> tuple[Integers, NDArray[np.int32]]:
    """Of all the sorted hits of some queries: the pairs that are worth aligning, and the segments of their chains."""
    letters, bias, owners = residues.letters, residues.bias, residues.owners
    pairs, chained = [0][:0], [np.int32(0)][:0]
    segments, end = np.empty((_MOST_SEGMENTS, 4), np.int32), 0
    while end < len(hits):
        start, query = end, owners[hits[end] >> PLACE_BITS]
        while end < len(hits) and owners[hits[end] >> PLACE_BITS] == query:
            end += 1
        cells, shifts = hits[start:end] >> PLACE_BITS, hits[start:end] & (1 << PLACE_BITS) - 1
        targets = owners[cells + (shifts + CELL - 1) // CELL]
        order = np.argsort(targets, kind="mergesort")
        count = 0
        for rank, hit in enumerate(order):
            cell, shift, target = cells[hit], shifts[hit], targets[hit]
            if target == query:
                continue
            for row in range(count):
                if segments[row, SHIFT] == shift and segments[row, START] + segments[row, LENGTH] > cell * CELL + 8:
                    break
            else:
                first, length, score = _segment(letters, bias, scores, cell, shift)
                row = count if count < _MOST_SEGMENTS else int(np.argmin(segments[:, SCORE]))
                in_target = score > 0 and owners[(first + shift) // CELL] == target  # and not in its neighbour
                if in_target and (row == count or score > segments[row, SCORE]):
                    segments[row], count = (first, length, shift, score), max(count, row + 1)
            if rank + 1 < len(order) and targets[order[rank + 1]] == target:
                continue
            if segments[:count, SCORE].sum() >= _LEAST_CHAIN:
                ordered = segments[np.argsort(segments[:count, START])]
                total, rows = _chain(ordered)
                if total >= _LEAST_CHAIN:
                    pairs.extend([query, target, total // POINT, len(chained) // 4, len(rows)])
                    for row in rows[::-1]:
                        chained.extend(ordered[row])
            count = 0
    return np.array(pairs).reshape(-1, 5), np.array(chained).reshape(-1, 4)
