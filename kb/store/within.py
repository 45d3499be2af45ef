"""The proteins that `--within` leaves: those of some sets, that pass some tests."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from kb.core import Selection, first_few
from kb.core.annotations import Annotations
from kb.errors import KbError, NotFoundError
from kb.store import values
from kb.store.store import Store


class Within(NamedTuple):
    proteins: pd.Index
    datasets: list[str]  # on which that depends


def within(store: Store, selection: Selection, annotations: Callable[[], Annotations | None]) -> Within:
    chosen, datasets, tests = [], set[str](), []
    for text in map(str.strip, selection.within):
        if found := _loaded_set(store, text, selection) or _term(store, text, selection, annotations):
            chosen.append(set(found.proteins))
            datasets.update(found.datasets)
        elif re.search("[<>=]", text):
            tests.append(text)
        else:
            raise NotFoundError(
                f"{text!r} is no loaded dataset, gene set, complex or GO term, nor a test such as 'tpm.liver>10'; "
                "a file must be loaded first"
            )
    if tests:
        proteins, tables = values.passing(store, tests, selection.taxon or 0)
        chosen.append(proteins)
        datasets.update(table.name for table in tables)
    if not (common := set.intersection(*chosen)):
        raise KbError(f"no protein is within {' and '.join(selection.within)}")
    return Within(pd.Index(sorted(common), dtype="str"), sorted(datasets))


def _loaded_set(store: Store, text: str, selection: Selection) -> Within | None:
    """All the sets of a dataset, or one by its id or name."""
    rows = store.rows("values.named_sets", text=text, taxon=selection.taxon or 0)
    rows = [row for row in rows if row["dataset"] == text] or [row for row in rows if row["id"] == text] or rows
    if len(rows) > 1 and rows[0]["dataset"] != text:
        raise KbError(f"{text!r} names several sets: choose from {first_few((row['id'] for row in rows), 8)}")
    members = pd.Index([protein for row in rows for protein in row["members"]], dtype="str")
    return Within(members, [rows[0]["dataset"]]) if rows else None


def _term(
    store: Store, text: str, selection: Selection, annotations: Callable[[], Annotations | None]
) -> Within | None:
    if re.search("[<>=]", text) or (known := annotations()) is None:
        return None
    ontology = known.ontology
    named = np.flatnonzero(ontology.terms["name"].str.lower() == text.lower())
    if (position := named[0] if len(named) else ontology.positions([text.upper()])[0]) < 0:
        return None
    proteins = known.propagated.proteins[known.propagated.matrix[:, [position]].nonzero()[0]]
    return Within(proteins, [used.name for used in store.catalog().used_datasets(selection, ["annotations", "terms"])])
