"""What the groups of an experiment share, and what is specific to one."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kb.core.sets import ProteinSets
from kb.enrichment.grouping import leaders
from kb.hits.complexes import MAX_FDR, distinct, labels
from kb.hits.findings import Findings, Groups

COMPLEX, PATHWAY, TERM = KINDS = ("complex", "pathway", "GO term")
SHARED, SPECIFIC = "shared", "specific"
_DOTS = ["group", "kind", "key", "id", "collection", "name", "fdr", "share", "nes", "proteins", "leads"]
_SETS = ["kind", "id", "collection", "name", "status", "groups", "fdr"]


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparison:
    by: str  # what the groups are, in words
    # A row for each: group, proteins, specific and specific_proteins (those in no other), and its best findings.
    groups: pd.DataFrame
    # A row for each finding: kind, id, collection, name, status (shared or specific), groups, and its best fdr.
    sets: pd.DataFrame
    dots: pd.DataFrame  # for each of those and its groups: set (a row of `sets`), group, fdr, share of its members, nes

    def __repr__(self) -> str:
        return f"<GroupComparison: {len(self.groups):,} groups by {self.by}>"


def compare(by: str, groups: Groups, findings: dict[str, Findings], symbols: Mapping[str, str]) -> GroupComparison:
    dots = pd.concat([_dots(name, found) for name, found in findings.items()], ignore_index=True)
    dots = dots[dots.groupby("key")["leads"].transform("any").astype(bool)]
    sets = dots.sort_values("fdr", kind="stable").drop_duplicates("key").set_index("key")
    sets = sets.sort_values("kind", key=lambda kinds: kinds.map(KINDS.index), kind="stable")
    sets["groups"] = dots.drop_duplicates(["key", "group"]).groupby("key")["group"].agg(list)
    sets = sets[_are_distinct(sets, dots.groupby("key")["proteins"].agg(lambda lists: set().union(*lists)))]
    sets["status"] = np.where([len(names) > 1 for names in sets["groups"]], SHARED, SPECIFIC)
    dots = dots.assign(set=sets.index.get_indexer(dots["key"])).drop_duplicates(["set", "group"])
    return GroupComparison(
        by,
        _overview(groups, findings, symbols),
        sets[_SETS].reset_index(drop=True),
        dots.loc[dots["set"] >= 0, ["set", "group", "fdr", "share", "nes"]].reset_index(drop=True),
    )


def _dots(group: str, found: Findings) -> pd.DataFrame:
    """All that is significant, as what leads in one group may repeat something stronger in another."""
    complexes, terms = found.forms[found.forms["fdr"] <= MAX_FDR], found.terms
    ranked, drivers = "nes" in complexes, complexes.get("proteins", complexes["members"])
    complexes = complexes.assign(
        kind=COMPLEX,
        key=complexes["id"],
        name=labels(complexes),
        collection=complexes["source"],
        proteins=drivers,
        share=drivers.map(len) / complexes["found" if ranked else "subunits"],
        leads=complexes["id"].isin(distinct(found.complexes)["id"]),
    )
    terms = terms.assign(
        kind=np.where(terms["of_go"], TERM, PATHWAY),
        key=terms["collection"] + "\t" + terms["term"],
        id=terms["term"],
        share=terms["proteins"].map(len) / terms["size" if ranked else "term_size"],
    )
    both = pd.concat([complexes, terms]).assign(group=group).reindex(columns=_DOTS)
    return both.astype({"key": "str", "fdr": float, "share": float, "nes": float, "leads": bool})


def _are_distinct(sets: pd.DataFrame, proteins: pd.Series) -> np.ndarray:
    """False where a stronger set of the kind has much the same proteins, in all of the same groups."""
    drivers, kinds = ProteinSets.of(proteins[sets.index]), sets["kind"].map(KINDS.index).to_numpy(int)
    leader = leaders(drivers.incidence(drivers.proteins()), np.searchsorted(kinds, np.arange(len(KINDS) + 1)))
    groups = list(map(set, sets["groups"]))
    return np.array([row == its or not groups[row] <= groups[its] for row, its in enumerate(leader)], bool)


def _overview(groups: Groups, findings: dict[str, Findings], symbols: Mapping[str, str]) -> pd.DataFrame:
    seen, rows = Counter(protein for table in groups.values() for protein in table.index.tolist()), []
    for name, found in findings.items():
        alone = sorted(symbols[protein] for protein in groups[name].index.tolist() if seen[protein] == 1)
        best = {"complex": distinct(found.complexes), "pathway": found.leading(False), "go_term": found.leading(True)}
        counts = {"group": name, "proteins": len(groups[name]), "specific": len(alone)}
        rows.append(counts | {kind: next(iter(table["name"]), None) for kind, table in best.items()})
        rows[-1]["specific_proteins"] = alone
    return pd.DataFrame(rows)
