"""How particular datasets spell their proteins. A node's `written_as` may come from any dataset."""

from collections.abc import Iterable

import pandas as pd

from kb.graph.sources import MAPPING
from kb.loaders.identity.keys import parse
from kb.loaders.identity.resolve import UNIQUE
from kb.store.store import Store


def spellings(store: Store, datasets: Iterable[str]) -> pd.Series:
    """By protein id, where those of the datasets that are loaded networks have one spelling and no other."""
    wanted = frozenset(datasets)

    def read() -> pd.Series:
        loaded = store.catalog().datasets
        networks = [name for name in wanted & loaded.keys() if "interactions" in loaded[name].contents]
        nothing = pd.DataFrame(columns=["protein", "written", "match"], dtype="str")
        rows = pd.concat([nothing, *(store.table(name, MAPPING) for name in networks)])
        rows = rows[rows["match"] == UNIQUE]
        texts = pd.Series([parse(written).text for written in rows["written"].tolist()], rows["protein"], "str")
        return texts.groupby(level=0).first()[texts.groupby(level=0).nunique() == 1]

    return store.remember(("spellings", wanted), read)
