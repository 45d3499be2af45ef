"""The rows of a file as hits."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from kb.core import first_few
from kb.core.formulas import is_comment
from kb.errors import InputError
from kb.loaders.parsing import saint
from kb.loaders.parsing.cells import NO_NUMBER, first_filled, to_numbers
from kb.loaders.parsing.claims import entrez_ids
from kb.loaders.parsing.format import Format
from kb.loaders.parsing.groups import MAXQUANT_COLUMNS, group_members, without_artefacts
from kb.loaders.parsing.hit_columns import POOLED, HitColumns, choose_columns, is_loose, why_partial
from kb.loaders.parsing.layout import Layout, layout_of
from kb.loaders.parsing.names import bare_name, typed_names
from kb.loaders.parsing.sample import Sample
from kb.loaders.parsing.tally import NO_IDENTIFIER, REPEATED, Tally, plain_spelling

MAX_HITS = 1_000_000
MAX_LISTED = 5  # skipped rows for each reason; the rest are counted
EVERY_ROW = "every row is a hit unless --where chooses"
_SCORED = ("graphml", "cyjs", "cx", "cx2", "cytoscape-table")  # which would ask which score is meant


@dataclass(frozen=True, eq=False)
class Hits:
    """`rows` = hits + skipped + filtered.

    `table` has one row a hit, in file order: `line`; `identifier`, as written; `candidates`, a list of the
    identifiers to try in turn (the members of a protein group, then its gene names); `value`, NaN where there is
    none; `score`, the signed number that ranks it; and `bait` and `group`, empty where there is none.
    """

    format: str  # list, maxquant or saint
    table: pd.DataFrame
    detected: list[list[str]] | None  # the candidates of every protein in a table that was filtered: a background
    value_column: str
    rows: int
    skipped: pd.DataFrame  # line, reason, text
    filtered: dict[str, int]
    notes: list[str]  # the first says how the file was read
    reading: str = ""  # the same, without advice
    conditions: list[str] = field(default_factory=list)  # what a row had to meet
    corrections: dict[str, str] = field(default_factory=dict)  # by identifier, what was meant
    ranked_by: str = ""  # what `score` is, in words
    grouped_by: str = ""  # and what `group` is; POOLED if the user wants no groups
    partial: str = ""  # what shows that the table holds only the rows that stood out
    rival_values: list[str] = field(default_factory=list)  # columns that could each be the value
    protein_columns: list[int | None] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def remarks(self) -> list[str]:
        """How the list was read, and what was left out of it."""
        notes = list(self.notes)
        for reason, rows in self.skipped.groupby("reason", sort=False):
            examples = (f"line {line}: {text}" for line, text in zip(rows["line"], rows["text"], strict=True))
            notes.append(f"Left out {len(rows):,} ({reason}): {first_few(examples, MAX_LISTED, '; ')}")
        return [*notes, *(f"Left out {count:,}: {reason}" for reason, count in self.filtered.items())]

    def corrected(self, corrections: Mapping[str, str]) -> "Hits":
        rows = self.table[["identifier", "candidates"]].itertuples(index=False)
        names = [[corrections[written]] if written in corrections else candidates for written, candidates in rows]
        table = self.table.assign(candidates=pd.Series(names, self.table.index, object))
        made = {written: corrections[written] for written in table["identifier"] if written in corrections}
        return replace(self, table=table, corrections=self.corrections | made)


def hits_of(tally: Tally, network: Format | None = None, repeats: bool = False) -> Hits:
    """`network` is the file's format, if its hits are all the proteins of a network.

    With `repeats`, a table keeps each row of a protein; otherwise the first stands for all, with their median.
    """
    sample, options = tally.sample, tally.options
    name, batches, columns = _rows(tally, network)
    found, detected = [], []
    for batch in batches:
        _refuse_too_many(sample, tally.rows)
        batch = _with_candidates(tally, without_artefacts(tally, batch, "identifier"))
        detected += batch["candidates"].tolist()
        batch = tally.meeting_conditions(batch)
        found.append(saint.accepted(tally, layout_of(sample).header, batch) if name == "saint" else batch)
    tally.refuse_if_unusable(sum(map(len, found)), "a list of proteins")

    rows = pd.concat(found)
    rows, ranked_by = _numbers(
        tally, rows.assign(**{name: "" for name in ("bait", "group") if name not in rows}), columns
    )
    if (grouped_by := _grouped_by(tally, columns)) == POOLED:
        rows = rows.assign(group="")
    same, measured = ["identifier", "bait", "group"], ["value", "score"]
    if (repeated := rows.duplicated(same)).any() and not (repeats and columns and len(layout_of(sample).filled) > 1):
        rows[measured] = rows.groupby(same)[measured].transform("median").to_numpy()
        rows = tally.filter(rows, repeated, REPEATED)
    table = rows[["identifier", "candidates", "value", "score", "bait", "group"]]
    if groups := int(rows["identifier"].str.contains(";.| /// ").sum()):
        tally.notes.append(f"Protein groups ({groups:,}) count as one hit each.")
    conditions = list(options.where)
    if name == "saint" and (limit := saint.cut_off(sample, layout_of(sample).header, options)) is not None:
        conditions.append(f"BFDR<={limit:g}")
    partial = why_partial(layout_of(sample), columns) if columns and (conditions or ranked_by) else ""
    if partial and conditions:
        tally.notes.append(f"The table is not the background, as it is not all that was measured: {partial}.")
    is_background = columns and conditions and not partial
    return Hits(
        name,
        table.reset_index(names="line"),
        list(map(list, dict.fromkeys(map(tuple, detected)))) if is_background else None,
        columns.value_name if columns else "",
        tally.rows,
        tally.skipped(),
        dict(tally.filtered),
        tally.notes,
        tally.reading,
        conditions,
        ranked_by=ranked_by,
        grouped_by=grouped_by,
        partial=partial,
        rival_values=[layout_of(sample).header.name(i) for i in columns.result.rivals] if columns else [],
        protein_columns=[*columns.proteins, columns.others.get("genes")] if columns else [],
    )


def _rows(tally: Tally, network: Format | None) -> tuple[str, Iterator[pd.DataFrame], HitColumns | None]:
    """The kind of file, its batches with one `identifier` a row, and the columns if it is a table."""
    sample, options = tally.sample, tally.options
    grouped = options.by and options.by.lower() != POOLED
    if network and grouped:
        raise InputError(sample.path, f"is read as {network.title}, which has no column for --by")
    if network:
        return "list", _nodes(tally, network), None
    layout = layout_of(sample)
    if not (options.id_column or options.value or options.where or grouped) and is_loose(layout):
        return "list", _typed(tally, layout), None
    name = "saint" if saint.recognise(sample) else "maxquant" if sample.header_with(*MAXQUANT_COLUMNS) else "list"
    columns = choose_columns(layout, options)
    if len(columns.proteins) > 1:
        tally.say(columns.in_words, "--id-column takes one of them")
    elif not options.where and name != "saint" and len(layout.filled) > 1:
        tally.say(columns.in_words, EVERY_ROW)
    else:
        tally.say(columns.in_words)
    return name, _cells(tally, layout, columns), columns


def _refuse_too_many(sample: Sample, rows: int) -> None:
    if rows > MAX_HITS:
        raise InputError(sample.path, f"has more than the limit of {MAX_HITS:,} hits")


def _cells(tally: Tally, layout: Layout, columns: HitColumns) -> Iterator[pd.DataFrame]:
    names = {f"identifier {i}": i for i in columns.proteins}
    for batch in tally.batches(layout.header, {**names, **columns.others}, defer_conditions=True):
        rest = batch.drop(columns=list(names))
        parts = {i: batch[[name]].set_axis(["identifier"], axis=1).join(rest) for name, i in names.items()}
        stacked = pd.concat(part.assign(group=columns.lists[i]) if columns.lists else part for i, part in parts.items())
        if len(names) > 1:
            stacked = stacked[~stacked["identifier"].isin(["", "NA"])]  # the shorter list has ended
            tally.rows += len(stacked) - len(batch)
        if columns.are_entrez:
            stacked = stacked.assign(identifier=first_filled(entrez_ids(stacked["identifier"]), stacked["identifier"]))
        yield stacked


def _typed(tally: Tally, layout: Layout) -> Iterator[pd.DataFrame]:
    header, lines = layout.header, {}
    for number, line in tally.sample.text.lines():
        if line.strip(" \t,;") and not is_comment(line) and not (header.names and number == header.line):
            lines[number] = line
            _refuse_too_many(tally.sample, len(lines))
    text = pd.Series(lines, dtype="str")
    titles = text[text.index <= header.line].to_frame("identifier")
    names = typed_names(text[text.index > header.line], headed=bool(header.names))
    tally.rows += len(titles) + len(names)
    tally.say("a list of names" + (f" under the heading {header.names[0][:60]!r}" if header.names else ""))
    tally.skip(titles, pd.Series(True, titles.index), "title")
    yield tally.skip(names, names["word"], "ordinary word").drop(columns="word")


def _nodes(tally: Tally, format: Format) -> Iterator[pd.DataFrame]:
    source = format.read(tally.sample, replace(tally.options, weight_column="none" if format.name in _SCORED else None))
    edges = source.tables["interactions"].set_index("line")
    names = pd.concat([edges["a"], edges["b"]]).sort_index(kind="stable").drop_duplicates()
    tally.say(f"a list of all the proteins in a network ({format.title})")
    tally.filtered.update(source.filtered | source.skipped["reason"].value_counts().to_dict())
    tally.rows += len(names) + tally.filtered.total()
    yield names.rename_axis(None).to_frame("identifier")


def _with_candidates(tally: Tally, batch: pd.DataFrame) -> pd.DataFrame:
    """Give each row the identifiers to try, and skip rows that have none."""
    numbered = batch.reset_index(drop=True)  # a line of pasted text can hold several hits
    written = group_members(numbered["identifier"]).str.replace(r"^([0-9]+)\.0$", r"\1", regex=True)
    members = pd.concat([written, group_members(numbered["genes"])]) if "genes" in batch else written
    if "genes" in batch:  # R writes NA where a protein has no gene
        members = members[(members != "NA") | (np.arange(len(members)) < len(written))]
    members = members[~members.isin(tally.faults(members.drop_duplicates()).index)]
    lists: list[dict[str, None]] = [{} for _ in range(len(batch))]
    for row, member in zip(members.index.tolist(), plain_spelling(members).tolist(), strict=True):
        lists[row].update(dict.fromkeys([member, bare_name(member)]))
    batch = batch.assign(candidates=pd.Series(map(list, lists), batch.index, object))
    usable = np.array([bool(candidates) for candidates in lists], bool)
    # What is left has nothing usable: say why, or else that it has no identifier.
    rest = tally.identified(batch[~usable], "identifier")
    tally.skip(rest, pd.Series(True, rest.index), NO_IDENTIFIER)
    batch = batch[usable]
    return batch.assign(
        identifier=first_filled(plain_spelling(batch["identifier"]), batch.get("genes", batch["identifier"]))
    )


def _numbers(tally: Tally, rows: pd.DataFrame, columns: HitColumns | None) -> tuple[pd.DataFrame, str]:
    """The rows with `value` and `score` as numbers, and what the score is."""
    if not columns or "value" not in rows:
        return rows.assign(value=np.nan, score=np.nan), ""
    others = {name: to_numbers(rows[name]).to_numpy() for name in columns.result.columns}
    numbers = pd.DataFrame(others | {"value": _values(tally, rows["value"]).to_numpy()})
    scores, in_words = columns.result.ranking(numbers.mask(np.isinf(numbers)))
    return rows.assign(value=numbers["value"].to_numpy(), score=scores.to_numpy()), in_words


def _grouped_by(tally: Tally, columns: HitColumns | None) -> str:
    if (tally.options.by or "").lower() == POOLED:
        return POOLED
    if columns and "group" in columns.others:
        return layout_of(tally.sample).label(columns.others["group"])
    return "list" if columns and columns.lists else ""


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
