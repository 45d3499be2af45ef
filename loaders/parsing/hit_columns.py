"""Where the hits are in a file: all over it, or in which columns."""

import re
from dataclasses import dataclass

import pandas as pd

from kb.core import first_few
from kb.errors import InputError
from kb.loaders.options import ReadOptions
from kb.loaders.parsing.cells import to_numbers
from kb.loaders.parsing.conditions import named_column
from kb.loaders.parsing.groups import flag_columns
from kb.loaders.parsing.layout import Layout
from kb.loaders.parsing.names import is_symbol
from kb.loaders.parsing.protein_columns import (
    are_synonyms,
    could_be_lists,
    likeliest_columns,
    list_names,
    partner_columns,
    protein_column,
    second_column,
    share_names,
    side_by_side,
)
from kb.loaders.parsing.results import P_VALUE, ResultColumns
from kb.loaders.parsing.rows import read_rows
from kb.loaders.parsing.set_columns import member_column
from kb.loaders.parsing.values import NAMES, Holds
from kb.loaders.parsing.vocabulary import CLUSTER_COLUMN, FOLD_CHANGE, identifier_kind, paired_columns

POOLED = "none"  # for --by
SIGNIFICANT, CHANGED = "all its rows are significant", "all its rows have changed"
_LISTS = "lists side by side, in"
_SIGNIFICANT = 0.1  # a table with no larger p-value was filtered
_CHANGED, _ENOUGH_ROWS = 0.25, 30  # and so was one of so many rows with no smaller log fold change


@dataclass(frozen=True)
class HitColumns:
    proteins: list[int]  # one, or several whose proteins are all hits
    others: dict[str, int]  # genes, bait, group, bfdr, those of the result, and flags of decoys and contaminants
    are_entrez: bool
    value_name: str
    in_words: str
    result: ResultColumns
    lists: dict[int, str]  # the names of the columns, if they are lists side by side


def is_loose(layout: Layout) -> bool:
    """Whether this is a run of names, however they are spread over lines, and not a table."""
    if layout.header.names:
        one_column = len(layout.header.names) == 1 and layout.holds(0) in (*NAMES, Holds.PHRASES)
        return one_column and identifier_kind(layout.key(0)) != "entrez"
    if layout.is_sentence or layout.is_prose:
        return layout.is_sentence
    if len(layout.filled) == layout.width == 1:
        return layout.holds(0) not in (Holds.MEASUREMENTS, Holds.FLAGS, Holds.SEQUENCES, Holds.TERMS)
    if len(layout.filled) < layout.width and layout.column(0):  # the rows are numbered
        return False
    if len(layout.body) == 1:
        return not any(layout.holds(i) is Holds.MEASUREMENTS for i in layout.filled[:50])
    columns = [i for i in layout.filled[:50] if 2 * len(layout.column(i)) >= len(layout.body)]
    if not all(_lists_names(layout, i) for i in columns):
        return False
    if len({len(row.cells) for row in layout.body}) > 1 or len(columns) < 2:
        return True
    mixed = len({layout.namespace(i) == "number" for i in columns}) > 1
    return not (mixed or are_synonyms(layout, *columns[:2]) or any(map(layout.is_category, columns)))


def _lists_names(layout: Layout, position: int) -> bool:
    """A cell may hold several names where the lines have other separators too; a description has ordinary words."""
    if layout.holds(position) is not Holds.PHRASES:
        return layout.holds_names(position) or layout.holds(position) is Holds.NOTHING
    words = [word for cell in layout.values(position) for word in re.findall(r"[\w-]+", cell)]
    return 2 * sum(map(is_symbol, words)) > len(words)


def is_network(layout: Layout) -> bool:
    """Whether the header, or proteins on both sides, show that two columns are partners."""
    pair = next(iter(partner_columns(layout).values()), None)
    if pair is None or paired_columns(layout.header.keys):
        return pair is not None
    return share_names(layout, *pair) and not (layout.header.names and could_be_lists(layout))


