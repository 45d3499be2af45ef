"""Complexes that are reported once each, with their other forms beside them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kb.core.sets import ProteinSets


@dataclass(frozen=True, eq=False, repr=False)
class Families(ProteinSets):
    """The sets are the main forms. `variants` are the other forms and the sub-complexes, best first."""

    variants: ProteinSets = field(default_factory=lambda: ProteinSets([]))
    variant_of: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))  # positions of main forms

    @classmethod
    def around(cls, sets: ProteinSets) -> "Families":
        """The sets of a method that knows no variants are families of one."""
        return sets if isinstance(sets, cls) else cls(sets.members, sets.names, sets.scores)

    def respelled(self, spellings: Mapping[str, str]) -> "Families":
        return replace(self, members=super().respelled(spellings).members, variants=self.variants.respelled(spellings))

    def with_variants(self) -> ProteinSets:
        """The main forms, then all variants."""
        scores = [part.scores for part in (self, self.variants) if part.scores is not None]
        return ProteinSets([*self, *self.variants], scores=np.concatenate(scores) if scores else None)

    def cores(self) -> list[set[str]]:
        """Of each main form, the members that over half of its family's forms have. The others are optional.

        A sub-complex, with half of the members or fewer, says nothing about the rest and has no vote.

        >>> sorted(*Families([tuple("ABCDE")], variants=ProteinSets.of(["ABCX"]), variant_of=[0]).cores())
        ['A', 'B', 'C']
        """
        forms = [[set(members)] for members in self]
        for members, family in zip(self.variants, self.variant_of, strict=True):
            if 2 * len(shared := forms[family][0].intersection(members)) > len(self[family]):
                forms[family].append(shared)
        return [{one for one in held[0] if 2 * sum(one in form for form in held) > len(held)} for held in forms]


def shown_forms(table: pd.DataFrame, variants: bool, key: str) -> pd.DataFrame:
    """Of a table of forms by rank, the main ones; or all, with each under the main form whose `key` is `variant_of`."""
    if not variants:
        return table[table["variant_of"].isna()].reset_index(drop=True)
    family = pd.Index(table[key]).get_indexer(table["variant_of"].fillna(table[key]))
    return table.iloc[np.argsort(family, kind="stable")].reset_index(drop=True)
