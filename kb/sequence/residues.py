"""Sequences as the search holds them: one array of letters, with low complexity masked and local bias measured."""

from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray
from scoring_matrices import ScoringMatrix

from kb.core.kernels import unsigned

kernel = numba.njit(cache=True, nogil=True, error_model="numpy")

LETTERS = "ARNDCQEGHILKMFPSTWYVX*"
MASKED, BLANK = 20, 21
CELL = 32  # each sequence starts a cell, and at least a cell of blanks follows it
BIAS_UNIT = 8  # parts of a point in which the bias is counted
GAP_OPEN, GAP_EXTEND = 11, 1

_LONGEST_PERIOD = 16  # longer repeats, such as zinc fingers, are real domains
_REPEAT_SCORE = 44
_NEIGHBOURS = 20  # on each side, for a residue's local composition
_FINE = 1024  # parts of a unit of bias, while it is added up
# Robinson and Robinson (PNAS 88:8880), in percent; BLAST's statistics assume them.
_FREQUENCIES = np.array(
    [7.8, 5.1, 4.5, 5.4, 1.9, 4.3, 6.3, 7.4, 2.2, 5.1, 9.0, 5.7, 2.2, 3.9, 5.2, 7.1, 5.8, 1.3, 3.2, 6.4]
)

Letters = NDArray[np.uint8]


def _scores() -> NDArray[np.int8]:
    scores = np.full((32, 32), -100, np.int8)
    scores[:BLANK, :BLANK] = -1
    scores[:MASKED, :MASKED] = np.array(ScoringMatrix.from_name("BLOSUM62").shuffle(LETTERS[:MASKED]))
    return scores


def _excess() -> NDArray[np.int32]:
    """What each neighbour adds to a residue's bias."""
    scores, excess = SCORES[:MASKED, :MASKED], np.zeros(SCORES.shape, np.int32)
    usual = scores @ _FREQUENCIES / _FREQUENCIES.sum()
    excess[:MASKED, :MASKED] = ((scores - usual[:, None]) * BIAS_UNIT * _FINE / (2 * _NEIGHBOURS)).round()
    return excess


SCORES = _scores()
CODES = np.full(256, MASKED, np.uint8)
CODES[list(LETTERS.encode() + b"U")] = [*range(len(LETTERS)), LETTERS.index("C")]


class Residues(NamedTuple):
    letters: Letters
    unmasked: Letters
    bias: NDArray[np.int8]  # what each residue scores against its surroundings, beyond what it does against any protein
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    owners: NDArray[np.int32]  # the sequence of each cell


def pack(sequences: Sequence[str]) -> Residues:
    """Of sequences in capitals."""
    lengths = np.array([len(sequence) for sequence in sequences], np.int64)
    cells = (lengths + 2 * CELL - 1) // CELL
    margin = 4  # cells before the first and after the last, so that no window leaves the array
    starts = (margin + np.cumsum(cells) - cells) * CELL
    padded = (
        sequence.replace("*", "X").ljust(size * CELL, "*") for sequence, size in zip(sequences, cells, strict=True)
    )
    text = "".join(["*" * margin * CELL, *padded, "*" * margin * CELL])
    unmasked, ends = CODES[np.frombuffer(text.encode("ascii", "replace"), np.uint8)], starts + lengths
    letters = _without_repeats(unmasked, SCORES)
    owners = np.pad(np.repeat(np.arange(len(cells), dtype=np.int32), cells), margin, mode="edge")
    return Residues(letters, unmasked, _bias(letters, _excess()), starts, ends, owners)


@kernel
def _echo(letters: Letters, scores: NDArray[np.int8], at: int, period: int) -> int:
    return scores[letters[unsigned(at)], letters[unsigned(at - period)]]


@kernel
def _without_repeats(letters: Letters, scores: NDArray[np.int8]) -> Letters:
    """Masks each stretch that resembles itself a few residues on, as runs, short repeats and poor mixtures do."""
    masked = letters.copy()
    for period in range(1, _LONGEST_PERIOD + 1):
        score, at = 0, period
        while at < len(letters):
            score = max(0, score + _echo(letters, scores, at, period))
            if score >= _REPEAT_SCORE:
                start, end, best, rest = at, at, score, score
                while rest > 0:
                    rest, start = rest - _echo(letters, scores, start, period), start - 1
                while score > best - _REPEAT_SCORE:
                    at += 1
                    score += _echo(letters, scores, at, period)
                    if score > best:
                        best, end = score, at
                for inside in range(start + 1 - period, end + 1):
                    masked[inside] = max(letters[inside], MASKED)
                score = 0
            at += 1
    return masked


@kernel
def _bias(letters: Letters, excess: NDArray[np.int32]) -> NDArray[np.int8]:
    """The local correction of Hauser, Steinegger and Soeding (Bioinformatics 32:1323)."""
    bias, around = np.zeros(len(letters), np.int8), np.zeros(MASKED + 2, np.int32)
    for at in range(_NEIGHBOURS + 1, len(letters) - _NEIGHBOURS):
        coming, going, letter = letters[at + _NEIGHBOURS], letters[at - _NEIGHBOURS - 1], letters[at]
        around[coming] += 1
        around[going] -= 1
        total = -excess[letter, letter]
        for other in range(MASKED):
            total += excess[letter, other] * around[other]
        bias[at] = (total + _FINE // 2) // _FINE
    return bias
