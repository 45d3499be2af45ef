"""The demonstration: the starter set, loaded and analysed."""

from dataclasses import dataclass

import pandas as pd

from kb import starter
from kb.api.complexes import Complexes
from kb.api.datasets import LoadReport, Request, load
from kb.core import Selection
from kb.graph.entries import Dataset, Run
from kb.loaders.options import ReadOptions
from kb.store.store import Store


@dataclass(frozen=True)
class DemoReport:
    datasets: list[Dataset]
    run: Run
    complexes: pd.DataFrame
    notes: list[str]

    def stored(self, content: str) -> int:
        """The rows stored by the datasets that hold, for example, "annotations"."""
        holding = [dataset for dataset in self.datasets if content in dataset.contents]
        # A file of sequences names its proteins too, but they are the gene table's.
        return sum(one.stored for one in holding if content == "sequences" or "sequences" not in one.contents)


def load_starter(store: Store, force: bool = False) -> list[LoadReport]:
    """In one change. What `ppikb build human` has superseded, and a user's datasets of the same names, are left."""
    loaded = store.catalog().datasets
    requests = [
        Request(file.path, file.name, ReadOptions(taxon=starter.TAXON), file.release, origin=starter.ORIGIN)
        for file in starter.FILES
        if file.superseded_by not in loaded and (file.name not in loaded or loaded[file.name].origin == starter.ORIGIN)
    ]
    return load(store, requests, replace=True, force=force)


def demo(store: Store, force: bool = False) -> DemoReport:
    before = store.catalog().datasets
    reports = load_starter(store, force)
    run = Complexes(store).predict(selection=Selection(taxon=starter.TAXON))
    notes = [*_on_replacing(reports, before), *(cost for report in reports for cost in report.costs)]
    if notes:
        notes += store.catalog().stale_notes
    return DemoReport([report.dataset for report in reports], run, Complexes(store).table(run), notes)


def _on_replacing(reports: list[LoadReport], before: dict[str, Dataset]) -> list[str]:
    changed = [report.dataset for report in reports if report.outcome != "unchanged"]
    replaced = [f"{new.name} ({before[new.name].release} to {new.release})" for new in changed if new.name in before]
    if not replaced:
        return []
    added = "".join(f"; {new.name} is new" for new in changed if new.name not in before)
    return [f"An older starter set was replaced: {', '.join(replaced)}{added}."]
