"""The columns of a table that name the protein of each row, in one way or several."""

import re
from collections.abc import Collection

import pandas as pd

from kb.loaders.identity.keys import ORF, parse
from kb.loaders.parsing.cells import NO_NUMBER, convert_distinct, explode, first_filled, only
from kb.loaders.parsing.claims import ENSEMBL, LIST, REFSEQ, UNIPROT, Claims, entrez_lists
from kb.loaders.parsing.conditions import named_column
from kb.loaders.parsing.dates import DATE
from kb.loaders.parsing.groups import flag_columns, without_artefacts
from kb.loaders.parsing.layout import Layout
from kb.loaders.parsing.protein_columns import possible_columns, protein_column
from kb.loaders.parsing.tally import TOTALS, TOTALS_ROW, Tally, date_hints
from kb.loaders.parsing.values import Holds
from kb.loaders.parsing.vocabulary import ALIAS_KINDS, IDENTIFIER_COLUMNS, identifier_kind

# The form of each kind of stable identifier, and the prefix that a bare number gets.
_FORMS = {
    "hgnc": ("HGNC:[0-9]+", "HGNC:"),
    "mgi": ("MGI:[0-9]+", "MGI:"),
    "sgd": ("S[0-9]{9}", ""),
    "ensembl": (ENSEMBL, ""),
    "uniprot": (UNIPROT, ""),
    "refseq": (REFSEQ, ""),
    "string": (r"[0-9]+\.\S+", ""),
}
_KIND_OF_NAMESPACE = {"ensembl_gene": "ensembl", "ensembl_product": "ensembl"}
_SEPARATORS = {"symbol": "[;|]", "names": ";", "own": "[;|]", "previous": "[;|,]", "synonym": "[;|,]"}
_MISSING = ["", "-", "NA", "N/A", "NaN", "nan", "None", "null", "NULL"]
_ANY_PROTEIN_COLUMN = "protein|(?:protein)?(?:id|identifier)|from|to"
_MAX_NOTES = 30
_NEVER = (Holds.FLAGS, Holds.MEASUREMENTS, Holds.SEQUENCES)
_DATABASE_FIRST = r"[a-z]{2,4}\|.*"  # sp|P04637|P53_HUMAN and fig|562.123.peg.1 are one identifier each


class IdentifierColumns:
    """`taken` are columns that the format reads as something else, such as the name of a complex."""

    def __init__(self, tally: Tally, layout: Layout, taken: Collection[int | None] = ()) -> None:
        self._tally, header = tally, layout.header
        self.kinds = {i: kind for i, kind in column_kinds(layout).items() if i not in taken}
        self._is_uniprot = "entry" in header.keys
        order = [kind for kind in IDENTIFIER_COLUMNS if kind not in ALIAS_KINDS]
        order.insert(order.index("symbol"), "own")
        self._subjects = [i for kind in order for i in self.kinds if self.kinds[i] == kind]
        if tally.options.id_column:
            self._prefer(named_column(layout.sample, header, tally.options.id_column))
        elif self._is_uniprot:
            self._prefer(header.keys.index("entry"))
        elif not self._subjects:
            self._prefer(protein_column(layout, taken))
        self.label = " or ".join(map(layout.label, dict.fromkeys(self._subjects)))
        self.columns = {str(i): i for i in [*self._subjects, *self.kinds]} | flag_columns(layout.sample, header)

    def identify(self, batch: pd.DataFrame) -> tuple[pd.DataFrame, Claims]:
        """The rows that name a protein, with its most specific identifier as `protein`, and their other claims."""
        batch = self._tally.skip(batch, batch[str(min(self.kinds))].str.fullmatch(TOTALS), TOTALS_ROW)
        batch = without_artefacts(self._tally, batch, *map(str, self._subjects))
        items = {i: _items(kind, batch[str(i)]) for i, kind in self.kinds.items()}
        self._note_misfits(batch, items)
        # A row that lists several genes is about what they share, so a list is the subject only as a last resort.
        lone = [items[i][~items[i].index.duplicated(keep=False)] for i in self._subjects]
        first = [items[i][~items[i].index.duplicated()] for i in self._subjects]
        subject = first_filled(*(values.reindex(batch.index, fill_value="") for values in lone + first))
        batch = self._tally.identified(batch.assign(protein=subject), "protein")
        claims = Claims(batch["protein"], batch.get("taxon"))
        for i, kind in self.kinds.items():
            self._claim(claims, kind, items[i][items[i].index.isin(batch.index)])
        return batch, claims

    def add_claims(self, claims: Claims) -> None:
        """For tables that are about something else: a single column says nothing of identifiers."""
        if len(self.kinds) > 1:
            self._tally.add("identifiers", claims.distinct())

    def _note_misfits(self, batch: pd.DataFrame, items: dict[int, pd.Series]) -> None:
        for i in (i for i, kind in self.kinds.items() if kind in ("entrez", "uniprot", "ensembl")):
            cells = batch[str(i)]
            misfits = cells[~cells.index.isin(items[i].index) & ~cells.str.fullmatch(NO_NUMBER)]
            if len(misfits) and len(self._tally.notes) < _MAX_NOTES:
                first = f"{misfits.iloc[0][:40]!r} on line {misfits.index[0]}"
                self._tally.notes.append(
                    f"Column {i + 1} has cells with no {self.kinds[i]} id ({len(misfits):,}), such as {first}."
                )

    def _prefer(self, column: int) -> None:
        self._subjects.insert(0, column)
        if self.kinds.get(column, "description") in ALIAS_KINDS:
            self.kinds[column] = "own"

    def _claim(self, claims: Claims, kind: str, items: pd.Series) -> None:
        if kind == "symbol":
            hints = date_hints(items[items.str.fullmatch(DATE)])[: max(_MAX_NOTES - len(self._tally.notes), 0)]
            self._tally.notes += [f"Line {line}: {hint}; the row is kept without it." for line, hint in hints.items()]
            claims.add("name", items)
        elif kind == "names":
            leading = items.str.replace(" .*", "", regex=True)
            claims.add("synonym" if "symbol" in self.kinds.values() else "name", leading)
            claims.add("synonym", items.str.replace(r"^\S+", "", regex=True), " ")
        elif kind == "description" and self._is_uniprot:  # other names follow in brackets
            claims.add(kind, items.str.replace(r" [(\[].*", "", regex=True))
        elif kind in ("orf", "own"):  # locus tags of other organisms have no form to know them by
            known = items.str.fullmatch(f"(?i:{ORF})") | (kind == "own")
            claims.add("id", items[known]).add("synonym", items[~known])
        elif kind == "synonym":
            claims.add(kind, items, " " if self._is_uniprot else None)
        else:
            claims.add(kind if kind in ALIAS_KINDS else "id", items)


