"""Tables that put proteins in named sets: a protein and its label in each row, or a set and its members."""

import re
from functools import partial

import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing import Format, Layout, Sample, Tally, has_columns, layout_of, named_column
from kb.loaders.parsing.cells import explode, first_filled, split_names, to_numbers, undashed
from kb.loaders.parsing.identifier_columns import IdentifierColumns
from kb.loaders.parsing.layout import CELLS_JUDGED
from kb.loaders.parsing.own_columns import keep_values
from kb.loaders.parsing.protein_columns import partner_columns, possible_columns
from kb.loaders.parsing.set_columns import confidence_column, kind_of_sets, member_column, name_column, set_column
from kb.loaders.parsing.sets import KIND_IN_WORDS, add_sets, memberships
from kb.loaders.parsing.vocabulary import CLUSTER_COLUMN, MEASURED, TAXON_COLUMN
from kb.loaders.readers import complex_lines
from kb.loaders.source import Source


def recognise(sample: Sample) -> bool:
    layout = layout_of(sample)
    if member_column(layout) is not None:
        return True
    if (column := set_column(layout)) is None or not possible_columns(layout, [column]):
        return False
    # An experiment's table may note a pathway beside each gene; markers are of their cluster.
    measured = layout.header.find(MEASURED) is not None
    clustered = re.fullmatch(CLUSTER_COLUMN, layout.key(column)) is not None
    return (clustered or not measured) and not (layout.header.names and partner_columns(layout))


def read(sample: Sample, tally: Tally, kind: str = "") -> Source:
    layout, options = layout_of(sample), tally.options
    header, members = layout.header, member_column(layout)
    if members is not None and options.id_column:
        members = named_column(sample, header, options.id_column)
    column = named_column(sample, header, options.value) if options.value else set_column(layout, members)
    if column is None and kind and not header.names:
        return complex_lines.read(sample, tally, kind)
    if column is None and len(layout.filled) == 2:
        column = layout.filled[1]
    if column is None:
        raise InputError(sample.path, "no column is named as the label or set: choose it with --value", header.line)
    kind = kind or kind_of_sets(layout, column, members)
    facts = {"set": column, "name": name_column(layout, members), "taxon": header.find(TAXON_COLUMN)}
    if kind == "predicted_complex" and (confidence := confidence_column(layout)) is not None:
        facts["confidence"] = confidence
    names = None if members is not None else IdentifierColumns(tally, layout, facts.values())
    proteins = names.label if names else layout.label(members or 0)
    tally.say(f"{KIND_IN_WORDS[kind]}: one for each value of {layout.label(column)}, with the proteins of {proteins}")

    for batch in tally.batches(header, {**(names.columns if names else {"members": members}), **facts}):
        batch = tally.of_written_organism(batch)
        batch = tally.skip(batch, batch["set"].str.fullmatch(r"[-;|\s]*|NA|#N/A"), "no label or set")
        batch = batch.assign(name=first_filled(undashed(batch["name"]), _numbered(layout, column, batch["set"])))
        if "confidence" in batch:
            batch = batch.assign(confidence=to_numbers(batch["confidence"]))
        if names:
            _add_memberships(tally, batch, names, kind, one_each=kind.endswith("complex") or facts["name"] is not None)
        else:
            add_sets(tally, batch, split_names(batch["members"], r"[\s,;|/]+", ","), kind)
    source = tally.source("sets")
    if not names or tally.format != "labels":
        return source
    # The label goes with any values, which may be of the protein in that cluster.
    taken = [*names.columns.values(), *facts.values()]
    has_values = any(i not in taken and layout.is_numeric(i) for i in layout.filled[:CELLS_JUDGED])
    return keep_values(source, layout, source.tables["sets"], set(taken) - {column}) if has_values else source


def _numbered(layout: Layout, column: int, sets: pd.Series) -> pd.Series:
    """`cluster 0` says more than `0`; other sets go by their id."""
    word = re.search("cluster|module|complex", layout.key(column))
    return (f"{word[0]} " + sets).where(sets.str.isdecimal(), "") if word else pd.Series("", sets.index, "str")


def _add_memberships(tally: Tally, batch: pd.DataFrame, names: IdentifierColumns, kind: str, one_each: bool) -> None:
    batch, claims = names.identify(batch)
    # A complex's name may hold a semicolon; codes come in lists.
    sets = batch["set"] if one_each else explode(batch["set"], "[;|]")
    rows = memberships("", batch["name"], kind, batch["protein"].loc[sets.index]).assign(set=sets.array)
    facts = {name: batch[name].loc[sets.index].array for name in ("taxon", "confidence") if name in batch}
    tally.add("sets", rows.assign(name=first_filled(rows["name"], rows["set"]), **facts))
    names.add_claims(claims)


def _of_kind(format_name: str, title: str, kind: str) -> Format:
    def is_of_kind(sample: Sample) -> bool:
        layout = layout_of(sample)
        members = member_column(layout)
        column = set_column(layout, members)
        return column is not None and kind_of_sets(layout, column, members) == kind and recognise(sample)

    return Format(format_name, title, is_of_kind, partial(read, kind=kind))


FORMATS = (
    Format("cyc2008", "CYC2008 complexes", has_columns("orf", "complex", "pubmedid"), partial(read, kind="complex")),
    _of_kind("predicted-complexes", "predicted complexes", "predicted_complex"),
    _of_kind("complex-table", "table of curated complexes", "complex"),
    Format("labels", "table of proteins and their labels or sets", recognise, read),
)
