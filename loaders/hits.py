"""The proteins that an experiment found: a plain list, any table, MaxQuant's proteinGroups or SAINTexpress results."""

import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd
from pandas.api.types import is_integer_dtype, is_numeric_dtype

from kb.errors import InputError
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.parsing import Format, Known, Sample, Tally, Text
from kb.loaders.parsing.hits import Hits, hits_of
from kb.loaders.read import detect

Given: TypeAlias = Iterable[str | int] | Mapping[str, float] | pd.DataFrame
# Tables in which the hits are found by their columns, and networks whose own reader gives the proteins.
HIT_TABLES = (
    *("list", "lists", "maxquant", "saint", "identifiers", "hgnc", "uniprot-tsv", "go-table", "chain-table"),
    *("edges", "bioplex", "huri", "complexes", "labels", "cyc2008", "complex-table", "predicted-complexes"),
)
NETWORK_FORMATS = (
    *("mitab", "biogrid", "string-links", "hippie", "hint", "networkx", "sif", "predicted-pairs"),
    *("graphml", "cyjs", "cx", "cx2", "cytoscape-table"),
)
_WITHOUT_COLUMNS = ("obo", "fasta", "uniprot-flat", "pdb", "mmcif", "dali", "tm-align")


def read_hits(path: str | PathLike[str], options: ReadOptions = DEFAULTS, known: Known | None = None) -> Hits:
    return checked_hits(Sample(Text.open(path, options.sheet), known), options)


def parse_hits(text: str, options: ReadOptions = DEFAULTS, known: Known | None = None) -> Hits:
    """Hits from pasted text.

    >>> parse_hits("TP53, MDM2\\nP04637;K7PPA8").table["candidates"].tolist()
    [['TP53'], ['MDM2'], ['P04637', 'K7PPA8']]
    """
    text = re.sub(r"(?s)^\s*c?[(\[](.*)[)\]]\s*$", r"\1", text)  # a list as Python or R prints it
    return checked_hits(Sample(Text(Path("pasted text"), content=text.encode(errors="replace")), known), options)


def given_hits(hits: Given, options: ReadOptions = DEFAULTS, known: Known | None = None) -> Hits:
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
    return checked_hits(Sample(Text(Path("the hits"), content=content), known), options)


def checked_hits(sample: Sample, options: ReadOptions) -> Hits:
    format = None if options.id_column or options.format else detect(sample)
    if format and format.name not in (*HIT_TABLES, *NETWORK_FORMATS):
        advice = "" if format.name in _WITHOUT_COLUMNS else ": to take one of its columns, use --id-column"
        raise InputError(sample.path, f"is not a list of hits but {format.title}{advice}")
    hits = hits_of(Tally(sample, options, "list"), network_of(sample, options))
    return hits.corrected(options.corrections(sample.path, set(hits.table["identifier"]))) if options.correct else hits


def network_of(sample: Sample, options: ReadOptions) -> Format | None:
    """The format of a network whose own reader gives the proteins."""
    format = detect(sample) if sample.network_format or not options.id_column else None
    if format and format.name == "predicted-pairs" and sample.header_with("bait", "prey"):
        return None
    return format if format and format.name in NETWORK_FORMATS else None
