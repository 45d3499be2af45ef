"""What the knowledge base holds on a protein."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from kb.api.no_prediction import why_none
from kb.core.support import Reports
from kb.errors import KbError
from kb.store import search, values
from kb.store.search import Protein
from kb.store.store import Store

_SHOWN_KINDS = ("complexes", "functions", "homologues")
_COMPLEX_KEYS = ("id", "name", "predicted", "source", "score", "status", "variant_of", "members")
_SET_KEYS = ("id", "accession", "name", "kind", "size", "source")
ANNOTATION_COLUMNS = ["term", "name", "aspect", "negated", "evidence", "qualifiers", "datasets", "shared"]
PARTNER_COLUMNS = [
    "id",
    "name",
    "score",
    "support",
    "shared_neighbours",
    "sources",
    "physical",
    "methods",
    "publications",
]


@dataclass(frozen=True, repr=False)
class ProteinReport(Protein):
    """The lists hold plain rows, which `pandas.DataFrame` takes as they are."""

    aliases: list[str]
    annotations: list[dict[str, Any]]
    partner_count: int
    partners: list[dict[str, Any]]  # the best: by support, then by the neighbours that the two share
    complexes: list[dict[str, Any]]  # curated, and of the current run
    gene_sets: list[dict[str, Any]]  # the smallest, and so most specific, first
    values: list[dict[str, Any]]  # its rows in the user's tables: dataset, and values by column
    predictions: list[dict[str, Any]]
    no_prediction: str | None  # why there is none
    sequence: str | None
    homologues: list[dict[str, Any]]  # the closest first
    structures: list[str]
    stale_runs: list[str]  # those of the current runs whose inputs have changed
    notes: list[str]

    def __repr__(self) -> str:
        counts = f"{len(self.annotations)} annotations, {self.partner_count} partners, {len(self.complexes)} complexes"
        return f"<ProteinReport {self.name}: {counts}>"

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


def report(
    store: Store, identifier: str | int, taxon: str | int | None, partners: int | None, variants: bool
) -> ProteinReport:
    if partners is not None and partners < 0:
        raise KbError(f"the number of partners must be 0 or more, not {partners}")

    def read() -> ProteinReport:
        protein = search.one_protein(store, identifier, taxon)
        complex_run, function_run, searched = (
            store.catalog().current(kind, protein.taxon or 0) for kind in _SHOWN_KINDS
        )
        runs = [run for run in (complex_run, function_run, searched) if run]
        sets = store.rows("lookup.sets", id=protein.id, run=complex_run and complex_run.id)
        predictions = store.rows("lookup.predictions", id=protein.id, run=function_run.id) if function_run else []
        partner_count, best = best_partners(store, protein.id, partners)
        annotations = store.rows("lookup.annotations", id=protein.id)[0]["rows"]
        has_structures = store.catalog().holding("structure_proteins")
        sequences = store.rows("homologues.sequence", id=protein.id) if store.catalog().holding("sequences") else []
        has_homologues = searched or store.catalog().holding("homologues")
        tables = store.catalog().bare_tables
        return ProteinReport(
            **asdict(protein),
            aliases=store.rows("lookup.aliases", id=protein.id)[0]["aliases"],
            annotations=[dict(zip(ANNOTATION_COLUMNS, row, strict=True)) for row in annotations],
            partner_count=partner_count,
            partners=best,
            complexes=_complexes([row for row in sets if row["is_complex"]], variants),
            gene_sets=[
                {key: row[key] for key in _SET_KEYS}
                for row in sets
                if not row["is_complex"] and row["source"] not in tables
            ],
            values=values.of_protein(store, protein.id),
            predictions=predictions,
            no_prediction=None if predictions else why_none(store, protein, partner_count > 0),
            sequence=sequences[0]["sequence"] if sequences else None,
            homologues=store.rows("homologues.of_protein", id=protein.id) if has_homologues else [],
            structures=[row["id"] for row in store.rows("lookup.structures", id=protein.id)] if has_structures else [],
            stale_runs=[run.id for run in runs if run.stale],
            notes=[*search.remarks(protein), *(caveat for run in runs for caveat in run.caveats)],
        )

    return store.consistent(lambda: store.database.reading(read))


def _complexes(rows: list[dict[str, Any]], variants: bool) -> list[dict[str, Any]]:
    """The rows have main forms first."""
    shown: dict[str, dict[str, Any]] = {}
    for row in rows:
        shown.setdefault(row["id"] if variants else row["variant_of"] or row["id"], row)
    return [{key: row[key] for key in _COMPLEX_KEYS} for row in shown.values()]


def supports(store: Store, protein_id: str) -> dict[int, float]:
    """The support for each of a protein's partners, by its node."""
    (found,) = store.rows("lookup.reports", id=protein_id)
    nodes, partners = np.unique(found["nodes"], return_inverse=True)
    itself = np.full(len(partners), len(nodes))
    reports = Reports.of((), itself, partners, found["scores"], np.zeros(len(partners)), found["publications"])
    return dict(zip(found["nodes"], reports.support().round(6).tolist(), strict=True))


def best_partners(
    store: Store, protein_id: str, limit: int | None, support: dict[int, float] | None = None
) -> tuple[int, list[dict[str, Any]]]:
    support = support or supports(store, protein_id)
    nodes = list(support)
    limit = len(nodes) if limit is None else min(limit, len(nodes))
    if not limit:
        return len(nodes), []
    # Shared neighbours are costly to count, and matter only to partners that can make the cut.
    cut = sorted(support.values(), reverse=True)[limit - 1]
    contenders = [[node, worth] for node, worth in support.items() if worth >= cut]
    (ranked,) = store.rows("lookup.partners", id=protein_id, contenders=contenders, all=nodes, limit=limit)
    partners = [dict(zip(PARTNER_COLUMNS, row, strict=True)) for row in ranked["rows"]]
    for partner in partners:
        for evidence in ("methods", "publications"):
            partner[evidence] = sorted({item for items in partner[evidence] for item in items})
    return len(nodes), partners
