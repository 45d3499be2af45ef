"""Rows of the sets table."""

import re

import pandas as pd

from kb.loaders.parsing.cells import first_filled
from kb.loaders.parsing.sample import Sample
from kb.loaders.parsing.tally import SPREADSHEET_DATE, Tally, date_hints, plain_spelling

_NAMED_IN_NOTE = 10
PREDICTED_MAP = re.compile(r"(?i)hu[._]?map|predict")  # in a file's name, a header or an id
KIND_IN_WORDS = {
    "complex": "curated complexes",
    "predicted_complex": "predicted complexes",
    "gene_set": "gene sets",
    "label": "function categories",
    "domain": "domains",
}


def memberships(sets: pd.Series | str, names: pd.Series | str, kind: str, proteins: pd.Series) -> pd.DataFrame:
    """One row for each protein; the other columns are matched to them by line."""

    def spread(column: pd.Series | str) -> object:
        return column if isinstance(column, str) else column.loc[proteins.index].array

    return pd.DataFrame({"set": spread(sets), "name": spread(names), "kind": kind, "protein": proteins})


def usable_members(tally: Tally, members: pd.Series) -> pd.Series:
    """For lines that name many proteins: a bad one costs only itself, and is named in a note."""
    faults = members.map(tally.faults(members.drop_duplicates()))
    for reason, left_out in members.groupby(faults.array):
        shown = left_out.iloc[:_NAMED_IN_NOTE]
        hints = date_hints(shown) if reason == SPREADSHEET_DATE else shown.str[:40].map(repr)
        listed = "; ".join(f"line {line}: {hint}" for line, hint in hints.items())
        tally.notes.append(f"Names left out ({len(left_out):,}, {reason}): {listed}.")
    members = members[faults.isna().to_numpy()]
    return members if members.str.isascii().all() else plain_spelling(members)


def add_sets(tally: Tally, batch: pd.DataFrame, members: pd.Series, kind: str) -> None:
    """Keep rows that are each a whole set, with columns set and name, and perhaps taxon and confidence."""
    members = usable_members(tally, members)
    batch = tally.skip(batch, ~batch.index.to_series().isin(members.index), "no protein in the set")
    rows = memberships(batch["set"], first_filled(batch["name"], batch["set"]), kind, members)
    facts = {name: batch[name].loc[rows.index].array for name in ("taxon", "confidence") if name in batch}
    tally.add("sets", rows.assign(**facts))


def file_stem(sample: Sample) -> str:
    """What a list is called: its file's name without extensions."""
    return re.sub(r"(?i)(?:\.(?:txt|tsv|csv|tab|xlsx|list|gz|zip))+$", "", sample.text.name) or sample.text.name
