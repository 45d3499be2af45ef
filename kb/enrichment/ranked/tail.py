"""How fast the chance of an enrichment score falls, beyond what random sets can show.

To score `e`, a set must have a certain share of its weight above some cut in the ranking. The likeliest way for that to
happen favours each protein by an exponential tilt, and the chance is about exp(-rate), where the rate is the relative
entropy of that tilt. Only differences of rates are used, in which the factors that this leaves out mostly cancel.
"""

from math import lgamma

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kb.enrichment.ranked.running_sum import Steps

# Cuts, as shares of the lowest one at which the score can be reached.
CUTS = np.array([0.003, 0.01, 0.03, 0.06, 0.1, 0.15, 0.21, 0.28, 0.36, 0.45, 0.55, 0.66, 0.77, 0.87, 0.95, 0.99, 1])
BINS = 14  # in each direction from those places; the proteins of a bin take its mean weight
MOST_STEPS, CLOSE_ENOUGH, SETTLED = 40, 0.01, 0.001


def rates(steps: Steps, scores: NDArray[np.float64], sizes: NDArray[np.int64]) -> NDArray[np.float64]:
    """For positive scores of sets of these sizes."""
    total = len(steps.weights)
    # Weights change fastest, for their size, at the ends and where the values pass through 0.
    weakest, widths = steps.weights.argmin(), np.geomspace(1, total, BINS).astype(np.int64)
    starts, ends = (0, steps.through[weakest]), (total, steps.before[weakest])
    around = [*starts, *ends, *np.add.outer(starts, widths).flat, *np.subtract.outer(ends, widths).flat]
    edges = np.unique(np.clip([*around, *np.linspace(0, total, 9).astype(np.int64)], 0, total))
    found = _rates(np.concatenate([[0], np.cumsum(steps.weights)]), steps.before, edges, scores, sizes, CUTS)
    one_set = [lgamma(total + 1) - lgamma(size + 1) - lgamma(total - size + 1) for size in sizes.tolist()]
    return np.minimum(found, one_set)  # nothing is rarer than a single set


@njit(cache=True, nogil=True)
def _rates(summed: NDArray, before: NDArray, edges: NDArray, scores: NDArray, sizes: NDArray, cuts: NDArray) -> NDArray:
    total, least = len(before), np.full(len(scores), np.inf)
    counts, pulls = np.zeros(len(edges)), np.zeros(len(edges))
    for row in range(len(scores)):
        size, above, last = sizes[row], 0.0, 0
        for share in cuts:
            cut = before[min(int(share * ((1 - scores[row]) * (total - size) + size) + 1e-6), total - 1)]
            if cut == last:
                continue
            last, split = cut, np.searchsorted(edges, cut)
            # The share of weight that is needed depends a little on how many members lie above the cut.
            above = size if share == 1 else above
            for _ in range(MOST_STEPS):
                needed = min(scores[row] + (cut - min(above, cut)) / (total - size), 1 - 1e-4)
                for part in range(len(edges)):
                    start = edges[part] if part < split else cut if part == split else edges[part - 1]
                    end = edges[part + 1] if part + 1 < split else cut if part + 1 == split else edges[part]
                    counts[part] = end - start
                    pulls[part] = (summed[end] - summed[start]) / max(end - start, 1) * ((part < split) - needed)
                rate, found = _tilted(counts, pulls, size, split)
                if abs(found - above) < SETTLED * (total - size):
                    break
                above += (found - above) * (1 - size / total) ** 2  # in part, or it would swing for a large set
            least[row] = min(least[row], rate)
    return least


@njit(cache=True, nogil=True)
def _tilted(counts: NDArray, pulls: NDArray, size: int, split: int) -> tuple[float, float]:
    """The rate at which the pulls of `size` random proteins sum to 0 or more, and how many then lie above the split.

    It is found by Newton's method, over the log odds `base + tilt * pull` of a protein being chosen.
    """
    base, tilt = np.log(size / (counts.sum() - size)), 0.0
    start, best, above, base_step, tilt_step = np.nan, np.inf, 0.0, 0.0, 0.0
    for _ in range(MOST_STEPS):
        value = -(base + base_step) * size
        chosen = chosen_above = pulled = spread = cross = square = 0.0
        for part in range(len(counts)):
            odds = base + base_step + (tilt + tilt_step) * pulls[part]
            small = np.exp(-abs(odds))
            chance = (1 if odds > 0 else small) / (1 + small)
            value += counts[part] * (max(odds, 0) + np.log1p(small))
            chosen += counts[part] * chance
            chosen_above += counts[part] * chance * (part < split)
            pulled += counts[part] * chance * pulls[part]
            variance = counts[part] * small / (1 + small) ** 2
            spread, cross, square = (
                spread + variance,
                cross + variance * pulls[part],
                square + variance * pulls[part] ** 2,
            )
        if value > best:
            base_step, tilt_step = base_step / 4, tilt_step / 4
            continue
        start = value if np.isnan(start) else start
        base, tilt, best, above = base + base_step, tilt + tilt_step, value, chosen_above
        determinant = spread * square - cross**2
        if tilt == 0 and pulled >= 0:
            return 0.0, above
        if determinant <= 0:
            break
        base_step = (cross * pulled - square * (chosen - size)) / determinant
        tilt_step = (cross * (chosen - size) - spread * pulled) / determinant
        if abs(base_step * (chosen - size) + tilt_step * pulled) < CLOSE_ENOUGH:
            return start - best, above
    return np.inf, above  # no set can do it
