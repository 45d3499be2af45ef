"""Cytoscape's exported edge tables, whose only record of the partners is the edge's name: `A (pp) B`."""

import re
from functools import partial

import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing import KNOWN_LINK, Format, Header, Sample, Tally, first_filled, named_column
from kb.loaders.parsing.graph.edges import LINK_COLUMN, EdgeReader
from kb.loaders.parsing.graph.nodes import RUNNING_NUMBER, names_no_protein, organisms_of
from kb.loaders.parsing.vocabulary import paired_columns
from kb.loaders.source import Source

_NAME_COLUMN = "name sharedname"


def recognise(sample: Sample) -> bool:
    header = sample.header_with(_NAME_COLUMN)
    if header is None or (position := _name_column(sample, header)) is None or _has_partner_columns(sample, header):
        return False
    # Proteins' full names have brackets too.
    links = (_split_name(name)[1].lower() for name in sample.column(header, position))
    return header.find(LINK_COLUMN) is not None or any(map(KNOWN_LINK.fullmatch, links))


def read(sample: Sample, tally: Tally) -> Source:
    header, options = sample.need_header(_NAME_COLUMN), tally.options
    position = named_column(sample, header, options.id_column) if options.id_column else _name_column(sample, header)
    if position is None:
        raise InputError(sample.path, "has no column of edge names such as `TP53 (pp) MDM2`", header.line)
    if not options.id_column:
        _refuse_numbers(sample, header, position)
    edges = EdgeReader(tally, header, partial(sample.column, header), {})
    for batch in tally.batches(header, {"name": position, "link": None, **edges.columns}):
        parts = [_split_name(*cells) for cells in zip(batch["name"].tolist(), batch["link"].tolist(), strict=True)]
        split = pd.DataFrame(parts, batch.index, ["a", "link", "b"], "str")
        batch = batch.assign(a=split["a"], b=split["b"], link=first_filled(batch["link"], split["link"]))
        batch = tally.skip(batch, batch["a"] == "", "edge name without two partners")
        taxa = {f"taxon_{side}": organisms_of(batch[side]) for side in "ab"}
        edges.add(batch.assign(**taxa, other=names_no_protein(batch["a"]) | names_no_protein(batch["b"])))
    edges.finish(f"the two ends of `{header.name(position)}`")
    return tally.source("interactions")


def _split_name(name: str, link: str = "") -> tuple[str, str, str]:
    """The link column settles which brackets part the partners.

    >>> _split_name("A (MI:0407 (direct)) B"), _split_name("A (p53) (pp) B", "pp"), _split_name("edge 7")
    (('A', 'MI:0407 (direct)', 'B'), ('A (p53)', 'pp', 'B'), ('', '', ''))
    """
    a, found, b = name.partition(f" ({link}) ")
    if not found:
        a, _, rest = name.partition(" (")
        link, found, b = rest.rpartition(") ")
    return (a.strip(), link, b.strip()) if found else ("", "", "")


def _name_column(sample: Sample, header: Header) -> int | None:
    for position in map(header.find, _NAME_COLUMN.split()):
        names = sample.column(header, position)
        if 2 * sum(bool(_split_name(name)[0]) for name in names) > len(names):
            return position
    return None


def _has_partner_columns(sample: Sample, header: Header) -> bool:
    """Beside SUIDs, a source and a target of numbers are SUIDs too."""
    pairs = paired_columns(header.keys)
    if "" in pairs and header.find("suid") is not None and all(map(str.isdecimal, sample.column(header, pairs[""][0]))):
        del pairs[""]
    return bool(pairs)


def _refuse_numbers(sample: Sample, header: Header, position: int) -> None:
    ends = [end for name in sample.column(header, position) for end in _split_name(name)[::2]]
    if 2 * sum(bool(re.fullmatch(RUNNING_NUMBER, end)) for end in ends) > len(ends):
        cause = (
            "names its nodes by numbers: export the network as GraphML or CX, which keep the nodes' attributes. "
            f"If these are Entrez ids, `ppikb load` takes them with --id-column '{header.names[position]}'"
        )
        raise InputError(sample.path, cause, sample.body(header)[0].line)


FORMATS = (Format("cytoscape-table", "Cytoscape edge table", recognise, read),)
