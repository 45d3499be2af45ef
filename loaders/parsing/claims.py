"""Rows of the identifiers table: what a record says about its subject."""

import re

import pandas as pd

from kb.core.formulas import SPREADSHEET_ERROR
from kb.loaders.identity.keys import ACCESSION, ORF
from kb.loaders.parsing.cells import convert_distinct, explode, only
from kb.loaders.parsing.dates import DATE

UNIPROT = rf"(?:{ACCESSION})(?:-[0-9]+)?"
ENSEMBL = r"ENS[A-Z]{0,4}[GPT][0-9]{11}(?:\.[0-9]+)?"
REFSEQ = r"[ANWXY][MPR]_[0-9]+(?:\.[0-9]+)?"
ENTRY_NAME = r"[A-Z0-9]{1,10}_[A-Z9][A-Z][A-Z0-9]{1,3}"
LIST = r"[|;,\s]+"
_EC_NUMBER = r"(?:EC:?)?[0-9]+(?:\.[-n0-9]+){3}"
_NO_NAME = "|".join([r'[-.?"]*', SPREADSHEET_ERROR, DATE, _EC_NUMBER, ".{61,}", ".*[\\s\\x00-\\x1f\\x7f\ufffd].*"])


class Claims:
    """Collects claims about the subjects of a batch. Values are matched to subjects by their index, the line."""

    def __init__(self, subjects: pd.Series, taxa: pd.Series | None = None) -> None:
        self._about = pd.DataFrame({"subject": subjects} if taxa is None else {"subject": subjects, "taxon": taxa})
        self._parts: list[pd.DataFrame] = []

    def add(self, role: str, values: pd.Series, separators: str | None = None) -> "Claims":
        """Claim each value, or each item of a list. Phrases are descriptions or nothing."""
        values = explode(values, separators) if separators else values
        values = values[~(values.isin(["", "-"]) if role == "description" else values.str.fullmatch(_NO_NAME))]
        if role == "description":
            values = values.str.normalize("NFC").str.replace(r"[\s\x00-\x1f\xa0]+", " ", regex=True)
        roles = pd.Series(role, values.index, "str")
        if role == "name":  # tables fill the gap where a protein has no symbol with some other name
            roles = roles.mask(values.str.fullmatch(f"{ENTRY_NAME}|{ORF}|[A-Z][0-9][A-Z0-9]{{8}}"), "synonym")
        self._parts.append(pd.DataFrame({"value": values, "role": roles}))
        return self

    def matching(self, role: str, values: pd.Series, pattern: str) -> "Claims":
        """Claim the items of lists that have the form of a kind of identifier."""
        return self.add(role, only(explode(values, LIST), pattern))

    def entrez(self, values: pd.Series) -> "Claims":
        return self.add("id", entrez_lists(values))

    def rows(self) -> pd.DataFrame:
        claims = pd.concat(self._parts)
        about = self._about.loc[claims.index]
        return about.assign(value=claims["value"].array, role=claims["role"].array).sort_index(kind="stable")

    def distinct(self) -> pd.DataFrame:
        """For files whose rows are accounted for elsewhere: each claim once, and none that repeats its subject."""
        rows = self.rows()
        return rows[(rows["value"] != rows["subject"]) | (rows["role"] == "name")].drop_duplicates()


def entrez_ids(cells: pd.Series) -> pd.Series:
    """Numbers from an Entrez column with their prefix, even after a data frame made them floats; else empty."""
    return only(cells.str.replace(r"^(?i:entrez:|geneid:)|\.0$", "", regex=True), "[1-9][0-9]{0,11}", "entrez:")


def entrez_lists(cells: pd.Series) -> pd.Series:
    """The Entrez ids in cells that may each list several, undoing what a spreadsheet does to numbers.

    >>> entrez_lists(pd.Series(["7,157", "672", "4.193E+03"])).tolist()
    ['entrez:7157', 'entrez:672', 'entrez:4193']
    >>> entrez_lists(pd.Series(["801,805", "7157"])).tolist()
    ['entrez:801', 'entrez:805', 'entrez:7157']
    """
    cells = cells.str.normalize("NFKC")
    if not cells.str.contains("[0-9]{4}").any():
        grouped = cells.str.fullmatch("[0-9]{1,3}(?:[,.' ][0-9]{3})+")
        cells = cells.mask(grouped, cells.str.replace("[^0-9]", "", regex=True))
    if cells.str.contains("[0-9][eE]").any():
        cells = convert_distinct(cells, _without_exponent)
    return entrez_ids(explode(cells, LIST))


def _without_exponent(cell: str) -> str:
    """Only where no digit was rounded away."""
    found = re.fullmatch(r"([0-9])\.?([0-9]*)[eE]\+?([0-9]{1,2})", cell)
    if found and len(found[2]) >= (digits := int(found[3])) and not found[2][digits:].strip("0"):
        return found[1] + found[2][:digits]
    return cell