def choose_columns(layout: Layout, options: ReadOptions) -> HitColumns:
    sample, header = layout.sample, layout.header
    proteins, what = _protein_columns(layout, options)
    others = header.columns(bait="bait", bfdr="bfdr fdr")
    if others["bait"] in proteins or (others["bait"] is not None and layout.holds(others["bait"]) is Holds.FLAGS):
        others["bait"] = None
    if len(proteins) == 1 and not options.id_column:
        others["genes"] = second_column(layout, proteins[0])
    if options.by and options.by.lower() != POOLED:
        others["group"] = named_column(sample, header, options.by)
    result = ResultColumns.of(layout, options, proteins)
    value = result.columns.get("value")
    words = f"{what} {first_few(map(layout.label, proteins), 12, ' and ' if len(proteins) == 2 else ', ')}"
    if (genes := others.get("genes")) is not None:
        words += f", else {layout.label(genes)}"
    if value is not None:
        words += f", with the values of {layout.label(value)}"
    return HitColumns(
        proteins,
        {name: i for name, i in (others | result.columns).items() if i is not None} | flag_columns(sample, header),
        all(identifier_kind(layout.key(i)) == "entrez" for i in proteins)
        or partner_columns(layout).get("entrez") == tuple(proteins),
        "" if value is None else header.name(value) or f"column {value + 1}",
        words,
        result,
        list_names(layout) if what == _LISTS else {},
    )


def _protein_columns(layout: Layout, options: ReadOptions) -> tuple[list[int], str]:
    if options.id_column:
        return [named_column(layout.sample, layout.header, options.id_column)], "a table with the proteins in"
    if (prey := layout.header.find("prey")) is not None and layout.holds_names(prey):
        return [prey], "a table with the preys in"
    if (members := member_column(layout)) is not None:
        cause = f"has a set of proteins in each row ({layout.label(members)}), which `ppikb enrich` tests one by one"
        raise InputError(
            layout.sample.path, f"{cause}: if each row is one hit, say so with --id-column", layout.header.line
        )
    if side_by_side(layout) or (could_be_lists(layout) and not is_network(layout)):
        return layout.filled, _LISTS
    pair = next(iter(partner_columns(layout).values()), None)
    if pair and (is_network(layout) or set(pair) <= set(likeliest_columns(layout))):
        return list(pair), "a network, taking all the proteins in"
    return [protein_column(layout)], "a table with the proteins in"


def why_partial(layout: Layout, columns: HitColumns) -> str:
    """What shows that a table holds only the rows that stood out; empty if nothing does."""
    if len(columns.proteins) > 1:
        return "it lists only hits"
    if layout.header.find("pct1 logfoldchanges") is not None:  # Seurat's and scanpy's
        return "it lists markers"
    # A table that puts each measured gene in one cluster is whole; markers have a test for each.
    tests = [i for i, key in enumerate(layout.header.keys) if re.fullmatch(P_VALUE, key) and layout.is_numeric(i)]
    if tests and layout.header.find(CLUSTER_COLUMN) is not None:
        return "it lists the markers of clusters"
    changes = [i for i, key in enumerate(layout.header.keys) if re.fullmatch(FOLD_CHANGE, key) and key != "foldchange"]
    if not (wanted := {str(i): i for i in tests + changes}):
        return ""
    # The whole file is read, since a table that is sorted by p-value starts as a filtered one does.
    sizes = pd.concat(batch.apply(to_numbers).abs() for batch in read_rows(layout.sample, layout.header, wanted))
    if any(sizes[str(i)].max() <= _SIGNIFICANT for i in tests):
        return SIGNIFICANT
    if len(sizes) >= _ENOUGH_ROWS and any(sizes[str(i)].min() >= _CHANGED for i in changes):
        return CHANGED
    return ""
