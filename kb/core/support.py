"""How the reports of an interaction add up: by independent sources, with each publication counted once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

UNSCORED = 0.6  # what a source is worth that gives no score: less than a confident one, and two are worth more


@dataclass(frozen=True, eq=False, repr=False)
class Reports:
    """What each dataset says of each pair. Datasets and publications are numbered from 0."""

    proteins: NDArray[np.object_]
    a: NDArray[np.int32]  # positions in the proteins
    b: NDArray[np.int32]
    scores: NDArray[np.float32]  # in (0, 1], or 0 for none
    datasets: NDArray[np.int32]
    citing: NDArray[np.int64]  # for each citation, its report
    cited: NDArray[np.int64]  # and its publication

    @classmethod
    def of(
        cls,
        proteins: ArrayLike,
        a: ArrayLike,
        b: ArrayLike,
        scores: ArrayLike,
        datasets: ArrayLike,
        publications: Iterable[Sequence[str]] = (),
    ) -> "Reports":
        """`publications` has a list for each report, or nothing at all."""
        lists = list(publications)
        citing = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.int64))
        cited = pd.factorize(np.fromiter(chain.from_iterable(lists), object))[0]
        first, second, sources = (np.asarray(column, np.int32) for column in (a, b, datasets))
        return cls(np.asarray(proteins, object), first, second, np.asarray(scores, np.float32), sources, citing, cited)

    @property
    def weights(self) -> NDArray[np.float32]:
        """As loaded, where a report with no score has 1."""
        return np.where(self.scores > 0, self.scores, np.float32(1))

    def where(self, kept: NDArray[np.bool_]) -> "Reports":
        citations = kept[self.citing]
        columns = {name: getattr(self, name)[kept] for name in ("a", "b", "scores", "datasets")}
        citing = (np.cumsum(kept) - 1)[self.citing[citations]]
        return replace(self, **columns, citing=citing, cited=self.cited[citations])

    def support(self) -> NDArray[np.float64]:
        """For each report, the summed worth of all sources of its pair.

        A source is a publication, or a report that cites none. A score is shared among its report's publications, and
        a publication in several reports of a pair counts once, at its highest worth.

        >>> reports = Reports.of(list("ABC"), [0, 1, 0], [1, 0, 2], [0, 0.75, 0.25], [0, 1, 1], [["x", "y"], ["x"], []])
        >>> reports.support().tolist()
        [1.35, 1.35, 0.25]
        """
        low, high = np.minimum(self.a, self.b).astype(np.int64), np.maximum(self.a, self.b)
        pair = pd.factorize(low << 32 | high)[0]
        papers = np.bincount(self.citing, minlength=len(pair))
        worth = np.where(self.scores > 0, self.scores / np.maximum(papers, 1), UNSCORED)
        source, distinct = pd.factorize(pair[self.citing] << 32 | self.cited)
        highest = np.zeros(len(distinct))
        np.maximum.at(highest, source, worth[self.citing])
        uncited = np.bincount(pair, worth * (papers == 0))
        return (uncited + np.bincount(distinct >> 32, highest, len(uncited)))[pair]
