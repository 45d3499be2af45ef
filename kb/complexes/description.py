"""Predicted complexes as users see them: named, scored, matched against known ones, and with their GO terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from kb.complexes.fitted import FittedSets
from kb.complexes.matching import Reference, match
from kb.complexes.methods import STATUSES
from kb.core.annotations import Annotations
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.enrichment import enrich

NAMING_MEMBERS = 3


@dataclass(frozen=True, eq=False)
class Description:
    """`table` has a row a complex: rank, name, size, score, density and members, and where they can be worked out
    go_name, and status, match, match_id, overlap, new_members and missing_members. Proteins are named as in `sets`."""

    sets: ProteinSets
    table: pd.DataFrame
    terms: pd.DataFrame | None  # as Enrichment.terms gives them
    summary: dict[str, Any]
    notes: Sequence[str] = ()


def describe(
    sets: ProteinSets,
    network: Network,
    annotations: Annotations | None = None,
    reference: Reference | None = None,
    symbols: Mapping[str, str] | None = None,
) -> Description:
    """A complex takes the name of its match, else of its best GO term, else the `symbols` of its best-linked members.

    Its score is the method's own, or failing that its density: the mean weight over all pairs of members.
    """
    members = sets.incidence(network.proteins)
    inside = (members @ network.adjacency).multiply(members).tocsr()  # each member's weight to the others
    density = inside.sum(axis=1) / np.maximum(sets.sizes * (sets.sizes - 1), 1)
    table = pd.DataFrame({"rank": np.arange(1, len(sets) + 1), "name": "", "size": sets.sizes})
    table = table.assign(score=(density if sets.scores is None else sets.scores).round(6), density=density.round(6))
    summary: dict[str, Any] = {"complexes": len(sets)}

    if reference is not None:
        matches = match(sets, reference.sets, network.proteins)
        ids = [reference.ids[found] if reference.ids and found >= 0 else "" for found in matches["reference"]]
        matches.insert(3, "match_id", ids)
        table = table.join(matches.drop(columns=["reference", "closest", "shared"])).assign(name=matches["match"])
        summary |= {status: int((matches["status"] == status).sum()) for status in STATUSES}
        summary |= {"matched_against": reference.source, "matched_against_go": reference.from_go}

    terms = None
    if annotations is not None:
        enrichment = enrich(sets, annotations, network.proteins)
        terms, table["go_name"] = enrichment.terms(), enrichment.names()
        table["name"] = table["name"].where(table["name"] != "", table["go_name"])
        summary["enriched"] = int(enrichment.enriched().sum())

    def named_by_members(position: int) -> str:
        row = slice(inside.indptr[position], inside.indptr[position + 1])
        weights = dict(zip(network.proteins[inside.indices[row]], inside.data[row].tolist(), strict=True))
        shown = sorted((-weights.get(protein, 0), (symbols or {}).get(protein, protein)) for protein in sets[position])
        first, more = ", ".join(symbol for _, symbol in shown[:NAMING_MEMBERS]), len(shown) - NAMING_MEMBERS
        return f"{first} and {more:,} more" if more > 0 else first

    table["name"] = [name or named_by_members(position) for position, name in enumerate(table["name"])]
    table["members"] = pd.Series([list(proteins) for proteins in sets], dtype=object)
    summary |= {"proteins": len(sets.proteins()), "network_proteins": len(network), "network_edges": network.edge_count}
    return Description(sets, table, terms, summary | _fit(sets))


def _fit(sets: ProteinSets) -> dict[str, Any]:
    if not isinstance(sets, FittedSets):
        return {}
    fit: dict[str, Any] = {f"fitted_{name}": value for name, value in sets.fitted.items()} | {"fitness": sets.fitness}
    return fit if sets.curve is None else fit | {"fitness_curve": sets.curve["best"].tolist()}
