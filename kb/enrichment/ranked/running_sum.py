"""The weighted running sum of Subramanian and others (2005), for real sets and for random ones.

Proteins of one value are a single step, so the order of ties cannot matter.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

SAME_SCORE = 1e-12


class Steps(NamedTuple):
    """For each place in a ranking, from the highest value down."""

    weights: NDArray[np.float64]  # the size of its value
    before: NDArray[np.int32]  # how many proteins have a higher value
    through: NDArray[np.int32]  # how many have one at least as high

    @classmethod
    def of(cls, descending: NDArray[np.float64]) -> "Steps":
        before, through = (np.searchsorted(-descending, -descending, side) for side in ("left", "right"))
        scale = np.abs(descending).max(initial=0) or 1  # so that no sum overflows
        return cls(np.abs(descending) / scale, before.astype(np.int32), through.astype(np.int32))

    def reversed(self) -> "Steps":
        total = len(self.weights)
        return Steps(self.weights[::-1].copy(), total - self.through[::-1], total - self.before[::-1])


@njit(cache=True, nogil=True)
def extreme(steps: Steps, places: NDArray[np.int32]) -> tuple[float, int]:
    """The enrichment score of the members at these ascending places, and the place of the member at which it is met."""
    total = 0.0
    for member in places:
        total += steps.weights[member]
    # Members that all have the value 0 weigh the same.
    gain = 1 / total if total > 0 else 0.0
    even = 0.0 if total > 0 else 1 / len(places)
    loss = 1 / (len(steps.weights) - len(places))
    gained, high, low, highest, lowest = 0.0, 0.0, 0.0, 0, 0
    for passed in range(len(places)):
        place = places[passed]
        trough = gained - (steps.before[place] - passed) * loss
        gained += steps.weights[place] * gain + even
        crest = gained - (steps.through[place] - passed - 1) * loss
        if trough < low:
            low, lowest = trough, place
        if crest > high:
            high, highest = crest, place
    return (high, highest) if high + low > -SAME_SCORE else (low, lowest)


@njit(cache=True, nogil=True)
def extremes(steps: Steps, starts: NDArray[np.int64], places: NDArray[np.int32]) -> tuple[NDArray, NDArray]:
    scores, peaks = np.zeros(len(starts) - 1), np.zeros(len(starts) - 1, np.int64)
    for row in range(len(scores)):
        scores[row], peaks[row] = extreme(steps, places[starts[row] : starts[row + 1]])
    return scores, peaks


@njit(cache=True, nogil=True)
def random_scores(steps: Steps, sizes: NDArray[np.int64], chances: NDArray[np.float64]) -> NDArray[np.float64]:
    """By ascending size, a random set's score for each row of uniform numbers. Each set is part of the next.

    As many sets as fit are dealt from one shuffle, so that one pass along the ranking sorts them all.
    """
    total, largest = len(steps.weights), sizes[-1]
    scores, pool, at_once = np.zeros((len(sizes), len(chances))), np.arange(total), min(total // largest, len(chances))
    hand_of, turn_of = np.full(total, at_once, np.int32), np.zeros(total, np.int32)
    hands = np.zeros((at_once, largest), np.int32)
    for first in range(0, len(chances), at_once):
        dealt, held = min(at_once, len(chances) - first), np.zeros(at_once, np.int64)
        for hand in range(dealt):
            for turn in range(largest):
                top = hand * largest + turn
                other = top + int(chances[first + hand, turn] * (total - top))
                pool[top], pool[other] = pool[other], pool[top]
                hand_of[pool[top]], turn_of[pool[top]] = hand, turn
        for place in range(total):
            hand = hand_of[place]
            if hand < at_once:
                hands[hand, held[hand]], hand_of[place] = place, at_once
                held[hand] += 1
        for hand in range(dealt):
            places = hands[hand]
            for row in range(len(sizes) - 1, -1, -1):
                kept = 0
                for member in places:
                    places[kept] = member
                    kept += turn_of[member] < sizes[row]
                places = places[:kept]
                scores[row, first + hand] = extreme(steps, places)[0]
    return scores


def corners(steps: Steps, places: NDArray[np.int32]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The corners of the running sum: how many proteins have been passed, and its level there."""
    total, weights = len(steps.weights), steps.weights[places]
    passed = np.unique(np.concatenate([[0, total], steps.before[places], steps.through[places]]))
    gained = np.concatenate([[0], np.cumsum(weights if weights.any() else weights + 1)])
    members = np.searchsorted(places, passed)
    return passed, gained[members] / gained[-1] - (passed - members) / (total - len(places))
