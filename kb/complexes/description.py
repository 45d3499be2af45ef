"""Predicted complexes as users see them: ranked, named, matched against known ones, and with their GO terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from kb.complexes.families import Families
from kb.complexes.fitted import FittedSets
from kb.complexes.matching import Reference, match_known
from kb.complexes.methods import STATUSES
from kb.complexes.naming import names
from kb.core.annotations import Annotations
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.core.support import Reports
from kb.enrichment import enrich

ONE_SOURCE = 0.5  # what is left of the score of a complex that nothing confirms, where other complexes are confirmed


@dataclass(frozen=True, eq=False)
class Description:
    """`table` has a row for each of `sets`: the main forms by rank, then the variants.

    Its columns are rank, name, size, score, density, datasets, publications, variant_of (a rank), variants (a count),
    optional_members and members; and where they can be worked out go_name, and status, match, match_id, overlap,
    new_members and missing_members. Proteins are named as in `sets`.
    """

    sets: ProteinSets
    table: pd.DataFrame
    terms: pd.DataFrame | None  # as Enrichment.terms gives them
    summary: dict[str, Any]
    notes: Sequence[str] = ()
    curve: pd.DataFrame | None = None  # of a method that fitted itself


def describe(
    found: ProteinSets,
    network: Network,
    annotations: Annotations | None = None,
    reference: Reference | None = None,
    symbols: Mapping[str, str] | None = None,
    reports: Reports | None = None,
) -> Description:
    """The score is the method's own, or failing that the density: the mean weight over all pairs of members.

    Without `reports`, the network is taken to be one dataset that cites nothing.
    """
    sets, table = _ranked(Families.around(found), reports)
    families, is_main = table.pop("family").to_numpy(), table["variant_of"].isna().to_numpy()
    members = sets.incidence(network.proteins)
    inside = (members @ network.adjacency).multiply(members).tocsr()  # each member's weight to the others
    density = (inside.sum(axis=1) / np.maximum(sets.sizes * (sets.sizes - 1), 1)).round(6)
    table.insert(3, "score", density if sets.scores is None else sets.scores.round(6))
    table.insert(4, "density", density)
    summary: dict[str, Any] = {"complexes": int(is_main.sum())}

    matches = None
    if reference is not None:
        matches = match_known(sets, reference, network.proteins)
        ids = [reference.ids[one] if reference.ids and one >= 0 else "" for one in matches["reference"]]
        matches.insert(3, "match_id", ids)
        table = table.join(matches.drop(columns=["reference", "closest", "shared"]))
        matches["is_term"] = matches["reference"] >= reference.curated
        summary |= {status: int((matches["status"][is_main] == status).sum()) for status in STATUSES}
        summary |= {"matched_against": reference.source, "matched_against_go": reference.from_go}

    terms = None
    if annotations is not None:
        enrichment = enrich(sets, annotations, network.proteins)
        terms, table["go_name"] = enrichment.terms(), enrichment.names()
        summary["enriched"] = int(enrichment.enriched()[is_main].sum())

    table["name"] = names(_central_first(sets, inside, network, symbols or {}), families, matches)
    table["members"] = pd.Series([list(proteins) for proteins in sets], dtype=object)
    summary |= {"proteins": len(found.proteins()), "variants": int((~is_main).sum())}
    summary |= {"network_proteins": len(network), "network_edges": network.edge_count}
    return Description(sets, table, terms, summary | _fit(found), curve=getattr(found, "curve", None))


def _ranked(found: Families, reports: Reports | None) -> tuple[ProteinSets, pd.DataFrame]:
    """All forms, and what their families and sources say of them. `family` is the position of the main form."""
    sets, main = found.with_variants(), np.arange(len(found))
    families = np.concatenate([main, found.variant_of])
    datasets, publications = _sources(sets, reports)
    optional = [sorted(set(members) - core) for members, core in zip(found, found.cores(), strict=True)]
    table = pd.DataFrame({"name": "", "size": sets.sizes, "datasets": datasets, "publications": publications})
    table["variants"] = np.bincount(found.variant_of, minlength=len(sets))
    table["optional_members"] = pd.Series([*optional, *([] for _ in found.variants)], dtype=object)

    order = np.arange(len(sets))
    if sets.scores is not None:
        confirmed = (datasets > 1) | (publications > 1)
        scores = sets.scores * np.where(confirmed | ~confirmed.any(), 1, ONE_SOURCE)
        order = np.lexsort((-scores, order >= len(found)))
        sets = ProteinSets(sets.members, scores=scores).take(order)
    families = np.argsort(order)[families[order]]
    table = table.iloc[order].reset_index(drop=True).assign(family=families)
    table.insert(0, "rank", table.index + 1)
    table.insert(5, "variant_of", pd.Series(families + 1, dtype="Int64").where(table.index >= len(found)))
    return sets, table


def _sources(sets: ProteinSets, reports: Reports | None) -> tuple[np.ndarray, np.ndarray]:
    """How many datasets, and how many publications, report a pair within each set."""
    if reports is None:
        return np.ones(len(sets), np.int64), np.zeros(len(sets), np.int64)
    holders = sets.incidence(reports.proteins).T.tocsr()
    within = holders[reports.a].multiply(holders[reports.b]).tocsr()  # reports by sets

    def count(of_reports: np.ndarray, sources: np.ndarray) -> np.ndarray:
        cells = within[of_reports].tocoo()
        shape = (len(sets), sources.max(initial=0) + 1)
        return np.diff(sparse.csr_array((cells.data, (cells.col, sources[cells.row])), shape).indptr).astype(np.int64)

    return count(np.arange(len(reports.a)), reports.datasets), count(reports.citing, reports.cited)


def _central_first(
    sets: ProteinSets, inside: sparse.csr_array, network: Network, symbols: Mapping[str, str]
) -> list[list[str]]:
    """Each set's symbols, by their weight to the other members."""
    proteins, weights, ordered = network.proteins[inside.indices].tolist(), inside.data.round(4).tolist(), []
    for members, (start, stop) in zip(sets, pairwise(inside.indptr.tolist()), strict=True):
        weight = dict(zip(proteins[start:stop], weights[start:stop], strict=True))
        ordered.append([name for _, name in sorted((-weight.get(one, 0), symbols.get(one, one)) for one in members)])
    return ordered


def _fit(sets: ProteinSets) -> dict[str, Any]:
    if not isinstance(sets, FittedSets):
        return {}
    fit: dict[str, Any] = {f"fitted_{name}": value for name, value in sets.fitted.items()} | {"fitness": sets.fitness}
    return fit if sets.curve is None else fit | {"fitness_curve": sets.curve["best"].tolist()}
