"""The user's own columns, and the proteins that a set or a test of those columns chooses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from kb.core import ALL_ORGANISMS, first_few
from kb.errors import KbError, NotFoundError
from kb.graph.catalog import Catalog
from kb.graph.entries import Dataset
from kb.store.store import Store


class OwnColumn(NamedTuple):
    dataset: str
    name: str

    def __str__(self) -> str:
        return f"{self.dataset}.{self.name}"


def own_columns(catalog: Catalog, taxon: int | None = None) -> list[OwnColumn]:
    return [OwnColumn(dataset.name, name) for dataset in catalog.holding("values", taxon) for name in dataset.columns]


def named_column(catalog: Catalog, text: str, taxon: int | None = None) -> OwnColumn:
    """From DATASET.COLUMN, or a column's name if only one table has it."""
    columns, wanted = own_columns(catalog, taxon), text.strip()
    for spell in (str, str.lower):
        found = [column for column in columns if spell(str(column)) == spell(wanted)]
        found = found or [column for column in columns if spell(column.name) == spell(wanted)]
        if len(found) == 1:
            return found[0]
        if found:
            raise KbError(f"{wanted!r} could be {first_few(map(str, found), 8, ' or ')}: write which")
    offered = f"there are {first_few(map(str, columns), 12)}" if columns else "load one with `ppikb load FILE`"
    raise NotFoundError(f"no loaded table has a column {wanted!r}; {offered}")


def rows_of(store: Store, dataset: str, columns: Sequence[str], ids: Iterable[str] | None = None) -> pd.DataFrame:
    """A table's rows, indexed by protein id."""
    chosen = None if ids is None else list(dict.fromkeys(ids))
    query = "values.of_all" if chosen is None else "values.of_proteins"
    (found,) = store.rows(query, dataset=dataset, columns=list(columns), ids=chosen)
    return pd.DataFrame(found["rows"], pd.Index(found["ids"], dtype="str", name="id"), list(columns)).sort_index(
        kind="stable"
    )


def values_of(store: Store, ids: Iterable[str] | None, columns: Iterable[OwnColumn]) -> pd.DataFrame:
    """By id, columns DATASET.COLUMN; with no ids, of all proteins. Of several rows, the median number or all texts."""
    index, names = pd.Index([] if ids is None else list(ids), dtype="str", name="id").unique(), defaultdict(list)
    for column in columns:
        names[column.dataset].append(column.name)
    tables = [pd.DataFrame(index=index)]
    for dataset, its_names in names.items():
        rows = rows_of(store, dataset, its_names, None if ids is None else index).dropna(axis="columns", how="all")
        if not rows.index.is_unique:
            rows = pd.DataFrame({name: _one_each(column.dropna()) for name, column in rows.items()})
        tables.append(rows.add_prefix(f"{dataset}."))
    return pd.concat(tables, axis="columns").rename_axis("id")


def _one_each(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "iuf":
        return column.groupby(level=0).median()
    return column.astype("str").groupby(level=0).agg(lambda texts: "; ".join(sorted(set(texts))))


def of_protein(store: Store, protein_id: str) -> list[dict[str, Any]]:
    """Each row that a table has for it: `dataset`, and `values` by column, in the table's order."""
    if not (tables := store.catalog().holding("values")):
        return []
    found = store.rows("values.of_protein", id=protein_id)
    rows = [
        {
            "dataset": table.name,
            "values": {name: row["values"][name] for name in table.columns if name in row["values"]},
        }
        for table in tables
        for row in found
        if row["values"].get("dataset") == table.name
    ]
    return sorted((row for row in rows if row["values"]), key=lambda row: (row["dataset"], str(row["values"])))


def passing(store: Store, tests: Iterable[str], taxon: int) -> tuple[set[str], list[Dataset]]:
    """The proteins that pass all tests, and the tables that were asked. Tests of one table apply to the same row."""
    from kb.loaders.parsing.conditions import Condition

    catalog, by_table = store.catalog(), defaultdict(list)
    for condition in map(Condition.parse, tests):
        column = named_column(catalog, condition.column, None if taxon == ALL_ORGANISMS else taxon)
        by_table[column.dataset].append((column, condition))
    found = []
    for dataset, conditions in by_table.items():
        rows = rows_of(store, dataset, list(dict.fromkeys(column.name for column, _ in conditions)))
        for column, condition in conditions:
            if condition.comparison[0] in "<>" and rows[column.name].dtype.kind not in "iuf" and len(rows):
                raise KbError(f"{column} holds text, which only = and != can test")
        for column, condition in conditions:
            rows = rows[rows[column.name].notna()]
            rows = rows[condition.holds(rows[column.name].astype("str")).to_numpy(bool)]
        found.append(set(rows.index))
    return set.intersection(*found), [catalog.dataset(name) for name in by_table]
