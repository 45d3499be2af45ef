"""What the knowledge base holds on a pathway or other gene set."""

from dataclasses import dataclass

import pandas as pd

from kb.core import first_few
from kb.errors import NotFoundError
from kb.store.store import Store

_RELATED = 15


@dataclass(frozen=True, eq=False)
class GeneSetReport:
    id: str  # COLLECTION:ACCESSION
    accession: str  # its id in its file
    name: str
    kind: str
    collection: str
    members: pd.DataFrame  # id, name, description, taxon
    # The sets and loaded complexes that overlap it most: id, name, collection, is_complex, shared, size.
    related: pd.DataFrame


def report(store: Store, text: str) -> GeneSetReport:
    """By its id, its accession or its name."""
    rows = store.rows("browse.gene_set", text=text)
    rows = [row for row in rows if row["id"] == text] or rows
    if len(rows) > 1:
        ids = [row["id"] for row in rows]
        raise NotFoundError(f"{text!r} names several gene sets: choose from {first_few(ids, 8)}", ids)
    if not rows:
        raise NotFoundError(f"no gene set is known as {text!r}")
    return GeneSetReport(
        **rows[0],
        members=store.frame("browse.gene_set_members", id=rows[0]["id"]),
        related=store.frame("browse.gene_sets_alike", id=rows[0]["id"], limit=_RELATED),
    )


def listed(store: Store) -> pd.DataFrame:
    """All of them: id, accession, name, kind, collection and size."""

    def read() -> pd.DataFrame:
        tables = store.catalog().bare_tables
        rows = store.rows("browse.gene_sets", tables=tables)[0]["rows"]
        columns = ["id", "accession", "name", "kind", "collection", "size"]
        return pd.DataFrame(rows, columns=columns).astype({"name": "str"})

    return store.remember("gene sets", read)
