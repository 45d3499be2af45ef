"""Which complexes a list of hits has found, or which move in a ranking."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from kb.core.sets import ProteinSets
from kb.enrichment.collection import Collection
from kb.enrichment.grouping import leaders
from kb.enrichment.hypergeometric import overrepresentation
from kb.enrichment.report import MAX_FDR

if TYPE_CHECKING:
    from kb.enrichment.ranked import Ranking, RunningSum

MIN_FOUND = 2
MAX_GROUPS = 16
COLUMNS = ["id", "name", "source", "status", "found", "subunits", "fdr", "median_value", "members", "missing", "like"]
RANKED_COLUMNS = [*COLUMNS[:6], "es", "nes", "p", *COLUMNS[6:], "size", "proteins"]


class KnownComplexes:
    """Every form of every complex: id, name, source, status, members and family."""

    def __init__(self, table: pd.DataFrame, variants: bool = False) -> None:
        self.table, self.variants, self.sets = table, variants, ProteinSets.of(table["members"])

    @cached_property
    def _collection(self) -> Collection:
        return Collection.of_sets("complexes", self.table["id"].tolist(), self.sets, "complex")

    def among(self, groups: list[pd.Series], background: pd.Index) -> list[pd.DataFrame]:
        """For each group's values by hit, the forms with two or more subunits among them, most surprising first.

        Subunits outside the background count towards `subunits` and `missing`, but not in the test.
        """
        hits = ProteinSets.of(values.index for values in groups).incidence(background)
        tests = overrepresentation(hits, self.sets.incidence(background).T.tocsr())
        tests = tests[tests["count"] >= MIN_FOUND].sort_values(["log_p", "label"])
        own = (tests.loc[tests["set"] == number, ["label", "fdr"]] for number in range(len(groups)))
        return [self._described(rows, values) for rows, values in zip(own, groups, strict=True)]

    def along(self, ranking: "Ranking", values: pd.Series) -> tuple[pd.DataFrame, dict[str, "RunningSum"]]:
        """The forms that move significantly, and their running sums by id. `found` subunits have a value."""
        found = ranking.test(self._collection, MAX_FDR)
        tests = found.table[["es", "nes", "p", "fdr", "size", "proteins"]].assign(label=found.positions)
        sums = dict(zip(found.table["term"], found.sums, strict=True))
        return self._described(tests[tests["fdr"] <= MAX_FDR], values), sums

    def _described(self, tests: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
        hits, subunits = set(values.index.tolist()), [self.sets[position] for position in tests["label"]]
        members = [[protein for protein in proteins if protein in hits] for proteins in subunits]
        each = ProteinSets.of(members).to_frame()
        table = self.table.iloc[tests["label"]].reset_index(drop=True).join(tests.reset_index(drop=True))
        return table.assign(
            found=[len(proteins) for proteins in members],
            subunits=[len(proteins) for proteins in subunits],
            median_value=each["protein"].map(values).astype(float).groupby(each["set"]).median(),
            members=pd.Series(members, dtype=object),
            missing=pd.Series([[p for p in proteins if p not in hits] for proteins in subunits], dtype=object),
        ).astype({"found": int, "subunits": int, "median_value": float})


def reported(forms: pd.DataFrame, variants: bool) -> pd.DataFrame:
    """One form of each family, unless `variants` are asked for. One that repeats a stronger comes last.

    Among hits that is the form that fits best. In a ranking the widest variant would always win, so it is the main
    form, if that moves.
    """
    ranked = "nes" in forms
    if not variants:
        preferred = forms.iloc[(forms["id"] != forms["family"]).argsort(kind="stable")] if ranked else forms
        forms = preferred.drop_duplicates("family").sort_index().reset_index(drop=True)
    drivers = ProteinSets.of(forms["proteins" if ranked else "members"])
    leader = leaders(drivers.incidence(drivers.proteins()))
    table = forms.assign(
        like=forms["name"].astype("str").take(leader).set_axis(forms.index).mask(leader == forms.index)
    )
    table = table[RANKED_COLUMNS if ranked else COLUMNS]
    return table.sort_values("like", key=pd.Series.notna, kind="stable", ignore_index=True)


def labels(complexes: pd.DataFrame) -> pd.Series:
    """Names that tell predicted complexes from curated ones."""
    return complexes["name"].astype("str").mask(complexes["status"] != "curated", lambda names: names + " (predicted)")


def distinct(complexes: pd.DataFrame) -> pd.DataFrame:
    """The significant ones that repeat no other."""
    return complexes[(complexes["fdr"] <= MAX_FDR) & complexes["like"].isna()]


def groups_of(complexes: pd.DataFrame) -> Mapping[str, str]:
    """A complex's name for each protein, for drawing: significant ones in turn, if most of their hits are free."""
    group: dict[str, str] = {}
    significant = complexes.assign(name=labels(complexes))[complexes["fdr"] <= MAX_FDR].sort_values(
        "fdr", kind="stable"
    )
    # A curated name says more than a predicted complex's, which is borrowed.
    for row in significant.sort_values("status", key=lambda status: status != "curated", kind="stable").itertuples():
        free = [protein for protein in row.members if protein not in group]
        names = set(group.values())
        if len(free) >= MIN_FOUND and 2 * len(free) > len(row.members) and len(names) < MAX_GROUPS:
            group |= dict.fromkeys(free, f"{row.name}, {row.id}" if row.name in names else row.name)
    return group
