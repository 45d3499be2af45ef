"""The p-values of enrichment scores."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kb.enrichment.ranked.running_sum import Steps, random_scores
from kb.enrichment.ranked.tail import rates
from kb.parallel import parallel_map

DRAWS, DRAWS_A_TASK = 20_000, 1_000
ANCHOR = 50  # with fewer random scores beyond a set's, its p-value is carried on from that many
EVERY_SIZE_TO, SIZE_STEP = 16, 1.3
FEWEST = 10  # random scores of a sign that give a mean
SAME_SCORE = 1e-12


class Null:
    """Scores of random sets. They depend only on a set's size, so they are drawn for some sizes and interpolated."""

    def __init__(self, steps: Steps, largest: int, seed: int) -> None:
        self.steps, self.seed = steps, seed
        sizes = [1]
        while sizes[-1] < largest:
            sizes.append(min(sizes[-1] + 1 if sizes[-1] < EVERY_SIZE_TO else int(sizes[-1] * SIZE_STEP), largest))
        self.sizes = np.array(sizes)

    @cached_property
    def _sorted_scores(self) -> NDArray[np.float64]:
        def draw(task: int) -> NDArray[np.float64]:
            chances = np.random.default_rng([self.seed, task]).random((DRAWS_A_TASK, self.sizes[-1]))
            return random_scores(self.steps, self.sizes, chances)

        return np.sort(np.hstack(list(parallel_map(draw, range(DRAWS // DRAWS_A_TASK)))))

    def _of_size(self, size: int) -> NDArray[np.float64]:
        upper = np.searchsorted(self.sizes, size)
        if self.sizes[upper] == size:
            return self._sorted_scores[upper]
        share = np.log(size / self.sizes[upper - 1]) / np.log(self.sizes[upper] / self.sizes[upper - 1])
        return (1 - share) * self._sorted_scores[upper - 1] + share * self._sorted_scores[upper]

    def judge(self, scores: NDArray[np.float64], sizes: NDArray[np.int64]) -> tuple[NDArray, NDArray]:
        """Each score over the mean of the random ones of its sign, and the logarithm of its p-value among those."""
        strength, positive = np.abs(scores), scores >= 0
        usual, log_p, anchors = np.ones(len(scores)), np.zeros(len(scores)), np.full(len(scores), np.nan)
        for size in np.unique(sizes):
            drawn = self._of_size(size)
            zero = np.searchsorted(drawn, 0)
            for sign, null in ((1, drawn[zero:]), (-1, -drawn[:zero][::-1])):
                if not len(rows := np.flatnonzero((positive == (sign > 0)) & (sizes == size))):
                    continue
                usual[rows] = null.mean() if len(null) >= FEWEST else self._usual_from_smaller(size, sign)
                # Half of the equal scores count, which keeps p-values uniform where values have many ties.
                higher, as_high = (
                    len(null) - np.searchsorted(null, strength[rows] + by) for by in (SAME_SCORE, -SAME_SCORE)
                )
                anchor = min(ANCHOR, len(null))
                far = as_high < max(anchor, 1)
                log_p[rows] = np.log((1 + np.where(far, anchor, (higher + as_high) / 2)) / (1 + len(null)))
                anchors[rows[far]] = null[-anchor] if anchor else 0
                if not anchor:  # the sign itself is rarer than one in DRAWS, and that is not to count
                    log_p[rows] = np.log(DRAWS)
        for side, steps in ((positive, self.steps), (~positive, self.steps.reversed())):
            rows = np.flatnonzero(side & ~np.isnan(anchors))
            distinct, first, same = np.unique(sizes[rows], return_index=True, return_inverse=True)
            fall = rates(steps, strength[rows], sizes[rows]) - rates(steps, anchors[rows[first]], distinct)[same]
            log_p[rows] -= np.maximum(fall, 0)
        return scores / np.where(usual > 0, usual, 1), np.minimum(log_p, 0)

    def _usual_from_smaller(self, size: int, sign: int) -> float:
        """In a lopsided ranking, large random sets hardly ever have one of the signs."""
        for smaller, drawn in zip(self.sizes[::-1], self._sorted_scores[::-1], strict=True):
            if smaller < size and len(null := drawn[sign * drawn > 0]) >= FEWEST:
                return abs(null.mean()) * np.sqrt(smaller / size)
        return 1.0
