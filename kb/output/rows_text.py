"""Millions of rows as text: each distinct value is spelled once, and Arrow joins the pieces."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

ROWS_AT_ONCE = 100_000


class Cells:
    """A column, with how to spell its values, and what stands for a missing one."""

    def __init__(self, column: pd.Series, spell: Callable[[Any], str], missing: str = "") -> None:
        if column.dtype.kind == "O" and column.dtype not in ("str", "category"):
            # Lists have no hash, and 1, 1.0 and True would count as one value.
            present = column.notna().to_numpy()
            self.codes, values = np.where(present, np.cumsum(present), 0), column[present].tolist()
        else:
            codes, distinct = pd.factorize(column)
            self.codes = (codes + 1).astype(np.int32)
            values = distinct.to_numpy() if column.dtype == np.float32 else distinct.tolist()  # 0.9, not 0.8999999762
        self.texts = pa.array([missing, *map(spell, values)], pa.large_string())


def rows_text(pieces: Sequence[str | Cells]) -> Iterator[bytes]:
    r"""Each row is the pieces in turn.

    >>> b"".join(rows_text(["<", Cells(pd.Series([1.5, None]), str, "?"), ">\n"]))
    b'<1.5>\n<?>\n'
    """
    rows = max((len(piece.codes) for piece in pieces if isinstance(piece, Cells)), default=0)
    for start in range(0, rows, ROWS_AT_ONCE):
        columns = [
            piece.texts.take(piece.codes[start : start + ROWS_AT_ONCE])
            if isinstance(piece, Cells)
            else pa.scalar(piece, pa.large_string())
            for piece in (*pieces, "")  # the last is the separator
        ]
        joined = pc.binary_join_element_wise(*columns)
        yield joined.buffers()[2][: pc.sum(pc.binary_length(joined)).as_py()].to_pybytes()
