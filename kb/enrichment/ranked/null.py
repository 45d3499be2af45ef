"""The p-values of enrichment scores."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kb.enrichment.ranked.running_sum import SAME_SCORE, Steps, random_scores
from kb.enrichment.ranked.tail import rates
from kb.parallel import parallel_map

DRAWS, DRAWS_A_TASK = 20_000, 1_000
ANCHOR = 50  # with fewer random scores beyond a set's, its p-value is carried on from that many
EVERY_SIZE_TO, SIZE_STEP = 16, 1.3
FEWEST = 10  # random scores of a sign that give a mean


class Null:
    """Scores of random sets. They depend only on a set's size, so they are drawn for some sizes and interpolated."""

    def __init__(self, steps: Steps, largest: int, seed: int) -> None:
        self.steps, self.seed = steps, seed
        sizes = [1]
        while sizes[-1] < largest:
            sizes.append(min(sizes[-1] + 1 if sizes[-1] < EVERY_SIZE_TO else int(sizes[-1] * SIZE_STEP), largest))
        self.sizes = np.array(sizes)

    @cached_property
    def _drawn(self) -> dict[int, list[NDArray[np.float64]]]:
        """By sign and then for each size, the absolute scores in ascending order."""

        def draw(task: int) -> NDArray[np.float64]:
            chances = np.random.default_rng([self.seed, task]).random((DRAWS_A_TASK, self.sizes[-1]))
            return random_scores(self.steps, self.sizes, chances)

        scores = np.sort(np.hstack(list(parallel_map(draw, range(DRAWS // DRAWS_A_TASK)))))
        return {1: [row[row >= 0] for row in scores], -1: [-row[row < 0][::-1] for row in scores]}

    def _of_size(self, size: int, sign: int) -> NDArray[np.float64]:
        place = np.searchsorted(self.sizes, size)
        smaller, larger = self._drawn[sign][place - 1], self._drawn[sign][place]
        if self.sizes[place] == size or not len(smaller) or not len(larger):
            return larger
        share = np.log(size / self.sizes[place - 1]) / np.log(self.sizes[place] / self.sizes[place - 1])
        count = round(len(smaller) ** (1 - share) * len(larger) ** share)
        quantiles = (np.arange(count) + 0.5) / count
        low, high = (scores[(quantiles * len(scores)).astype(np.intp)] for scores in (smaller, larger))
        return low + share * (high - low)

    def judge(self, scores: NDArray[np.float64], sizes: NDArray[np.int64]) -> tuple[NDArray, NDArray]:
        """Each score over the mean of the random ones of its sign, and the logarithm of its p-value among those."""
        usual, log_p = np.ones(len(scores)), np.zeros(len(scores))
        for sign, chosen in ((1, scores >= 0), (-1, scores < 0)):
            usual[chosen], log_p[chosen] = self._judge_strengths(sign * scores[chosen], sizes[chosen], sign)
        return scores / np.where(usual > 0, usual, 1), np.minimum(log_p, 0)

    def _judge_strengths(self, strengths: NDArray, sizes: NDArray, sign: int) -> tuple[NDArray, NDArray]:
        usual, log_p, anchors = np.ones(len(sizes)), np.zeros(len(sizes)), np.full(len(sizes), np.nan)
        for size in np.unique(sizes):
            null, rows = self._of_size(size, sign), np.flatnonzero(sizes == size)
            usual[rows] = null.mean() if len(null) >= FEWEST else self._usual_from_smaller(size, sign)
            if not len(null):  # the sign itself is rarer than one in DRAWS, and that is not to count
                log_p[rows], anchors[rows] = np.log(DRAWS), 0
                continue
            higher, as_high = (
                len(null) - np.searchsorted(null, strengths[rows] + by) for by in (SAME_SCORE, -SAME_SCORE)
            )
            anchor = min(ANCHOR, len(null))
            # Half of the equal scores count, which keeps p-values uniform where values have many ties.
            beyond = np.where(as_high < anchor, anchor, (higher + as_high) / 2)
            log_p[rows] = np.log((1 + beyond) / (1 + len(null)))
            anchors[rows[as_high < anchor]] = null[-anchor]

        steps, far = self.steps if sign > 0 else self.steps.reversed(), np.flatnonzero(~np.isnan(anchors))
        distinct, first, same = np.unique(sizes[far], return_index=True, return_inverse=True)
        fall = rates(steps, strengths[far], sizes[far]) - rates(steps, anchors[far[first]], distinct)[same]
        log_p[far] -= np.maximum(fall, 0)
        return usual, log_p

    def _usual_from_smaller(self, size: int, sign: int) -> float:
        """In a lopsided ranking, large random sets hardly ever have one of the signs."""
        for smaller, null in zip(self.sizes[::-1], self._drawn[sign][::-1], strict=True):
            if smaller < size and len(null) >= FEWEST:
                return null.mean() * np.sqrt(smaller / size)
        return 1.0
