"""Sets of proteins that may overlap: complexes, gene sets, clusters."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from kb.core.columns import positions_in


@dataclass(frozen=True, eq=False, repr=False)
class ProteinSets:
    """An ordered list of protein sets. A method gives its best complex first.

    >>> sets = ProteinSets.of([["B", "A"], ["C", "B", "D"]])
    >>> sets[0], sets.sizes.tolist()
    (('A', 'B'), [2, 3])
    """

    members: list[tuple[str, ...]]  # each sorted, without repeats
    names: list[str] | None = None
    scores: NDArray[np.float64] | None = None

    @classmethod
    def of(
        cls, sets: Iterable[Iterable[str]], names: Iterable[str] | None = None, scores: ArrayLike | None = None
    ) -> "ProteinSets":
        return cls(
            [tuple(sorted(set(members))) for members in sets],
            None if names is None else list(names),
            None if scores is None else np.asarray(scores, np.float64),
        )

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return iter(self.members)

    def __getitem__(self, position: int) -> tuple[str, ...]:
        return self.members[position]

    def __repr__(self) -> str:
        return f"<ProteinSets: {len(self):,} sets of {len(self.proteins()):,} proteins>"

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.array([len(members) for members in self.members], np.int64)

    def proteins(self) -> list[str]:
        return sorted({protein for members in self.members for protein in members})

    def take(self, positions: Sequence[int] | NDArray[np.integer]) -> "ProteinSets":
        names = None if self.names is None else [self.names[i] for i in positions]
        scores = None if self.scores is None else self.scores[list(positions)]
        return ProteinSets([self.members[i] for i in positions], names, scores)

    def respelled(self, spellings: Mapping[str, str]) -> "ProteinSets":
        return replace(
            self, members=ProteinSets.of([spellings.get(text, text) for text in one] for one in self).members
        )

    def to_frame(self) -> pd.DataFrame:
        """One row a membership: the set's position and the protein."""
        proteins = pd.Series([protein for members in self.members for protein in members], dtype="str")
        return pd.DataFrame({"set": np.repeat(np.arange(len(self)), self.sizes), "protein": proteins})

    def incidence(self, proteins: ArrayLike) -> sparse.csr_array:
        """Sets by the given proteins, as int32 ones. Other members are left out."""
        index, memberships = pd.Index(proteins, dtype="str"), self.to_frame()
        columns = positions_in(memberships["protein"], index)
        inside = columns >= 0
        cells = (memberships["set"].to_numpy()[inside], columns[inside])
        return sparse.csr_array((np.ones(inside.sum(), np.int32), cells), shape=(len(self), len(index)))


def renamed(table: pd.DataFrame, symbols: Mapping[str, str], ordered: Collection[str] = ()) -> pd.DataFrame:
    """The table with its lists of proteins under other names, sorted again unless their column is `ordered`."""
    columns = table.columns.intersection(
        ["members", "optional_members", "new_members", "missing_members", "missing", "proteins"]
    )

    def spelled(name: str) -> pd.Series:
        lists = ([symbols.get(protein, protein) for protein in ids] for ids in table[name])
        return pd.Series(list(lists if name in ordered else map(sorted, lists)), table.index, object)

    return table.assign(**{name: spelled(name) for name in columns})
