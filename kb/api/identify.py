"""Match a list of identifiers to proteins."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from kb.store import search
from kb.store.search import Protein
from kb.store.store import Store

if TYPE_CHECKING:
    from kb.loaders.hits import Hits

MAX_LISTED = 5  # rows for each reason; the rest are counted
COLUMNS = ["identifier", "status", "id", "name", "accession", "description", "taxon", "candidates"]


def identify(store: Store, written: Sequence[str], groups: Sequence[Sequence[str]], taxon: int | None) -> pd.DataFrame:
    """Each group takes the first of its names that finds one protein."""
    names = list(dict.fromkeys(name for group in groups for name in group))
    found = dict(zip(names, store.consistent(lambda: _in_one_organism(store, names, taxon)), strict=True))
    rows = []
    for identifier, group in zip(written, groups, strict=True):
        known = [found[name] for name in group if found[name]]
        proteins = min(known, key=lambda proteins: len(proteins) > 1, default=[])
        if len(proteins) == 1:
            rows.append({"identifier": identifier, "status": "matched", **vars(proteins[0])})
        else:
            choices = [f"{protein.name} ({protein.id})" for protein in proteins]
            status = "ambiguous" if proteins else "unmatched"
            rows.append({"identifier": identifier, "status": status, "candidates": choices or None})
    texts = dict.fromkeys(COLUMNS[:-2], "str")
    return pd.DataFrame(rows, columns=COLUMNS).astype(texts | {"taxon": "Int64"})


def _in_one_organism(store: Store, names: list[str], taxon: int | None) -> list[list[Protein]]:
    """A list is about one organism: where its names lead to several, the clear majority is preferred."""
    found = search.candidates(store, names, taxon)
    if taxon is not None or len({protein.taxon for proteins in found for protein in proteins}) < 2:
        return found
    votes = Counter(proteins[0].taxon or 0 for proteins in found if len(proteins) == 1).most_common(2)
    if not votes or (len(votes) == 2 and votes[0][1] < 2 * votes[1][1]):
        return found
    return [own or other for own, other in zip(search.candidates(store, names, votes[0][0]), found, strict=True)]


def remarks_on(hits: "Hits") -> list[str]:
    """How a list was read, and what was left out of it."""
    shown = hits.skipped.groupby("reason").head(MAX_LISTED)
    listed = [f"Left out line {line}: {text} ({reason})" for line, reason, text in shown.itertuples(index=False)]
    counts = Counter(hits.filtered) + Counter(hits.skipped["reason"]) - Counter(shown["reason"])
    return [*hits.notes, *listed, *(f"Left out {count:,}: {reason}" for reason, count in counts.items())]
