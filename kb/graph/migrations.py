"""From what one schema version stored to what the next one does.

A migration edits the sources only. The graph is a function of them, so it follows by the same means as after a load.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from kb.graph.sources import LEFT_OUT


@dataclass
class Stored:
    """The sources of an older knowledge base, in memory. Nothing is written until all migrations have run."""

    entries: list[dict[str, Any]]  # the catalog, as its JSON has it
    fetch: Callable[[str, str], pd.DataFrame]
    edited: dict[tuple[str, str], pd.DataFrame] = field(default_factory=dict)  # by source and table

    @property
    def datasets(self) -> list[dict[str, Any]]:
        return [entry for entry in self.entries if entry["owner_property"] == "dataset"]

    def table(self, source: str, name: str) -> pd.DataFrame:
        return self.edited[source, name] if (source, name) in self.edited else self.fetch(source, name)


@dataclass(frozen=True)
class Migration:
    summary: str  # what changes for the user
    apply: Callable[[Stored], None]


def _from_1(stored: Stored) -> None:
    for dataset in stored.datasets:
        dataset["version"] = "0.2.0"  # or 0.1.0, which did not record itself either
        # The candidates of an ambiguous name are now added on reading, when their order is known.
        rows = stored.table(dataset["name"], LEFT_OUT)
        if len(rows):
            names = rows["text"].astype("str").str.replace(" could be .*", "", regex=True)
            stored.edited[dataset["name"], LEFT_OUT] = rows.assign(text=names)


# By the version that each starts from.
MIGRATIONS = {
    1: Migration(
        "Only gene and protein tables now define proteins, and an alias of several genes is always ambiguous. "
        "Each dataset keeps the columns that were read then; `ppikb load FILE --replace` reads it anew.",
        _from_1,
    ),
}
