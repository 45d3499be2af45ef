"""The queries behind a snapshot. Nothing here is cached."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from kb.core.annotations import Annotations
from kb.core.network import Network
from kb.core.ontology import Ontology
from kb.core.support import Reports
from kb.cypher import statement
from kb.errors import KbError
from kb.graph.entries import Run
from kb.graph.sources import MAPPING, NETWORK, RECALL, active_ontology
from kb.store.database import Row
from kb.store.store import Store

PROTEIN_COLUMNS = ["id", "name", "accession", "description", "taxon", "written_as"]


def network(store: Store, taxon: int, datasets: Sequence[str], physical: bool) -> Network:
    query = statement("pull.network", type="INTERACTS_WITH", weight="weight", filter=_filter(datasets, physical))
    return _network_of(store.database.read(query, taxon=taxon, datasets=list(datasets)))


def reports(store: Store, taxon: int, datasets: Sequence[str], physical: bool, cited: bool) -> Reports:
    """What `network` is made from. `cited` says whether any of the datasets has publications."""
    numbers = {name: number for number, name in enumerate(store.catalog().datasets, 1)}
    query = statement("pull.reports", filter=_filter(datasets, physical))
    rows = store.database.read(query, taxon=taxon, datasets=list(datasets), numbers=numbers, cited=cited)
    proteins, starts, ends = _ends(rows)
    publications = chain.from_iterable(row["publications"] for row in rows)
    scores, sources = _flat(rows, "weights", np.float32), _flat(rows, "datasets", np.int32)
    return Reports.of(proteins, starts, ends, scores, sources, publications).where(ends >= 0)


def _filter(datasets: Sequence[str], physical: bool) -> str:
    """Each test costs a property read for every edge, so only those that can fail are sent."""
    tests = [test for test, wanted in (("r.dataset IN $datasets", datasets), ("r.physical", physical)) if wanted]
    return " AND ".join(tests) or "true"


def confidences(store: Store, taxon: int, run: Run) -> Network:
    query = statement("pull.network", type="INTERACTION_CONFIDENCE", weight="confidence", filter="r.run = $run")
    return _network_of(store.database.read(query, taxon=taxon, run=run.id))


def _network_of(rows: list[Row]) -> Network:
    proteins, starts, ends = _ends(rows)
    inside = ends >= 0
    return Network.from_positions(proteins, starts[inside], ends[inside], _flat(rows, "weights", np.float32)[inside])


def _ends(rows: list[Row]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The proteins, and each edge's ends among them; -1 is a protein of another organism."""
    starts = np.repeat(np.arange(len(rows)), [len(row["partners"]) for row in rows])
    ends = pd.Index([row["node"] for row in rows], np.int64).get_indexer(_flat(rows, "partners", np.int64))
    return [row["protein"] for row in rows], starts, ends


def _flat(rows: list[Row], column: str, dtype: Any) -> np.ndarray:
    return np.fromiter(chain.from_iterable(row[column] for row in rows), dtype)


def unfolded(rows: list[Row], owner: str, *lists: str) -> pd.DataFrame:
    """A row for each item, from records that each have a protein and lists of one length."""
    owners = np.repeat(np.array([row[owner] for row in rows], object), [len(row[lists[0]]) for row in rows])
    columns = {name: list(chain.from_iterable(row[name] for row in rows)) for name in lists}
    return pd.DataFrame({owner: owners} | columns).astype({owner: "str", lists[0]: "str"})


def ontology(store: Store) -> Ontology | None:
    if terms := active_ontology(store.catalog(), store.table):
        _ = terms.closure, terms.depths, terms.is_complex  # worked out now, so that they are kept with it
    return terms


def annotations(store: Store, taxon: int, terms: Ontology | None) -> Annotations | None:
    if terms is None or not (rows := store.rows("pull.annotations", taxon=taxon)):
        return None
    table = unfolded(rows, "protein", "term", "evidence")
    found = Annotations.of(table.sort_values(list(table)), terms)
    _ = found.propagated  # likewise
    return found


def sets(store: Store, kind: str, taxon: int, datasets: Sequence[str]) -> pd.DataFrame:
    query = "pull.curated_complexes" if kind == "complex" else "pull.gene_sets"
    return store.frame(query, kind=kind, taxon=taxon, datasets=list(datasets) or None)


def proteins(store: Store, ids: Iterable[str] | None = None) -> pd.DataFrame:
    """As Snapshot.proteins; for a few, this is quicker than reading that."""
    (found,) = (
        store.rows("pull.proteins") if ids is None else store.rows("pull.proteins_by_id", ids=list(dict.fromkeys(ids)))
    )
    table = pd.DataFrame(found["rows"], columns=PROTEIN_COLUMNS)
    return table.astype(dict.fromkeys(PROTEIN_COLUMNS, "str") | {"taxon": np.int64}).set_index("id")


def run_network(store: Store, run: Run) -> pd.DataFrame:
    """The edges that a run used, under the ids of that time."""
    if NETWORK not in run.tables:
        raise KbError(f"the run {run.id} used no network")
    return store.table(run.id, NETWORK)


def run_proteins(store: Store, run: Run) -> pd.DataFrame:
    """A run's proteins as they were, indexed by their id of that time, and `today`, their id now if they have one."""
    today = store.table(run.id, MAPPING).set_index("written")["protein"]
    return store.table(run.id, RECALL).drop(columns="kept").set_index("id").assign(today=today)
