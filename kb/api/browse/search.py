"""One search over proteins, GO terms, complexes and gene sets."""

from dataclasses import dataclass

import pandas as pd

from kb.api.browse.gene_sets import listed
from kb.store.search import MAX_KEY_LENGTH, candidates, similar
from kb.store.snapshot import Snapshot
from kb.store.store import Store
from kb.store.terms import current_id

_MOST_WORDS = 12
_PROTEIN_COLUMNS = ["id", "name", "accession", "description", "taxon"]
_COMPLEX_COLUMNS = ["id", "name", "accession", "size", "status", "source"]


@dataclass(frozen=True, eq=False)
class Matches:
    """The likeliest first."""

    proteins: pd.DataFrame  # id, name, accession, description, taxon
    terms: pd.DataFrame  # id, name, aspect
    complexes: pd.DataFrame  # id, name, accession, size, status, source
    gene_sets: pd.DataFrame  # id, accession, name, kind, collection, size
    only: tuple[str, str] | None  # "protein", "term", "complex" or "sets" and an id, if the text identifies just that
    by_alias: bool = False  # the text is only an alias of that protein


def matches(store: Store, text: str, limit: int) -> Matches:
    text = text[:MAX_KEY_LENGTH]
    (exact,) = candidates(store, [text])
    terms, complexes = _terms(store, text), _complexes(store)
    named_complexes = complexes[(complexes["id"] == text) | (complexes["accession"] == text)]
    identified = [("protein", protein.id) for protein in exact]
    identified += [("term", term) for term in terms["id"]] + [("complex", found) for found in named_complexes["id"]]
    sets = listed(store)
    named_sets = sets[(sets["id"] == text) | (sets["accession"] == text)]
    identified = identified or [("sets", found) for found in named_sets["id"]]  # a set may be named after a gene
    sets = pd.concat([named_sets, _with_words(sets, "name", text)])

    if ontology := Snapshot.of(store).ontology:
        terms = pd.concat([terms, _with_words(ontology.terms[list(terms)], "name", text)])
    complexes = pd.concat([named_complexes, _with_words(complexes, "name", text)])
    described = _with_words(Snapshot.of(store).proteins.reset_index()[_PROTEIN_COLUMNS], "description", text)
    near = pd.DataFrame(map(vars, [*exact, *similar(store, text, limit=min(limit, 10))]), columns=_PROTEIN_COLUMNS)
    # A possible typo is offered after the proteins that really have the words.
    sure = near["name"].astype("str").str.upper().str.startswith(text.upper()) | (near.index < len(exact))
    proteins = pd.concat([near[sure], described.head(limit), near[~sure]])
    proteins, terms, complexes, sets = (
        table.drop_duplicates("id", ignore_index=True).head(limit) for table in (proteins, terms, complexes, sets)
    )
    only = identified[0] if len(identified) == 1 else None
    return Matches(proteins, terms, complexes, sets, only, by_alias=bool(only and exact and exact[0].alias))


def _terms(store: Store, text: str) -> pd.DataFrame:
    return store.frame("browse.term", id=current_id(store, text))[["id", "name", "aspect"]]


def _complexes(store: Store) -> pd.DataFrame:
    def read() -> pd.DataFrame:
        runs = [run.id for run in store.catalog().current_runs("complexes")]
        rows = store.rows("browse.complexes", runs=runs)[0]["rows"]
        return pd.DataFrame(rows, columns=_COMPLEX_COLUMNS).astype({"name": "str"})

    return store.remember("complex names", read)


def _with_words(table: pd.DataFrame, column: str, text: str) -> pd.DataFrame:
    """The rows that have every word, in any order; the shortest, and so the closest, first."""
    words = text.lower().split()[:_MOST_WORDS]
    lowered = table[column].astype("str").str.lower()
    for word in words:
        lowered = lowered[lowered.str.contains(word, regex=False)]
    return table.loc[lowered.str.len().sort_values(kind="stable").index] if words else table.head(0)
