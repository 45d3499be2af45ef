"""Parts of a snapshot as Arrow files, so that the next process need not pull them.

A file's name holds the revision that it is a copy of, and its checksum. Any other file is ignored, and then deleted.
"""

import json
import os
import zlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from kb.core.columns import to_arrow
from kb.errors import InputError
from kb.output.files import write_bytes
from kb.store.database import Value

_KIND = "$kind"  # marks, in a part's outline, what is not plain JSON


def kept(folder: Path, revision: str, key: Hashable, make: Callable[[], Value]) -> Value:
    """A part from its file, or made now. It consists of JSON's types, arrays, tables and ppikb's own objects."""
    prefix = _digest((revision, _code_version()))
    stem = f"{prefix}-{_digest(key)}"
    with suppress(OSError):
        for file in folder.glob(f"{stem}.*.arrow"):
            content = np.fromfile(file, np.uint8)  # not mapped: a file that is cut short would then end the process
            if file.name == _name(stem, content):
                return _unpack(content)
    value = make()
    with suppress(OSError, InputError):  # on a full or read-only disk the next command pulls again
        folder.mkdir(0o700, parents=True, exist_ok=True)
        for file in folder.iterdir():
            if not file.name.startswith(prefix):
                file.unlink(missing_ok=True)
        content = np.frombuffer(_pack(value), np.uint8)
        write_bytes([content.data], folder / _name(stem, content))  # type: ignore[list-item]
    return value


def _name(stem: str, content: np.ndarray) -> str:
    return f"{stem}.{zlib.crc32(content.data, zlib.crc32(stem.encode())):08x}.arrow"


def _digest(key: object) -> str:
    return blake2b(repr(key).encode(), digest_size=12).hexdigest()


@cache
def _code_version() -> list[int]:
    """Other code may make other parts, and a checkout changes without a new version number."""
    walks = [os.walk(import_module(package).__path__[0]) for package in ("kb", "kb.cypher")]
    files = (Path(folder, name) for walk in walks for folder, _, names in walk for name in names)
    return sorted(file.stat().st_mtime_ns for file in files if file.suffix in (".py", ".cypher"))


def _pack(part: object) -> pa.Buffer:
    """One row, in which each cell is a whole array. The metadata has the outline that names them."""
    from scipy import sparse

    cells: dict[str, pa.Array] = {}
    shared: dict[int, str] = {}  # an array that several objects hold is written once

    def cell(array: pa.Array | pa.ChunkedArray) -> str:
        whole = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        cells[name := str(len(cells))] = pa.LargeListArray.from_arrays([0, len(whole)], whole)
        return name

    def outline(value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray) and value.dtype != object:
            if id(value) not in shared:
                shared[id(value)] = cell(pa.array(value.view(np.uint8)))
            return {_KIND: "numbers", "cell": shared[id(value)], "type": value.dtype.str}
        if isinstance(value, np.ndarray | pd.Index):
            kind = "index" if isinstance(value, pd.Index) else "texts"
            return {_KIND: kind, "cell": cell(pa.array(value, pa.large_string()))}
        if isinstance(value, pd.DataFrame):
            table = to_arrow(value)
            return {_KIND: "table", "cells": {name: cell(table[name]) for name in table.column_names}}
        if isinstance(value, sparse.csr_array):
            return {_KIND: "matrix", "arrays": [value.data, value.indices, value.indptr], "shape": value.shape}
        return {_KIND: "object", "type": [type(value).__module__, type(value).__name__], "fields": vars(value)}

    metadata = {"outline": json.dumps(part, default=outline)}
    table, sink = pa.table(cells, metadata=metadata), pa.BufferOutputStream()
    with pa.ipc.new_file(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def _unpack(content: np.ndarray) -> Any:
    from scipy import sparse

    table = pa.ipc.open_file(pa.py_buffer(content)).read_all()
    cells = {name: table[name].chunk(0).values for name in table.column_names}

    def rebuild(node: dict[str, Any]) -> Any:
        match node.get(_KIND):
            case "numbers":  # a view of `content`, since Numba would compile anew for Arrow's read-only one
                array = cells[node["cell"]]
                start = array.buffers()[1].address - content.ctypes.data if len(array) else 0
                # Through the buffer, as SciPy copies what it sees to be a slice of a larger array.
                return np.frombuffer(content[start : start + len(array)].data, node["type"])
            case "texts":
                return cells[node["cell"]].to_numpy(zero_copy_only=False)
            case "index":
                return pd.Index(cells[node["cell"]].to_pandas(), dtype="str")
            case "table":
                return pa.table({name: cells[cell] for name, cell in node["cells"].items()}).to_pandas(
                    types_mapper=_lists
                )
            case "matrix":
                return sparse.csr_array(tuple(node["arrays"]), shape=node["shape"])
            case "object" if node["type"][0].startswith("kb."):
                made = object.__new__(getattr(import_module(node["type"][0]), node["type"][1]))
                vars(made).update(node["fields"])
                return made
        return node

    return json.loads(table.schema.metadata[b"outline"], object_hook=rebuild)


def _lists(kind: pa.DataType) -> pd.ArrowDtype | None:
    return pd.ArrowDtype(kind) if pa.types.is_list(kind) else None
