"""What kind of experiment a file holds: one list, groups to compare, or a whole ranking."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kb.core import first_few, sentence
from kb.core.sets import ProteinSets
from kb.errors import KbError
from kb.loaders.hits import Hits
from kb.loaders.parsing.hit_columns import CHANGED, POOLED, SIGNIFICANT
from kb.loaders.parsing.hits import EVERY_ROW

WHOLE_TABLE, LONG_LIST = 1_000, 500  # rows
MAX_GROUPS = 200
DIRECTION = "direction"
NOT_A_RANKING = "a ranked analysis needs a table with a value for each protein, and these are sets"


@dataclass(frozen=True, eq=False)
class Design:
    ranked: bool
    groups: pd.Series  # of each hit: empty if there is only one, and missing if the hit is in none
    by: str  # what the groups are, in words; empty if there is only one
    notes: list[str]

    def proteins(self, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """Of hits with id, value and score: by group, each protein's median value and score."""
        rows = rows.dropna(subset="score") if self.ranked else rows
        found = dict(iter(rows.groupby(self.groups[rows.index])))
        names = [name for name in self.groups.dropna().unique() if name in found]
        names = sorted(names, reverse=True) if self.by == DIRECTION else names
        if not names:
            raise KbError("no hit that names a protein is left to test")
        return {name: found[name].groupby("id")[["value", "score"]].median() for name in names}

    def with_reading(self, notes: list[str]) -> list[str]:
        """Its notes after the first of the reader's, which could not know that the rows would be ranked."""
        first, *others = notes
        return [first.replace(f"; {EVERY_ROW}", "") if self.ranked else first, *self.notes, *others]


def as_sets(groups: dict[str, pd.DataFrame], name: str) -> ProteinSets:
    """What `Design.proteins` gives. `name` is for a lone list."""
    return ProteinSets.of((rows.index for rows in groups.values()), (group or name for group in groups))


def design_of(hits: Hits, ranked: bool | None = None) -> Design:
    """`ranked` is None where the table is to decide."""
    groups, by, notes = _groups(hits)
    scores = hits.table["score"]
    is_open = not (hits.conditions or hits.partial)
    is_whole = is_open and len(groups) > 0 and groups.value_counts().median() >= WHOLE_TABLE
    if hits.rival_values and (ranked or (ranked is None and is_whole)):
        raise KbError(f"several columns could rank this table: choose {first_few(hits.rival_values, 12)} with --value")
    if ranked and len(scores) and scores.isna().all():
        raise KbError("a ranked analysis needs a value for each row: name its column with --value")
    if ranked or (ranked is None and is_whole and scores.notna().any()):
        return Design(True, groups, by, [*_on_ranking(hits, asked=bool(ranked)), *notes])

    if ranked is None and len(scores) > LONG_LIST and not hits.partial:
        notes += _on_long_list(hits)
    has_threshold = hits.conditions or hits.partial in (SIGNIFICANT, CHANGED)
    has_both = (scores > 0).any() and (scores < 0).any()
    if has_threshold and has_both and hits.grouped_by != POOLED and (hits.table["bait"] == "").all():
        directions = np.sign(scores).map({1: "up", -1: "down"}).astype("str")
        notes.append("Hits that go up and down were tested apart; --by none pools them.")
        if neither := int(directions.isna().sum()):
            notes.append(f"Hits that go neither up nor down ({neither:,}) were not tested.")
        groups, by = (groups + " " + directions, f"{by} and {DIRECTION}") if by else (directions, DIRECTION)
    return Design(False, groups, by, notes)


def _groups(hits: Hits) -> tuple[pd.Series, str, list[str]]:
    one = pd.Series("", hits.table.index, "str")
    if hits.grouped_by == POOLED:
        return one, "", []
    by = hits.grouped_by or "bait"
    labels = hits.table["group" if hits.grouped_by else "bait"].astype("str")
    labels = labels.mask(labels == "")
    if (count := labels.nunique()) > MAX_GROUPS and hits.grouped_by:
        raise KbError(f"{by} gives {count:,} groups, over the limit of {MAX_GROUPS}: keep some with --where")
    if count > MAX_GROUPS:
        return one, "", [f"The {count:,} baits are too many to compare, and were pooled; --bait takes one."]
    if count < 2:
        return one, "", []
    notes = [sentence(f"Each of {count:,} groups, by {by}, was tested by itself; --by none pools them")]
    if labels.isna().any():
        notes.append(f"Hits with no group ({labels.isna().sum():,}) were not tested.")
    return labels, by, notes


def _on_long_list(hits: Hits) -> list[str]:
    taken = f"{len(hits):,} of {hits.rows:,} rows were taken as hits."
    if 2 * len(hits) <= hits.rows or not (hits.ranked_by or len(hits) >= WHOLE_TABLE):
        return []
    advice = "add --ranked" if hits.ranked_by else "rank it by a column with --value, or choose hits with --where"
    return [f"{taken} If that is all that was measured, {advice}."]


def _on_ranking(hits: Hits, asked: bool) -> list[str]:
    notes = [
        f"Ranked by {hits.ranked_by}."
        if asked
        else f"This is a whole table, so it was ranked by {hits.ranked_by}, with no threshold. "
        "--value ranks by another column, and --where chooses hits instead."
    ]
    if hits.partial:
        notes.append(f"A ranking should hold all that was measured, but {hits.partial}.")
    if missing := int(hits.table["score"].isna().sum()):
        notes.append(f"Rows with no value ({missing:,}) were not ranked.")
    return notes
