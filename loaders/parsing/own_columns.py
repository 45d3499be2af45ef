"""The columns of a user's table that are kept as each protein's values."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from kb.core import first_few, sentence
from kb.loaders.parsing.cells import NO_NUMBER, to_numbers
from kb.loaders.parsing.layout import Layout
from kb.loaders.parsing.rows import read_rows
from kb.loaders.parsing.values import NAMES, WHOLE_NUMBER, Holds
from kb.loaders.parsing.vocabulary import ALIAS_KINDS, PROTEIN_COLUMN, identifier_kind
from kb.loaders.source import Source

MAX_COLUMNS, MAX_CELLS = 1_000, 10_000_000
MAX_TEXT = 1_000  # characters; longer cells are lists of peptides and the like
STRAY_WORDS = 0.05  # the share of a column of numbers that may be something else
# The graph and its tables use these themselves.
_RESERVED = {"dataset", "run", "start", "end", "line", "protein", "taxon", "taxon_a", "taxon_b"}
_RESERVED |= {"shared", "written", "stated", "retired_type", "retired_from"}


def keep_values(source: Source, layout: Layout, rows: pd.DataFrame, taken: Collection[int | None]) -> Source:
    """Add the table `values`. `rows` has each line's protein, and `taken` the columns that are something else."""
    if not layout.sample.keeps_values:
        return source
    rows = rows.filter(["line", "protein", "taxon"]).drop_duplicates(["line", "protein"])
    columns = _named(layout, [i for i in layout.filled if i not in taken and not _names_proteins(layout, i)])
    if not columns or rows.empty or rows["line"].duplicated().any():
        return source
    if len(columns) > MAX_COLUMNS or len(columns) * len(rows) > MAX_CELLS:
        source.notes.append(
            f"Its values were not kept, as they are over the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells: "
            "load a table with fewer columns."
        )
        return source
    cells = pd.concat(read_rows(layout.sample, layout.header, columns)).loc[rows["line"]]
    if long := [name for name in columns if cells[name].str.len().max() > MAX_TEXT]:
        source.notes.append(f"Not kept, as they have cells of over {MAX_TEXT:,} characters: {first_few(long, 8)}.")
    values = pd.DataFrame({name: _typed(cells[name], name, source.notes) for name in columns if name not in long})
    if not (values := values.dropna(axis="columns", how="all")).empty:
        source.tables["values"] = rows.join(values, on="line").reset_index(drop=True)
        source.notes.append(sentence(f"Each protein keeps its values of {first_few(values.columns, 12)}"))
    return source


def _names_proteins(layout: Layout, position: int) -> bool:
    key = layout.key(position)
    if layout.holds(position) is Holds.WHOLE_NUMBERS:
        return identifier_kind(key) == "entrez"
    headed = identifier_kind(key) not in (None, *ALIAS_KINDS) or re.fullmatch(PROTEIN_COLUMN.replace(" ", "|"), key)
    row_names = bool(layout.header.names) and not layout.header.name(position)
    return layout.holds(position) in NAMES and bool(headed or row_names)


def _named(layout: Layout, positions: list[int]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for position in positions:
        name = re.sub(r"[\x00-\x1f\x7f\\]", "_", layout.header.name(position))[:100]
        name = name or ("value" if len(positions) == 1 else f"column {position + 1}")
        while name in columns or name in _RESERVED:
            name += "_"
        columns[name] = position
    return columns


def _typed(cells: pd.Series, name: str, notes: list[str]) -> pd.Series:
    numbers, given = to_numbers(cells), ~cells.str.fullmatch(NO_NUMBER)
    numbers = numbers.mask(np.isinf(numbers))
    words = given & numbers.isna()
    if words.sum() > STRAY_WORDS * given.sum() or cells.str.fullmatch("0[0-9]+").any():  # 007 is a code
        return cells.where(given)
    if words.any():
        notes.append(
            f"In {name}, {words.sum():,} values that are no finite number count as missing, from line {words.idxmax()}."
        )
    is_whole = cells[given & ~words].str.fullmatch(f"-?{WHOLE_NUMBER.pattern}").all() and numbers.abs().max() < 2**53
    return numbers.astype("Int64") if is_whole else numbers
