"""Read any supported file into tables. A new format is a module in readers/ and its name in READERS."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from kb.errors import InputError, KbError
from kb.loaders.identity.mentions import PROTEIN_COLUMNS
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.parsing import Format, Known, Sample, Text
from kb.loaders.readers.structures.files import read_folder
from kb.loaders.source import Source

if TYPE_CHECKING:
    from kb.core.ontology import Ontology

__all__ = ["ReadOptions", "detect", "formats", "read_file", "read_ontology", "recognise"]

# Modules with a FORMATS tuple, asked in this order: formats with a signature first, tables of any shape last.
# They are imported on every read, so each keeps heavy libraries inside its functions.
READERS = (
    "graphml",
    "cyjs",
    "cx",
    "obo",
    "structures.files",
    "structures.scores",
    "blast",
    "structures.proteins",
    "fasta",
    "uniprot_flat",
    "gaf",
    "gpad",
    "mitab",
    "biogrid",
    "string_links",
    "string_proteins",
    "hippie",
    "hint",
    "saint",
    "maxquant",
    "corum",
    "complex_portal",
    "eggnog",
    "interproscan",
    "idmapping",
    "sgd_features",
    "reactome",
    "gmt",
    "cytoscape_table",
    "networkx",
    "sif",
    "predicted_pairs",
    "go_table",
    "side_by_side",
    "memberships",
    "complex_lines",
    "identifier_table",
    "edges",
    "hit_list",
)


def formats() -> Iterator[Format]:
    for module in READERS:
        yield from import_module(f"kb.loaders.readers.{module}").FORMATS


def read_file(path: str | PathLike[str], options: ReadOptions = DEFAULTS, known: Known | None = None) -> Source:
    """Parse a file, plain or compressed, whose format is recognised from its content unless the options name it.

    `known` lets a table's columns be judged by whether their values are proteins of a knowledge base.
    """
    if Path(path).is_dir():
        return _corrected(read_folder(Path(path), options), Path(path), options)
    return read_sample(Sample(Text.open(path, options.sheet), known, keeps_values=True), options)


def read_sample(sample: Sample, options: ReadOptions) -> Source:
    return _corrected(recognise(sample, options).read(sample, options), sample.path, options)


def _corrected(source: Source, path: Path, options: ReadOptions) -> Source:
    if not options.correct:
        return source
    columns = [(table, column) for name, table in source.tables.items() for column in PROTEIN_COLUMNS.get(name, ())]
    meant = options.corrections(path, {name for table, column in columns for name in table[column].unique()})
    for table, column in columns:
        table[column] = table[column].replace(meant)
    source.notes.append(f"Corrected as asked: {', '.join(f'{name} to {new}' for name, new in meant.items())}.")
    return source


@contextmanager
def without_options() -> Iterator[None]:
    """Around the reading of a file that a command has no options for, so that a refusal advises none."""
    try:
        yield
    except InputError as error:
        if not (advice := re.search(r": [^:]*--[a-z]", error.cause)):
            raise
        cause = (
            f"{error.cause[: advice.start()]}: no option applies to this file, so save only the sheet and the columns "
            "that are meant, under a header such as `protein`, `protein, GO` or `protein1, protein2, score`"
        )
        raise InputError(error.file, cause, error.line) from error


def read_ontology(path: str | PathLike[str]) -> "Ontology":
    """The Gene Ontology from an OBO file."""
    from kb.core.ontology import Ontology

    return Ontology.from_tables(read_file(path, ReadOptions(format="obo")).tables)


@lru_cache(maxsize=1)
def detect(sample: Sample) -> Format | None:
    """The first format that the content fits."""
    return next((format for format in formats() if format.recognise(sample)), None)


def recognise(sample: Sample, options: ReadOptions) -> Format:
    if options.format:
        known = {format.name: format for format in formats()}
        if options.format.lower() not in known:
            raise KbError(f"{options.format!r} is not a format: choose from {', '.join(sorted(known))}")
        return known[options.format.lower()]
    if found := detect(sample):
        return found
    if not sample.rows:
        raise InputError(sample.path, "has no data rows")
    line = sample.rows[0].line
    cause = f"{sample.lines[line - 1][:60]!r} starts no format that ppikb knows: add a header or name it with --format"
    raise InputError(sample.path, cause, line)
