"""Protein groups, as mass spectrometry reports them, and the rows that are no finding."""

import re
from functools import reduce
from operator import or_

import pandas as pd

from kb.loaders.identity.keys import ACCESSION
from kb.loaders.parsing.cells import convert_distinct, explode, is_missing
from kb.loaders.parsing.names import bare_name
from kb.loaders.parsing.sample import Header, Sample
from kb.loaders.parsing.tally import Tally

MAXQUANT_COLUMNS = ("proteinids", "majorityproteinids")
DECOY, CONTAMINANT, SITE_ONLY = "decoy (reversed sequence)", "contaminant", "only identified by site"
# How each kind of row shows: by a flag in a column, or by a mark on its identifier.
_FLAG_COLUMNS = {
    DECOY: "reverse|(?:protein|prot|pep|peptide)?[12ab]?(?:is)?decoy[12ab]?|is(?:td|dd)|targetdecoy",
    CONTAMINANT: "(?:is|potential)?contaminant",
    SITE_ONLY: "onlyidentifiedbysite",
}
_MARKS = {
    DECOY: rf"^(?:REV__|rev_|(?i:reversed?|decoy|xxx)[-_:]|DECOY[0-9]|(?:REV|RAN)[-_](?:{ACCESSION}|sp\||tr\|))",
    CONTAMINANT: rf"(?:^|[;|]) ?(?:CON__|CON_(?:{ACCESSION})|(?i:contam(?:inant)?|cont|crap)[-_]|cRAP[0-9])",
}
_RAISED, _LOWERED = (
    ["+", "true", "yes", "y", "t", "1", "decoy", "td", "dd"],
    ["false", "no", "n", "f", "0", "target", "tt"],
)
_REVIEWED = r"sp\||[OPQ][0-9][A-Z0-9]{3}[0-9](?:-[0-9]+)?$"


def flag_columns(sample: Sample, header: Header) -> dict[str, int]:
    """The columns that mark decoys and contaminants, to be read for `without_artefacts`."""
    return {
        f"{reason}: {position}": position
        for reason, pattern in _FLAG_COLUMNS.items()
        for position, key in enumerate(header.keys)
        if re.fullmatch(pattern, key)
        and all(cell.lower() in _RAISED + _LOWERED or is_missing(cell) for cell in sample.column(header, position))
    }


def without_artefacts(tally: Tally, batch: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """Skip decoys and contaminants, known by a mark on an identifier in these columns or by a flag."""
    distinct = pd.concat([batch[column].drop_duplicates() for column in columns])
    for reason in _FLAG_COLUMNS:
        marked = distinct[distinct.str.contains(_MARKS[reason])] if reason in _MARKS else []
        masks = [batch[column].isin(marked) for column in columns if len(marked)]
        masks += [batch[name].str.lower().isin(_RAISED) for name in batch.columns if name.startswith(f"{reason}: ")]
        if masks:
            batch = tally.skip(batch, reduce(or_, masks), reason)
    return batch


def group_members(groups: pd.Series) -> pd.Series:
    """The identifiers in each cell, indexed by line."""
    # Fasta headers run on after the identifier.
    members = explode(groups.str.replace(r"(?:^|;)>?((?:sp|tr)\|[^\s;]+)[^;]*", r";\1", regex=True), ";| /// ")
    return members[~members.str.match("REV__")]


def leading_member(groups: pd.Series) -> pd.Series:
    """One identifier for each group: the first that looks like a reviewed UniProt entry, else the first."""
    members = group_members(groups)
    members = members.iloc[(~members.str.match(_REVIEWED)).argsort(kind="stable")]
    leaders = members[~members.index.duplicated()].reindex(groups.index, fill_value="")
    return convert_distinct(leaders, bare_name)


def with_leading_members(tally: Tally, batch: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """For tables that may or may not come from mass spectrometry."""
    batch = without_artefacts(tally, batch, *columns)
    grouped = [column for column in columns if batch[column].str.contains(";", regex=False).any()]
    return batch.assign(**{column: leading_member(batch[column]) for column in grouped})
