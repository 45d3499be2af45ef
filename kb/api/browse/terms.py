"""What the knowledge base holds on a GO term."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kb.store.snapshot import Snapshot
from kb.store.store import Store
from kb.store.terms import one_term


@dataclass(frozen=True, eq=False)
class TermReport:
    id: str
    name: str
    aspect: str | None
    parents: pd.DataFrame  # term, name, relation
    children: pd.DataFrame
    proteins: pd.DataFrame  # id, name, description, taxon, direct, evidence: with the term or one below it
    complexes: pd.DataFrame  # id, name, status, size, count, fdr, run: of the current runs, enriched for it
    predictions: pd.DataFrame  # id, name, score, reasons, run
    notes: list[str]


def report(store: Store, text: str) -> TermReport:
    wanted = one_term(store, text)
    current = [run for run in store.catalog().current_runs() if run.kind in ("complexes", "functions")]
    runs = [run.id for run in current]
    relatives = store.frame("browse.term_relatives", id=wanted)
    above = relatives.pop("parent").astype(bool)
    return TermReport(
        **store.rows("browse.term", id=wanted)[0],
        parents=relatives[above].reset_index(drop=True),
        children=relatives[~above].reset_index(drop=True),
        proteins=_proteins(store, wanted),
        complexes=store.frame("browse.term_complexes", id=wanted, runs=runs),
        predictions=store.frame("browse.term_predictions", id=wanted, runs=runs),
        notes=[caveat for run in current for caveat in run.caveats],
    )


def _proteins(store: Store, term: str) -> pd.DataFrame:
    annotations = Snapshot.of(store).annotations
    if annotations is None or term not in annotations.ontology:
        rows = store.frame("browse.term_annotations", id=term).astype("str")
    else:
        # A broad term has most annotations below it, and those are quicker to sift in memory than to traverse.
        ontology = annotations.ontology
        below = ontology.index[ontology.closure[:, [ontology.index.get_loc(term)]].nonzero()[0]]
        rows = annotations.table[annotations.table["term"].isin(below)]
    owners, ids = pd.factorize(rows["protein"])
    kinds, codes = pd.factorize(rows["evidence"], sort=True)
    has = np.zeros((len(ids), len(codes)), bool)
    has[owners, kinds] = True
    has &= np.asarray(codes != "")
    names = codes.to_numpy()
    table = Snapshot.of(store).proteins.reindex(ids)[["name", "description", "taxon"]].rename_axis("id").reset_index()
    table["direct"] = table["id"].isin(rows["protein"][rows["term"] == term])
    table["evidence"] = pd.Series([names[row].tolist() for row in has], dtype=object)
    return table.sort_values(["direct", "name"], ascending=[False, True], ignore_index=True)
