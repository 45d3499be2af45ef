"""Pull a method's inputs out of the graph. Proteins are named by their `id` throughout."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from kb.annotations import Annotations
from kb.cypher import statement
from kb.errors import KbError
from kb.graph.sources import active_ontology
from kb.network import Network
from kb.ontology import Ontology
from kb.selection import Selection
from kb.sets import ProteinSets
from kb.store import search
from kb.store.database import Row
from kb.store.store import Store

PROTEIN_COLUMNS = ["id", "name", "accession", "description", "taxon", "written_as"]


def settle(store: Store, selection: Selection | None) -> Selection:
    """The selection with its organism decided, or an error that lists the choices."""
    selection, catalog = selection or Selection(), store.catalog()
    if not isinstance(selection, Selection):
        raise KbError(f"the network is chosen by a Selection, such as Selection(taxon='yeast'), not by {selection!r}")
    for name in selection.datasets:
        catalog.organism_of([name])
    if selection.taxon is not None:
        return selection
    if selection.around and not selection.datasets:
        taxa = {search.one_protein(store, protein).taxon or 0 for protein in selection.around}
        if len(taxa) == 1:
            return replace(selection, taxon=taxa.pop())
    return replace(selection, taxon=catalog.organism_of(selection.datasets))


def network(store: Store, selection: Selection | None = None) -> Network:
    """The selected interactions without self-pairs; a pair in several datasets takes its highest weight."""

    def read() -> Network:
        chosen = settle(store, selection)
        pulled = _loaded_network(store, chosen)
        if chosen.weights == "confidence":
            pulled = _with_confidences(store, chosen, pulled)
        if chosen.min_weight:
            a, b, weights = pulled.pairs()
            strong = weights >= np.float32(chosen.min_weight)
            pulled = Network.from_positions(pulled.proteins, a[strong], b[strong], weights[strong])
        if chosen.around:
            seeds = [search.one_protein(store, protein, chosen.taxon).id for protein in chosen.around]
            near = pulled.index.isin(seeds)
            for _ in range(min(chosen.hops, len(pulled))):
                near |= pulled.adjacency @ near > 0
            pulled = pulled.subnetwork(pulled.proteins[near])
        if not pulled.edge_count:
            raise KbError(f"no interactions match the selection: {chosen}")
        return pulled

    return store.consistent(read)


def _loaded_network(store: Store, selection: Selection) -> Network:
    # Each test costs a property read for every edge, so only those that can fail are sent.
    tests = ["r.dataset IN $datasets"] * bool(selection.datasets) + ["r.physical"] * selection.physical
    query = statement("pull.network", type="INTERACTS_WITH", weight="weight", filter=" AND ".join(tests) or "true")
    return _network_of(store.database.read(query, taxon=selection.taxon, datasets=list(selection.datasets)))


def _with_confidences(store: Store, selection: Selection, loaded: Network) -> Network:
    if not (run := store.catalog().newest_run("interactions", selection.taxon)):
        raise KbError("there are no confidences to use as weights: run `ppikb score-interactions` first")
    query = statement("pull.network", type="INTERACTION_CONFIDENCE", weight="confidence", filter="r.run = $run")
    scored = _network_of(store.database.read(query, taxon=selection.taxon, run=run.id)).to_frame()
    pairs = loaded.to_frame()[["a", "b"]].merge(scored[scored["weight"] > 0])
    if unscored := loaded.edge_count - len(pairs):
        store.progress(f"Left out {unscored:,} interactions that the run {run.id} did not score", None)
    return Network.from_edges(pairs["a"], pairs["b"], pairs["weight"])


def _network_of(rows: list[Row]) -> Network:
    starts = np.repeat(np.arange(len(rows)), [len(row["partners"]) for row in rows])
    ends = pd.Index([row["node"] for row in rows], np.int64).get_indexer(_flat(rows, "partners", np.int64))
    inside = ends >= 0  # the others are of another organism
    weights = _flat(rows, "weights", np.float32)
    return Network.from_positions([row["protein"] for row in rows], starts[inside], ends[inside], weights[inside])


def _flat(rows: list[Row], column: str, dtype: Any) -> np.ndarray:
    return np.fromiter(chain.from_iterable(row[column] for row in rows), dtype)


def ontology(store: Store) -> Ontology | None:
    return store.remember("ontology", lambda: active_ontology(store.catalog(), store.table))


def annotations(store: Store, taxon: int) -> Annotations | None:
    """An organism's annotations, without negations and ND; None if it has none or no ontology is loaded."""

    def read() -> Annotations | None:
        terms = ontology(store)
        if terms is None or not (rows := store.rows("pull.annotations", taxon=taxon)):
            return None
        proteins = np.repeat(np.array([row["protein"] for row in rows], object), [len(row["terms"]) for row in rows])
        columns = {
            "protein": proteins,
            "term": _flat(rows, "terms", object),
            "evidence": _flat(rows, "evidence", object),
        }
        return Annotations.of(pd.DataFrame(columns, dtype="str").sort_values(list(columns)), terms)

    return store.remember(("annotations", taxon), read)


def set_table(store: Store, kind: str, taxon: int, datasets: Sequence[str] = ()) -> pd.DataFrame:
    """Loaded sets of a kind ("complex", "gene_set", "label" or "domain"): id, accession, name, dataset, members."""
    name = "pull.curated_complexes" if kind == "complex" else "pull.gene_sets"
    return store.frame(name, kind=kind, taxon=taxon, datasets=list(datasets) or None)


def sets(store: Store, kind: str, taxon: int, datasets: Sequence[str] = ()) -> ProteinSets:
    table = set_table(store, kind, taxon, datasets)
    return ProteinSets.of(table["members"], table["name"])


def proteins(store: Store, ids: Iterable[str] | None = None) -> pd.DataFrame:
    """Name, accession, description, taxon (0 if unknown) and written_as, indexed by id: of some proteins, or all."""

    def read(name: str, **parameters: Any) -> pd.DataFrame:
        table = pd.DataFrame(store.rows(name, **parameters)[0]["rows"], columns=PROTEIN_COLUMNS)
        return table.astype(dict.fromkeys(PROTEIN_COLUMNS, "str") | {"taxon": np.int64}).set_index("id")

    if ids is None:
        return store.remember("proteins", lambda: read("pull.proteins").sort_index())
    return read("pull.proteins_by_id", ids=list(dict.fromkeys(ids)))
