"""The first filter: places where two sequences share a spaced seed, and look alike around it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from kb.core.kernels import signed, unsigned
from kb.sequence.residues import CELL, LETTERS, MASKED, Letters, kernel

Words = NDArray[np.uint64]

# The residues that must be of one class. The three after those only order the seeds of a crowded bucket.
SHAPES = (
    (0, 1, 3, 4, 7, 9, 2, 5, 6),
    (0, 2, 3, 7, 10, 11, 1, 4, 8),
    (0, 1, 4, 6, 11, 14, 2, 7, 9),
    (0, 3, 5, 9, 15, 16, 1, 7, 12),
    (0, 4, 6, 13, 18, 21, 2, 10, 15),
    (0, 1, 7, 12, 15, 19, 4, 9, 17),
)
_CLASSES = ["KR", "EQ", "DN", "C", "G", "H", "ILVM", "FY", "W", "P", "STA"]
# Five bits a letter: the first parts oily from polar, and the first three give eight classes.
_TREE = "ILVM" "FY.." "W..." "C..." "AST." "GP.." "DEN." "KRQH"  # fmt: skip
_CLASS_OF = np.array([next(i for i, kind in enumerate(_CLASSES) if letter in kind) for letter in LETTERS[:MASKED]])
_BITS_OF = np.array([_TREE.index(letter) for letter in LETTERS[:MASKED]], np.uint8)

PLACE_BITS = 28
_PLACE = (1 << PLACE_BITS) - 1
_BUCKET_SHIFT = PLACE_BITS + 12
_WINDOW_BEFORE = 26  # a window has 64 residues
_LEAST_LIKENESS = 93
_SEEDS_A_PART = 250_000
_PAIRS_A_BUCKET, _FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 30_000, 16, 1024


def bit_planes(letters: Letters) -> Words:
    """For each 64 residues, a word for each bit of their letters. Masked ones get noise, so that they never agree."""
    noise = np.random.default_rng(0).choice(_BITS_OF, 1 << 16)
    bits = np.where(letters < MASKED, _BITS_OF.take(letters, mode="clip"), np.resize(noise[1:], len(letters)))
    bits = np.pad(bits, (0, -len(bits) % 64))
    return np.stack([np.packbits(bits & (16 >> bit), bitorder="little").view("<u8") for bit in range(5)], axis=1)


def hits(letters: Letters, planes: Words, border: int, shape: tuple[int, ...]) -> NDArray[np.int64]:
    """Each a cell of a query and, in the low bits, how far on its match lies.

    The queries end at `border`, and the targets follow. With no border, all are both.
    """
    offsets = np.array(shape)
    queries = np.sort(_seeds(letters, 0, border or len(letters), offsets, _CLASS_OF))
    targets = np.sort(_seeds(letters, border, len(letters), offsets, _CLASS_OF)) if border else queries
    # In parts, as close relatives give the same hit for every seed of a cell.
    edges = np.unique(queries[_SEEDS_A_PART::_SEEDS_A_PART] >> _BUCKET_SHIFT << _BUCKET_SHIFT)
    parts = (np.split(seeds, np.searchsorted(seeds, edges)) for seeds in (queries, targets))
    return union(_join(ours, theirs, planes, not border) for ours, theirs in zip(*parts, strict=True))


def union(parts: Iterable[NDArray[np.int64]]) -> NDArray[np.int64]:
    """Sorted. The parts are merged whenever they have doubled the whole."""
    found = [np.empty(0, np.int64)]
    for part in parts:
        found.append(part)
        if sum(map(len, found[1:])) > len(found[0]):
            found = [_distinct(np.concatenate(found))]
    return _distinct(np.concatenate(found)) if found[1:] else found[0]


def _distinct(values: NDArray[np.int64]) -> NDArray[np.int64]:
    """Sorts in place. np.unique is many times slower on large arrays."""
    values.sort()
    return values[np.r_[True, values[1:] != values[:-1]][: len(values)]]


@kernel
def _seeds(letters: Letters, start: int, end: int, shape: NDArray[np.int64], classes: NDArray[np.int64]) -> Words:
    seeds, count = np.empty(end - start, np.uint64), 0
    for at in range(start, end - CELL):
        key, usable = 0, True
        for step in range(9):
            letter = letters[unsigned(at + shape[step])]
            usable &= letter < MASKED
            key = key << 4 | classes[unsigned(min(letter, MASKED - 1))]
        seeds[count] = key << PLACE_BITS | at
        count += usable
    return seeds[:count]


def _population_count(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_ones: Any = intrinsic(_population_count)


@kernel
def _windows(seeds: Words, planes: Words, into: Words) -> None:
    for column in range(len(seeds)):
        start = (seeds[column] & unsigned(_PLACE)) - unsigned(_WINDOW_BEFORE)
        word, shift = start >> unsigned(6), start & unsigned(63)
        for bit in range(5):
            following = planes[word + unsigned(1), bit] << unsigned(1) << (unsigned(63) - shift)
            into[bit, column] = planes[word, bit] >> shift | following


@kernel
def _likeness(ours: Words, query: int, theirs: Words, first: int, count: int, into: Words) -> int:
    """A rough BLOSUM score of 64 residues in a few instructions, for each of some targets. Gives the highest."""
    a0, a1, a2, a3, a4 = ours[0, query], ours[1, query], ours[2, query], ours[3, query], ours[4, query]
    highest = unsigned(0)
    for step in range(count):
        at = unsigned(first + step)
        side = a0 ^ theirs[0, at]
        kind = side | a1 ^ theirs[1, at] | a2 ^ theirs[2, at]
        letter = kind | a3 ^ theirs[3, at] | a4 ^ theirs[4, at]
        into[step] = _ones(~side) + _ones(~kind) + unsigned(2) * _ones(~letter)
        highest = max(highest, into[step])
    return signed(highest)


@kernel
def _bucket_end(seeds: Words, at: int, bucket: int) -> int:
    while at < len(seeds) and signed(seeds[at] >> unsigned(_BUCKET_SHIFT)) <= bucket:
        at += 1
    return at


@kernel
def _join(queries: Words, targets: Words, planes: Words, same: bool) -> NDArray[np.int64]:
    """In a crowded bucket a seed meets only its nearest, which keeps the work in proportion to the residues."""
    found, likeness = [signed(0)][:0], np.empty(_MOST_NEIGHBOURS, np.uint64)
    ours, theirs = np.empty((5, 1024), np.uint64), np.empty((5, 1024), np.uint64)
    query_end = target_end = signed(0)
    while query_end < len(queries):
        bucket = signed(queries[query_end] >> unsigned(_BUCKET_SHIFT))
        query_start, target_start = query_end, _bucket_end(targets, target_end, bucket - 1)
        query_end, target_end = _bucket_end(queries, query_start, bucket), _bucket_end(targets, target_start, bucket)
        asking, offered = queries[query_start:query_end], targets[target_start:target_end]
        if len(offered) <= same:
            continue
        size = max(len(asking), len(offered))
        if size > ours.shape[1]:
            ours, theirs = np.empty((5, size), np.uint64), np.empty((5, size), np.uint64)
        _windows(offered, planes, theirs)
        if same:
            ours = theirs
        else:
            _windows(asking, planes, ours)
        reach = min(max(_PAIRS_A_BUCKET // len(asking), _FEWEST_NEIGHBOURS), _MOST_NEIGHBOURS // 2)
        nearest = signed(0)
        for query in range(len(asking)):
            while nearest < len(offered) and offered[nearest] <= asking[query]:
                nearest += 1
            first = nearest if same else max(0, nearest - reach)
            count = min(len(offered), nearest + reach) - first
            if _likeness(ours, query, theirs, first, count, likeness) < _LEAST_LIKENESS:
                continue
            for step in range(count):
                if likeness[step] >= _LEAST_LIKENESS:
                    a, b = signed(asking[query]) & _PLACE, signed(offered[first + step]) & _PLACE
                    found.append(min(a, b) // CELL << PLACE_BITS | abs(a - b))
    return np.array(found)
