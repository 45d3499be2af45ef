"""What the areas of a knowledge base share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

import pandas as pd

from kb.core import Selection, parse_taxon
from kb.errors import KbError
from kb.graph.entries import Run
from kb.store.store import Store

Taxon = str | int | None


class Area(ABC):
    """One kind of run. A run is given by itself or by its id, and None means the current one."""

    kind: ClassVar[str]

    def __init__(self, store: Store) -> None:
        self.store = store

    def runs(self) -> list[Run]:
        """Newest first."""
        return [run for run in reversed(self.store.catalog().runs.values()) if run.kind == self.kind]

    def run(self, run: Run | str | None = None, taxon: Taxon = None) -> Run:
        """With neither, the current run of the organism that was last worked on."""
        return self.store.catalog().run(self.kind, run, parse_taxon(taxon))

    @abstractmethod
    def table(self, run: Run | str | None = None) -> pd.DataFrame:
        """A run's results."""


class PredictingArea(Area):
    """An area whose methods work on what is loaded."""

    @abstractmethod
    def predict(self, method: str = "", selection: Selection | None = None, seed: int = 0, **parameters: Any) -> Run:
        """Run a method and store its result. The same request on the same inputs gives the stored run."""

    def repeat(self, run: Run) -> Run:
        return self.predict(run.method, self.store.catalog().selection_today(run), run.seed or 0, **run.parameters)

    def _check(self, method: str, *offered: str) -> None:
        if method not in offered:
            raise KbError(f"{method!r} is not a method for {self.kind}: choose from {', '.join(offered)}")


def noted(table: pd.DataFrame, *notes: Iterable[str]) -> pd.DataFrame:
    """The table with `attrs["notes"]`, as other results have `notes`."""
    table = table.copy(deep=False)
    table.attrs["notes"] = [note for some in notes for note in some]
    return table
