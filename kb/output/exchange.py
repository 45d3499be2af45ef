"""The formats in which Cytoscape, gene set tools and mcl take networks and sets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import pandas as pd
from pandas.api import types

from kb.output.files import Formats
from kb.output.rows_text import Cells, rows_text
from kb.output.tables import flat, table_formats
from kb.output.xml_text import xml_safe

_ENTITIES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
)


def graphml(nodes: pd.DataFrame, edges: pd.DataFrame, title: str = "ppikb") -> Iterator[bytes]:
    """An undirected graph, in pieces. `nodes` has id and `edges` a and b; every other column is a typed attribute.

    Cytoscape labels a node with its `name`, and replaces nothing else, so the id is an attribute too.
    """
    node_keys, node_data = _attributes(flat(nodes), "node")
    edge_keys, edge_data = _attributes(flat(edges.drop(columns=["a", "b"])), "edge")
    opening = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *node_keys,
        *edge_keys,
        f'<graph id="{_escape(title)}" edgedefault="undirected">\n',
    ]
    yield "\n".join(opening).encode()
    yield from rows_text(['<node id="', Cells(nodes["id"], _escape), '">', *node_data, "</node>\n"])
    source, target = (Cells(edges[end], _escape) for end in "ab")
    yield from rows_text(['<edge source="', source, '" target="', target, '">', *edge_data, "</edge>\n"])
    yield b"</graph>\n</graphml>\n"


def gmt(sets: Iterable[tuple[str, str, Iterable[str]]]) -> bytes:
    r"""One line for each name, description and members. The format has no quoting, so tabs and line ends become spaces.

    >>> gmt([("RNA\tpolymerase", "", ["RPB1", "RPB2"])])
    b'RNA polymerase\tna\tRPB1\tRPB2\n'
    """
    rows = ([name, description or "na", *members] for name, description, members in sets)
    return "".join("\t".join(re.sub(r"\s", " ", cell) for cell in row) + "\n" for row in rows).encode()


def bare_sets(sets: Iterable[Iterable[str]]) -> bytes:
    """One set a line, as mcl writes clusters."""
    return "".join("\t".join(members) + "\n" for members in sets).encode()


def complex_formats(table: pd.DataFrame, members: Sequence[Iterable[str]]) -> Formats:
    """A table of complexes as itself, as GMT, or as bare lines (txt)."""
    ids = table.get("id", "complex_" + table["rank"].astype("str"))
    as_sets = {"gmt": lambda: gmt(zip(ids, table["name"], members, strict=True)), "txt": lambda: bare_sets(members)}
    return {**table_formats(table), **as_sets}


def _attributes(table: pd.DataFrame, owner: str) -> tuple[list[str], list[Cells]]:
    """The key declarations, and each column's data elements. A missing value has none."""
    keys, data = [], []
    for position, (name, column) in enumerate(table.items()):
        key = f"{owner[0]}{position}"
        keys.append(f'<key id="{key}" for="{owner}" attr.name="{_escape(name)}" attr.type="{_type(column)}"/>')
        data.append(Cells(column, partial(_data, key)))
    return keys, data


def _data(key: str, value: object) -> str:
    return f'<data key="{key}">{str(value).lower() if isinstance(value, bool) else _escape(value)}</data>'


def _type(column: pd.Series) -> str:
    if types.is_bool_dtype(column):
        return "boolean"
    if types.is_integer_dtype(column):
        return "long"
    return "double" if types.is_float_dtype(column) else "string"


def _escape(value: object) -> str:
    return xml_safe(str(value)).translate(_ENTITIES)
