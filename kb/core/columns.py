"""Column operations that pandas would do a row at a time."""

from hashlib import blake2b

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray


def lists_by_position(positions: NDArray[np.integer], values: pd.Series, size: int) -> pd.arrays.ArrowExtensionArray:
    """For each position below `size`, the list of its values in their order; missing where it has none."""
    counts = np.bincount(positions, minlength=size)
    offsets = pa.array(np.concatenate([[0], np.cumsum(counts)]), pa.int64())
    ordered = to_arrow(values.to_frame("values"))["values"].take(np.argsort(positions, kind="stable"))
    lists = pa.LargeListArray.from_arrays(offsets, ordered.combine_chunks(), mask=pa.array(counts == 0))
    return pd.arrays.ArrowExtensionArray(lists)


def positions_in(texts: ArrayLike, among: ArrayLike) -> NDArray[np.int32]:
    """`Index(among).get_indexer(texts)`, without a Python object for each text."""
    wanted, known = (pa.array(pd.Index(one, dtype="str")) for one in (texts, among))
    return np.array(pc.index_in(wanted, known).fill_null(-1))


def mapped(values: pd.Series, table: pd.Series) -> pd.Series:
    """`values.map(table)`, which looks each distinct value up once and keeps the table's type.

    >>> mapped(pd.Series(["a", "z", "a"]), pd.Series({"a": "A"})).tolist()
    ['A', nan, 'A']
    """
    codes, distinct = pd.factorize(values)
    return pd.Series(table.reindex(distinct).array.take(codes, allow_fill=True), values.index)


def to_arrow(table: pd.DataFrame) -> pa.Table:
    """The columns without the index, NaN becoming null."""
    return pa.Table.from_pandas(table, preserve_index=False, nthreads=1).replace_schema_metadata()


def table_digest(table: pd.DataFrame) -> str:
    return blake2b(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes(), digest_size=16).hexdigest()
