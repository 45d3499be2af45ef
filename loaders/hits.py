"""The proteins that an experiment found: a plain list, any table, MaxQuant's proteinGroups or SAINTexpress results."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import is_integer_dtype, is_numeric_dtype

from kb.errors import InputError
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.parsing.cells import NO_NUMBER, first_filled, split_names, to_numbers
from kb.loaders.parsing.claims import entrez_ids
from kb.loaders.parsing.conditions import named_column
from kb.loaders.parsing.groups import FLAG_COLUMNS, MAXQUANT_COLUMNS, group_members, without_artefacts
from kb.loaders.parsing.identifier_columns import protein_column
from kb.loaders.parsing.layout import Layout, layout_of
from kb.loaders.parsing.sample import Header, Sample, is_comment
from kb.loaders.parsing.tally import NO_IDENTIFIER, REPEATED, Tally, plain_spelling
from kb.loaders.parsing.text import Text
from kb.loaders.parsing.vocabulary import IDENTIFIER_COLUMNS, identifier_kind
from kb.loaders.read import detect
from kb.loaders.readers import saint

Given: TypeAlias = Iterable[str | int] | Mapping[str, float] | pd.DataFrame
MAX_HITS = 1_000_000
_FOLD_CHANGE = r"(?:avg)?log2?(?:fc|foldchange|ratio)|foldchange|lfc"
_TABLE_FORMATS = ("list", "maxquant", "saint", "identifiers", "hgnc", "uniprot-tsv", "labels", "go-table", "cyc2008")


@dataclass(frozen=True, eq=False)
class Hits:
    """`rows` = hits + skipped + filtered.

    `table` has one row a hit, in file order: `line`; `identifier`, as written; `candidates`, a list of the
    identifiers to try in turn (the members of a protein group, then its gene names); `value`, NaN where there is
    none; and `bait`, empty where there is none.
    """

    format: str  # list, maxquant or saint
    table: pd.DataFrame
    detected: list[list[str]] | None  # the candidates of every protein in a table that was filtered: a background
    value_column: str
    rows: int
    skipped: pd.DataFrame  # line, reason, text
    filtered: dict[str, int]
    notes: list[str]

    def __len__(self) -> int:
        return len(self.table)


def read_hits(path: str | PathLike[str], options: ReadOptions = DEFAULTS) -> Hits:
    return _checked_hits(Sample(Text.open(path, options.sheet)), options)


def parse_hits(text: str, options: ReadOptions = DEFAULTS) -> Hits:
    """Hits from pasted text.

    >>> parse_hits("TP53, MDM2\\nP04637;K7PPA8").table["candidates"].tolist()
    [['TP53'], ['MDM2'], ['P04637', 'K7PPA8']]
    """
    text = re.sub(r"(?s)^\s*c?[(\[](.*)[)\]]\s*$", r"\1", text)  # a list as Python or R prints it
    return _checked_hits(Sample(Text(Path("pasted text"), content=text.encode(errors="replace"))), options)


def given_hits(hits: Given, options: ReadOptions = DEFAULTS) -> Hits:
    """Hits from Python: identifiers, a mapping of identifiers to values, or a table as in a file.

    >>> given_hits({"TP53": 2.5}).table[["identifier", "value"]].to_numpy().tolist()
    [['TP53', 2.5]]
    """
    if isinstance(hits, pd.Series) and not is_integer_dtype(hits.index) and is_numeric_dtype(hits):
        hits = hits.to_dict()
    if isinstance(hits, pd.DataFrame):
        table = hits if is_integer_dtype(hits.index) else hits.reset_index(names=hits.index.name or "protein")
    elif isinstance(hits, Mapping):
        table = pd.DataFrame({"protein": list(hits), "value": list(hits.values())})
        options = replace(options, id_column="protein", value="value")
    else:
        table = pd.DataFrame({"protein": sorted(hits, key=str) if isinstance(hits, Set) else list(hits)})
        options = replace(options, id_column="protein")
    content = table.to_csv(sep="\t", index=False).encode()
    return _checked_hits(Sample(Text(Path("the hits"), content=content)), options)


def _checked_hits(sample: Sample, options: ReadOptions) -> Hits:
    if not (options.id_column or options.format) and (format := detect(sample)):
        loose = format.name in ("edges", "complexes") and _is_loose(layout_of(sample))
        if not (loose or format.name in _TABLE_FORMATS or sample.header_with("bait", "prey")):
            cause = f"is not a list of hits but {format.title}: to take one of its columns, use --id-column"
            raise InputError(sample.path, cause)
    return hits_of(sample, options)


def hits_of(sample: Sample, options: ReadOptions) -> Hits:
    layout, tally = layout_of(sample), Tally(sample, options)
    name = "saint" if saint.recognise(sample) else "maxquant" if sample.header_with(*MAXQUANT_COLUMNS) else "list"
    header = layout.header
    loose = not (options.id_column or options.value or options.where) and _is_loose(layout)
    columns = {} if loose else _columns(layout, options)
    is_entrez = not loose and identifier_kind("".join(header.keys[columns["identifier"] :][:1])) == "entrez"
    found, detected = [], []
    for batch in _words(tally, header) if loose else tally.batches(header, columns, defer_conditions=True):
        _refuse_too_many(sample, tally.rows)
        if is_entrez:
            batch = batch.assign(identifier=first_filled(entrez_ids(batch["identifier"]), batch["identifier"]))
        batch = _with_candidates(tally, without_artefacts(tally, batch, "identifier"))
        detected += batch["candidates"].tolist()
        batch = tally.meeting_conditions(batch)
        found.append(saint.accepted(tally, batch) if name == "saint" else batch)
    tally.refuse_if_unusable(sum(map(len, found)), "a list of proteins")

    rows = pd.concat(found)
    rows = rows.assign(**{column: "" for column in ("value", "bait") if column not in rows})
    rows = tally.filter(rows, rows.duplicated(["identifier", "bait"]), REPEATED)
    table = rows[["identifier", "candidates"]].assign(value=_values(tally, rows["value"]), bait=rows["bait"])
    narrowed = bool(options.where) or name == "saint"
    if not narrowed and not loose and len(layout.filled) > 1:
        column = "".join(header.names[columns["identifier"] :][:1]) or columns["identifier"] + 1
        tally.notes.append(f"Every protein in column {column} was taken; --where chooses among the rows.")
    value = columns.get("value")
    return Hits(
        name,
        table.reset_index(names="line"),
        list(map(list, dict.fromkeys(map(tuple, detected)))) if narrowed else None,
        "" if value is None else "".join(header.names[value : value + 1]) or f"column {value + 1}",
        tally.rows,
        tally.skipped(),
        dict(tally.filtered),
        tally.notes,
    )


def _refuse_too_many(sample: Sample, rows: int) -> None:
    if rows > MAX_HITS:
        raise InputError(sample.path, f"has more than the limit of {MAX_HITS:,} hits")


def _is_loose(layout: Layout) -> bool:
    """Whether this is a run of names, however they are spread over lines, and not a table."""
    if layout.header.names or not all(map(layout.holds_names, layout.filled[:50])):
        return False
    mixed = len({layout.namespace(i) == "number" for i in layout.filled[:50]}) > 1
    regular = len(layout.body) > 1 and len({len(row.cells) for row in layout.body}) == 1
    return not (regular and layout.width > 1 and (mixed or layout.sample.separator == "\t"))


def _words(tally: Tally, header: Header) -> Iterator[pd.DataFrame]:
    lines = {}
    for number, line in tally.sample.text.lines():
        if number > header.line and line.strip() and not is_comment(line):
            lines[number] = line
            _refuse_too_many(tally.sample, len(lines))
    text = pd.Series(lines, dtype="str").str.replace(r"""^\s*(?:[-*•]|[0-9]+[.)])\s+""", "", regex=True)
    # On a single line, semicolons part the hits; in a column, they join a protein group.
    alone = (text.str.strip() != "").sum() == 1 and not re.search(r"[^;][\s,]", text.str.strip().max())
    words = split_names(text.str.replace(r";\s+", ";", regex=True), r"[\t,;]+" if alone else r"[\t,]+")
    # Where few items have a space, it is part of a name, as in "Cyclin D1".
    if words.str.contains(r"\s").mean() >= 0.5:
        words = split_names(words, r"\s+")
    words = words.str.strip("\"';")
    tally.rows += len(words)
    tally.note_titles(header)
    yield words.to_frame("identifier")


def _columns(layout: Layout, options: ReadOptions) -> dict[str, int]:
    sample, header = layout.sample, layout.header
    columns: dict[str, int | None] = {}
    if options.id_column:
        columns["identifier"] = named_column(sample, header, options.id_column)
    else:
        columns["identifier"] = prey if (prey := header.find("prey")) is not None else protein_column(layout)
        columns["genes"] = header.find(f"preygene (?:pg|t)?genes {IDENTIFIER_COLUMNS['symbol']} genenames")
    changes = [i for i, key in enumerate(header.keys) if re.fullmatch(_FOLD_CHANGE, key)]
    if not header.names and len(layout.filled) == 2:
        changes = [i for i in layout.filled if i != columns["identifier"] and layout.is_numeric(i)]
    if options.value or len(changes) == 1:
        columns["value"] = named_column(sample, header, options.value) if options.value else changes[0]
    columns |= header.columns(bait="bait", bfdr=saint.COLUMNS["bfdr"], **FLAG_COLUMNS)
    return {name: i for name, i in columns.items() if i is not None}


def _with_candidates(tally: Tally, batch: pd.DataFrame) -> pd.DataFrame:
    """Give each row the identifiers to try, and skip rows that have none."""
    numbered = batch.reset_index(drop=True)  # a line of pasted text can hold several hits
    written = group_members(numbered["identifier"])
    members = pd.concat([written, group_members(numbered["genes"])]) if "genes" in batch else written
    if "genes" in batch:  # R writes NA where a protein has no gene
        members = members[(members != "NA") | (np.arange(len(members)) < len(written))]
    members = members[~members.isin(tally.faults(members.drop_duplicates()).index)]
    lists: list[dict[str, None]] = [{} for _ in range(len(batch))]
    for row, member in zip(members.index.tolist(), plain_spelling(members).tolist(), strict=True):
        lists[row][member] = None
    batch = batch.assign(candidates=pd.Series(map(list, lists), batch.index, object))
    usable = np.array([bool(candidates) for candidates in lists], bool)
    # What is left has nothing usable: say why, or else that it has no identifier.
    rest = tally.identified(batch[~usable], "identifier")
    tally.skip(rest, pd.Series(True, rest.index), NO_IDENTIFIER)
    batch = batch[usable]
    return batch.assign(
        identifier=first_filled(plain_spelling(batch["identifier"]), batch.get("genes", batch["identifier"]))
    )


def _values(tally: Tally, cells: pd.Series) -> pd.Series:
    values = to_numbers(cells)
    words = cells[values.isna() & ~cells.str.fullmatch(NO_NUMBER)]
    if len(words) and values.isna().all():
        raise InputError(tally.sample.path, f"the value {words.iloc[0]!r} is not a number", int(words.index[0]))
    if len(words):
        tally.notes.append(f"Values that are no number ({len(words):,}, from line {words.index[0]}) count as missing.")
    if (infinite := np.isinf(values)).any():
        tally.notes.append(f"Infinite values ({infinite.sum():,}) count as missing.")
    return values.mask(infinite)
