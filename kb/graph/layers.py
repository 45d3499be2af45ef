"""Parts of the graph as tables."""

from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True)
class Nodes:
    """Nodes of one label. The table has `id`; its other columns become properties, and missing values none."""

    label: str
    table: pd.DataFrame


@dataclass(frozen=True)
class Edges:
    """Relationships of one type between two labels. The table has the ids `start` and `end`, and properties."""

    start: str
    type: str
    end: str
    table: pd.DataFrame

    @property
    def bulk(self) -> int:
        """How many plain relationships each is worth to write."""
        return 1 + len(self.table.columns) // 24 + 4 * ("sequence" in self.table)

    def ends(self, label: str) -> list[str]:
        """The columns that hold ids of a label."""
        return [column for column, its_label in (("start", self.start), ("end", self.end)) if its_label == label]

    def where(self, rows: pd.Series) -> "Edges":
        return self.with_table(self.table[rows])

    def with_table(self, table: pd.DataFrame) -> "Edges":
        return Edges(self.start, self.type, self.end, table)


@dataclass
class Layers:
    """What one dataset or run puts into the graph."""

    nodes: list[Nodes] = field(default_factory=list)
    edges: list[Edges] = field(default_factory=list)
