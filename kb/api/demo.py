"""The demonstration: the starter set, loaded and analysed."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from kb import starter
from kb.api.datasets import Request, load
from kb.graph.catalog import Dataset, Run
from kb.loaders.options import ReadOptions
from kb.selection import Selection

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase


@dataclass(frozen=True)
class DemoReport:
    datasets: list[Dataset]
    run: Run
    complexes: pd.DataFrame

    def stored(self, content: str) -> int:
        """The rows stored by the datasets that hold, for example, "annotations"."""
        return sum(dataset.stored for dataset in self.datasets if content in dataset.contents)


def load_starter(kb: "KnowledgeBase", force: bool = False) -> list[Dataset]:
    """In one change. What `ppikb build human` has superseded, and a user's datasets of the same names, are left."""
    loaded = kb.store.catalog().datasets
    requests = [
        Request(file.path, file.name, ReadOptions(taxon=starter.TAXON), file.release, origin=starter.ORIGIN)
        for file in starter.FILES
        if file.superseded_by not in loaded and (file.name not in loaded or loaded[file.name].origin == starter.ORIGIN)
    ]
    return [report.dataset for report in load(kb.store, requests, replace=True, force=force)]


def demo(kb: "KnowledgeBase", force: bool = False) -> DemoReport:
    """Load the starter set and predict its complexes. Doing it again changes nothing."""
    datasets = load_starter(kb, force)
    run = kb.complexes.predict(selection=Selection(taxon=starter.TAXON))
    return DemoReport(datasets, run, kb.complexes.table(run))
