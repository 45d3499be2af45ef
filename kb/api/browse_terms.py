"""What the knowledge base holds on a GO term."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kb.selection import ALL_ORGANISMS
from kb.store import pull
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
    complexes: pd.DataFrame  # id, name, status, size, count, fdr, run: of the newest runs, enriched for it
    predictions: pd.DataFrame  # id, name, score, reasons, run


def report(store: Store, text: str) -> TermReport:
    wanted = one_term(store, text)
    runs = [run.id for run in store.catalog().newest_runs()]
    relatives = store.frame("browse.term_relatives", id=wanted)
    above = relatives.pop("parent").astype(bool)
    return TermReport(
        **store.rows("browse.term", id=wanted)[0],
        parents=relatives[above].reset_index(drop=True),
        children=relatives[~above].reset_index(drop=True),
        proteins=_proteins(store, wanted),
        complexes=store.frame("browse.term_complexes", id=wanted, runs=runs),
        predictions=store.frame("browse.term_predictions", id=wanted, runs=runs),
    )


def _proteins(store: Store, term: str) -> pd.DataFrame:
    annotations = pull.annotations(store, ALL_ORGANISMS)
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
    table = pull.proteins(store).reindex(ids)[["name", "description", "taxon"]].rename_axis("id").reset_index()
    table["direct"] = table["id"].isin(rows["protein"][rows["term"] == term])
    table["evidence"] = pd.Series([names[row].tolist() for row in has], dtype=object)
    return table.sort_values(["direct", "name"], ascending=[False, True], ignore_index=True)
