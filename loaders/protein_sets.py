"""Clusters, complexes and gene sets from a file, for work without a database."""

import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from kb.core import first_few
from kb.core.sets import ProteinSets
from kb.errors import InputError
from kb.loaders.hits import HIT_TABLES, NETWORK_FORMATS, Hits, checked_hits, network_of
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.parsing import Known, Sample, Tally, Text, file_stem, layout_of
from kb.loaders.parsing.hit_columns import is_loose, is_network
from kb.loaders.parsing.protein_columns import could_be_lists
from kb.loaders.parsing.values import is_ordinary_word
from kb.loaders.parsing.vocabulary import MEASURED
from kb.loaders.read import detect, read_sample
from kb.loaders.readers import hit_list
from kb.loaders.source import Source

_SET_TABLES = ("lists", "labels", "cyc2008", "complex-table", "predicted-complexes", "complexes")


def read_sets(path: str | PathLike[str], options: ReadOptions = DEFAULTS) -> ProteinSets:
    """The sets in file order: one a line, GMT, CORUM, Complex Portal, a table of memberships, or a list as one set."""
    return sets_of(read_set_source(path, options))


def read_set_source(path: str | PathLike[str], options: ReadOptions = DEFAULTS, known: Known | None = None) -> Source:
    """As read_file, but lines of two proteins are sets and not edges, and any other table of proteins is one set."""
    sample = Sample(Text.open(path, options.sheet), known)
    options = replace(options, format=format_for_sets(sample, options))
    if options.format == "list" and (network := network_of(sample, options)):
        return hit_list.read(sample, Tally(sample, options, "list"), network)
    source = read_sample(sample, options)
    if "sets" not in source.tables:
        raise InputError(path, f"holds no sets of proteins: it reads as {source.format}")
    return source


def one_list(path: str | PathLike[str], options: ReadOptions, known: Known | None = None) -> tuple[str, Hits] | None:
    """The name and the hits of a file that is one list or one experiment, and not several sets."""
    sample = Sample(Text.open(path, options.sheet), known)
    if format_for_sets(sample, options) not in ("list", "maxquant"):
        return None
    return file_stem(sample), checked_hits(sample, replace(options, format="list"))


def format_for_sets(sample: Sample, options: ReadOptions) -> str | None:
    if options.format or options.by:
        return options.format or "list"
    name = found.name if (found := detect(sample)) else None
    if name in NETWORK_FORMATS:
        return "list"
    layout = layout_of(sample)
    if name == "labels" and options.where and layout.header.find(MEASURED) is not None:
        return "list"  # the condition chooses the hits of an experiment, whatever their clusters
    if name not in (None, *HIT_TABLES) or name in _SET_TABLES:
        return name
    if layout.header.names:
        return "lists" if could_be_lists(layout) and not (options.id_column or is_network(layout)) else "list"
    # mcl writes its largest cluster first, and may end with many lone proteins.
    first = re.findall(r"[^\s,;]+", " ".join(cell for row in layout.body[:1] for cell in row.cells))
    several = len(first) > 2 or (len(first) == 2 and not is_ordinary_word(first[0]))  # not "Cyclin D1"
    by_line = several and len(layout.body) > 1 and is_loose(layout) and not layout.is_sentence
    return "complexes" if by_line and not options.id_column else "list"


def sets_of(source: Source) -> ProteinSets:
    rows = source.tables["sets"]
    members: dict[str, list[str]] = {}
    for name, protein in zip(rows["set"].tolist(), rows["protein"].tolist(), strict=True):
        members.setdefault(name, []).append(protein)
    return ProteinSets.of(members.values(), rows.drop_duplicates("set")["name"].tolist())


def reading_notes(source: Source) -> list[str]:
    """How a file was read, and the rows that were left out."""
    skipped = source.skipped.groupby("reason")["line"].agg(["size", "min"]).itertuples()
    return [
        *source.notes,
        *(f"skipped {count:,}, the first on line {line}: {reason}" for reason, count, line in skipped),
        *(f"left out {count:,}: {reason}" for reason, count in source.filtered.items()),
    ]


def unmatched_notes(identifiers: Sequence[str], cause: str) -> list[str]:
    return [f"{len(identifiers):,} identifiers {cause}: {first_few(identifiers, 8)}"] if identifiers else []


def labels(names: Sequence[str]) -> list[str]:
    """Paths as their file names, where those tell them apart."""
    short = [Path(name).name for name in names]
    return short if len(set(short)) == len(set(names)) else list(names)
