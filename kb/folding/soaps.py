"""Spatial object association patterns (SOAPs): sets of pattern types that occur connected in a frame."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numba import njit

from kb.folding.pattern_types import type_names

MAX_SIZE = 4
SOAP_COLUMNS = ["soap", "size", "motifs", "support", "episodes", "first_frame", "last_frame", "longest"]


class TypeSets:
    """Every set of one to four of `count` types, smaller sets first."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.sets = [types for size in range(1, MAX_SIZE + 1) for types in combinations(range(count), size)]
        self._places = np.zeros(1 << count, np.int16)
        self._places[[sum(1 << member for member in types) for types in self.sets]] = np.arange(len(self.sets))

    def presence(self, frames: np.ndarray, types: np.ndarray, interactions: np.ndarray, length: int) -> np.ndarray:
        """Which sets occur in which of `length` frames, as packed bits, given each pattern's frame and type."""
        present = np.zeros((length, len(self.sets)), bool)
        present[frames, types] = True
        a, b = interactions.T.astype(np.int64, order="C")
        _mark_connected(frames.astype(np.int64), types.astype(np.int64), a, b, self.count, self._places, present)
        return np.packbits(present.T, axis=1)


@njit(cache=True, nogil=True)
def _mark_connected(
    frames: np.ndarray, types: np.ndarray, a: np.ndarray, b: np.ndarray, count: int, places: np.ndarray, out: np.ndarray
) -> None:
    """A connected set of up to four has an interacting pair that the others touch, so no subgraph need be listed."""
    touched = np.zeros(len(types), np.int64)  # the types of each pattern's neighbours, as bits
    for pair in range(len(a)):
        touched[a[pair]] |= 1 << types[b[pair]]
        touched[b[pair]] |= 1 << types[a[pair]]
    for pair in range(len(a)):
        if types[a[pair]] == types[b[pair]]:
            continue
        present = out[frames[a[pair]]]
        core = 1 << types[a[pair]] | 1 << types[b[pair]]
        present[places[core]] = True
        around = (touched[a[pair]] | touched[b[pair]]) & ~core
        for third in range(count):
            if around >> third & 1:
                for fourth in range(third + 1):  # equal to the third, it gives the set of three
                    if around >> fourth & 1:
                        present[places[core | 1 << third | 1 << fourth]] = True


def episodes_of(present: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last index of each stretch of true values.

    >>> [part.tolist() for part in episodes_of(np.array([1, 1, 0, 1]))]
    [[0, 3], [1, 3]]
    """
    edges = np.flatnonzero(np.diff(present.astype(bool), prepend=False, append=False))
    return edges[::2], edges[1::2] - 1


@dataclass(frozen=True)
class Soaps:
    """The frequent SOAPs of one run. Row i of `presence` has one bit a frame for row i of `table`."""

    table: pd.DataFrame
    presence: np.ndarray
    stride: int

    def episodes(self) -> pd.DataFrame:
        """Each stretch from a SOAP's formation to its dissipation."""
        found = [np.array(episodes_of(np.unpackbits(row)), np.int32) for row in self.presence]
        first, last = np.concatenate([np.zeros((2, 0), np.int32), *found], axis=1)
        codes = np.repeat(np.arange(len(found)), [part.shape[1] for part in found])
        return pd.DataFrame(
            {
                "soap": pd.Categorical.from_codes(codes, self.table["soap"]),
                "first_frame": first * self.stride,
                "last_frame": last * self.stride,
                "frames": last - first + 1,
            }
        )


def frequent_soaps(
    candidates: TypeSets, presence: np.ndarray, frames: int, min_support: float, motifs: list[str], stride: int
) -> Soaps:
    """Those held by at least `min_support` of the frames, commonest first. `motifs` has each type's usual motif."""
    support = np.bitwise_count(presence).sum(axis=1) / frames
    order = np.argsort(-support, kind="stable")
    order = order[support[order] >= min_support]
    names = type_names(candidates.count)
    rows = []
    for place in order:
        types = candidates.sets[place]
        first, last = episodes_of(np.unpackbits(presence[place]))
        rows.append(
            (
                " ".join(names[member] for member in types),
                len(types),
                " ".join(motifs[member] for member in types),
                round(support[place], 4),
                len(first),
                first[0] * stride,
                last[-1] * stride,
                (last - first).max() + 1,
            )
        )
    return Soaps(pd.DataFrame(rows, columns=SOAP_COLUMNS), presence[order], stride)
