"""The complexes, pathways and GO terms of each group of an experiment."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from kb.core.sets import ProteinSets
from kb.enrichment import Enricher
from kb.enrichment.collection import Collection
from kb.enrichment.sizes import Sizes
from kb.hits.complexes import MAX_FDR, KnownComplexes, reported

if TYPE_CHECKING:
    from kb.enrichment.ranked import RunningSum

_NAMED = ["term", "name", "aspect", "collection"]
LIST_COLUMNS = [*_NAMED, "count", "term_size", "fold", "p", "fdr", "similar", "proteins"]
RANKED_COLUMNS = [*_NAMED, "es", "nes", "p", "fdr", "size", "similar", "proteins"]
Groups = dict[str, pd.DataFrame]  # by name: value and score by protein id


@dataclass(frozen=True, eq=False)
class Findings:
    """Of one group, with proteins by id. `terms` has all that are significant, with the flags `leads` and `of_go`."""

    complexes: pd.DataFrame  # as they are reported
    forms: pd.DataFrame  # and before a family was reduced to one
    terms: pd.DataFrame
    sums: dict[tuple[str, str], "RunningSum"] = field(default_factory=dict)  # by collection, or "", and id

    def leading(self, of_go: bool) -> pd.DataFrame:
        chosen = self.terms["leads"] & (self.terms["of_go"] == of_go)
        return self.terms[chosen].drop(columns=["leads", "of_go"]).reset_index(drop=True)


def of_lists(
    groups: Groups, complexes: KnownComplexes, collections: list[Collection], background: pd.Index
) -> dict[str, Findings]:
    lists = ProteinSets.of(rows.index for rows in groups.values())
    tested = [
        Enricher(one, background)(lists, MAX_FDR).terms(every=True).assign(of_go=one.is_go) for one in collections
    ]
    found = complexes.among([rows["value"] for rows in groups.values()], background)
    findings = {}
    for number, (name, forms) in enumerate(zip(groups, found, strict=True)):
        terms = _joined([terms[terms["set"] == number] for terms in tested], LIST_COLUMNS)
        findings[name] = Findings(reported(forms, complexes.variants), forms, terms)
    return findings


def of_rankings(
    groups: Groups, complexes: KnownComplexes, collections: list[Collection], sizes: Sizes, seed: int, notes: list[str]
) -> dict[str, Findings]:
    """Adds to the `notes`."""
    from kb.enrichment.ranked import Ranking

    findings = {}
    for name, rows in groups.items():
        ranking, tested = Ranking(rows["score"], sizes, seed), []
        moving, of_complexes = complexes.along(ranking, rows["value"])
        sums = {("", identifier): of_complexes[identifier] for identifier in moving["id"]}
        for collection in collections:
            found = ranking.test(collection, MAX_FDR)
            tested.append(found.table[found.table["fdr"] <= MAX_FDR].assign(of_go=collection.is_go))
            sums |= {(collection.name, term): found.sums[row] for row, term in tested[-1]["term"].items()}
            if found.table.empty and (note := sizes.untested_note(collection.name)) not in notes:
                notes.append(note)
        findings[name] = Findings(reported(moving, complexes.variants), moving, _joined(tested, RANKED_COLUMNS), sums)
    return findings


def _joined(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    if not tables:
        return pd.DataFrame(columns=[*columns, "of_go", "leads"]).astype(
            {"of_go": bool, "leads": bool, "p": float, "fdr": float}
        )
    terms = pd.concat(tables).sort_values("p", kind="stable", ignore_index=True)
    return terms[[*columns, "of_go"]].assign(leads=terms["term"] == terms["group"])
