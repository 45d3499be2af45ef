"""Aligning candidates around their chains, and scoring the alignments with allowance for composition."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from kb.sequence.aligner import ANCHOR, aligner
from kb.sequence.chains import FIRST_SEGMENT, POINT, QUERY, SEGMENTS, TARGET, Integers, pair_score
from kb.sequence.residues import GAP_EXTEND, GAP_OPEN, LETTERS, MASKED, SCORES, Letters, Residues, kernel

Piece = tuple[int, int, int, int, bool]  # its starts, its ends, and whether it is gapless

_MARGINS = (160, 1200)  # residues beyond the chain; an alignment that nears the edge is made again with the next
_NEAR_EDGE = 20
# So that the cost is linear, the inside of a long segment is taken as it is, and the pieces between are aligned.
_LONG_SEGMENT, _INSIDE = 80, 20
_LONGEST_PIECE = 400  # past this, a short segment has to serve for a cut
_SPELLED = bytes.maketrans(bytes(range(len(LETTERS))), LETTERS.encode())
_GAP, _ANCHORED = ord("-"), ord(ANCHOR[0])


def align(residues: Residues, pairs: Integers, segments: NDArray[np.int32]) -> tuple[NDArray, NDArray]:
    """The score and the percent identity of each candidate."""
    owners = pairs[:, [QUERY, TARGET]]
    whole = np.hstack([residues.starts[owners], residues.ends[owners]])
    found, waiting = np.zeros((len(pairs), 7), np.int64), np.arange(len(pairs))
    for margin in _MARGINS:
        rows = pairs[waiting][:, [FIRST_SEGMENT, SEGMENTS]]
        chains = [segments[first : first + count].tolist() for first, count in rows]
        around = np.array([_extent(chain, margin) for chain in chains], np.int64).reshape(-1, 4)
        around = around.clip(np.tile(whole[waiting, :2], 2), np.tile(whole[waiting, 2:], 2))
        found[waiting] = _align_all(residues, chains, around)
        cramped = (abs(found[waiting, :4] - around) < _NEAR_EDGE) & (around != whole[waiting])
        waiting = waiting[cramped.any(axis=1)]
    score, identical, columns = found[:, 4:].T
    return score / POINT, 100 * identical / np.maximum(columns, 1)


def _extent(chain: list[list[int]], margin: int) -> tuple[int, int, int, int]:
    (first, _, first_shift, _), (last, length, last_shift, _) = chain[0], chain[-1]
    start, end = first - margin, last + length + margin
    return start, start + first_shift, end, end + last_shift


def _pieces(chain: list[list[int]], a: int, b: int, end_a: int, end_b: int) -> Iterator[Piece]:
    for start, length, shift, _ in chain:
        inside = _INSIDE if length >= _LONG_SEGMENT else length // 2
        first = max(start + inside, a + 1, b - shift + 1)
        last = min(start + length - inside, end_a - 1, end_b - shift - 1)
        if first <= last and (length >= _LONG_SEGMENT or first - a > _LONGEST_PIECE):
            yield a, b, first, first + shift, False
            yield first, first + shift, last, last + shift, True
            a, b = last, last + shift
    yield a, b, end_a, end_b, False


def _align_all(residues: Residues, chains: list[list[list[int]]], around: Integers) -> Integers:
    align_two, pieces, ours, theirs = aligner(), [], [], []
    letters = residues.unmasked.data
    for pair, (chain, (first_a, first_b, last_a, last_b)) in enumerate(zip(chains, around.tolist(), strict=True)):
        for a, b, end_a, end_b, gapless in _pieces(chain, first_a, first_b, last_a, last_b):
            gapped_a = bytes(letters[a:end_a]).translate(_SPELLED).decode()
            gapped_b = bytes(letters[b:end_b]).translate(_SPELLED).decode()
            if not gapless:
                before, after = ANCHOR * (a > first_a), ANCHOR * (end_a < last_a)
                stop_a, stop_b, gapped_a, gapped_b = align_two(before + gapped_a + after, before + gapped_b + after)
                end_a, end_b = min(a + stop_a - len(before), end_a), min(b + stop_b - len(before), end_b)
            pieces.append((pair, end_a, end_b, len(gapped_a)))
            ours.append(gapped_a)
            theirs.append(gapped_b)
    all_a, all_b = (np.frombuffer("".join(texts).encode(), np.uint8) for texts in (ours, theirs))
    return _best_parts(residues, SCORES, np.array(pieces, np.int64).reshape(-1, 4), all_a, all_b, len(chains))


@kernel
def _best_parts(
    residues: Residues, scores: NDArray[np.int8], pieces: Integers, ours: Letters, theirs: Letters, pairs: int
) -> Integers:
    """For each pair, the part of its alignment that scores best once the bias is taken off, read from the end.

    Masked residues are aligned, but score nothing.
    Columns: its starts, its ends, its score, its identical residues and its length.
    """
    letters, unmasked, bias = residues.letters, residues.unmasked, residues.bias
    found, column = np.zeros((pairs, 7), np.int64), len(ours)
    a = b = end_a = end_b = score = identical = length = was_gap = 0
    for piece in range(len(pieces) - 1, -1, -1):
        pair, stop_a, stop_b, columns = pieces[piece]
        if a != stop_a or b != stop_b or piece + 1 == len(pieces) or pieces[piece + 1, 0] != pair:
            a, b, score = stop_a, stop_b, 0
        for _ in range(columns):
            column -= 1
            in_a, in_b = ours[column] not in (_GAP, _ANCHORED), theirs[column] not in (_GAP, _ANCHORED)
            if score <= 0:
                end_a, end_b, score, identical, length = a, b, 0, 0, 0
            a, b, length = a - in_a, b - in_b, length + (in_a or in_b)
            if in_a and in_b:
                if max(letters[a], letters[b]) < MASKED:
                    score += pair_score(letters, bias, scores, a, b)
                identical += unmasked[a] == unmasked[b]
            elif in_a or in_b:
                score -= POINT * (GAP_EXTEND + (0 if was_gap else GAP_OPEN))
            was_gap = in_a != in_b
            if score > found[pair, 4]:
                found[pair] = (a, b, end_a, end_b, score, identical, length)
    return found
