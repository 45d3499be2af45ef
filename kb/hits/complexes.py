"""Which complexes a list of hits has found."""

from collections.abc import Mapping

import pandas as pd

from kb.core.sets import ProteinSets
from kb.enrichment.grouping import leaders
from kb.enrichment.hypergeometric import overrepresentation

MAX_FDR = 0.05
MIN_FOUND = 2
MAX_GROUPS = 16
COLUMNS = ["id", "name", "source", "status", "found", "subunits", "fdr", "median_value", "members", "missing", "like"]


def found_complexes(
    candidates: pd.DataFrame, values: pd.Series, background: pd.Index, variants: bool = False
) -> pd.DataFrame:
    """The complexes with two or more subunits among the hits, most surprising first.

    A complex that repeats a stronger one comes last; `like` names the stronger. Of a family, only the strongest form
    is kept, unless `variants` are asked for.

    `candidates` has id, name, source, status, members and family; `values` is indexed by the hits. Subunits outside the
    background count towards `subunits` and `missing`, but not in the test.
    """
    sets = ProteinSets.of(candidates["members"])
    hits = ProteinSets.of([values.index]).incidence(background)
    tests = overrepresentation(hits, sets.incidence(background).T.tocsr())
    tests = tests[tests["count"] >= MIN_FOUND].sort_values(["log_p", "label"])
    if not variants:
        tests = tests[~candidates["family"].iloc[tests["label"]].duplicated().to_numpy()]
    subunits = [sets[position] for position in tests["label"]]
    members = [[protein for protein in proteins if protein in values.index] for proteins in subunits]
    table = candidates.iloc[tests["label"]].reset_index(drop=True)
    found = ProteinSets.of(members)
    leader = leaders(found.incidence(found.proteins()))
    table = table.assign(
        like=table["name"].astype("str").take(leader).set_axis(table.index).mask(leader == table.index),
        found=[len(proteins) for proteins in members],
        subunits=[len(proteins) for proteins in subunits],
        fdr=tests["fdr"].to_numpy(),
        median_value=[values[proteins].median() for proteins in members],
        members=pd.Series(members, dtype=object),
        missing=pd.Series([[p for p in proteins if p not in values.index] for proteins in subunits], dtype=object),
    )[COLUMNS].astype({"found": int, "subunits": int, "median_value": float})
    return table.sort_values("like", key=pd.Series.notna, kind="stable", ignore_index=True)


def groups_of(complexes: pd.DataFrame) -> Mapping[str, str]:
    """A complex's name for each protein, for drawing: significant ones in turn, if most of their hits are free."""
    group: dict[str, str] = {}
    significant = complexes[complexes["fdr"] <= MAX_FDR].sort_values("fdr", kind="stable")
    # A curated name says more than a predicted complex's, which is borrowed.
    for row in significant.sort_values("status", key=lambda status: status != "curated", kind="stable").itertuples():
        free = [protein for protein in row.members if protein not in group]
        names = set(group.values())
        if len(free) >= MIN_FOUND and 2 * len(free) > row.found and len(names) < MAX_GROUPS:
            name = row.name if row.status == "curated" else f"{row.name} (predicted)"
            group |= dict.fromkeys(free, f"{name}, {row.id}" if name in names else name)
    return group
