"""From scores as written to weights in (0, 1]."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing.cells import NO_NUMBER, to_numbers
from kb.loaders.parsing.rows import Floor
from kb.loaders.parsing.sample import Header, Sample
from kb.loaders.parsing.tally import BELOW_MINIMUM, Tally

_SMALLEST_WEIGHT = 1e-30  # still above zero as a 32-bit float


def named_score(sample: Sample, header: Header, patterns: str, could_be: Callable[[int], bool]) -> int | None:
    """The column of the earliest pattern that a possible score matches. Several of one pattern are put to the user."""
    for pattern in patterns.split():
        named = [i for i, key in enumerate(header.keys) if re.fullmatch(pattern, key) and could_be(i)]
        if len(named) > 1:
            listed = ", ".join(header.names[position] for position in named)
            cause = f"has several scores ({listed}): choose one with --weight-column"
            raise InputError(sample.path, cause, header.line)
        if named:
            return named[0]
    return None


class Weights:
    """Scores are divided by a scale that depends only on the highest in the file.

    The scale never shrinks as rows arrive, so a row below the minimum can be dropped at once.
    """

    def __init__(self, tally: Tally, highest: float = 0.0) -> None:
        self._tally, self._highest, self._lowest = tally, highest, highest or np.inf
        self._marks_known = highest > 0  # a format with a known scale writes plain numbers

    @property
    def scale(self) -> float:
        return 1000.0 if 100 < self._highest <= 1000 else max(self._highest, 1.0)

    def floor(self, position: int | None) -> Floor | None:
        """For large files: the minimum as a score, to be applied while parsing."""
        minimum = self._tally.options.min_score
        return Floor(position, self._lowest_kept(minimum)) if minimum and position is not None else None

    def scored(self, batch: pd.DataFrame, optional: bool = False) -> pd.DataFrame:
        """Turn the score column into numbers and leave out unusable and low ones. An optional score may be missing."""
        if not self._marks_known:
            self._refuse_doubtful_marks(batch["score"])
        scores = to_numbers(batch["score"])
        if not (usable := (scores > 0) & (scores < np.inf)).all():
            missing = batch["score"].str.fullmatch(NO_NUMBER)
            faults = {
                "no score": missing & (not optional),
                "score is not a number": scores.isna() & ~missing,
                "infinite score": np.isinf(scores),
                "zero score": scores == 0,
                "negative score": scores < 0,
            }
            for reason, mask in faults.items():
                batch = self._tally.skip(batch, mask.loc[batch.index], reason)
            scores = scores.loc[batch.index]
        if usable.any():
            self._highest, self._lowest = max(self._highest, scores.max()), min(self._lowest, scores.min())
        return self._high_enough(batch.assign(score=scores))

    def finish(self) -> None:
        """Give the interactions that were added their weights."""
        tally, rows = self._tally, self._tally.take("interactions")
        if self._lowest == np.inf:
            if tally.options.min_score:
                tally.notes.append("The file has no scores, so the minimum score left nothing out.")
            tally.add("interactions", rows.drop(columns="score", errors="ignore").assign(weight=1.0))
            return
        if "score" not in rows:  # no row reached the minimum
            return
        if unscored := int(rows["score"].isna().sum()):
            tally.notes.append(f"Rows with no score ({unscored:,}) count as the file's lowest, {self._lowest:g}.")
        rows = self._high_enough(rows, unscored=self._lowest)
        weights = np.maximum(rows["score"].fillna(self._lowest) / self.scale, _SMALLEST_WEIGHT)
        tally.add("interactions", rows.assign(weight=weights))
        if self.scale > 1:
            tally.notes.append(
                f"Scores were divided by {self.scale:g} to give weights up to 1; `score` keeps the original."
            )

    def _high_enough(self, rows: pd.DataFrame, unscored: float = np.inf) -> pd.DataFrame:
        if not (minimum := self._tally.options.min_score):
            return rows
        return self._tally.filter(rows, rows["score"].fillna(unscored) < self._lowest_kept(minimum), BELOW_MINIMUM)

    def _lowest_kept(self, minimum: float) -> float:
        return minimum * (self.scale if minimum <= 1 else 1) * (1 - 1e-12)  # 0.07 * 1000 is a little over 70

    def _refuse_doubtful_marks(self, cells: pd.Series) -> None:
        """1,725 may be a little under 2 or nearly 2000, unless another score shows what the mark means."""
        marked = cells[cells.str.contains("[0-9][.,][0-9]")]
        self._marks_known = not marked.str.fullmatch(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}").all()
        if self._marks_known or marked.empty:
            return
        # A point is a decimal mark unless it leaves a few small scores among whole numbers in the hundreds.
        whole = to_numbers(cells[cells.str.isdecimal()])
        points = len(whole) >= len(marked) and to_numbers(marked).max() < whole.median() and 100 <= whole.max() < 1000
        if points or marked.str.contains(",").any():
            cause = f"the mark in {marked.iloc[0]} may stand for decimals or thousands: write the scores another way"
            raise InputError(self._tally.sample.path, cause, int(marked.index[0]))
