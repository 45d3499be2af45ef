"""The columns in which DESeq2, edgeR, limma, MAGeCK and FragPipe-Analyst give a result, and how it is ranked."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from kb.loaders.options import ReadOptions
from kb.loaders.parsing.conditions import named_column
from kb.loaders.parsing.layout import Layout
from kb.loaders.parsing.values import Holds
from kb.loaders.parsing.vocabulary import FOLD_CHANGE

P_VALUE = r".*(?:pval|pvalue|padj|fdr|qvalue|qval)(?:adj|ue)?|p|q|adjp"
_SMALL_IS_STRONG = f"{P_VALUE}|(?:neg|pos)score"
# The group is the name of a contrast, which its p-value's column starts with too.
_OF_CONTRAST = r"(.+vs.+?)(?:log2foldchange|log2?fc|diff)"
_OF_SCREEN = "neglfc|.+beta"  # MAGeCK's test and mle; pos|lfc repeats neg|lfc
_RATIO = "foldchange|fc|ratio"
_STATISTIC = "stat t"  # DESeq2's and limma's


@dataclass(frozen=True)
class ResultColumns:
    """`columns` has the value, and what else the ranking needs: a statistic, a p-value, or a change for its sign."""

    layout: Layout
    columns: dict[str, int] = field(default_factory=dict)
    rivals: list[int] = field(default_factory=list)  # several changes, of which none was chosen

    @classmethod
    def of(cls, layout: Layout, options: ReadOptions, proteins: Collection[int]) -> "ResultColumns":
        header, changes = layout.header, _changes(layout, proteins)
        change = {"change": changes[0]} if len(changes) == 1 else {}
        if options.value:
            value = named_column(layout.sample, header, options.value)
            is_p = re.fullmatch(_SMALL_IS_STRONG, layout.key(value))
            return cls(layout, {"value": value, "p": value, **change} if is_p else {"value": value})
        statistic = {name: i for name, i in header.present(statistic=_STATISTIC).items() if layout.is_numeric(i)}
        if not change:
            return cls(layout, {"value": statistic["statistic"]} if statistic and not changes else {}, changes)
        contrast = re.fullmatch(_OF_CONTRAST, layout.key(changes[0]))
        tested = header.present(p=f"{contrast[1] if contrast else ''}(?:pvalue|pval)")
        return cls(layout, {"value": changes[0], **statistic, **tested})

    def ranking(self, numbers: pd.DataFrame) -> tuple[pd.Series, str]:
        """A signed number for each row of these columns, and what it is in words."""
        label = {name: self.layout.label(position) for name, position in self.columns.items()}
        # DESeq2's likelihood ratio test has a statistic with no sign.
        if "statistic" in label and (numbers["statistic"] < 0).any():
            return numbers["statistic"], label["statistic"]
        if "p" in label and numbers["p"].dropna().between(0, 1).all():
            from scipy.special import ndtri

            strength = -ndtri(numbers["p"].clip(lower=1e-300) / 2)
            change = "change" if self.columns["value"] == self.columns["p"] else "value"
            if change not in label:
                return strength, f"the z-score of {label['p']}"
            signs = np.sign(self._logarithmic(numbers, change))
            return strength * signs, f"the z-score of {label['p']} with the sign of {label[change]}"
        values = self._logarithmic(numbers, "value")
        return values, label["value"] if values.equals(numbers["value"]) else f"the logarithm of {label['value']}"

    def _logarithmic(self, numbers: pd.DataFrame, name: str) -> pd.Series:
        values = numbers[name]
        is_ratio = re.fullmatch(_RATIO, self.layout.key(self.columns[name])) and not (values < 0).any()
        return np.log2(values.where(values > 0)) if is_ratio else values


def _changes(layout: Layout, proteins: Collection[int]) -> list[int]:
    for pattern in (FOLD_CHANGE, f"{_OF_CONTRAST}|{_OF_SCREEN}"):
        if found := [i for i, key in enumerate(layout.header.keys) if re.fullmatch(pattern, key)]:
            return found if pattern == FOLD_CHANGE else [i for i in found if layout.is_numeric(i)]
    others = [i for i in layout.filled if i not in proteins] if len(layout.filled) == 2 else []
    if layout.header.names:
        measured = [i for i in others if layout.holds(i) is Holds.MEASUREMENTS]
        return [i for i in measured if not re.fullmatch(_SMALL_IS_STRONG, layout.key(i))]
    # Entrez ids are no values.
    return [i for i in others if layout.is_numeric(i) and not layout.name_the_same(i, min(proteins))]