def column_kinds(layout: Layout) -> dict[int, str]:
    """The kind of identifier in each column, from its name and else from its values."""
    kinds, possible = {}, possible_columns(layout)
    for i in layout.filled[:200]:
        key = layout.key(i)
        kind, namespace = identifier_kind(key), layout.namespace(i)
        could_name = namespace != "number" and i in possible
        if layout.holds(i) in _NEVER and kind != "entrez":  # a spreadsheet writes Entrez ids as 4.193E+03
            continue
        if namespace == "number" and i not in possible and kind in ("entrez", "symbol", "names"):
            continue
        if namespace not in ("", "number") and kind in (None, "entrez", "symbol", "description"):
            if kind or not key or re.fullmatch("(?:gene|protein)?(?:ids?|identifiers?)?|from|to", key):
                kind = _KIND_OF_NAMESPACE.get(namespace, namespace)
        elif namespace == "number" and layout.header.keys == ["from", "to"]:
            kind = "entrez"
        elif key == "geneid" and layout.share(i, re.compile("[A-Za-z]{2}").search) > 0.5:
            kind = "own"
        elif not kind and could_name and (re.fullmatch(_ANY_PROTEIN_COLUMN, key) or not layout.header.names):
            kind = "symbol" if layout.header.find(IDENTIFIER_COLUMNS["symbol"]) is None else "own"
        if kind:
            kinds[i] = kind
    if "symbol" not in kinds.values():  # "name" is the symbol unless another column is
        words = [i for i in kinds if layout.key(i) == "name" and layout.holds_names(i)]
        kinds |= dict.fromkeys(words, "symbol")
    late = {i: identifier_kind(key) for i, key in enumerate(layout.header.keys[:200]) if i not in layout.filled}
    return kinds | {i: kind for i, kind in late.items() if kind}


def _items(kind: str, cells: pd.Series) -> pd.Series:
    """The identifiers in a column, one an item, indexed by line."""
    if kind == "description":
        return cells[~cells.isin(_MISSING)].str.replace(r" \[Source:.*", "", regex=True)
    separators = _SEPARATORS.get(kind, LIST)
    if kind in ("symbol", "own") and cells.str.fullmatch(_DATABASE_FIRST).any():
        separators = ";"
    items = entrez_lists(cells) if kind == "entrez" else explode(cells, separators)
    if kind in _FORMS:
        form, prefix = _FORMS[kind]
        items = items.mask(items.str.isdecimal(), prefix + items).str.replace("^(?i:sgd|uniprotkb):", "", regex=True)
        fits = items.str.fullmatch(f"(?i:{form})")
        if not fits.all():  # without a site or a symbol that was added
            items = items.where(fits, convert_distinct(items, lambda item: parse(item).text))
        items = only(items, f"(?i:{form})")
        if kind == "uniprot":  # lists mix entries of both sections; reviewed ones nearly all start with O, P or Q
            items = items.iloc[(~items.str.match("[OPQ]")).argsort(kind="stable")].sort_index(kind="stable")
    # NA is a fly gene once, and R's word for nothing when it recurs.
    missing = items.isin(_MISSING) & (items.duplicated(keep=False) | (kind != "symbol"))
    return items[~missing & (items != "")]
