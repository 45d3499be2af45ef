"""The rows that a change takes from datasets which it does not itself load or drop."""

from dataclasses import dataclass

import pandas as pd

from kb.core import counted, first_few, organism_label
from kb.graph.catalog import Catalog
from kb.graph.datasets import UNKNOWN_TERM
from kb.graph.entries import Dataset
from kb.loaders.identity.mentions import Authority

NO_ORGANISM = "organism no longer clear"
# What an organism's first gene table may cost a dataset: it only finds the names that were ambiguous all along.
FIRST_TABLE_SHARE = 0.01
_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Loss:
    dataset: Dataset  # as it was
    rows: int
    reason: str
    names: list[str]  # the most frequent first

    def __str__(self) -> str:
        examples = first_few(self.names, _NAMES_SHOWN)
        return f"{counted(self.rows, 'row')} of {self.dataset.name} ({self.reason}: {examples})"

    def needs_consent(self, before: Catalog) -> bool:
        """Terms that GO itself has withdrawn do not, nor the little that a first gene table costs."""
        if self.reason == UNKNOWN_TERM:
            return False
        tables = [dataset for dataset in before.datasets.values() if Authority.of(dataset.format) != Authority.MENTION]
        had_genes = any(self.dataset.taxon in table.taxa for table in tables)
        return had_genes or self.rows > FIRST_TABLE_SHARE * self.dataset.rows


def newly_left_out(dataset: Dataset, before: pd.DataFrame, after: pd.DataFrame) -> list[Loss]:
    """From the dataset's rows that were and that will be left out: line, reason and text."""
    known = pd.MultiIndex.from_frame(before[["line", "text"]].astype({"text": "str"}))
    new = after[~pd.MultiIndex.from_frame(after[["line", "text"]].astype({"text": "str"})).isin(known)]
    if "interactions" in dataset.tables:  # a pair that had lost one partner was gone already
        new = new[~new["line"].isin(before["line"])]
    return [
        Loss(dataset, rows["line"].nunique(), str(reason), rows["text"].value_counts().index.tolist())
        for reason, rows in new.groupby("reason")
    ]


def lost_organism(before: Dataset, after: Dataset) -> list[Loss]:
    """A dataset of no known organism shares no protein with the others."""
    if before.taxon and not after.taxon and after.proteins:
        return [Loss(before, before.stored, NO_ORGANISM, [f"it was taken as {organism_label(before.taxon)}"])]
    return []
